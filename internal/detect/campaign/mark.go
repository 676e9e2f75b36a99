package campaign

import (
	"slices"
	"strings"

	"github.com/wary/wary/internal/detect/analyze"
	"github.com/wary/wary/internal/detect/social"
	"github.com/wary/wary/internal/detect/trust"
	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/text/indicator"
)

const (
	maxMarks = 32
	// duplicateFrom is the share of words from which a message is a near-duplicate.
	duplicateFrom = 0.7
)

// Mark is a ruling on a message and its near-duplicates.
type Mark struct {
	Case   uint64       `json:"case"`
	Ruling trust.Ruling `json:"ruling"`
	Print
	Sender social.ID `json:"sender,omitempty"`
	// Leads stands for everywhere that the message leads.
	Leads social.ID `json:"leads,omitempty"`
}

// NewMark returns a ruling on a message.
func NewMark(m *message.Message, f *analyze.Findings, caseID uint64, ruling trust.Ruling) Mark {
	return Mark{caseID, ruling, NewPrint(m, f), social.IDOf(m.Sender), leads(m, f)}
}

func leads(m *message.Message, f *analyze.Findings) social.ID {
	var places []string
	trust.EachIndicator(m, f.Indicators, func(found indicator.Indicator, _ message.Span) {
		if found.Kind == indicator.URL {
			found.Value = found.Host
		}
		places = append(places, found.Value)
	})
	slices.Sort(places)
	return social.Hash(strings.Join(slices.Compact(places), " "))
}

// With returns the bucket with a mark, which replaces any earlier one on the same case.
func (b Bucket) With(mark Mark) Bucket {
	b.Marks = slices.DeleteFunc(slices.Clone(b.Marks), func(m Mark) bool { return m.Case == mark.Case })
	if mark.Ruling != trust.Withdrawn {
		b.Marks = append(b.Marks[max(len(b.Marks)+1-maxMarks, 0):], mark)
	}
	return b
}

// Ruled returns the mark on a message that this one nearly duplicates. A real one comes before a fine one, and a fine
// one holds only while the copy asks for no more and leads to the same places.
func Ruled(buckets []Bucket, p *Print, m *message.Message, f *analyze.Findings) (found Mark) {
	for _, b := range buckets {
		for _, mark := range b.Marks {
			switch share, _ := overlap(mark.Words, p.Words); {
			case share < duplicateFrom:
			case mark.Ruling == trust.Real:
				return mark
			case p.Asks&^mark.Asks == 0 && p.Hook == mark.Hook && mark.Leads == leads(m, f):
				found = mark
			}
		}
	}
	return found
}
