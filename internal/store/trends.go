package store

import (
	"context"
	"time"

	"github.com/wary/wary/internal/message"
)

// Trend counts the messages of one day, in UTC and by their own time, that got one verdict and class.
type Trend struct {
	Day      string        `json:"day"`
	Level    message.Level `json:"verdict"`
	Class    string        `json:"class,omitempty"`
	Messages int64         `json:"messages"`
}

func day(t time.Time) string { return t.UTC().Format(time.DateOnly) }

func (t *Tx) countTrends(entries []*Entry) error {
	rows := map[string][]any{}
	for _, e := range entries {
		date, level := day(e.Message.Time), string(e.Verdict.Level)
		key := date + level + e.Verdict.Class
		if rows[key] == nil {
			rows[key] = []any{date, level, e.Verdict.Class, 0}
		}
		rows[key][3] = rows[key][3].(int) + 1
	}
	return t.execEach(`INSERT INTO trends VALUES ($1, $2, $3, $4)
		ON CONFLICT (day, level, class) DO UPDATE SET messages = trends.messages + excluded.messages`, inKeyOrder(rows))
}

// Trends returns the counts from a day on, in order. They outlive the messages.
func (s *Store) Trends(ctx context.Context, since time.Time) ([]Trend, error) {
	return collect(ctx, s.reader, func(row scanner) (t Trend, err error) {
		err = row.Scan(&t.Day, &t.Level, &t.Class, &t.Messages)
		return t, err
	}, `SELECT day, level, class, messages FROM trends WHERE day >= $1 ORDER BY day, level, class`, day(since))
}
