package store

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/wary/wary/internal/detect/analyze"
	"github.com/wary/wary/internal/detect/history"
	"github.com/wary/wary/internal/detect/social"
	"github.com/wary/wary/internal/message"
)

// eraseStep is how many rows one transaction erases, so that messages are not kept waiting.
const eraseStep = 500

// Expire deletes the messages received before a time, but not those of a conversation with an alert that nobody has
// ruled fine. It also deletes the gists that history keeps of turns so old. It returns the number of messages.
func (s *Store) Expire(ctx context.Context, before time.Time) (deleted int64, err error) {
	type row struct{ seq, received int64 }
	cutoff := before.UnixMilli()
	for after := int64(0); ; {
		rows, err := collect(ctx, s.reader, func(from scanner) (r row, err error) {
			err = from.Scan(&r.seq, &r.received)
			return r, err
		}, `SELECT seq, received FROM messages WHERE seq > $1 ORDER BY seq LIMIT $2`, after, eraseStep)
		if err != nil {
			return deleted, err
		}
		if !slices.ContainsFunc(rows, func(r row) bool { return r.received < cutoff }) {
			if err = s.expireGists(ctx, cutoff); err == nil && deleted > 0 {
				err = s.emptyLog(ctx)
			}
			return deleted, err
		}
		last := rows[len(rows)-1].seq
		err = s.transact(ctx, false, func(t *Tx) error {
			alerts, err := collect(t.ctx, t.tx, scanValue[int64], `DELETE FROM messages WHERE seq > $1 AND seq <= $2 AND received < $3
				AND NOT EXISTS (SELECT 1 FROM messages flagged JOIN alerts ON alerts.id = flagged.alert
					WHERE flagged.conversation = messages.conversation AND flagged.alert <> 0 AND alerts.ruling <> 'fine')
				RETURNING alert`, after, last, cutoff)
			deleted += int64(len(alerts))
			return errors.Join(err, t.rebuildAlerts(alerts))
		})
		if after = last; err != nil {
			return deleted, err
		}
	}
}

func (s *Store) expireGists(ctx context.Context, cutoff int64) error {
	keys, err := collect(ctx, s.reader, scanValue[int64], `SELECT key FROM records WHERE kind = $1 AND updated < $2 LIMIT 1000000`, threadKey(&message.Message{Sender: "any"}).Kind, cutoff)
	for step := range slices.Chunk(keys, eraseStep) {
		err = errors.Join(err, s.Update(ctx, func(t *Tx) error {
			for _, key := range step {
				if err := t.exec(`DELETE FROM records WHERE key = $1 AND updated < $2`, key, cutoff); err != nil {
					return err
				}
			}
			return nil
		}))
	}
	return err
}

// recordKey returns the key of one part of a message's history, or a zero key if it has no such part.
func recordKey(m *message.Message, part func(*history.Snapshot) any) history.Key {
	var snapshot history.Snapshot
	for _, r := range snapshot.Records(m, new(analyze.Findings)) {
		if r.Value == part(&snapshot) {
			return r.Key
		}
	}
	return history.Key{}
}

// threadKey names the one record of history that holds text.
func threadKey(m *message.Message) history.Key {
	return recordKey(m, func(s *history.Snapshot) any { return &s.Thread })
}

func (t *Tx) deleteRecord(key history.Key) error {
	return t.exec(`DELETE FROM records WHERE key = $1`, t.store.key(key.Kind, key.ID))
}

// rebuildAlerts makes alerts quote and count only the messages that remain, and deletes those left with none.
func (t *Tx) rebuildAlerts(ids []int64) error {
	slices.Sort(ids)
	for _, id := range slices.Compact(ids) {
		if id == 0 {
			continue
		}
		if _, err := t.tick(0); err != nil {
			return err
		}
		old, err := t.Alert(id)
		if errors.Is(err, ErrNotFound) {
			continue
		}
		if err != nil {
			return err
		}
		alert := Alert{ID: id, Revision: old.Revision, Opened: old.Opened, Updated: old.Updated, Senders: []string{}, Feedback: old.Feedback}
		for e, err := range walk(t.ctx, t.tx, 0, ofAlert, id) {
			if err != nil {
				return err
			}
			alert.add(&e)
		}
		if alert.Messages == 0 {
			err = t.exec(`DELETE FROM alerts WHERE id = $1`, id)
		} else {
			err = t.saveAlerts(&alert)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// fate is what an erasure does with an entry.
type fate int

const (
	kept fate = iota
	rewritten
	removed
)

// Erased counts the messages that were deleted, and those that only had a person taken out.
type Erased struct {
	Deleted   int `json:"deleted"`
	Rewritten int `json:"rewritten"`
}

// erase applies decide, which may change its entry.
func (s *Store) erase(ctx context.Context, actor, action string, entries iter.Seq2[Entry, error], decide func(*Entry) fate) (total Erased, err error) {
	var step []func(*Tx) error
	var alerts []int64
	commit := func() error {
		defer func() { step, alerts = nil, nil }()
		return s.Update(ctx, func(t *Tx) error {
			for _, change := range step {
				if err := change(t); err != nil {
					return err
				}
			}
			return t.rebuildAlerts(alerts)
		})
	}
	for e, err := range entries {
		if err != nil {
			return total, err
		}
		before := e.Message
		f := decide(&e)
		switch f {
		case kept:
			continue
		case rewritten:
			total.Rewritten++
		case removed:
			total.Deleted++
		}
		alerts, step = append(alerts, e.Alert), append(step, func(t *Tx) error {
			if err := t.deleteRecord(threadKey(&before)); err != nil {
				return err
			}
			if f == removed {
				return t.exec(`DELETE FROM messages WHERE seq = $1`, e.Seq)
			}
			m, v, err := e.encode()
			return errors.Join(err, t.exec(`UPDATE messages SET message = $1, verdict = $2 WHERE seq = $3`, m, v, e.Seq))
		})
		if len(step) == eraseStep {
			if err := commit(); err != nil {
				return total, err
			}
		}
	}
	if total != (Erased{}) {
		step = append(step, func(t *Tx) error {
			return t.Audit(actor, action, fmt.Sprintf("%d messages deleted, %d rewritten", total.Deleted, total.Rewritten))
		})
	}
	if err := commit(); err != nil {
		return total, err
	}
	return total, s.emptyLog(ctx)
}

// emptyLog moves SQLite's log into its file, which also ends the log's copies of deleted text.
func (s *Store) emptyLog(ctx context.Context) error {
	if s.postgres {
		return nil
	}
	_, err := s.writer.ExecContext(ctx, `PRAGMA wal_checkpoint(TRUNCATE)`)
	return unavailable(err)
}

// RemoveConversation deletes a conversation's messages, and its part in any alert.
func (s *Store) RemoveConversation(ctx context.Context, actor string, key ConversationKey) (Erased, error) {
	return s.erase(ctx, actor, "remove conversation", walk(ctx, s.reader, 0, ofConversation, int64(key)), func(*Entry) fate { return removed })
}

// RemoveAlert deletes an alert and its flagged messages. The rest of their conversations can then expire.
func (s *Store) RemoveAlert(ctx context.Context, actor string, id int64) (Erased, error) {
	return s.erase(ctx, actor, "remove alert", s.AllInAlert(ctx, id), func(*Entry) fate { return removed })
}

// Forget deletes an account's messages, standing and contacts, and the conversations that are named after it. It takes
// the account off other messages, and masks an address or a number in their text. It reads every message.
func (s *Store) Forget(ctx context.Context, actor, person string) (Erased, error) {
	account := social.Account(person)
	if account == "" {
		return Erased{}, errors.New("name an account, such as an address, a number or a handle")
	}
	standing := recordKey(&message.Message{Sender: person}, func(s *history.Snapshot) any { return &s.Sender })
	if err := s.Update(ctx, func(t *Tx) error { return t.deleteRecord(standing) }); err != nil {
		return Erased{}, err
	}
	is, spelling := func(other string) bool { return social.Account(other) == account }, spellingOf(account)
	return s.erase(ctx, actor, "forget a person", s.Entries(ctx, 0, time.Time{}), func(e *Entry) fate {
		m, f := &e.Message, kept
		if is(m.Sender) || is(m.Conversation) {
			return removed
		}
		for _, list := range []*[]string{&m.Recipients, &m.Mentions} {
			if slices.ContainsFunc(*list, is) {
				*list, f = slices.DeleteFunc(slices.Clone(*list), is), rewritten
			}
		}
		for _, field := range []*string{&m.Reporter, &m.ReplyTo} {
			if is(*field) {
				*field, f = "", rewritten
			}
		}
		if spelling != nil && e.mask(spelling) {
			f = rewritten
		}
		return f
	})
}

// spellingOf matches an address or a number in text. It is nil for a handle, which may also be an ordinary word.
func spellingOf(account string) *regexp.Regexp {
	switch {
	case social.IsNumber(account):
		return regexp.MustCompile(`\b` + strings.Join(strings.Split(account, ""), `[-(). ]{0,2}`) + `\b`)
	case strings.Contains(account, "@") && utf8.ValidString(account):
		return regexp.MustCompile(`(?i)\b` + regexp.QuoteMeta(account) + `\b`)
	}
	return nil
}

func (e *Entry) mask(spelling *regexp.Regexp) (changed bool) {
	m, v := &e.Message, &e.Verdict
	fields := []*string{&m.Text, &m.Subject, &m.Quoted, &m.Hidden, &m.SenderName, &v.Restored, &v.Advice}
	for i := range m.Links {
		fields = append(fields, &m.Links[i].URL, &m.Links[i].Label)
	}
	for i := range v.Evidence {
		fields = append(fields, &v.Evidence[i].Detail)
	}
	if v.Claim != nil {
		fields = append(fields, &v.Claim.Claimed, &v.Claim.Addressed)
	}
	for _, field := range fields {
		*field = spelling.ReplaceAllStringFunc(*field, func(found string) string {
			changed = true
			return strings.Repeat("*", utf8.RuneCountInString(found))
		})
	}
	return changed
}
