// Package store keeps messages, verdicts, history, alerts, tokens and the audit log in SQLite or PostgreSQL, with the
// same SQL for both. It stores what it is given: callers mask secrets first.
package store

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"database/sql"
	"encoding/binary"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// FileName is the database's name within a data folder.
const FileName = "wary.db"

// Errors that callers branch on.
var (
	ErrNotFound = errors.New("not found")
	// ErrUnavailable wraps a failure of the database, such as a full disk. Trying again later is safe.
	ErrUnavailable = errors.New("the database is unavailable")
)

// Store is safe for concurrent use, also by several processes.
type Store struct {
	reader, writer *sql.DB
	postgres       bool
	// secret keys every hash, so that a sender cannot make two things collide.
	secret []byte

	appends chan *appendCall
	closing chan struct{}
	running sync.WaitGroup
}

// IsPostgres tells a PostgreSQL URL from the path of an SQLite file.
func IsPostgres(location string) bool {
	return strings.HasPrefix(location, "postgres://") || strings.HasPrefix(location, "postgresql://")
}

// Open creates or upgrades the database at a PostgreSQL URL or in an SQLite file.
func Open(ctx context.Context, location string) (*Store, error) {
	s := &Store{postgres: IsPostgres(location), appends: make(chan *appendCall), closing: make(chan struct{})}
	open := s.openSQLite
	if s.postgres {
		open = s.openPostgres
	}
	if err := open(location); err != nil {
		return nil, fmt.Errorf("database: %w", err)
	}
	err := s.migrate(ctx)
	if err == nil {
		err = s.loadSecret(ctx)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("database: %w", err), s.Close())
	}
	s.running.Go(s.commitGroups)
	return s, nil
}

func (s *Store) openSQLite(path string) error {
	if strings.Contains(path, "://") {
		return errors.New("a URL must start with postgres://")
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	// SQLite gives its log the mode of this file. An existing one is left unopened, as closing it would drop our locks.
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil {
		err = file.Close()
	}
	if err != nil && !errors.Is(err, os.ErrExist) {
		return err
	}
	name := "file:" + (&url.URL{Path: filepath.ToSlash(path)}).EscapedPath() + "?_pragma=busy_timeout(10000)"
	s.writer, err = sql.Open("sqlite", name+"&_txlock=immediate&_pragma=journal_mode(wal)&_pragma=synchronous(full)"+
		"&_pragma=secure_delete(on)&_pragma=cache_size(-32000)&_pragma=wal_autocheckpoint(4000)&_pragma=journal_size_limit(67108864)")
	if err != nil {
		return err
	}
	s.writer.SetMaxOpenConns(1)
	if s.reader, err = sql.Open("sqlite", name); err == nil {
		limitPool(s.reader)
	}
	return err
}

func (s *Store) openPostgres(address string) error {
	config, err := pgx.ParseConfig(address)
	if err != nil {
		return err
	}
	// A process that freezes within a transaction must not hold its locks for ever.
	if _, set := config.RuntimeParams["idle_in_transaction_session_timeout"]; !set {
		config.RuntimeParams["idle_in_transaction_session_timeout"] = "15s"
	}
	// With one pool, writers that wait for a lock could leave its holder no connection to read with.
	s.reader, s.writer = stdlib.OpenDB(*config), stdlib.OpenDB(*config)
	limitPool(s.reader)
	limitPool(s.writer)
	return nil
}

func limitPool(db *sql.DB) {
	const connections = 4
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
}

const secretSetting = "store/secret"

func (s *Store) loadSecret(ctx context.Context) error {
	_, err := s.writer.ExecContext(ctx, `INSERT INTO settings VALUES ($1, $2) ON CONFLICT DO NOTHING`, secretSetting, rand.Text())
	if err != nil {
		return err
	}
	secret, err := s.Get(ctx, secretSetting)
	s.secret = []byte(secret)
	return err
}

// Close waits for the commit in progress.
func (s *Store) Close() error {
	close(s.closing)
	s.running.Wait()
	if err := errors.Join(s.reader.Close(), s.writer.Close()); !s.postgres {
		return err
	}
	// A connection that PostgreSQL has dropped cannot be closed cleanly, and nothing is lost by that.
	return nil
}

// Ping reports whether the database answers.
func (s *Store) Ping(ctx context.Context) error { return unavailable(s.reader.PingContext(ctx)) }

func (s *Store) digest(parts ...string) []byte {
	mac := hmac.New(sha256.New, s.secret)
	var text []byte
	for _, part := range parts {
		text = append(binary.AppendUvarint(text, uint64(len(part))), part...)
	}
	mac.Write(text)
	return mac.Sum(nil)[:16]
}

func (s *Store) key(parts ...string) int64 { return int64(binary.BigEndian.Uint64(s.digest(parts...))) }

func unavailable(err error) error {
	if err == nil || errors.Is(err, ErrUnavailable) {
		return err
	}
	return fmt.Errorf("%w: %w", ErrUnavailable, err)
}

// IsFull reports whether an error says that the database's disk took no more.
func IsFull(err error) bool {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return failure.Code() == sqlite3.SQLITE_FULL || failure.Code() == sqlite3.SQLITE_IOERR_WRITE
	}
	const diskFull = "53100"
	failure, ok := errors.AsType[*pgconn.PgError](err)
	return ok && failure.Code == diskFull
}
