//go:build !cluster

package storetest

import (
	"path/filepath"
	"testing"

	"github.com/wary/wary/internal/store"
)

// Main runs a package's tests.
func Main(m *testing.M) { m.Run() }

// Location returns where an empty database can be opened.
func Location(t *testing.T) string { return filepath.Join(t.TempDir(), store.FileName) }
