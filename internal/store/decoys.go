package store

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/wary/wary/internal/counter/decoy"
)

// Decoys is a decoy.Store in the database.
type Decoys struct {
	store *Store
	// others, such as the command line's file, are also searched.
	others decoy.Store
}

// Decoys returns the stored decoys together with others, which may be nil.
func (s *Store) Decoys(others decoy.Store) *Decoys { return &Decoys{s, others} }

// Add implements decoy.Store.
func (d *Decoys) Add(one decoy.Decoy) error {
	body, err := encode(one)
	if err != nil {
		return err
	}
	return d.store.transact(context.Background(), false, func(t *Tx) error {
		return t.exec(`INSERT INTO decoys VALUES ($1, $2, $3)`, one.Token, one.Time.UnixMilli(), body)
	})
}

// Find implements decoy.Store.
func (d *Decoys) Find(tokens []string) (found []decoy.Decoy, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), writeTimeout)
	defer cancel()
	if d.others != nil {
		if found, err = d.others.Find(tokens); err != nil {
			return nil, unavailable(err)
		}
	}
	for some := range slices.Chunk(tokens, 100) {
		args := make([]any, len(some))
		for i, token := range some {
			args[i] = token
		}
		stored, err := collect(ctx, d.store.reader, scanJSON[decoy.Decoy], `SELECT body FROM decoys WHERE token IN (`+placeholders(len(args))+`)`, args...)
		if err != nil {
			return nil, err
		}
		found = append(found, stored...)
	}
	return found, nil
}

// Latest returns the latest thousand of the stored decoys.
func (d *Decoys) Latest(ctx context.Context) ([]decoy.Decoy, error) {
	return collect(ctx, d.store.reader, scanJSON[decoy.Decoy], `SELECT body FROM decoys ORDER BY created DESC LIMIT 1000`)
}

func placeholders(count int) string {
	places := make([]string, count)
	for i := range places {
		places[i] = "$" + strconv.Itoa(i+1)
	}
	return strings.Join(places, ", ")
}
