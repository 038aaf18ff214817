// Package storetest gives tests real databases, quickly.
package storetest

import (
	"context"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/testkit/pgtest"
)

// template is a migrated, empty SQLite file. Copying it is much quicker than
// migrating, above all under the race detector.
var template = sync.OnceValues(func() ([]byte, error) {
	dir, err := os.MkdirTemp("", "cucina-template-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	s, err := store.New(store.Options{Dir: dir})
	if err != nil {
		return nil, err
	}
	if err := errors.Join(s.Ready(context.Background()), s.Close()); err != nil {
		return nil, err
	}
	return os.ReadFile(filepath.Join(dir, store.FileName))
})

// Dir returns a data folder that holds a migrated, empty SQLite database.
func Dir(t testing.TB) string {
	t.Helper()
	dir := t.TempDir()
	content, err := template()
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, store.FileName), content, 0o600)
	}
	if err != nil {
		t.Fatalf("make a SQLite database: %v", err)
	}
	return dir
}

// New returns an empty SQLite store. Under synctest, call it inside the bubble.
func New(t testing.TB) *store.Store {
	t.Helper()
	return Open(t, store.Options{Dir: Dir(t)})
}

// Open returns a store that is closed when the test ends.
func Open(t testing.TB, opts store.Options) *store.Store {
	t.Helper()
	s, err := store.New(opts)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return s
}

// Both runs a test on an empty store of each kind, in parallel.
func Both(t *testing.T, test func(t *testing.T, s *store.Store)) {
	t.Helper()
	BothOptions(t, func(t *testing.T, opts store.Options) { test(t, Open(t, opts)) })
}

// BothOptions is Both for a test that opens the database itself.
func BothOptions(t *testing.T, test func(t *testing.T, opts store.Options)) {
	t.Helper()
	t.Run("sqlite", func(t *testing.T) {
		t.Parallel()
		test(t, store.Options{Dir: Dir(t)})
	})
	t.Run("postgres", func(t *testing.T) {
		// Before Parallel, so that the tests that are waiting share one server.
		url := pgtest.URL(t)
		t.Parallel()
		test(t, store.Options{URL: config.Secret(url)})
	})
}

// SQL opens the database directly, for a test to look at it or meddle with it.
func SQL(t testing.TB, opts store.Options) *sql.DB {
	t.Helper()
	driver, address := "pgx", opts.URL.Reveal()
	if address == "" {
		driver, address = "sqlite", filepath.Join(opts.Dir, store.FileName)+"?_pragma=busy_timeout(5000)"
	}
	db, err := sql.Open(driver, address)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	return db
}

// Count returns how many rows there are in from: a table, with any WHERE clause.
func Count(t testing.TB, db *sql.DB, from string) int {
	t.Helper()
	var rows int
	if err := db.QueryRow("SELECT COUNT(*) FROM " + from).Scan(&rows); err != nil {
		t.Fatal(err)
	}
	return rows
}
