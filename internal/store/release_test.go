package store_test

import (
	"database/sql"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/internal/testkit/storetest"
	"github.com/brigata-di-cucina/cucina/migrations"
)

var update = flag.Bool("update", false, "write this schema's database and match file to testdata")

var readPage = record.BlogPage{Slug: "ada-quill", Kind: record.BlogBio, Match: "m1", Turn: 3, Title: "Ada Quill", FetchedAt: noon, Processed: true}

// filled returns a data folder whose database has a row in every table.
func filled(t *testing.T) (store.Options, *store.Store) {
	opts := store.Options{Dir: storetest.Dir(t)}
	s := storetest.Open(t, opts)
	must(t, s.Write(t.Context(), wholeMatch("m1")...))
	must(t, s.SaveOverrides(t.Context(), []store.Override{{Game: "game#5", Setting: "PAUSED", Revision: 1, Values: []byte("[]")}}))
	must(t, s.Write(t.Context(), record.BlogPost{BlogPage: readPage}))
	return opts, s
}

// rowCounts counts the rows of each of a SQLite database's tables.
func rowCounts(t *testing.T, db *sql.DB) map[string]int {
	var names string
	must(t, db.QueryRow(`SELECT group_concat(name, ' ') FROM sqlite_master
		WHERE type = 'table' AND name NOT IN ('goose_db_version', 'cucina_schema_version', 'sqlite_sequence')`).Scan(&names))
	counts := map[string]int{}
	for name := range strings.FieldsSeq(names) {
		counts[name] = storetest.Count(t, db, name)
	}
	return counts
}

// released lists the files that each schema's release made. Later releases add
// their own with -update, and never change these.
func released(t *testing.T, extension string, write func(path string)) []string {
	current := filepath.Join("testdata", fmt.Sprintf("schema-%d.%s", migrations.Latest, extension))
	if *update {
		write(current)
	}
	files := got(filepath.Glob(filepath.Join("testdata", "schema-*."+extension))).ok(t)
	if len(files) < migrations.Latest-1 { // the latest schema may not be released yet
		t.Fatalf("a released schema has no file in testdata: there are only %v", files)
	}
	return files
}

func TestReleasedDatabasesOpenWhole(t *testing.T) {
	t.Parallel()
	for _, file := range released(t, "db", func(path string) {
		opts, s := filled(t)
		must(t, s.Close()) // which folds the write-ahead log into the file
		must(t, os.WriteFile(path, got(os.ReadFile(filepath.Join(opts.Dir, store.FileName))).ok(t), 0o644))
	}) {
		opts := store.Options{Dir: t.TempDir()}
		must(t, os.WriteFile(filepath.Join(opts.Dir, store.FileName), got(os.ReadFile(file)).ok(t), 0o600))
		s, db := storetest.Open(t, opts), storetest.SQL(t, opts)
		before := rowCounts(t, db)

		checkWholeMatch(t, s, "m1")
		got(s.Checkpoint(t.Context(), "arena#5", 5)).is(t, checkpoint("m1", `{"turn":3}`))
		got(s.Profiles(t.Context(), "m1")).is(t, []record.Profile{profile("m1")})
		got(s.BlogPages(t.Context(), "m1")).is(t, []record.BlogPage{readPage})
		after := rowCounts(t, db)
		for table, rows := range before {
			if rows == 0 || after[table] != rows {
				t.Errorf("%s: %s had %d rows, and has %d", file, table, rows, after[table])
			}
		}
		must(t, s.Write(t.Context(), wholeMatch("m2")...))
	}
}

func TestReleasedMatchFilesImportWhole(t *testing.T) {
	t.Parallel()
	for _, file := range released(t, "jsonl", func(path string) {
		_, s := filled(t)
		must(t, os.WriteFile(path, []byte(exported(t, s, "m1")), 0o644))
	}) {
		s := storetest.New(t)
		done := got(s.Import(t.Context(), strings.NewReader(string(got(os.ReadFile(file)).ok(t))))).ok(t)
		checkWholeMatch(t, s, done.Match)
	}
}

func TestAMatchFileCarriesEveryTableButTheCheckpoints(t *testing.T) {
	t.Parallel()
	source, s := filled(t)
	target := store.Options{Dir: storetest.Dir(t)}
	got(storetest.Open(t, target).Import(t.Context(), strings.NewReader(exported(t, s, "m1")))).ok(t)

	want := rowCounts(t, storetest.SQL(t, source))
	for table, rows := range want {
		if rows == 0 {
			t.Errorf("the fixture leaves %s empty", table)
		}
	}
	want["checkpoints"], want["overrides"] = 0, 0
	got(rowCounts(t, storetest.SQL(t, target)), nil).is(t, want)
}
