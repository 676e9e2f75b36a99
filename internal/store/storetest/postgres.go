//go:build cluster

package storetest

import (
	"errors"
	"testing"

	"github.com/wary/wary/internal/store/storetest/rig"
)

var (
	// Postgres is the server behind Location.
	Postgres *rig.Postgres
	failure  error
)

// Main runs a package's tests beside a PostgreSQL server.
func Main(m *testing.M) {
	if Postgres, failure = rig.StartPostgres(); failure == nil {
		defer Postgres.Close()
	}
	m.Run()
}

// Location returns where an empty database can be opened.
func Location(t *testing.T) string {
	t.Helper()
	if errors.Is(failure, rig.ErrAbsent) {
		Absent(t, failure)
	}
	if failure != nil {
		t.Fatal(failure)
	}
	url, err := Postgres.NewDatabase()
	if err != nil {
		t.Fatal(err)
	}
	return url
}
