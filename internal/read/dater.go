package read

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/wary/wary/internal/message"
)

// Messages that wait for something later in their file take no more than this much memory.
const maxHeldBytes = 32 * mebibyte

// weight is roughly the memory that a message holds.
func weight(m *message.Message) int { return 512 + len(m.Text) + len(m.Quoted) + len(m.Subject) }

// dater gives the messages of one file their times. It holds them back while it is unclear whether the day or the
// month comes first.
type dater struct {
	in    *input
	next  func(message.Message) error
	order string
	// hurried is true when no message may wait.
	hurried   bool
	held      []datedMessage
	heldBytes int
}

type datedMessage struct {
	message.Message
	stamp *stamp
	// written is the date as the file spells it.
	written string
}

func (in *input) dater(next func(message.Message) error) *dater {
	return &dater{in: in, next: next, order: in.DateOrder}
}

// add passes on a message whose time is spelt in any known way, or is missing.
func (d *dater) add(m message.Message, when string) error {
	when = strings.TrimSpace(when)
	if when != "" && !isMissing(when) {
		if t, ok := exactTime(when); ok && plausible(t) {
			m.Time = t
		} else if s, ok := parseStamp(when); ok {
			return d.addStamped(datedMessage{m, &s, when})
		} else {
			markUnreadable(&m, badTime(when))
		}
	}
	if len(d.held) == 0 {
		return d.next(m)
	}
	return d.addStamped(datedMessage{Message: m})
}

func badTime(written string) string {
	return fmt.Sprintf("%q is not a date: write it as 2025-03-14T19:02:00Z", shorten(written))
}

// isMissing knows what spreadsheets and databases write for no value.
func isMissing(cell string) bool {
	switch strings.ToLower(cell[:min(len(cell), 5)]) {
	case "", "-", "?", "na", "n/a", "#n/a", "nan", "nat", "null", "none", `\n`, "—", "–":
		return true
	}
	return false
}

func (d *dater) addStamped(m datedMessage) error {
	doubtful := false
	if d.order == "" && m.stamp != nil {
		byDay, dayFits := m.stamp.in(dayFirst)
		byMonth, monthFits := m.stamp.in(monthFirst)
		switch {
		case dayFits && !monthFits:
			d.order = dayFirst
		case monthFits && !dayFits:
			d.order = monthFirst
		default:
			doubtful = dayFits && !byDay.Equal(byMonth)
		}
	}
	waiting := d.order == "" && (doubtful || len(d.held) > 0)
	d.held = append(d.held, m)
	d.heldBytes += weight(&m.Message)
	if waiting && !d.hurried && d.heldBytes < maxHeldBytes {
		return nil
	}
	if waiting {
		d.guess()
	}
	return d.release()
}

// flush ends the file.
func (d *dater) flush() error {
	if d.order == "" && len(d.held) > 0 {
		d.guess()
	}
	return d.release()
}

// guess takes the order in which time moves least, counting steps back as the worse, and says so.
func (d *dater) guess() {
	first := d.held[0]
	d.order = first.stamp.usual
	switch cmp.Compare(d.travel(dayFirst), d.travel(monthFirst)) {
	case -1:
		d.order = dayFirst
	case 1:
		d.order = monthFirst
	}
	t, _ := first.stamp.in(d.order)
	d.in.note("%s:%d: the date order is ambiguous: %q was read as %s; --date-order dmy or mdy settles it",
		d.in.name, first.Line, shorten(first.written), t.Format("2 January 2006"))
}

func (d *dater) travel(order string) (hours float64) {
	var last time.Time
	for _, m := range d.held {
		if m.stamp == nil {
			continue
		}
		if t, ok := m.stamp.in(order); ok {
			if step := t.Sub(last).Hours(); !last.IsZero() {
				hours += max(step, -100*step)
			}
			last = t
		}
	}
	return hours
}

func (d *dater) release() error {
	held := d.held
	d.held, d.heldBytes = d.held[:0], 0
	for _, m := range held {
		if m.stamp != nil {
			if t, ok := m.stamp.in(d.order); ok {
				m.Time = t
			} else {
				markUnreadable(&m.Message, fmt.Sprintf("%q is not a date in the order %s (see --date-order)",
					shorten(m.written), cmp.Or(m.stamp.order, d.order, dayFirst)))
			}
		}
		if err := d.next(m.Message); err != nil {
			return err
		}
	}
	return nil
}
