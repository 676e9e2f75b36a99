package report

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/wary/wary/internal/message"
)

const (
	timelineBars   = 60
	timelineHeight = 100
	secondsPerHour = 3600
)

// activity counts messages by time. Its periods double in length whenever there get to be too many.
type activity struct {
	// doublings is how often an hour has been doubled.
	doublings uint
	periods   map[int64]tally
}

type tally struct{ All, Suspicious, Attacks int }

func (t tally) plus(other tally) tally {
	return tally{t.All + other.All, t.Suspicious + other.Suspicious, t.Attacks + other.Attacks}
}

func (a *activity) add(m *message.Message, v *message.Verdict) {
	if m.Time.IsZero() {
		return
	}
	one := tally{All: 1}
	switch v.Level {
	case message.Attack:
		one.Attacks++
	case message.Suspicious:
		one.Suspicious++
	}
	period := m.Time.Unix() / secondsPerHour >> a.doublings
	if a.periods[period] = a.periods[period].plus(one); len(a.periods) > mostTracked {
		a.coarsen()
	}
}

func (a *activity) coarsen() {
	merged := map[int64]tally{}
	for period, t := range a.periods {
		merged[period>>1] = merged[period>>1].plus(t)
	}
	a.periods, a.doublings = merged, a.doublings+1
}

type bar struct {
	tally
	Start string
	// Grey, Amber and Red are heights. Flagged messages have a scale of their own, or they would not be seen.
	X, Width, Grey, Amber, Red float64
}

type timeline struct {
	Bars                 []bar
	From, To             string
	MostAll, MostFlagged int
}

func (a *activity) draw() *timeline {
	if len(a.periods) == 0 {
		return nil
	}
	periods := slices.Sorted(maps.Keys(a.periods))
	first, span := periods[0], periods[len(periods)-1]-periods[0]+1
	each := (span + timelineBars - 1) / timelineBars
	format := func(period int64) string {
		return time.Unix(period<<a.doublings*secondsPerHour, 0).UTC().Format("2006-01-02 15:04")
	}
	t := &timeline{Bars: make([]bar, (span+each-1)/each), From: format(first), To: format(first + span)}
	for _, period := range periods {
		b := &t.Bars[(period-first)/each]
		b.tally = b.plus(a.periods[period])
		t.MostAll, t.MostFlagged = max(t.MostAll, b.All), max(t.MostFlagged, b.Attacks+b.Suspicious)
	}
	height := func(count, most int) float64 {
		return math.Ceil(timelineHeight * float64(count) / float64(max(most, 1)))
	}
	for i := range t.Bars {
		b, step := &t.Bars[i], 1000/float64(len(t.Bars))
		b.Start, b.X, b.Width = format(first+int64(i)*each), math.Round(float64(i)*step), math.Round(step)-2
		b.Grey, b.Amber, b.Red = height(b.All, t.MostAll), height(b.Attacks+b.Suspicious, t.MostFlagged), height(b.Attacks, t.MostFlagged)
	}
	return t
}

const (
	// A picture has room for so many people, of whom so many may be senders of lures and their targets.
	pictureNodes, luredNodes = 40, 30
	targetsDrawn             = 8
	labelSize                = 26
	ringRadius               = 200
)

type node struct {
	Label, Title, Kind string
	X, Y, Turn         float64
	// Left is true where a label would otherwise stand on its head.
	Left bool
}

type edge struct {
	From, To *node
	Kind     string
}

// picture is a ring of the senders of the worst lures, their targets, and those people's busiest contacts.
type picture struct {
	Nodes []*node
	Edges []edge
}

func (p *people) draw() *picture {
	var pic picture
	nodes, joined := map[string]*node{}, map[[2]string]bool{}
	place := func(who party, kind string) *node {
		if nodes[who.account] == nil {
			nodes[who.account] = &node{Label: inert(clip(who.name, labelSize)), Title: who.String(), Kind: kind}
			pic.Nodes = append(pic.Nodes, nodes[who.account])
		}
		return nodes[who.account]
	}
	for _, l := range riskiest(p.lures) {
		for _, t := range l.targets[:min(len(l.targets), targetsDrawn)] {
			if l.sender.account == "" || len(nodes) >= luredNodes && (nodes[l.sender.account] == nil || nodes[t.account] == nil) {
				continue
			}
			from, to := place(l.sender, "sender"), place(t.party, "person")
			if from.Kind = "sender"; t.place {
				to.Kind, to.Title = "place", "conversation "+inert(t.name)
			}
			pic.Edges = append(pic.Edges, edge{from, to, t.outcome()})
			joined[[2]string{min(l.sender.account, t.account), max(l.sender.account, t.account)}] = true
		}
	}
	lured := maps.Clone(nodes)
	busiest := slices.SortedFunc(maps.Keys(p.ties), func(a, b [2]string) int {
		return cmp.Or(p.ties[b]-p.ties[a], slices.Compare(a[:], b[:]))
	})
	for _, pair := range busiest {
		near := len(lured) == 0 || lured[pair[0]] != nil || lured[pair[1]] != nil
		fits := near && len(nodes) < pictureNodes || nodes[pair[0]] != nil && nodes[pair[1]] != nil
		if fits && pair[0] != "" && pair[0] != pair[1] && !joined[pair] {
			pic.Edges = append(pic.Edges, edge{place(party{pair[0], pair[0]}, "person"), place(party{pair[1], pair[1]}, "person"), "tie"})
		}
	}
	if len(pic.Nodes) == 0 {
		return nil
	}
	// The gravest edges are drawn last, over the others.
	slices.Reverse(pic.Edges)
	for i, n := range pic.Nodes {
		angle := 2 * math.Pi * float64(i) / float64(len(pic.Nodes))
		n.X, n.Y, n.Turn = math.Round(ringRadius*math.Cos(angle)), math.Round(ringRadius*math.Sin(angle)), math.Round(angle*180/math.Pi)
		if n.Left = n.X < 0; n.Left {
			n.Turn -= 180
		}
	}
	return &pic
}

func (t *target) outcome() string {
	switch {
	case len(t.gave) > 0:
		return "gave"
	case t.answered:
		return "answered"
	}
	return "got"
}
