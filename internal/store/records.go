package store

import (
	"context"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/wary/wary/internal/detect/history"
)

// recordCache decodes each record of history at most once, however many messages use it.
type recordCache struct {
	store   *Store
	each    func(query string, lists [][]any, scan func(int, scanner) error) error
	records map[history.Key]*record
}

type record struct {
	key int64
	// version is 0 for a record that the database lacks.
	version int64
	stored  []byte
	value   reflect.Value
	changed bool
}

// History returns the stored history for one goroutine's short use. What it saves never reaches the database.
func (s *Store) History(ctx context.Context) history.Store {
	return &recordCache{store: s, each: func(query string, lists [][]any, scan func(int, scanner) error) error {
		for i, args := range lists {
			if err := optional(scan(i, s.reader.QueryRowContext(ctx, query, args...))); err != nil {
				return unavailable(err)
			}
		}
		return nil
	}}
}

func (c *recordCache) fetch(wanted []history.Record) error {
	if c.records == nil {
		c.records = make(map[history.Key]*record, len(wanted))
	}
	var missing []*record
	var keys [][]any
	for _, w := range wanted {
		if c.records[w.Key] == nil {
			r := &record{key: c.store.key(w.Key.Kind, w.Key.ID)}
			c.records[w.Key], missing, keys = r, append(missing, r), append(keys, []any{r.key})
		}
	}
	return c.each(`SELECT version, value FROM records WHERE key = $1`, keys, func(i int, row scanner) error {
		return row.Scan(&missing[i].version, &missing[i].stored)
	})
}

// Load implements history.Store.
func (c *recordCache) Load(wanted []history.Record) error {
	if err := c.fetch(wanted); err != nil {
		return err
	}
	for _, w := range wanted {
		r, target := c.records[w.Key], reflect.ValueOf(w.Value).Elem()
		if !r.value.IsValid() && r.stored != nil {
			decoded := reflect.New(target.Type())
			if err := json.Unmarshal(r.stored, decoded.Interface()); err != nil {
				return err
			}
			r.value = decoded.Elem()
		}
		if r.value.IsValid() {
			target.Set(r.value)
		}
	}
	return nil
}

// Save implements history.Store.
func (c *recordCache) Save(changed []history.Record) error {
	if err := c.fetch(changed); err != nil {
		return err
	}
	for _, w := range changed {
		r, value := c.records[w.Key], reflect.ValueOf(w.Value).Elem()
		if !r.value.IsValid() {
			r.value = reflect.New(value.Type()).Elem()
		}
		r.value.Set(value)
		r.changed = true
	}
	return nil
}

// flushRecords writes in the order of keys, so that two transactions never wait for each other.
func (t *Tx) flushRecords() error {
	now, rows := time.Now().UnixMilli(), map[int64][]any{}
	for name, r := range t.records {
		if !r.changed {
			continue
		}
		value, err := encode(r.value.Addr().Interface())
		if err != nil {
			return err
		}
		rows[r.key] = []any{r.key, name.Kind, r.version + 1, now, value}
	}
	t.records = nil
	return t.execEach(`INSERT INTO records VALUES ($1, $2, $3, $4, $5) ON CONFLICT (key) DO UPDATE
		SET version = excluded.version, updated = excluded.updated, value = excluded.value
		WHERE records.version = excluded.version - 1`, inKeyOrder(rows))
}

func inKeyOrder[K int64 | string](rows map[K][]any) (lists [][]any) {
	for _, key := range slices.Sorted(maps.Keys(rows)) {
		lists = append(lists, rows[key])
	}
	return lists
}
