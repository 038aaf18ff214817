package store_test

import (
	"bytes"
	"compress/gzip"
	"io"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/internal/testkit/pgtest"
	"github.com/brigata-di-cucina/cucina/internal/testkit/storetest"
)

func exported(t *testing.T, s *store.Store, match string) string {
	t.Helper()
	var file strings.Builder
	got(s.Export(t.Context(), match, &file)).ok(t)
	return file.String()
}

// body is a file's lines between its header and its trailer, which name the match.
func body(file string) []string {
	lines := strings.Split(strings.TrimSpace(file), "\n")
	return lines[1 : len(lines)-1]
}

func TestAMatchTravelsToPostgresAndBackUnchanged(t *testing.T) {
	url := pgtest.URL(t)
	t.Parallel()
	home, away, back := storetest.New(t), storetest.Open(t, store.Options{URL: config.Secret(url)}), storetest.New(t)
	many := record.Auction{Match: "m1", Turn: 3} // more than one statement takes
	for id := range 410 {
		many.Bids = append(many.Bids, game.BidRecord{ID: 1000 + id, Ingredient: "Pepe Nano", Price: 1 + id%7, Quantity: 3, Status: game.BidBought})
	}
	must(t, home.Write(t.Context(), append(wholeMatch("m1"), many, note("another match"))...))

	first := exported(t, home, "m1")
	second := exported(t, away, got(away.Import(t.Context(), strings.NewReader(first))).ok(t).Match)
	third := exported(t, back, got(back.Import(t.Context(), strings.NewReader(second))).ok(t).Match)

	got(body(second), nil).is(t, body(first))
	got(body(third), nil).is(t, body(first))
}

func zipped(text string) string {
	var file bytes.Buffer
	w := gzip.NewWriter(&file)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return file.String()
}

func TestImport(t *testing.T) {
	t.Parallel()
	storetest.BothOptions(t, func(t *testing.T, opts store.Options) {
		s, db, ctx := storetest.Open(t, opts), storetest.SQL(t, opts), t.Context()
		must(t, s.Write(ctx, wholeMatch("m1")...))
		file := exported(t, s, "m1")

		t.Run("of a damaged file changes nothing and says why", func(t *testing.T) {
			for _, damage := range damagedFiles(file) {
				_, err := s.Import(ctx, strings.NewReader(damage.file))
				wantError(t, err, damage.message)
			}
			for _, table := range []string{"matches", "turn_summary", "intel_blog_facts"} {
				if n := storetest.Count(t, db, table); n != 1 {
					t.Errorf("%s has %d rows", table, n)
				}
			}
		})

		t.Run("takes a file that was compressed, or saved on Windows", func(t *testing.T) {
			windows := strings.ReplaceAll(file, "\n", " \r\n\r\n")
			utf16 := got(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)).ok(t)
			for _, variant := range []string{zipped("\uFEFF" + strings.TrimSpace(file)), utf16} {
				checkWholeMatch(t, s, got(s.Import(ctx, strings.NewReader(variant))).ok(t).Match)
			}
		})

		t.Run("gives a fresh id, and never the current match", func(t *testing.T) {
			matches := got(s.Matches(ctx)).ok(t)
			if len(matches) != 3 || matches[0].ID != "m1" || !matches[1].Imported() || matches[1].Origin != "m1" {
				t.Errorf("matches: %+v", matches)
			}
			got(s.Checkpoint(ctx, "arena#5", 5)).is(t, checkpoint("m1", `{"turn":3}`))
			checkWholeMatch(t, s, "m1")
		})
	})
}

type damagedFile struct{ file, message string }

func damagedFiles(file string) []damagedFile {
	lines := strings.SplitAfter(strings.TrimSpace(file), "\n")
	join := func(parts ...[]string) string { return strings.Join(slices.Concat(parts...), "") }
	edit := func(old, new string) string { return strings.Replace(file, old, new, 1) }
	return []damagedFile{
		{"", "empty"},
		{"SQLite format 3\x00", "not a match file"},
		{`{"name": "something else"}`, "not a match file"},
		{edit(`"version":1`, `"version":2`), "newer release"},
		{edit(`"schema":`, `"schema":9`), "newer release"},
		{edit(`"match":"m1"`, `"match":"\u001b[2J"`), "line 1 is damaged"},
		{join(lines[:3]), "cut short"},
		{join(lines[:2]) + lines[2][:20], "cut short, in line 3"},
		{edit(`"team_id":5`, `"team_id":"5"`), "line 1 is damaged: team_id cannot hold a string"},
		{zipped(file)[:200], "cut short"},
		{join(lines[:1], lines[2:]), "line 2 is damaged: a row comes before any table"},
		{join(lines[:3], lines[2:]), "a row of turn_summary"},
		{join(lines[:2], lines[3:]), "should hold"},
		{edit(`"turn_summary"`, `"checkpoints"`), `no table "checkpoints"`},
		{edit(`"orders"`, `"orders) --"`), `the column "orders) --" is unknown`},
		{edit(`[3,`, `["three",`), "line 3 is damaged: the column turn_id cannot hold"},
		{edit(`[3,`, `[null,`), "the column turn_id cannot hold"},
		{edit(`[3,`, `[`), "13 columns"},
		{edit(`[3,`, `[3;`), "line 3 is damaged"},
		{edit(`4300`, `4301`), "checksum"},
		{edit(`[3,`, `[3,`+strings.Repeat("0,", 100_000)), "13 columns"},
		{edit(`"orders"`, strings.Repeat(`"",`, 100_000)+`"orders"`), "a heading may have 64 KiB"},
		{edit(`"## Bilancio`, `"`+strings.Repeat("x", 5<<20)), "a row may hold 4 MiB"},
		{file + file, "comes after the closing line"},
	}
}
