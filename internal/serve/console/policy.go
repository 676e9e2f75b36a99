package console

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/wary/wary/internal/evaluate"
	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/report"
	"github.com/wary/wary/internal/serve"
	"github.com/wary/wary/internal/store"
)

type listView struct {
	Name, Draft string
	Entries     []string
	// Unshown counts the entries that match but do not fit.
	Unshown int
}

func (c *console) listsPage(r *http.Request) (page, error) {
	const most = 200
	policy, err := c.Policy(r.Context())
	find := strings.TrimSpace(r.FormValue("find"))
	wanted := strings.ToLower(strings.ReplaceAll(find, "[.]", "."))
	lists := []listView{{Name: "block", Entries: policy.Block}, {Name: "allow", Entries: policy.Allow}}
	for i := range lists {
		l := &lists[i]
		l.Entries = slices.DeleteFunc(l.Entries, func(entry string) bool {
			return !strings.Contains(strings.ToLower(strings.ReplaceAll(entry, "[.]", ".")), wanted)
		})
		l.Entries, l.Unshown = l.Entries[:min(len(l.Entries), most)], max(len(l.Entries)-most, 0)
		if l.Name == r.FormValue("list") {
			l.Draft = r.FormValue("add")
		}
	}
	return page{Template: "lists", Title: "Lists", Section: "/lists", Data: map[string]any{"Lists": lists, "Find": find, "Admin": isAdmin(r)}}, err
}

func (c *console) lists(r *http.Request) (http.Handler, error) { return c.listsPage(r) }

func (c *console) editList(r *http.Request) (http.Handler, error) {
	name, removed := r.FormValue("list"), r.PostForm["remove"]
	if name != "block" && name != "allow" {
		return nil, invalid("there is no list %q", name)
	}
	var added []string
	for line := range strings.Lines(r.FormValue("add")) {
		if line = strings.TrimSpace(line); line != "" {
			added = append(added, line)
		}
	}
	what := report.Inert(fmt.Sprintf("%s list: added %q, removed %q", name, added, removed), sentenceSize)
	refusal := c.EditPolicy(r.Context(), actor(r), what, func(p *serve.Policy) {
		list := map[string]*[]string{"block": &p.Block, "allow": &p.Allow}[name]
		*list = append(slices.DeleteFunc(*list, func(entry string) bool { return slices.Contains(removed, entry) }), added...)
	})
	if refusal == nil {
		return seeOther("/lists"), nil
	}
	again, err := c.listsPage(r)
	return c.failed(again, refusal), err
}

type rulesView struct {
	Text string
	// Base stands for the stored rules that Text started from.
	Base         string
	Admin, Saved bool
	Replay       *evaluate.ReplayTotals
	Changes      []changeView
}

type changeView struct {
	Before, After message.Level
	Rules         []string
	Text          string
}

func rulesPage(view *rulesView) page {
	return page{Template: "rules", Title: "Rules", Section: "/rules", Data: view}
}

func fingerprint(text string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(text))) }

func (c *console) rules(r *http.Request) (http.Handler, error) {
	policy, err := c.Policy(r.Context())
	return rulesPage(&rulesView{Text: policy.Rules, Base: fingerprint(policy.Rules), Admin: isAdmin(r), Saved: r.Form.Has("saved")}), err
}

// editRules saves the rules when asked to, and otherwise replays them.
func (c *console) editRules(r *http.Request) (http.Handler, error) {
	const week = 7 * 24 * time.Hour
	view := &rulesView{Text: typed(r, "rules"), Base: r.FormValue("base"), Admin: true}
	if r.Form.Has("save") {
		if err := c.saveRules(r, view); err != nil {
			return c.failed(rulesPage(view), err), nil
		}
		return seeOther("/rules?saved"), nil
	}
	totals, err := c.TryRules(r.Context(), view.Text, time.Now().Add(-week), func(change *evaluate.Change) error {
		if len(view.Changes) < pageSize {
			view.Changes = append(view.Changes, changeView{change.Before, change.After, change.Rules, report.Snippet(change.Message, change.Verdict)})
		}
		return nil
	})
	if err != nil {
		return c.failed(rulesPage(view), err), nil
	}
	view.Replay = &totals
	return rulesPage(view), nil
}

func (c *console) saveRules(r *http.Request, view *rulesView) error {
	stored, err := c.Policy(r.Context())
	if err != nil {
		return err
	}
	if current := fingerprint(stored.Rules); current != view.Base {
		view.Base = current
		return invalid("somebody changed the rules since you opened them: read theirs in another tab, then save again to replace them")
	}
	return c.EditPolicy(r.Context(), actor(r), "rules", func(p *serve.Policy) { p.Rules = view.Text })
}

func (c *console) audit(r *http.Request) (http.Handler, error) {
	var view struct {
		Events []store.Event
		Before int64
	}
	events, err := c.Store.AuditLog(r.Context(), pageOf(r))
	if view.Events = events; len(events) == pageSize {
		view.Before = events[pageSize-1].Seq
	}
	return page{Template: "audit", Title: "Audit log", Data: view}, err
}
