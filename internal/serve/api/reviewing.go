package api

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/wary/wary/internal/counter/decoy"
	"github.com/wary/wary/internal/detect/trust"
	"github.com/wary/wary/internal/labelled"
	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/serve"
	"github.com/wary/wary/internal/store"
)

// ListEdit adds entries to a list and removes others.
type ListEdit struct {
	Add    []string `json:"add,omitempty"`
	Remove []string `json:"remove,omitempty"`
}

// Rules is the text of a TOML file of rules.
type Rules struct {
	Rules *string `json:"rules"`
}

// DecoyRequest asks for a password, an employee-number, a link or a document to give in a conversation.
type DecoyRequest struct {
	Kind         decoy.Kind `json:"kind"`
	Conversation string     `json:"conversation"`
}

func (a *api) reviewing() []operation {
	return []operation{
		answer("GET /v1/conversations/{id}", store.Reviewer, "The latest messages of a conversation, masked, with their verdicts", a.conversation, "source", "by", "before", "limit"),
		answer("DELETE /v1/conversations/{id}", store.Admin, "Delete a conversation", a.removeConversation, "source", "by"),
		answer("GET /v1/alerts", store.Reviewer, "The queue, gravest first, with a campaign as one alert", a.alerts, "ruling", "offset", "limit"),
		{pattern: "GET /v1/alerts/events", role: store.Reviewer, summary: "Alerts as server-sent events, as they open and change",
			query: []string{"after"}, out: new(store.Alert), media: "text/event-stream", handle: a.events},
		answer("GET /v1/alerts/{id}", store.Reviewer, "An alert, its latest messages and whom it reached", func(r *http.Request) (serve.Case, error) {
			return a.Case(r.Context(), alertID(r))
		}),
		answer("DELETE /v1/alerts/{id}", store.Admin, "Delete an alert and its messages", func(r *http.Request) (store.Erased, error) {
			return orNotFound(a.Store.RemoveAlert(r.Context(), actor(r), alertID(r)))
		}),
		exchange("PUT /v1/alerts/{id}/feedback", store.Reviewer, "Rule an alert real or fine", a.rule),
		answer("DELETE /v1/alerts/{id}/feedback", store.Reviewer, "Undo a ruling", func(r *http.Request) (store.Alert, error) {
			return a.Rule(r.Context(), actor(r), alertID(r), store.Feedback{})
		}),
		{pattern: "GET /v1/labels", role: store.Reviewer, summary: "The messages that were offered for training, as JSON Lines",
			out: new(labelled.Record), media: "application/jsonl", handle: a.labels},
		answer("GET /v1/senders/{account}", store.Reviewer, "Whom an account deals with", func(r *http.Request) (serve.Neighbourhood, error) {
			return a.Neighbourhood(r.Context(), r.PathValue("account"))
		}),
		answer("DELETE /v1/senders/{account}", store.Admin, "Forget a person", func(r *http.Request) (store.Erased, error) {
			return a.Store.Forget(r.Context(), actor(r), r.PathValue("account"))
		}),
		exchange("POST /v1/decoys", store.Reviewer, "Make a decoy", func(r *http.Request, in DecoyRequest) (decoy.Decoy, error) {
			return a.IssueDecoy(r.Context(), actor(r), in.Kind, in.Conversation)
		}),
		answer("GET /v1/decoys", store.Reviewer, "The latest decoys", func(r *http.Request) ([]decoy.Decoy, error) { return a.Decoys.Latest(r.Context()) }),
		answer("GET /v1/policy", store.Reviewer, "The stored lists and rules", func(r *http.Request) (serve.Policy, error) { return a.Policy(r.Context()) }),
		exchange("PATCH /v1/lists/{name}", store.Admin, "Change the block or the allow list", a.editList),
		exchange("PUT /v1/rules", store.Admin, "Replace the stored rules", a.setRules),
		answer("GET /v1/trends", store.Reviewer, "Messages by day, verdict and class", func(r *http.Request) ([]store.Trend, error) {
			days, err := number(r, "days", 36500)
			if err != nil {
				return nil, err
			}
			return a.Store.Trends(r.Context(), time.Now().AddDate(0, 0, 1-int(cmp.Or(days, 30))))
		}, "days"),
		answer("GET /v1/audit", store.Admin, "The audit log, latest first", func(r *http.Request) ([]store.Event, error) {
			page, err := pageOf(r)
			if err != nil {
				return nil, err
			}
			return a.Store.AuditLog(r.Context(), page)
		}, "before", "limit"),
	}
}

func actor(r *http.Request) string { return serve.Caller(r.Context()).Name }

// alertID is 0, which no alert has, for what is not a number.
func alertID(r *http.Request) int64 {
	id, _ := strconv.ParseInt(r.PathValue("id"), 10, 64)
	return id
}

func orNotFound(erased store.Erased, err error) (store.Erased, error) {
	if err == nil && erased.Deleted == 0 {
		err = store.ErrNotFound
	}
	return erased, err
}

func (a *api) conversationKey(r *http.Request) (key store.ConversationKey, err error) {
	switch by := r.URL.Query().Get("by"); by {
	case "", "name":
		return a.Store.ConversationOf(&message.Message{Source: sourceOf(r), Conversation: r.PathValue("id")}), nil
	case "key":
		if key.UnmarshalText([]byte(r.PathValue("id"))) != nil {
			return 0, store.ErrNotFound
		}
		return key, nil
	default:
		return 0, fmt.Errorf("%w by %q: use name or key", serve.ErrInvalid, by)
	}
}

func (a *api) conversation(r *http.Request) (serve.Conversation, error) {
	key, errKey := a.conversationKey(r)
	page, errPage := pageOf(r)
	if err := errors.Join(errKey, errPage); err != nil {
		return serve.Conversation{}, err
	}
	page.Limit = cmp.Or(page.Limit, serve.MaxBatch)
	return a.Conversation(r.Context(), key, page)
}

func (a *api) removeConversation(r *http.Request) (store.Erased, error) {
	key, err := a.conversationKey(r)
	if err != nil {
		return store.Erased{}, err
	}
	return orNotFound(a.Store.RemoveConversation(r.Context(), actor(r), key))
}

func (a *api) alerts(r *http.Request) (store.Queue, error) {
	offset, errOffset := number(r, "offset", 1<<30)
	page, errPage := pageOf(r)
	ruling := trust.Ruling(r.URL.Query().Get("ruling"))
	if ruling != trust.Withdrawn {
		errPage = errors.Join(errPage, checkRuling(ruling))
	}
	if err := errors.Join(errOffset, errPage); err != nil {
		return store.Queue{}, err
	}
	return a.Store.Queue(r.Context(), ruling, int(offset), page.Limit)
}

func checkRuling(ruling trust.Ruling) error {
	if ruling != trust.Real && ruling != trust.Fine {
		return fmt.Errorf("%w ruling %q: use real or fine", serve.ErrInvalid, ruling)
	}
	return nil
}

func (a *api) rule(r *http.Request, feedback store.Feedback) (store.Alert, error) {
	if err := checkRuling(feedback.Ruling); err != nil {
		return store.Alert{}, err
	}
	return a.Rule(r.Context(), actor(r), alertID(r), feedback)
}

func (a *api) labels(w http.ResponseWriter, r *http.Request) error {
	w.Header().Set("Content-Type", "application/jsonl")
	encoder, begun := json.NewEncoder(w), false
	err := a.Labels(r.Context(), func(record *labelled.Record) error {
		begun = true
		return encoder.Encode(record)
	})
	if err != nil && begun {
		// A part must not pass for the whole.
		panic(http.ErrAbortHandler)
	}
	return err
}

func (a *api) editList(r *http.Request, edit ListEdit) (serve.Policy, error) {
	name := r.PathValue("name")
	if name != "block" && name != "allow" {
		return serve.Policy{}, fmt.Errorf("list %q: %w: use block or allow", name, store.ErrNotFound)
	}
	what := fmt.Sprintf("%s list: %d added, %d removed", name, len(edit.Add), len(edit.Remove))
	return a.editPolicy(r, what, func(p *serve.Policy) {
		list, removed := &p.Block, map[string]bool{}
		if name == "allow" {
			list = &p.Allow
		}
		for _, entry := range edit.Remove {
			removed[strings.ToLower(entry)] = true
		}
		*list = append(slices.DeleteFunc(*list, func(entry string) bool { return removed[strings.ToLower(entry)] }), edit.Add...)
	})
}

func (a *api) setRules(r *http.Request, in Rules) (serve.Policy, error) {
	if in.Rules == nil {
		return serve.Policy{}, badBody(errors.New(`expected {"rules": "TOML"}`))
	}
	return a.editPolicy(r, "rules replaced", func(p *serve.Policy) { p.Rules = *in.Rules })
}

func (a *api) editPolicy(r *http.Request, what string, edit func(*serve.Policy)) (serve.Policy, error) {
	if err := a.EditPolicy(r.Context(), actor(r), what, edit); err != nil {
		return serve.Policy{}, err
	}
	return a.Policy(r.Context())
}
