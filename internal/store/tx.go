package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
)

// errConflict means that another process changed what a transaction had read.
var errConflict = errors.New("conflicting write")

const (
	// writeLock is PostgreSQL's advisory lock that every writer holds, shared or alone. It spells "wary".
	writeLock    = 0x77617279
	writeTimeout = time.Minute
)

// Tx is one transaction. It is a history.Store, whose changes are written at the commit.
type Tx struct {
	recordCache
	ctx  context.Context
	conn *sql.Conn
	tx   *sql.Tx
}

// Update runs change as the only writer, and commits unless it fails.
func (s *Store) Update(ctx context.Context, change func(*Tx) error) error {
	return s.transact(ctx, true, change)
}

// transact lets other PostgreSQL writers run beside change unless alone is set. It may then fail with errConflict.
func (s *Store) transact(ctx context.Context, alone bool, change func(*Tx) error) error {
	ctx, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	return s.transactUnhurried(ctx, alone, change)
}

func (s *Store) transactUnhurried(ctx context.Context, alone bool, change func(*Tx) error) error {
	conn, err := s.writer.Conn(ctx)
	if err != nil {
		return unavailable(err)
	}
	defer conn.Close()
	if !s.postgres {
		// SQLite waits for no network, and watching a context costs it a goroutine a statement.
		ctx = context.WithoutCancel(ctx)
	}
	t := &Tx{ctx: ctx, conn: conn}
	t.recordCache = recordCache{store: s, each: t.queryEach}
	if t.tx, err = conn.BeginTx(ctx, nil); err != nil {
		return unavailable(err)
	}
	defer t.tx.Rollback() //nolint:errcheck // It fails after a commit, and otherwise the cause is returned.
	if s.postgres {
		lock := `SELECT pg_advisory_xact_lock_shared($1)`
		if alone {
			lock = `SELECT pg_advisory_xact_lock($1)`
		}
		if err := t.exec(lock, writeLock); err != nil {
			return err
		}
	}
	if err := change(t); err != nil {
		return err
	}
	if err := t.flushRecords(); err != nil {
		return err
	}
	return unavailable(t.tx.Commit())
}

func (t *Tx) exec(query string, args ...any) error {
	_, err := t.tx.ExecContext(t.ctx, query, args...)
	return unavailable(err)
}

// scanner is one row.
type scanner interface{ Scan(...any) error }

// execEach runs a statement once for each list of arguments, and fails with errConflict if a run changes no row.
func (t *Tx) execEach(query string, lists [][]any) error {
	changed := func(rows int64, err error) error {
		if err == nil && rows == 0 {
			return errConflict
		}
		return err
	}
	return t.repeat(query, lists, func(_ int, results pgx.BatchResults) error {
		tag, err := results.Exec()
		return changed(tag.RowsAffected(), err)
	}, func(i int, statement *sql.Stmt) error {
		result, err := statement.Exec(lists[i]...)
		if err != nil {
			return err
		}
		return changed(result.RowsAffected())
	})
}

// queryEach runs a query of at most one row once for each list of arguments.
func (t *Tx) queryEach(query string, lists [][]any, scan func(int, scanner) error) error {
	return t.repeat(query, lists,
		func(i int, results pgx.BatchResults) error { return optional(scan(i, results.QueryRow())) },
		func(i int, statement *sql.Stmt) error { return optional(scan(i, statement.QueryRow(lists[i]...))) })
}

func optional(err error) error {
	if errors.Is(err, sql.ErrNoRows) {
		return nil
	}
	return err
}

// repeat sends PostgreSQL all the runs of a statement in one round trip. For SQLite it prepares the statement once.
func (t *Tx) repeat(query string, lists [][]any, piped func(int, pgx.BatchResults) error, prepared func(int, *sql.Stmt) error) error {
	if len(lists) == 0 {
		return nil
	}
	if !t.store.postgres {
		statement, err := t.tx.Prepare(query)
		if err != nil {
			return unavailable(err)
		}
		defer statement.Close()
		for i := 0; i < len(lists) && err == nil; i++ {
			err = prepared(i, statement)
		}
		return unavailable(err)
	}
	return unavailable(t.conn.Raw(func(driver any) (err error) {
		var batch pgx.Batch
		for _, args := range lists {
			batch.Queue(query, args...)
		}
		results := driver.(*stdlib.Conn).Conn().SendBatch(t.ctx, &batch)
		for i := 0; i < len(lists) && err == nil; i++ {
			err = piped(i, results)
		}
		if closed := results.Close(); err == nil {
			return closed
		}
		return err
	}))
}

func isConflict(err error) bool {
	const deadlock = "40P01"
	failure, _ := errors.AsType[*pgconn.PgError](err)
	return errors.Is(err, errConflict) || failure != nil && failure.Code == deadlock
}

type querier interface {
	QueryContext(context.Context, string, ...any) (*sql.Rows, error)
}

// collect returns the rows of a query, and never a nil slice without an error.
func collect[T any](ctx context.Context, db querier, scan func(scanner) (T, error), query string, args ...any) ([]T, error) {
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, unavailable(err)
	}
	defer rows.Close()
	all := []T{}
	for rows.Next() {
		one, err := scan(rows)
		if err != nil {
			return nil, err
		}
		all = append(all, one)
	}
	return all, unavailable(rows.Err())
}

func first[T any](all []T, err error) (one T, _ error) {
	if err == nil && len(all) == 0 {
		err = ErrNotFound
	}
	if err != nil {
		return one, err
	}
	return all[0], nil
}

func scanValue[T any](row scanner) (value T, err error) {
	err = row.Scan(&value)
	return value, err
}

func scanJSON[T any](row scanner) (value T, err error) {
	var body []byte
	if err = row.Scan(&body); err == nil {
		err = json.Unmarshal(body, &value)
	}
	return value, err
}

func encode(value any) (string, error) {
	body, err := json.Marshal(value)
	return string(body), err
}
