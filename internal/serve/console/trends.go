package console

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/store"
)

var periods = []int{7, 30, 90, 365}

// tally counts the messages of a day, a class or a whole period.
type tally struct {
	Name                     string
	All, Suspicious, Attacks int
}

func (t *tally) add(trend store.Trend) {
	n := int(trend.Messages)
	switch t.All += n; trend.Level {
	case message.Attack:
		t.Attacks += n
	case message.Suspicious:
		t.Suspicious += n
	}
}

// Flagged counts the messages that were not safe.
func (t tally) Flagged() int { return t.Attacks + t.Suspicious }

type trendsView struct {
	Periods              []int
	Total                tally
	Days                 []tally
	Classes              []*tally
	From, To             string
	MostAll, MostFlagged int
}

func (c *console) trends(r *http.Request) (http.Handler, error) {
	length := number(r.FormValue("days"))
	if !slices.Contains(periods, length) {
		length = 30
	}
	since := time.Now().UTC().AddDate(0, 0, 1-length)
	view := trendsView{Periods: periods, Days: make([]tally, length), MostAll: 1, MostFlagged: 1}
	days, classes := map[string]*tally{}, map[string]*tally{}
	for i := range view.Days {
		view.Days[i].Name = since.AddDate(0, 0, i).Format(time.DateOnly)
		days[view.Days[i].Name] = &view.Days[i]
	}
	trends, err := c.Store.Trends(r.Context(), since)
	for _, trend := range trends {
		day := days[trend.Day]
		if day == nil { // A sender can date a message in the future.
			continue
		}
		day.add(trend)
		view.Total.add(trend)
		view.MostAll, view.MostFlagged = max(view.MostAll, day.All), max(view.MostFlagged, day.Flagged())
		if name := cmp.Or(trend.Class, "other"); trend.Level != message.Safe {
			classes[name] = cmp.Or(classes[name], &tally{Name: name})
			classes[name].add(trend)
		}
	}
	view.From, view.To = view.Days[0].Name, view.Days[length-1].Name
	view.Classes = slices.SortedFunc(maps.Values(classes), func(a, b *tally) int { return cmp.Or(b.All-a.All, cmp.Compare(a.Name, b.Name)) })
	return page{Template: "trends", Title: "Trends", Section: "/trends", Data: view}, err
}
