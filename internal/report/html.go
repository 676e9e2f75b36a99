package report

import (
	"cmp"
	_ "embed"
	"fmt"
	"html"
	"html/template"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/wary/wary/internal/message"
)

//go:embed report.html
var pageTemplate string

const (
	pageCards     = 10
	pageCampaigns = 20
	pageExposures = 100
)

// webPage writes one page that has no script and loads nothing.
type webPage struct {
	worst
	out      io.Writer
	people   people
	activity activity
	leaks    int
}

func newWebPage(out io.Writer, opts Options) *webPage {
	return &webPage{
		worst: newWorst(opts, pageCards), out: out, activity: activity{periods: map[int64]tally{}},
		people: people{insider: opts.Insider, exposures: map[string]*exposure{}, ties: map[[2]string]int{}},
	}
}

func (w *webPage) Write(m *message.Message, v *message.Verdict) error {
	w.people.add(m, v, w.opts.ShowSecrets)
	w.activity.add(m, v)
	if v.Leak {
		w.leaks++
	}
	return w.worst.Write(m, v)
}

// escape is the only way in which a message's words become template.HTML.
var escape markup = func(words string, marked bool) string {
	if marked {
		return "<mark>" + html.EscapeString(words) + "</mark>"
	}
	return html.EscapeString(words)
}

type pageView struct {
	Totals
	Attacks, Suspicious, Leaks, Unshown int
	CampaignCount, ExposureCount        int
	Masked, Partial                     bool
	Timeline                            *timeline
	Cards                               []cardView
	Campaigns                           []campaignView
	Picture                             *picture
	Exposures                           []exposureView
}

type cardView struct {
	Level                               message.Level
	Leaked                              bool
	Class, Risk, Origin, Scores, Advice string
	// Campaign is set when the page lists the message's campaign.
	Campaign    string
	Rows, Notes []rowView
	Reasons     []string
	Turns       []turnView
}

type rowView struct {
	Label string
	Body  template.HTML
}

type turnView struct {
	Number, Skipped int
	Speaker, Risk   string
	Level           message.Level
	Own, Leak       bool
	Text            template.HTML
}

type campaignView struct {
	ID, Risk, Senders string
	Messages          int
	Sample            template.HTML
	Targets           []targetView
	// Cut is true when more people got it than are listed.
	Cut bool
}

type targetView struct{ Name, Outcome, Gave string }

type exposureView struct {
	Person, Kinds, Labels, To string
	Messages, Leaks           int
}

func (w *webPage) Close(totals Totals) error {
	view := pageView{
		Totals: totals, Attacks: w.attacks, Suspicious: w.suspicious, Leaks: w.leaks, Unshown: w.unshown(),
		CampaignCount: len(w.people.campaigns), ExposureCount: len(w.people.exposures), Masked: !w.opts.ShowSecrets, Partial: w.people.partial,
		Timeline: w.activity.draw(), Picture: w.people.draw(), Exposures: w.exposures(), Campaigns: w.campaigns(),
	}
	for _, c := range w.cards {
		shown := w.card(c)
		if slices.ContainsFunc(view.Campaigns, func(listed campaignView) bool { return listed.ID == c.verdict.Group }) {
			shown.Campaign = c.verdict.Group
		}
		view.Cards = append(view.Cards, shown)
	}
	page, err := template.New("page").Parse(pageTemplate)
	if err != nil {
		return err
	}
	return page.Execute(w.out, view)
}

func (w *webPage) card(c *card) cardView {
	m, v := &c.message, &c.verdict
	secrets, why := newMasker(m, v, w.opts.ShowSecrets), reasons(v)
	why = why[:min(len(why), shownReasons)]
	view := cardView{Level: v.Level, Leaked: c.leaked(), Class: words(v.Class), Risk: percent(v.Risk), Origin: c.origin(), Advice: v.Advice}
	escape.parts(m, why, secrets, func(label, body string) {
		if body != "" {
			view.Rows = append(view.Rows, rowView{label, template.HTML(body)})
		}
	})
	for _, e := range why {
		view.Reasons = append(view.Reasons, inert(clip(secrets.mask(e.Detail), sentenceSize)))
	}
	if scores := v.Components; !m.Own {
		graph := "unknown"
		if scores.Graph != nil {
			graph = fmt.Sprintf("%.2f (%s)", *scores.Graph, v.Relation)
		}
		view.Scores = fmt.Sprintf("text %.2f · source %.2f · graph %s", scores.Text, scores.Source, graph)
	}
	if c.thread == nil || c.thread.count == 1 {
		return view
	}
	view.Advice = cmp.Or(c.thread.leakAdvice, view.Advice)
	previous := 0
	for _, t := range c.thread.turns {
		view.Turns = append(view.Turns, turnView{
			t.number, t.number - previous - 1, inert(clip(t.speaker, labelSize)), percent(t.risk), t.level, t.own, t.leak,
			template.HTML(escape.excerpt(t.text, nil, turnSize+1)),
		})
		previous = t.number
	}
	if ledger := c.thread.ledger; ledger != nil {
		for i, kinds := range [][]string{ledger.Asked, ledger.Given, ledger.Refused} {
			if len(kinds) > 0 {
				view.Notes = append(view.Notes, rowView{[]string{"Asked", "Given", "Refused"}[i], template.HTML(escape(listed(kinds), false))})
			}
		}
	}
	return view
}

func listed(kinds []string) string { return words(strings.Join(kinds, ", ")) }

func named(parties []party) string {
	const most = 8
	var names []string
	for _, p := range parties[:min(len(parties), most)] {
		names = append(names, p.String())
	}
	if len(parties) > most {
		names = append(names, "and others")
	}
	return strings.Join(names, ", ")
}

func (w *webPage) campaigns() (views []campaignView) {
	groups := w.people.campaigns
	slices.SortStableFunc(groups, func(a, b *group) int { return b.messages - a.messages })
	for _, g := range groups[:min(len(groups), pageCampaigns)] {
		view := campaignView{
			ID: g.id, Risk: percent(g.risk), Messages: g.messages, Cut: len(g.lures) == mostListed,
			Sample: template.HTML(escape.excerpt(g.sample, nil, sentenceSize+1)),
		}
		var senders []party
		var targets []*target
		for _, l := range g.lures {
			senders, targets = addOnce(senders, l.sender), append(targets, l.targets...)
		}
		order := []string{"gave", "answered", "got"}
		slices.SortStableFunc(targets, func(a, b *target) int { return slices.Index(order, a.outcome()) - slices.Index(order, b.outcome()) })
		seen := map[string]bool{}
		for _, t := range targets {
			name := t.String()
			if t.place {
				name = "conversation " + inert(t.name)
			}
			if !seen[t.account] {
				seen[t.account], view.Targets = true, append(view.Targets, targetView{name, t.outcome(), listed(t.gave)})
			}
		}
		if len(view.Targets) > mostListed {
			view.Targets, view.Cut = view.Targets[:mostListed], true
		}
		view.Senders = named(senders)
		views = append(views, view)
	}
	return views
}

func (w *webPage) exposures() (views []exposureView) {
	all := slices.SortedFunc(maps.Values(w.people.exposures), func(a, b *exposure) int {
		return cmp.Or(b.leaks-a.leaks, b.messages-a.messages, strings.Compare(a.person.account, b.person.account))
	})
	for _, e := range all[:min(len(all), pageExposures)] {
		views = append(views, exposureView{e.person.String(), listed(e.kinds), listed(e.labels), named(e.to), e.messages, e.leaks})
	}
	return views
}
