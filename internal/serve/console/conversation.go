package console

import (
	"context"
	"net/http"
	"slices"

	"github.com/wary/wary/internal/counter/reply"
	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/serve"
	"github.com/wary/wary/internal/store"
)

// threadView is a page of a conversation, with what to do about it.
type threadView struct {
	serve.Conversation
	Turns    []messageView
	Timeline []riskPoint
	// Focus is the gravest flagged turn, and is nil when there is none.
	Focus    *messageView
	Drafts   []reply.Draft
	Recovery []string
}

// riskPoint places a turn on the timeline. X and Y are percentages from the top left.
type riskPoint struct {
	*messageView
	X, Y float64
	// From is the previous point of the line, which joins the turns that were not the protected person's.
	From *riskPoint
}

// thread focuses on one alert's turns, or on any flagged turn when alert is 0.
func (c *console) thread(ctx context.Context, key store.ConversationKey, at store.Page, alert int64) (*threadView, error) {
	conversation, err := c.Conversation(ctx, key, at)
	if err != nil {
		return nil, err
	}
	view := &threadView{Conversation: conversation}
	for _, turn := range conversation.Messages {
		shown := viewOf(turn.Entry, usual)
		for _, e := range turn.Earlier {
			shown.Earlier = append(shown.Earlier, viewOf(e, usual))
		}
		view.Turns = append(view.Turns, shown)
	}
	var verdicts []*message.Verdict
	for i := range view.Turns {
		// A lure that was edited away still counts.
		for _, version := range append(slices.Clone(view.Turns[i].Earlier), view.Turns[i]) {
			verdicts = append(verdicts, &version.Verdict)
			if version.Alert != 0 && (alert == 0 || version.Alert == alert) && (view.Focus == nil || gravity(&version) > gravity(view.Focus)) {
				view.Focus = &version
			}
		}
	}
	if view.Focus != nil && !view.Focus.Message.Own {
		view.Drafts = reply.Drafts(&view.Focus.Verdict)
	}
	view.Recovery, view.Timeline = reply.Recovery(verdicts...), timeline(view.Turns)
	return view, nil
}

// gravity puts a lure before the leak that it caused, since replies answer the lure.
func gravity(v *messageView) float64 {
	if v.Message.Own {
		return -1
	}
	return v.Verdict.Risk
}

func timeline(turns []messageView) []riskPoint {
	points := make([]riskPoint, len(turns))
	var last *riskPoint
	for i := range turns {
		p := &points[i]
		*p = riskPoint{messageView: &turns[i], X: 100 * (float64(i) + 0.5) / float64(len(turns)), Y: 100 - 100*turns[i].Verdict.Risk}
		if !p.Message.Own {
			p.From, last = last, p
		} else if !p.Verdict.Leak {
			p.Y = 100
		}
	}
	return points
}

func (c *console) conversation(r *http.Request) (http.Handler, error) {
	var key store.ConversationKey
	if key.UnmarshalText([]byte(r.PathValue("key"))) != nil {
		return nil, store.ErrNotFound
	}
	view, err := c.thread(r.Context(), key, pageOf(r), 0)
	return page{Template: "conversation", Title: "Conversation", Section: "/messages", Data: view}, err
}
