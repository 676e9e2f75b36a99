package store

import (
	"context"
	"encoding/json"
	"errors"
	"iter"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/wary/wary/internal/detect/history"
	"github.com/wary/wary/internal/detect/social"
	"github.com/wary/wary/internal/message"
)

// ConversationKey stands for a conversation within its source. As text it is hexadecimal, and safe in a URL.
type ConversationKey int64

// ConversationOf returns the key of a message's conversation. A message with no conversation or sender is one by itself.
func (s *Store) ConversationOf(m *message.Message) ConversationKey {
	if m.IsIndependent() {
		return ConversationKey(s.key("alone", m.Source, m.ID))
	}
	return ConversationKey(s.key(history.ConversationOf(m)))
}

func (k ConversationKey) String() string { return strconv.FormatUint(uint64(k), 16) }

// MarshalText implements encoding.TextMarshaler.
func (k ConversationKey) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (k *ConversationKey) UnmarshalText(text []byte) error {
	n, err := strconv.ParseUint(string(text), 16, 64)
	*k = ConversationKey(n)
	return err
}

// Entry is a stored message with its verdict. An edit is another entry with the same message ID.
type Entry struct {
	// Seq rises in the order of judgement within a conversation.
	Seq          int64           `json:"seq"`
	Conversation ConversationKey `json:"conversation_key"`
	Received     time.Time       `json:"received"`
	// Alert is 0 unless the message was flagged.
	Alert   int64           `json:"alert,omitempty"`
	Message message.Message `json:"message"`
	Verdict message.Verdict `json:"verdict"`
}

const selectEntries = `SELECT seq, conversation, received, alert, message, verdict FROM messages `

// Conditions on entries. Each repeats what its partial index requires.
const (
	ofAlert        = `alert = $1 AND alert <> 0`
	ofSender       = `sender = $1 AND sender <> 0`
	ofConversation = `conversation = $1`
)

func scanEntry(row scanner) (e Entry, err error) {
	var conversation, received int64
	var m, v []byte
	if err := row.Scan(&e.Seq, &conversation, &received, &e.Alert, &m, &v); err != nil {
		return e, err
	}
	e.Conversation, e.Received = ConversationKey(conversation), time.UnixMilli(received).UTC()
	return e, errors.Join(json.Unmarshal(m, &e.Message), json.Unmarshal(v, &e.Verdict))
}

func (e *Entry) encode() (m, v string, err error) {
	if m, err = encode(&e.Message); err == nil {
		v, err = encode(&e.Verdict)
	}
	return m, v, err
}

// Page asks for the latest Limit rows whose Seq is under Before. A zero Before is the end.
type Page struct {
	Before int64
	Limit  int
}

// DefaultLimit is the size of a Page that names none.
const DefaultLimit = 200

func (p Page) bounds() (before int64, limit int) {
	if p.Before <= 0 {
		p.Before = math.MaxInt64
	}
	if p.Limit <= 0 {
		p.Limit = DefaultLimit
	}
	return p.Before, p.Limit
}

// latest returns a page of the entries that meet a condition on $1, oldest first.
func (s *Store) latest(ctx context.Context, condition string, value int64, page Page) ([]Entry, error) {
	before, limit := page.bounds()
	entries, err := collect(ctx, s.reader, scanEntry, selectEntries+`WHERE `+condition+` AND seq < $2 ORDER BY seq DESC LIMIT $3`, value, before, limit)
	slices.Reverse(entries)
	return entries, err
}

// InConversation returns a page of a conversation, oldest first.
func (s *Store) InConversation(ctx context.Context, key ConversationKey, page Page) ([]Entry, error) {
	return s.latest(ctx, ofConversation, int64(key), page)
}

// InAlert returns a page of an alert's messages, oldest first.
func (s *Store) InAlert(ctx context.Context, alert int64, page Page) ([]Entry, error) {
	return s.latest(ctx, ofAlert, alert, page)
}

// FlaggedIn returns the first ten of an alert's messages in one conversation.
func (s *Store) FlaggedIn(ctx context.Context, alert int64, key ConversationKey) ([]Entry, error) {
	return collect(ctx, s.reader, scanEntry, selectEntries+`WHERE `+ofAlert+` AND conversation = $2 ORDER BY seq LIMIT 10`, alert, int64(key))
}

// FromSender returns a page of an account's messages, oldest first.
func (s *Store) FromSender(ctx context.Context, account string, page Page) ([]Entry, error) {
	return s.latest(ctx, ofSender, int64(social.IDOf(account)), page)
}

// Entry returns one entry, or ErrNotFound.
func (s *Store) Entry(ctx context.Context, seq int64) (Entry, error) {
	return first(collect(ctx, s.reader, scanEntry, selectEntries+`WHERE seq = $1`, seq))
}

// Latest returns a page of all messages, oldest first.
func (s *Store) Latest(ctx context.Context, page Page) ([]Entry, error) {
	return s.latest(ctx, `seq > $1`, 0, page)
}

// Entries yields every entry after a Seq that was received from a time on, in order. An error ends it.
func (s *Store) Entries(ctx context.Context, after int64, since time.Time) iter.Seq2[Entry, error] {
	return walk(ctx, s.reader, after, `received >= $1`, since.UnixMilli())
}

// AllInAlert yields an alert's messages in order. An error ends it.
func (s *Store) AllInAlert(ctx context.Context, alert int64) iter.Seq2[Entry, error] {
	return walk(ctx, s.reader, 0, ofAlert, alert)
}

// walk holds no connection while it yields.
func walk(ctx context.Context, db querier, start int64, condition string, value int64) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		for after := start; ; {
			entries, err := collect(ctx, db, scanEntry, selectEntries+`WHERE `+condition+` AND seq > $2 ORDER BY seq LIMIT $3`, value, after, DefaultLimit)
			if err != nil {
				yield(Entry{}, err)
			}
			for _, e := range entries {
				if after = e.Seq; !yield(e, nil) {
					return
				}
			}
			if len(entries) < DefaultLimit {
				return
			}
		}
	}
}
