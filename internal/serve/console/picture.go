package console

import "github.com/wary/wary/internal/report"

// picture shows one thing between two columns of its neighbours. A table beside it must say the same in words.
type picture struct {
	Centre      string
	Spokes      []spoke
	Top, Height int
}

type spoke struct {
	Label, Note, Link, Tone string
	// Side is 1 on the right and -1 on the left.
	Side, X, Y int
}

// draw lays out the first spokes, and returns nil when there are none.
func draw(centre string, spokes []spoke) *picture {
	const most, labelSize, reach, rowHeight = 16, 28, 210, 42
	if len(spokes) == 0 {
		return nil
	}
	spokes = spokes[:min(len(spokes), most)]
	for i := range spokes {
		s, rows := &spokes[i], (len(spokes)+1-i%2)/2
		s.Label, s.Side = report.Inert(s.Label, labelSize), 1-2*(i%2)
		s.X, s.Y = s.Side*reach, i/2*rowHeight-(rows-1)*rowHeight/2
	}
	height := max((len(spokes)+1)/2, 2)*rowHeight + rowHeight/2
	return &picture{report.Inert(centre, labelSize), spokes, -height / 2, height}
}
