package store

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/wary/wary/internal/detect/trust"
	"github.com/wary/wary/internal/message"
)

const (
	// alertLapse is the quiet after which a flagged message opens a new alert.
	alertLapse = 72 * time.Hour
	// MaxListed is how many senders and conversations an alert names.
	MaxListed = 50
	// An alert is rewritten with each message, so what it quotes is cut short.
	excerptBytes, nameBytes = 1000, 320
)

// Alert is one item of the queue: a campaign, or one sender's flagged messages in a conversation. Its strings are as
// hostile as the messages.
type Alert struct {
	ID int64 `json:"id"`
	// Revision rises with each change to any alert.
	Revision int64     `json:"revision"`
	Opened   time.Time `json:"opened"`
	Updated  time.Time `json:"updated"`
	Campaign string    `json:"campaign,omitempty"`
	// Messages counts the flagged messages, and Leaks those that gave something away.
	Messages int `json:"messages"`
	Leaks    int `json:"leaks"`
	// Senders, Conversations and Leaked, the conversations with a leak, hold the first MaxListed.
	Senders       []string          `json:"senders"`
	Conversations []ConversationKey `json:"conversations"`
	Leaked        []ConversationKey `json:"leaked,omitempty"`
	// Level and Risk are the highest of any message.
	Level message.Level `json:"verdict"`
	Risk  float64       `json:"risk"`
	Worst Excerpt       `json:"worst"`
	Feedback
}

// Excerpt is the start of an alert's riskiest incoming message.
type Excerpt struct {
	ConversationKey ConversationKey `json:"conversation_key"`
	Source          string          `json:"source"`
	Conversation    string          `json:"conversation,omitempty"`
	ID              string          `json:"id"`
	Sender          string          `json:"sender,omitempty"`
	SenderName      string          `json:"sender_name,omitempty"`
	Subject         string          `json:"subject,omitempty"`
	Text            string          `json:"text"`
	Risk            float64         `json:"risk"`
	Class           string          `json:"class,omitempty"`
	Action          message.Action  `json:"action"`
	Advice          string          `json:"advice,omitempty"`
	Reasons         []string        `json:"reasons"`
}

// Feedback is a person's word on an alert. Its zero value leaves the alert open.
type Feedback struct {
	Ruling trust.Ruling `json:"ruling,omitempty"`
	// OnSender extends the ruling to the senders' standing, and Teach offers the messages for training.
	OnSender bool `json:"on_sender,omitempty"`
	Teach    bool `json:"teach,omitempty"`
}

func isFlagged(v *message.Verdict) bool { return v.Level != message.Safe || v.Leak }

func clip(text string, size int) string {
	if len(text) <= size {
		return text
	}
	return strings.ToValidUTF8(text[:size], "") + "…"
}

func (a *Alert) add(e *Entry) {
	m, v := &e.Message, &e.Verdict
	if a.Messages++; v.Leak {
		a.Leaks, a.Leaked = a.Leaks+1, listed(a.Leaked, e.Conversation)
	}
	if v.Campaign != "" {
		a.Campaign = v.Campaign
	}
	if a.Level != message.Attack && v.Level != message.Safe || a.Level == "" {
		a.Level = v.Level
	}
	a.Risk, a.Conversations = max(a.Risk, v.Risk), listed(a.Conversations, e.Conversation)
	if !m.Own && m.Sender != "" {
		a.Senders = listed(a.Senders, clip(m.Sender, nameBytes))
	}
	if a.Messages == 1 || !m.Own && v.Risk > a.Worst.Risk {
		a.Worst = Excerpt{
			e.Conversation, clip(m.Source, nameBytes), clip(m.Conversation, nameBytes), clip(m.ID, nameBytes), clip(m.Sender, nameBytes),
			clip(m.SenderName, nameBytes), clip(m.Subject, nameBytes), clip(m.Text, excerptBytes), v.Risk, v.Class, v.Action, v.Advice, []string{},
		}
		for _, evidence := range v.Evidence {
			if evidence.Weight > 0 && len(a.Worst.Reasons) < 5 {
				a.Worst.Reasons = append(a.Worst.Reasons, clip(evidence.Detail, nameBytes))
			}
		}
	}
}

func listed[T comparable](list []T, item T) []T {
	if len(list) >= MaxListed || slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

// priority puts leaks first, then attacks, with campaigns ahead in each.
func (a *Alert) priority() (priority int64) {
	for _, holds := range []bool{a.Leaks > 0, a.Level == message.Attack, a.Campaign != ""} {
		if priority *= 2; holds {
			priority++
		}
	}
	return priority
}

// alertKeys returns the keys whose open alert a message joins, best first, and all the keys that then lead to it.
func (s *Store) alertKeys(e *Entry) (joins, leads []int64) {
	conversation := int64(e.Conversation)
	if e.Message.Own {
		return []int64{conversation}, []int64{conversation}
	}
	if e.Verdict.Group != "" {
		joins = append(joins, s.key("group", e.Verdict.Group))
	}
	joins = append(joins, s.key("thread", e.Conversation.String(), e.Message.Sender))
	return joins, append(slices.Clone(joins), conversation)
}

// raiseAlerts puts each flagged entry in an open alert, or in a new one.
func (t *Tx) raiseAlerts(entries []*Entry) error {
	entries = slices.DeleteFunc(slices.Clone(entries), func(e *Entry) bool { return !isFlagged(&e.Verdict) })
	if len(entries) == 0 {
		return nil
	}
	// From here on, no other transaction can change an alert.
	revision, err := t.tick(len(entries))
	if err != nil {
		return err
	}
	byKey, err := t.openAlerts(entries)
	if err != nil {
		return err
	}
	var changed []*Alert
	keys := map[int64][]any{}
	for _, e := range entries {
		joins, leads := t.store.alertKeys(e)
		alert := &Alert{ID: revision, Opened: e.Received, Senders: []string{}}
		if at := slices.IndexFunc(joins, func(key int64) bool { return byKey[key] != nil }); at >= 0 {
			alert = byKey[joins[at]]
		}
		alert.add(e)
		e.Alert, alert.Revision, alert.Updated = alert.ID, revision, e.Received
		revision++
		for _, key := range leads {
			if byKey[key] != alert {
				byKey[key], keys[key] = alert, []any{key, alert.ID}
			}
		}
		if !slices.Contains(changed, alert) {
			changed = append(changed, alert)
		}
	}
	if err := t.saveAlerts(changed...); err != nil {
		return err
	}
	return t.execEach(`INSERT INTO alert_keys VALUES ($1, $2) ON CONFLICT (key) DO UPDATE SET alert = excluded.alert`, inKeyOrder(keys))
}

// openAlerts returns the alerts that some entries could join, by key.
func (t *Tx) openAlerts(entries []*Entry) (map[int64]*Alert, error) {
	wanted := map[int64][]any{}
	for _, e := range entries {
		joins, _ := t.store.alertKeys(e)
		for _, key := range joins {
			wanted[key] = []any{key}
		}
	}
	keys, ids, keysOf := inKeyOrder(wanted), map[int64][]any{}, map[int64][]int64{}
	err := t.queryEach(`SELECT alert FROM alert_keys WHERE key = $1`, keys, func(i int, row scanner) error {
		id, err := scanValue[int64](row)
		if err == nil {
			ids[id], keysOf[id] = []any{id}, append(keysOf[id], keys[i][0].(int64))
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	byKey := map[int64]*Alert{}
	return byKey, t.queryEach(`SELECT body FROM alerts WHERE id = $1 AND ruling = ''`, inKeyOrder(ids), func(_ int, row scanner) error {
		alert, err := scanJSON[Alert](row)
		if err == nil && time.Since(alert.Updated) < alertLapse {
			for _, key := range keysOf[alert.ID] {
				byKey[key] = &alert
			}
		}
		return err
	})
}

// tick reserves some revisions and returns the first.
func (t *Tx) tick(count int) (int64, error) {
	last, err := first(collect(t.ctx, t.tx, scanValue[int64], `UPDATE clock SET revision = revision + $1 RETURNING revision`, count))
	return last - int64(count) + 1, err
}

func (t *Tx) saveAlerts(alerts ...*Alert) error {
	var rows [][]any
	for _, a := range alerts {
		body, err := encode(a)
		if err != nil {
			return err
		}
		rows = append(rows, []any{a.ID, a.Revision, string(a.Ruling), a.priority(), body})
	}
	return t.execEach(`INSERT INTO alerts VALUES ($1, $2, $3, $4, $5) ON CONFLICT (id) DO UPDATE
		SET revision = excluded.revision, ruling = excluded.ruling, priority = excluded.priority, body = excluded.body`, rows)
}

// Alert returns an alert, or ErrNotFound.
func (t *Tx) Alert(id int64) (Alert, error) { return alertByID(t.ctx, t.tx, id) }

// Alert returns an alert, or ErrNotFound.
func (s *Store) Alert(ctx context.Context, id int64) (Alert, error) {
	return alertByID(ctx, s.reader, id)
}

func alertByID(ctx context.Context, db querier, id int64) (Alert, error) {
	return first(collect(ctx, db, scanJSON[Alert], `SELECT body FROM alerts WHERE id = $1`, id))
}

// SaveAlert gives a changed alert its next revision.
func (t *Tx) SaveAlert(a *Alert) (err error) {
	if a.Revision, err = t.tick(1); err != nil {
		return err
	}
	return t.saveAlerts(a)
}

// Queue is a page of the alerts that have one ruling, or none.
type Queue struct {
	Alerts []Alert `json:"alerts"`
	Total  int     `json:"total"`
}

// Queue returns the gravest and then the latest alerts first. The ruling trust.Withdrawn selects the open ones.
func (s *Store) Queue(ctx context.Context, ruling trust.Ruling, offset, limit int) (Queue, error) {
	_, limit = Page{Limit: limit}.bounds()
	alerts, errAlerts := collect(ctx, s.reader, scanJSON[Alert],
		`SELECT body FROM alerts WHERE ruling = $1 ORDER BY priority DESC, revision DESC LIMIT $2 OFFSET $3`, string(ruling), limit, max(offset, 0))
	total, errTotal := first(collect(ctx, s.reader, scanValue[int], `SELECT count(*) FROM alerts WHERE ruling = $1`, string(ruling)))
	return Queue{alerts, total}, errors.Join(errAlerts, errTotal)
}

// AlertsAfter returns the next alerts that changed after a revision, each once and as it is now.
func (s *Store) AlertsAfter(ctx context.Context, revision int64) ([]Alert, error) {
	return collect(ctx, s.reader, scanJSON[Alert], `SELECT body FROM alerts WHERE revision > $1 ORDER BY revision LIMIT $2`, revision, DefaultLimit)
}

// Revision returns the latest revision of any alert.
func (s *Store) Revision(ctx context.Context) (int64, error) {
	return first(collect(ctx, s.reader, scanValue[int64], `SELECT revision FROM clock`))
}
