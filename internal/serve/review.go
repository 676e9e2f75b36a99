package serve

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/wary/wary/internal/detect/social"
	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/store"
)

// Turn is the latest version of a message in a conversation.
type Turn struct {
	ID string `json:"id"`
	store.Entry
	// Earlier are the versions that edits replaced, oldest first.
	Earlier []store.Entry `json:"earlier,omitempty"`
}

// Conversation is a page of turns in the order of their arrival.
type Conversation struct {
	Key      store.ConversationKey `json:"key"`
	Messages []Turn                `json:"messages"`
	// Ledger is the latest of the page.
	Ledger *message.Ledger `json:"ledger,omitempty"`
	// Before asks for the page before this one, and is 0 when there is none.
	Before int64 `json:"before,omitempty"`
}

// Conversation returns a page of a conversation, or store.ErrNotFound. Store.ConversationOf gives a message's key.
func (s *Service) Conversation(ctx context.Context, key store.ConversationKey, page store.Page) (Conversation, error) {
	c, limit := Conversation{Key: key}, cmp.Or(max(page.Limit, 0), store.DefaultLimit)
	entries, err := s.Store.InConversation(ctx, key, store.Page{Before: page.Before, Limit: limit + 1})
	if err != nil || len(entries) == 0 {
		return c, cmp.Or(err, store.ErrNotFound)
	}
	if len(entries) > limit {
		entries = entries[1:]
		c.Before = entries[0].Seq
	}
	places := map[[2]string]int{}
	for _, e := range entries {
		c.Ledger = cmp.Or(e.Verdict.Ledger, c.Ledger)
		identity := [2]string{e.Message.ID, e.Message.Sender}
		if at, edited := places[identity]; edited {
			turn := &c.Messages[at]
			turn.Entry, turn.Earlier = e, append(turn.Earlier, turn.Entry)
		} else {
			places[identity], c.Messages = len(c.Messages), append(c.Messages, Turn{ID: e.Message.ID, Entry: e})
		}
	}
	return c, nil
}

// Case is an alert with its latest messages, those of its conversations that leaked, and whom they reached.
type Case struct {
	store.Alert
	Entries []store.Entry `json:"entries"`
	// Targets has one item for each conversation among Entries.
	Targets []Target `json:"targets"`
}

// Target is one conversation that an alert reached.
type Target struct {
	Key          store.ConversationKey `json:"conversation_key"`
	Source       string                `json:"source"`
	Conversation string                `json:"conversation,omitempty"`
	Recipients   []string              `json:"recipients,omitempty"`
	// Replied is true when the protected person or a recipient wrote afterwards, and Given lists what they gave away.
	Replied bool     `json:"replied"`
	Given   []string `json:"given,omitempty"`
}

// nearby is how many of a conversation's latest messages are read to see who takes part.
const nearby = 30

// Case returns an alert in full, or store.ErrNotFound.
func (s *Service) Case(ctx context.Context, alertID int64) (c Case, err error) {
	if c.Alert, err = s.Store.Alert(ctx, alertID); err != nil {
		return c, err
	}
	if c.Entries, err = s.Store.InAlert(ctx, alertID, store.Page{Limit: store.MaxListed}); err != nil {
		return c, err
	}
	for _, key := range c.Leaked {
		flagged, err := s.Store.FlaggedIn(ctx, alertID, key)
		if err != nil {
			return c, err
		}
		c.Entries = append(c.Entries, flagged...)
	}
	slices.SortFunc(c.Entries, func(a, b store.Entry) int { return cmp.Compare(a.Seq, b.Seq) })
	c.Entries = slices.CompactFunc(c.Entries, func(a, b store.Entry) bool { return a.Seq == b.Seq })
	for _, lure := range c.Entries {
		if slices.ContainsFunc(c.Targets, func(t Target) bool { return t.Key == lure.Conversation }) {
			continue
		}
		target := Target{Key: lure.Conversation, Source: lure.Message.Source, Conversation: lure.Message.Conversation, Recipients: lure.Message.Recipients}
		entries, err := s.Store.InConversation(ctx, lure.Conversation, store.Page{Limit: nearby})
		if err != nil {
			return c, err
		}
		for _, e := range slices.Concat(c.Entries, entries) {
			if e.Conversation == lure.Conversation && e.Seq >= lure.Seq && (e.Message.Own || e.Seq > lure.Seq && slices.Contains(lure.Message.Recipients, e.Message.Sender)) {
				if target.Replied = true; e.Verdict.Ledger != nil {
					target.Given = e.Verdict.Ledger.Given
				}
			}
		}
		c.Targets = append(c.Targets, target)
	}
	return c, nil
}

// Neighbourhood is what an account's latest stored messages show of it.
type Neighbourhood struct {
	Account string `json:"account"`
	// Names are the display names that it used.
	Names []string `json:"names,omitempty"`
	// Standing is that of the latest verdict.
	Standing string    `json:"standing,omitempty"`
	Last     time.Time `json:"last"`
	Messages int       `json:"messages"`
	Alerts   []int64   `json:"alerts,omitempty"`
	// Conversations are the latest, latest first.
	Conversations []store.ConversationKey `json:"conversations"`
	Neighbours    []Neighbour             `json:"neighbours"`
}

// Neighbour is somebody whom an account wrote to, or who wrote in one of its conversations.
type Neighbour struct {
	Account string `json:"account"`
	// Sent counts the account's messages to the neighbour, and Flagged those among them that were not safe.
	Sent    int `json:"sent"`
	Flagged int `json:"flagged"`
	// Wrote counts the neighbour's recent messages in the shared conversations.
	Wrote int `json:"wrote"`
}

// Neighbourhood returns whom an account deals with, the most involved first, or store.ErrNotFound.
func (s *Service) Neighbourhood(ctx context.Context, account string) (Neighbourhood, error) {
	const mostConversations = 20
	n := Neighbourhood{Account: social.Account(account), Neighbours: []Neighbour{}}
	sent, err := s.Store.FromSender(ctx, account, store.Page{})
	if err != nil || len(sent) == 0 {
		return n, cmp.Or(err, store.ErrNotFound)
	}
	latest := sent[len(sent)-1]
	n.Messages, n.Last, n.Standing = len(sent), latest.Message.Time, latest.Verdict.Standing
	people := map[string]*Neighbour{}
	person := func(account string) *Neighbour {
		if account = social.Account(account); people[account] == nil {
			people[account] = &Neighbour{Account: account}
		}
		return people[account]
	}
	for _, e := range slices.Backward(sent) {
		n.Names, n.Alerts = withNew(n.Names, e.Message.SenderName), withNew(n.Alerts, e.Alert)
		if len(n.Conversations) < mostConversations && !e.Message.IsIndependent() {
			n.Conversations = withNew(n.Conversations, e.Conversation)
		}
		for _, reader := range slices.Concat(e.Message.Recipients, e.Message.Mentions) {
			p := person(reader)
			if p.Sent++; e.Alert != 0 {
				p.Flagged++
			}
		}
	}
	for _, key := range n.Conversations {
		entries, err := s.Store.InConversation(ctx, key, store.Page{Limit: nearby})
		if err != nil {
			return n, err
		}
		for _, e := range entries {
			person(e.Message.Sender).Wrote++
		}
	}
	for account, p := range people {
		if account != "" && account != n.Account {
			n.Neighbours = append(n.Neighbours, *p)
		}
	}
	slices.SortFunc(n.Neighbours, func(a, b Neighbour) int {
		return cmp.Or(b.Flagged-a.Flagged, b.Sent+b.Wrote-a.Sent-a.Wrote, cmp.Compare(a.Account, b.Account))
	})
	n.Neighbours = n.Neighbours[:min(len(n.Neighbours), store.MaxListed)]
	return n, nil
}

// withNew adds an item to a list unless it is zero or there already.
func withNew[T comparable](list []T, item T) []T {
	var zero T
	if item == zero || slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
