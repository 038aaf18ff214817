package store_test

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/testkit/storetest"
	"github.com/brigata-di-cucina/cucina/migrations"
)

func TestLatestIsTheLastMigration(t *testing.T) {
	t.Parallel()
	if files := got(fs.Glob(migrations.Files, "*.sql")).ok(t); len(files) != migrations.Latest {
		t.Errorf("migrations.Latest is %d, and the files are %v", migrations.Latest, files)
	}
}

func TestDaemonsThatStartTogetherAllGetTheSchema(t *testing.T) {
	t.Parallel()
	storetest.BothOptions(t, func(t *testing.T, opts store.Options) {
		opts.Dir = filepath.Join(t.TempDir(), "a new folder? #1 at 100%")
		var daemons sync.WaitGroup
		for range 2 {
			s := storetest.Open(t, opts)
			daemons.Go(func() {
				if err := s.Write(t.Context(), note("m1")); err != nil {
					t.Error(err)
				}
			})
		}
		daemons.Wait()
	})
}

func TestANewerDatabaseIsRefusedUntouched(t *testing.T) {
	t.Parallel()
	storetest.BothOptions(t, func(t *testing.T, opts store.Options) {
		earlier, db := storetest.Open(t, opts), storetest.SQL(t, opts)
		must(t, errors.Join(earlier.Ready(t.Context()), earlier.Close()))
		got(db.Exec(`INSERT INTO cucina_schema_version (version_id, is_applied) VALUES (999, TRUE)`)).ok(t)
		must(t, db.Close())
		file := filepath.Join(opts.Dir, store.FileName)
		before, _ := os.ReadFile(file) // PostgreSQL has none

		s := storetest.Open(t, opts)
		err := s.Write(t.Context(), note("m1"))
		must(t, s.Close())

		if !errors.Is(err, store.ErrNewer) {
			t.Errorf("got %v, want ErrNewer", err)
		}
		wantError(t, err, "version 999")
		if after, _ := os.ReadFile(file); !bytes.Equal(before, after) {
			t.Error("the file changed")
		}
		if storetest.Count(t, storetest.SQL(t, opts), "agent_notes") != 0 {
			t.Error("the note was written")
		}
	})
}

func TestAReadOnlyStoreNeitherCreatesNorWrites(t *testing.T) {
	t.Parallel()
	storetest.BothOptions(t, func(t *testing.T, opts store.Options) {
		nowhere := filepath.Join(t.TempDir(), "nowhere")
		err := storetest.Open(t, store.Options{URL: opts.URL, Dir: nowhere, ReadOnly: true}).Ready(t.Context())
		if !errors.Is(err, store.ErrNoDatabase) {
			t.Errorf("got %v, want ErrNoDatabase", err)
		}
		if _, err := os.Stat(nowhere); err == nil {
			t.Error("the folder was created")
		}

		must(t, storetest.Open(t, opts).Write(t.Context(), checkpoint("m1", `1`)))
		opts.ReadOnly = true
		reader := storetest.Open(t, opts)
		if reader.Write(t.Context(), checkpoint("m1", `2`)) == nil {
			t.Error("a write was accepted")
		}
		got(reader.Checkpoint(t.Context(), "arena#5", 5)).is(t, checkpoint("m1", `1`))
	})
}

func TestAFileThatIsNoDatabaseIsNamedAndLeftAlone(t *testing.T) {
	t.Parallel()
	dir, content := t.TempDir(), []byte(strings.Repeat("a shopping list\n", 100))
	file := filepath.Join(dir, store.FileName)
	must(t, os.WriteFile(file, content, 0o600))

	wantError(t, storetest.Open(t, store.Options{Dir: dir}).Ready(t.Context()), file+": file is not a database")
	got(os.ReadFile(file)).is(t, content)
}

func TestNoErrorHoldsThePassword(t *testing.T) {
	t.Parallel()
	nobody := t.TempDir() // a socket folder with no server in it
	for _, url := range []string{
		"postgres://chef:hunter2@/db?host=" + nobody,
		"postgres:///db?password=hunter2&host=" + nobody,
		"postgres://chef:hunter2@/db?sslmode=maybe&host=" + nobody,
		"postgres://chef:hunter2%zz@/db?host=" + nobody,
		"postgres://chef:x@hunter2@/db?host=" + nobody,
		"postgres://chef:12/hunter2@/db?host=" + nobody,
		"postgres://chef:x@y/hunter2@/db?host=" + nobody,
		"host=" + nobody + " password=hunter2",
		"host=" + nobody + " password='hunter2",
	} {
		s, err := store.New(store.Options{URL: config.Secret(url)})
		if err == nil {
			_, lockErr := s.Lock("arena#5").Try(t.Context())
			err = errors.Join(s.Ready(t.Context()), lockErr, s.Close())
		}
		if err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: %v", url, err)
		}
	}
}

func TestUsualAddressesAreAccepted(t *testing.T) {
	t.Parallel()
	for _, url := range []string{
		"postgres://chef:p%40ss%2Fword@localhost:5432/cucina?sslmode=disable",
		"postgresql://localhost:5432/cucina?user=chef@example.test",
		"postgres://chef:p@ssword@localhost:5432/cucina",
	} {
		got(storetest.Open(t, store.Options{URL: config.Secret(url)}).String(), nil).is(t, `PostgreSQL database "cucina" at localhost:5432`)
	}
}
