package report

import "io"

// terminal shows the worst messages when it is closed.
type terminal struct {
	worst
	out io.Writer
}

func (w *terminal) Close(totals Totals) error {
	p := newPage(w.out, w.opts)
	for _, c := range w.cards {
		p.card(c)
	}
	p.summary(totals, w.attacks, w.suspicious, w.unshown())
	return p.flush()
}
