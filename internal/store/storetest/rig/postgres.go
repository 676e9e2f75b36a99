//go:build linux

package rig

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/jackc/pgx/v5"
)

// Postgres is a server that needs a password, and is reached over verified TLS.
type Postgres struct {
	Process
	folder, address, password, certificate string
}

// StartPostgres makes a new server in a temporary folder.
func StartPostgres() (_ *Postgres, err error) {
	initdb, err := program("initdb", "/usr/lib/postgresql/*/bin")
	if err != nil {
		return nil, err
	}
	addresses, err := freeAddresses(1)
	if err != nil {
		return nil, err
	}
	p := &Postgres{address: addresses[0], password: rand.Text()}
	if p.folder, err = os.MkdirTemp("", "wary-postgres"); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			os.RemoveAll(p.folder)
		}
	}()
	data, passwordFile := filepath.Join(p.folder, "data"), filepath.Join(p.folder, "password")
	certificate, key, err := Certificate(p.folder)
	err = errors.Join(err, os.WriteFile(passwordFile, []byte(p.password), 0o600))
	// PostgreSQL does not run as root.
	if os.Geteuid() == 0 {
		const nobody = 65534
		p.user = &syscall.Credential{Uid: nobody, Gid: nobody}
		for _, path := range []string{p.folder, certificate, key, passwordFile} {
			err = errors.Join(err, os.Chown(path, nobody, nobody))
		}
	}
	if err != nil {
		return nil, err
	}
	create := exec.Command(initdb, "-D", data, "-U", "wary", "--pwfile", passwordFile, "-A", "scram-sha-256", "-E", "UTF8", "--no-locale", "--no-sync")
	create.Dir, create.SysProcAttr = p.folder, &syscall.SysProcAttr{Credential: p.user}
	if output, err := create.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("initdb: %w\n%s", err, output)
	}
	host, port, _ := net.SplitHostPort(p.address)
	p.certificate, p.log, p.stopWith = certificate, filepath.Join(p.folder, "log"), syscall.SIGINT
	p.args = []string{
		filepath.Join(filepath.Dir(initdb), "postgres"), "-D", data, "-h", host, "-p", port, "-k", "",
		"-c", "ssl=on", "-c", "ssl_cert_file=" + certificate, "-c", "ssl_key_file=" + key,
	}
	return p, p.Start()
}

// Start starts the server again.
func (p *Postgres) Start() error {
	if err := p.start(); err != nil {
		return err
	}
	return p.await(func() error { return Query(p.url("postgres"), "SELECT 1", new(int)) })
}

func (p *Postgres) url(database string) string {
	return fmt.Sprintf("postgres://wary:%s@%s/%s?sslmode=verify-full&sslrootcert=%s", p.password, p.address, database, p.certificate)
}

// NewDatabase returns the URL of an empty database.
func (p *Postgres) NewDatabase() (string, error) {
	name := "wary_" + strings.ToLower(rand.Text())
	return p.url(name), Query(p.url("postgres"), "CREATE DATABASE "+name)
}

// Query runs a statement, and scans its one row if there are targets.
func Query(url, statement string, targets ...any) error {
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, url)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	if len(targets) > 0 {
		return conn.QueryRow(ctx, statement).Scan(targets...)
	}
	_, err = conn.Exec(ctx, statement)
	return err
}

// Close stops the server and deletes its files.
func (p *Postgres) Close() {
	p.Stop()
	os.RemoveAll(p.folder)
}
