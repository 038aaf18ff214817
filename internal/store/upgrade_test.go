package store_test

import (
	"bytes"
	"compress/gzip"
	"database/sql"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pressly/goose/v3"

	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/testkit/pgtest"
	"github.com/brigata-di-cucina/cucina/internal/testkit/recorded"
	"github.com/brigata-di-cucina/cucina/internal/testkit/storetest"
	"github.com/brigata-di-cucina/cucina/migrations"
)

// onBoth runs a test on a SQLite file of schema 1, and on PostgreSQL as that
// schema's releases left it, with the same rows.
func onBoth(t *testing.T, content []byte, test func(t *testing.T, opts store.Options)) {
	file := func(t *testing.T) store.Options {
		opts := store.Options{Dir: t.TempDir()}
		must(t, os.WriteFile(filepath.Join(opts.Dir, store.FileName), content, 0o644))
		return opts
	}
	t.Run("sqlite", func(t *testing.T) { test(t, file(t)) })
	t.Run("postgres", func(t *testing.T) {
		opts := store.Options{URL: config.Secret(pgtest.URL(t))}
		from, to := storetest.SQL(t, file(t)), storetest.SQL(t, opts)
		got(got(goose.NewProvider(goose.DialectPostgres, to, migrations.Files)).ok(t).UpTo(t.Context(), 1)).ok(t)
		for table := range rowCounts(t, from) {
			copyTable(t, from, to, table)
		}
		test(t, opts)
	})
}

func copyTable(t *testing.T, from, to *sql.DB, table string) {
	var pairs, rows string
	must(t, from.QueryRow(`SELECT group_concat(quote(name) || ', ' || name, ', ') FROM pragma_table_info($1)`, table).Scan(&pairs))
	must(t, from.QueryRow(fmt.Sprintf(`SELECT json_group_array(json_object(%s)) FROM %s`, pairs, table)).Scan(&rows))
	got(to.Exec(fmt.Sprintf(`INSERT INTO %[1]s SELECT * FROM json_populate_recordset(NULL::%[1]s, $1::json)`, table), rows)).ok(t)
}

func TestAReaderReadsAnEarlierSchemaAndLeavesIt(t *testing.T) {
	t.Parallel()
	onBoth(t, got(os.ReadFile("testdata/schema-1.db")).ok(t), func(t *testing.T, opts store.Options) {
		reading := opts
		reading.ReadOnly = true
		reader := storetest.Open(t, reading)

		checkWholeMatch(t, reader, "m1")
		match := got(reader.FindMatch(t.Context(), "")).ok(t)
		got(len(got(reader.Query(match).ModelCalls(t.Context(), 3)).ok(t)), nil).is(t, 1)
		before := exported(t, reader, "m1")
		if _, err := storetest.SQL(t, opts).Exec(`SELECT setup FROM matches`); err == nil {
			t.Error("the reader upgraded the schema")
		}

		upgraded := storetest.Open(t, opts)
		checkWholeMatch(t, upgraded, "m1")
		got(exported(t, upgraded, "m1"), nil).is(t, before)
		must(t, upgraded.Write(t.Context(), wholeMatch("m2")...))
	})
}

func unzipped(t *testing.T, path string) []byte {
	return got(io.ReadAll(got(gzip.NewReader(bytes.NewReader(got(os.ReadFile(path)).ok(t)))).ok(t))).ok(t)
}

// These files were written by the releases themselves, while they played.
func TestTheReleasesOwnFilesOpenWhole(t *testing.T) {
	t.Parallel()
	for _, folder := range got(filepath.Glob(recorded.Path(t, "../releases/*/stored.json"))).ok(t) {
		var stored struct{ Report store.Report }
		must(t, json.Unmarshal(got(os.ReadFile(folder)).ok(t), &stored))
		folder = filepath.Dir(folder)
		file := string(unzipped(t, filepath.Join(folder, "match.jsonl.gz")))
		rows := len(body(file)) - strings.Count(file, `{"table":`)

		onBoth(t, unzipped(t, filepath.Join(folder, "cucina.db.gz")), func(t *testing.T, opts store.Options) {
			for _, opts.ReadOnly = range []bool{true, false} {
				s := storetest.Open(t, opts)
				match := got(s.FindMatch(t.Context(), stored.Report.Match)).ok(t)
				got(s.Query(match).Report(t.Context(), 0)).is(t, stored.Report)
				got(got(s.Export(t.Context(), match.ID, io.Discard)).ok(t).Rows, nil).is(t, rows)
			}
			got(got(storetest.Open(t, opts).Import(t.Context(), strings.NewReader(file))).ok(t).Rows, nil).is(t, rows)
		})
	}
}

func TestAnotherProgramsVersionsAreNeitherReadNorChanged(t *testing.T) {
	t.Parallel()
	for _, theirs := range []int{1, 40} {
		storetest.BothOptions(t, func(t *testing.T, opts store.Options) {
			opts.Dir = t.TempDir()
			db := storetest.SQL(t, opts)
			got(db.Exec(fmt.Sprintf(`CREATE TABLE goose_db_version AS SELECT %d AS version_id, TRUE AS is_applied`, theirs))).ok(t)

			s := storetest.Open(t, opts)
			must(t, s.Write(t.Context(), wholeMatch("m1")...))

			checkWholeMatch(t, s, "m1")
			got(storetest.Count(t, db, "goose_db_version"), nil).is(t, 1)
		})
	}
}

func TestTheSQLiteFilesArePrivate(t *testing.T) {
	t.Parallel()
	fresh, released := filepath.Join(t.TempDir(), "new"), t.TempDir()
	must(t, os.WriteFile(filepath.Join(released, store.FileName), got(os.ReadFile("testdata/schema-1.db")).ok(t), 0o644))
	for _, dir := range []string{fresh, released} {
		must(t, storetest.Open(t, store.Options{Dir: dir}).Write(t.Context(), note("m1")))
		for _, suffix := range []string{"", "-wal", "-shm"} {
			got(got(os.Stat(filepath.Join(dir, store.FileName+suffix))).ok(t).Mode().Perm(), nil).is(t, 0o600)
		}
	}
}
