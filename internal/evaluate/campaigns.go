package evaluate

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/wary/wary/internal/detect/history"
	"github.com/wary/wary/internal/engine"
	"github.com/wary/wary/internal/labelled"
	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/ml/metric"
)

const (
	plantPeople   = 5000
	plantPeriod   = 30 * 24 * time.Hour
	campaignLasts = 48 * time.Hour
	// A campaign, and a benign text that is sent in bulk, has between so many messages.
	fewestCopies, mostCopies = 5, 30
	// mostEdited is the highest share of words that a campaign changes in each copy.
	mostEdited = 0.3
	// sameLure is the share of words from which two attacks in the data are one lure, of which only the first is planted.
	sameLure = 0.4
)

// planted is a message, and the number of its campaign or 0.
type planted struct {
	message.Message
	campaign int
	bulk     bool
}

type planter struct {
	*rand.Rand
	messages []planted
}

func (p *planter) person() string { return fmt.Sprintf("p%d@example.com", p.IntN(plantPeople)) }

func (p *planter) moment(within time.Duration) time.Duration {
	return time.Duration(p.Int64N(int64(within)))
}

func (p *planter) add(r *labelled.Record, sender string, at time.Duration) *planted {
	m := Messages(r, "")[0]
	m.Conversation, m.Channel, m.Time = strconv.Itoa(len(p.messages)), r.Channel, time.Unix(1e9, 0).Add(at)
	m.Sender, m.Recipients = sender, []string{p.person()}
	p.messages = append(p.messages, planted{Message: m})
	return &p.messages[len(p.messages)-1]
}

// plant sends one text to many: as it is from one sender when campaign is 0, and otherwise edited and from up to five.
func (p *planter) plant(r *labelled.Record, campaign int) {
	start, edited, senders := p.moment(plantPeriod), mostEdited*p.Float64(), 1+p.IntN(5)
	first := len(p.messages)
	for range fewestCopies + p.IntN(mostCopies-fewestCopies+1) {
		copied, account := *r, 0
		if campaign > 0 {
			copied.Text, account = p.edit(r.Text, edited), p.IntN(senders)
		}
		m := p.add(&copied, fmt.Sprintf("s%d.%d@example.com", first, account), start+p.moment(campaignLasts))
		m.campaign, m.bulk = campaign, campaign == 0
	}
}

var (
	plantGreetings = []string{"", "Hi, ", "Hello Maria, ", "Dear customer, ", "Good morning Thomas. ", "Hey there! "}
	plantFillers   = strings.Fields("please kindly really today again still simply quickly important currently should could about there these right")
)

// edit greets, drops and replaces words, and gives each link a query of its own.
func (p *planter) edit(text string, share float64) string {
	var words []string
	for word := range strings.FieldsSeq(text) {
		switch roll := p.Float64(); {
		case strings.Contains(word, "://"):
			words = append(words, word+"?u="+strconv.Itoa(p.IntN(1e6)))
		case roll >= share:
			words = append(words, word)
		case roll < share/2:
			words = append(words, plantFillers[p.IntN(len(plantFillers))])
		}
	}
	return plantGreetings[p.IntN(len(plantGreetings))] + strings.Join(words, " ")
}

// isNewLure reports whether a text is unlike those before it, and if so adds its words to them.
func isNewLure(before *[][]string, text string) bool {
	words := slices.Compact(slices.Sorted(strings.FieldsSeq(strings.ToLower(text))))
	for _, other := range *before {
		both := 0
		for _, word := range words {
			if _, found := slices.BinarySearch(other, word); found {
				both++
			}
		}
		if float64(both) >= sameLure*float64(len(words)+len(other)-both) {
			return false
		}
	}
	*before = append(*before, words)
	return true
}

// Campaigns is what came of planting campaigns.
type Campaigns struct {
	messages []planted
	verdicts []message.Verdict
}

// Write implements engine.Sink.
func (c *Campaigns) Write(_ *message.Message, v *message.Verdict) error {
	c.verdicts = append(c.verdicts, message.Verdict{Level: v.Level, Group: v.Group, Campaign: v.Campaign})
	return nil
}

// Flush implements engine.Sink.
func (*Campaigns) Flush() error { return nil }

// PlantCampaigns sends so many benign rows once each, over a month, and so many attacks as campaigns. As many benign rows
// again are sent in bulk, as announcements are.
func PlantCampaigns(ctx context.Context, e *engine.Engine, records []labelled.Record, benign, campaigns int) (*Campaigns, error) {
	p := planter{Rand: rand.New(rand.NewPCG(1, 1))}
	var lures [][]string
	singles, bulk := 0, 0
	for i := range records {
		switch r := &records[i]; {
		case len(r.Turns) > 0:
			return nil, errors.New("the rows must be messages, not dialogues")
		case r.Label == labelled.Attack:
			if len(lures) < campaigns && isNewLure(&lures, r.Text) {
				p.plant(r, len(lures))
			}
		case bulk < min(campaigns, singles):
			p.plant(r, 0)
			bulk++
		case singles < benign:
			p.add(r, p.person(), p.moment(plantPeriod))
			singles++
		}
	}
	if len(lures) == 0 {
		return nil, errors.New("the rows hold no attack to plant")
	}
	slices.SortStableFunc(p.messages, func(a, b planted) int { return a.Time.Compare(b.Time) })
	c := &Campaigns{messages: p.messages}
	err := e.Stream(func(yield func(message.Message) bool) {
		for i := range c.messages {
			if ctx.Err() != nil || !yield(c.messages[i].Message) {
				return
			}
		}
	}, new(history.Memory), c)
	return c, errors.Join(err, ctx.Err())
}

// pairs counts pairs of messages: those that share a planted campaign, a given one, and both.
func (c *Campaigns) pairs(given func(i int) string, counts func(i int) bool) (total metric.Counts) {
	type both struct {
		planted int
		given   string
	}
	byPlanted, byGiven, byBoth := map[int]int{}, map[string]int{}, map[both]int{}
	for i := range c.messages {
		truth, name := c.messages[i].campaign, given(i)
		if truth > 0 && !counts(i) {
			continue
		}
		if truth > 0 {
			total.True += byPlanted[truth]
			byPlanted[truth]++
		}
		if name != "" {
			total.Predicted += byGiven[name]
			byGiven[name]++
		}
		if truth > 0 && name != "" {
			total.Hits += byBoth[both{truth, name}]
			byBoth[both{truth, name}]++
		}
	}
	return total
}

// WriteText prints pairwise precision and recall.
func (c *Campaigns) WriteText(out io.Writer) error {
	named, sizes, attacks := map[string]bool{}, map[int]int{}, map[int]int{}
	var inBulk, bulkNamed, singlesNamed int
	for i, v := range c.verdicts {
		m := &c.messages[i]
		sizes[m.campaign]++
		if v.Level == message.Attack {
			attacks[m.campaign]++
		}
		if m.bulk {
			inBulk++
		}
		if v.Campaign == "" {
			continue
		}
		if named[v.Campaign] = true; m.bulk {
			bulkNamed++
		} else if m.campaign == 0 {
			singlesNamed++
		}
	}
	afterwards := func(i int) string {
		if group := c.verdicts[i].Group; named[group] {
			return group
		}
		return ""
	}
	all := func(int) bool { return true }
	w := newTable(out)
	fmt.Fprintf(w, "Simulation: %d campaigns of %d messages, among %d benign ones of which %d are sent in bulk.\n",
		len(sizes)-min(sizes[0], 1), len(c.messages)-sizes[0], sizes[0], inBulk)
	fmt.Fprintf(w, "Benign messages given a campaign: %d in bulk, %d others.\n\npairs\tprecision\trecall\n", bulkNamed, singlesNamed)
	row := func(title string, counts metric.Counts) {
		fmt.Fprintf(w, "%s\t%.3f\t%.3f\n", title, counts.Precision(), counts.Recall())
	}
	row("as each message came", c.pairs(func(i int) string { return c.verdicts[i].Campaign }, all))
	row("with each campaign's first messages", c.pairs(afterwards, all))
	row("the same, where most copies are judged attacks", c.pairs(afterwards, func(i int) bool {
		return 2*attacks[c.messages[i].campaign] > sizes[c.messages[i].campaign]
	}))
	return w.Flush()
}
