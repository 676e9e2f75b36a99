package store

import (
	"context"
	"encoding/json"
	"time"
)

// Event is one line of the audit log.
type Event struct {
	Seq    int64     `json:"seq"`
	Time   time.Time `json:"time"`
	Actor  string    `json:"actor"`
	Action string    `json:"action"`
	Detail string    `json:"detail,omitempty"`
}

// Audit records who did what.
func (t *Tx) Audit(actor, action, detail string) error {
	body, err := encode(Event{Time: time.Now().UTC(), Actor: actor, Action: action, Detail: detail})
	if err != nil {
		return err
	}
	return t.exec(`INSERT INTO audit (body) VALUES ($1)`, body)
}

// Audit records who did what.
func (s *Store) Audit(ctx context.Context, actor, action, detail string) error {
	return s.transact(ctx, false, func(t *Tx) error { return t.Audit(actor, action, detail) })
}

// AuditLog returns a page of the log, latest first.
func (s *Store) AuditLog(ctx context.Context, page Page) ([]Event, error) {
	before, limit := page.bounds()
	return collect(ctx, s.reader, func(row scanner) (e Event, err error) {
		var seq int64
		var body []byte
		if err = row.Scan(&seq, &body); err == nil {
			err = json.Unmarshal(body, &e)
		}
		e.Seq = seq
		return e, err
	}, `SELECT seq, body FROM audit WHERE seq < $1 ORDER BY seq DESC LIMIT $2`, before, limit)
}
