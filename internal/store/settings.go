package store

import (
	"context"
	"errors"
)

// Get returns a durable value, such as a connector's cursor, or "" when there is none. Start a name with its owner's,
// as in "slack/". Names and values are UTF-8 without NUL.
func (s *Store) Get(ctx context.Context, name string) (string, error) {
	return setting(ctx, s.reader, name)
}

// Get is Store.Get within the transaction.
func (t *Tx) Get(name string) (string, error) { return setting(t.ctx, t.tx, name) }

func setting(ctx context.Context, db querier, name string) (string, error) {
	value, err := first(collect(ctx, db, scanValue[string], `SELECT value FROM settings WHERE name = $1`, name))
	if errors.Is(err, ErrNotFound) {
		return "", nil
	}
	return value, err
}

// Set stores a value durably. An empty one removes the name.
func (s *Store) Set(ctx context.Context, name, value string) error {
	return s.transact(ctx, false, func(t *Tx) error { return t.Set(name, value) })
}

// Set is Store.Set within the transaction.
func (t *Tx) Set(name, value string) error {
	if value == "" {
		return t.exec(`DELETE FROM settings WHERE name = $1`, name)
	}
	return t.exec(`INSERT INTO settings VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = excluded.value`, name, value)
}
