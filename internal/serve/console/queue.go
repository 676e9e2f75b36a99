package console

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"github.com/wary/wary/internal/detect/trust"
	"github.com/wary/wary/internal/serve"
	"github.com/wary/wary/internal/store"
)

const queueSize = 20

// card is an alert with the form that rules on it.
type card struct {
	store.Alert
	// Tab and At say where in the queue to return to. At counts from 0.
	Tab     trust.Ruling
	At      int
	Focused bool
}

// Tone is the class that colours the card.
func (c card) Tone() string {
	if c.Leaks > 0 {
		return "leak"
	}
	return string(c.Level)
}

// Reach says how far the alert spread. An alert lists only its first senders and conversations.
func (c card) Reach() string {
	reach := counted(c.Messages, "message")
	for i, n := range []int{len(c.Senders), len(c.Conversations)} {
		if noun := []string{"sender", "conversation"}[i]; n >= store.MaxListed {
			reach += fmt.Sprintf(" · %d+ %ss", n, noun)
		} else if n > 1 {
			reach += " · " + counted(n, noun)
		}
	}
	return reach
}

type queueView struct {
	Tab                   trust.Ruling
	Cards                 []card
	Total, Previous, Next int
	Revision              int64
	// Ruled is the alert that was just ruled on, and Fresh is true until the first message comes.
	Ruled *card
	Fresh bool
}

func (c *console) queue(r *http.Request) (_ http.Handler, err error) {
	ctx, at := r.Context(), number(r.FormValue("at"))
	view := queueView{Tab: trust.Ruling(r.FormValue("tab"))}
	if !slices.Contains([]trust.Ruling{trust.Withdrawn, trust.Real, trust.Fine}, view.Tab) {
		return nil, store.ErrNotFound
	}
	if view.Revision, err = c.Store.Revision(ctx); err != nil {
		return nil, err
	}
	queue, err := c.Store.Queue(ctx, view.Tab, at-at%queueSize, queueSize)
	if last := max(queue.Total-1, 0); err == nil && at > last {
		at = last
		queue, err = c.Store.Queue(ctx, view.Tab, at-at%queueSize, queueSize)
	}
	if err != nil {
		return nil, err
	}
	first := at - at%queueSize
	view.Total, view.Previous, view.Next = queue.Total, first-queueSize, first+queueSize
	for i, alert := range queue.Alerts {
		view.Cards = append(view.Cards, card{alert, view.Tab, first + i, first+i == at && r.Form.Has("at")})
	}
	if id := number(r.FormValue("ruled")); id > 0 {
		alert, err := c.Store.Alert(ctx, int64(id))
		if err != nil {
			return nil, err
		}
		view.Ruled = &card{Alert: alert, Tab: view.Tab, At: at}
	}
	latest, err := c.Store.Latest(ctx, store.Page{Limit: 1})
	view.Fresh = len(latest) == 0 && view.Revision == 0
	return page{Template: "queue", Title: "Queue", Section: "/", Data: view}, err
}

// revision lets an open queue see that it is out of date.
func (c *console) revision(r *http.Request) (http.Handler, error) {
	revision, err := c.Store.Revision(r.Context())
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, revision) }), err
}

func (c *console) rule(r *http.Request) (http.Handler, error) {
	if !r.PostForm.Has("ruling") {
		return nil, invalid("the form has no ruling")
	}
	alert, err := c.Rule(r.Context(), actor(r), int64(number(r.PathValue("id"))), store.Feedback{
		Ruling: trust.Ruling(r.PostForm.Get("ruling")), OnSender: r.PostForm.Has("sender"), Teach: r.PostForm.Has("teach"),
	})
	back := url.Values{"tab": {r.FormValue("tab")}, "at": {r.FormValue("at")}, "ruled": {strconv.FormatInt(alert.ID, 10)}}
	return seeOther("/?" + back.Encode()), err
}

type alertView struct {
	Card    card
	Targets []serve.Target
	// Thread is the conversation of the riskiest message, and Others lists the flagged ones unless Thread shows them all.
	Thread *threadView
	Others listing
}

func (c *console) alert(r *http.Request) (http.Handler, error) {
	found, err := c.Case(r.Context(), int64(number(r.PathValue("id"))))
	if err != nil {
		return nil, err
	}
	view := alertView{Card: card{Alert: found.Alert}, Targets: found.Targets}
	slices.SortStableFunc(view.Targets, func(a, b serve.Target) int { return harm(b) - harm(a) })
	// A busy room has moved on, so its page ends where the alert last appeared in it.
	key, around := found.Worst.ConversationKey, store.Page{Limit: 12}
	view.Thread, err = c.thread(r.Context(), key, around, found.ID)
	if err == nil && view.Thread.Focus == nil {
		for _, e := range found.Entries {
			if e.Conversation == key {
				around.Before = e.Seq + 1
			}
		}
		if around.Before == 0 && len(found.Entries) > 0 {
			last := found.Entries[len(found.Entries)-1]
			key, around.Before = last.Conversation, last.Seq+1
		}
		view.Thread, err = c.thread(r.Context(), key, around, found.ID)
	}
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return nil, err
	}
	if len(found.Conversations) > 1 || view.Thread != nil && (view.Thread.Before != 0 || around.Before != 0) {
		entries, err := c.Store.InAlert(r.Context(), found.ID, pageOf(r))
		if err != nil {
			return nil, err
		}
		view.Others = listingOf(entries)
	}
	return page{Template: "alert", Title: fmt.Sprint("Alert ", found.ID), Section: "/", Data: view}, nil
}

func harm(t serve.Target) int {
	if t.Replied {
		return 1 + len(t.Given)
	}
	return 0
}
