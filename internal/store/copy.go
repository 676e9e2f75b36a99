package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// tables are all that the migrations make.
var tables = []string{"settings", "clock", "records", "messages", "alerts", "alert_keys", "trends", "tokens", "audit", "decoys"}

// CopyTo copies the whole database, as it is at one moment, into one that has never been used. It is all or nothing,
// and returns the number of rows.
func (s *Store) CopyTo(ctx context.Context, target *Store) (rows int64, err error) {
	options := &sql.TxOptions{ReadOnly: true}
	if s.postgres {
		options.Isolation = sql.LevelRepeatableRead
	}
	source, err := s.reader.BeginTx(ctx, options)
	if err != nil {
		return 0, err
	}
	defer source.Rollback() //nolint:errcheck // It has only read.
	err = target.transactUnhurried(ctx, true, func(t *Tx) error {
		used, err := collect(t.ctx, t.tx, scanValue[int], `SELECT 1 FROM trends UNION ALL SELECT 1 FROM audit LIMIT 1`)
		if err != nil {
			return err
		}
		if len(used) > 0 {
			return errors.New("the target database is already in use: give an empty one")
		}
		for _, table := range tables {
			copied, err := t.copyTable(ctx, source, table)
			if rows += copied; err != nil {
				return fmt.Errorf("%s: %w", table, err)
			}
		}
		if !target.postgres {
			return nil
		}
		return t.exec(`SELECT setval(pg_get_serial_sequence('messages', 'seq'), (SELECT max(seq) FROM messages)),
			setval(pg_get_serial_sequence('audit', 'seq'), (SELECT max(seq) FROM audit))`)
	})
	if err != nil {
		return 0, err
	}
	return rows, target.loadSecret(ctx)
}

func (t *Tx) copyTable(ctx context.Context, source *sql.Tx, table string) (copied int64, err error) {
	if err := t.exec(`DELETE FROM ` + table); err != nil {
		return 0, err
	}
	rows, err := source.QueryContext(ctx, `SELECT * FROM `+table)
	if err != nil {
		return 0, err
	}
	defer rows.Close()
	columns, err := rows.Columns()
	if err != nil {
		return 0, err
	}
	insert := fmt.Sprintf(`INSERT INTO %s (%s) VALUES (%s)`, table, strings.Join(columns, ", "), placeholders(len(columns)))
	var step [][]any
	for rows.Next() {
		values, targets := make([]any, len(columns)), make([]any, len(columns))
		for i := range values {
			targets[i] = &values[i]
		}
		if err := rows.Scan(targets...); err != nil {
			return 0, err
		}
		if step, copied = append(step, values), copied+1; len(step) == groupSize {
			if err := t.execEach(insert, step); err != nil {
				return 0, err
			}
			step = nil
		}
	}
	return copied, errors.Join(rows.Err(), t.execEach(insert, step))
}

// Backup writes the database to a new SQLite file, which appears only once it is whole.
func (s *Store) Backup(ctx context.Context, path string) error {
	if _, err := os.Lstat(path); err == nil {
		return fmt.Errorf("%s: %w", path, os.ErrExist)
	}
	folder, err := os.MkdirTemp(filepath.Dir(path), ".wary-backup")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	draft := filepath.Join(folder, FileName)
	target, err := Open(ctx, draft)
	if err != nil {
		return err
	}
	if _, err = s.CopyTo(ctx, target); err == nil {
		// Closing would also empty the log into the file, but would not tell of a failure.
		err = target.emptyLog(ctx)
	}
	if err = errors.Join(err, target.Close()); err != nil {
		return err
	}
	return os.Rename(draft, path)
}
