// Package storetest gives tests an empty database: SQLite, or a real PostgreSQL under the build tag "cluster".
package storetest

import (
	"os"
	"testing"

	"github.com/wary/wary/internal/store"
)

// Open returns an empty store that closes with the test. The package's TestMain must call Main.
func Open(t *testing.T) *store.Store { return OpenAt(t, Location(t)) }

// OpenAt returns the store at a location, and closes it with the test.
func OpenAt(t *testing.T, location string) *store.Store {
	t.Helper()
	s, err := store.Open(t.Context(), location)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := s.Close(); err != nil {
			t.Error(err)
		}
	})
	return s
}

// Absent skips a test whose server is not installed, or fails it when WARY_NO_SKIP is 1.
func Absent(t *testing.T, reason error) {
	t.Helper()
	if os.Getenv("WARY_NO_SKIP") == "1" {
		t.Fatal(reason)
	}
	t.Skip(reason)
}
