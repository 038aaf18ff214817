package store_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/internal/testkit/storetest"
)

const pageBytes = 4096

// overwrite spoils a part of the file in place, as a failing disk would.
func overwrite(t *testing.T, path string, offset, length int) {
	file := got(os.OpenFile(path, os.O_WRONLY, 0)).ok(t)
	got(file.WriteAt(bytes.Repeat([]byte{0xA5}, length), int64(offset))).ok(t)
	must(t, file.Close())
}

// longMatch returns a closed database with 40 messages, four to a page, and the
// offset of the page that holds the one in the middle.
func longMatch(t *testing.T) (opts store.Options, path string, middle int) {
	opts, s := filled(t)
	var messages []record.Record
	for i := range 40 {
		messages = append(messages, message("m0", strings.Repeat(string(rune('A'+i)), 900)))
	}
	must(t, errors.Join(s.Write(t.Context(), messages...), s.Close()))
	path = filepath.Join(opts.Dir, store.FileName)
	at := bytes.LastIndex(got(os.ReadFile(path)).ok(t), bytes.Repeat([]byte{'A' + 20}, 900))
	return opts, path, at / pageBytes * pageBytes
}

// wantRepair waits for the journal to replace the file, and returns the one that was kept.
func wantRepair(t *testing.T, journal *store.Journal, path string) string {
	t.Helper()
	eventually(t, "the file is replaced", func() bool { return journal.Damage() != nil })
	must(t, journal.Flush(t.Context()))
	kept := got(filepath.Glob(path + ".damaged-*[0-9]")).ok(t)
	if len(kept) != 1 {
		t.Fatalf("kept: %v", kept)
	}
	wantError(t, journal.Damage(), kept[0])
	if stats := journal.Stats(); stats.Lost != 0 || stats.Queued != 0 {
		t.Errorf("got %+v", stats)
	}
	return kept[0]
}

func TestAFileWithADamagedHeaderIsKeptAndRecordsGoOn(t *testing.T) {
	t.Parallel()
	opts, path, _ := longMatch(t)
	overwrite(t, path, 0, 100)
	damaged := got(os.ReadFile(path)).ok(t)
	s := storetest.Open(t, opts)
	if err := s.Ready(t.Context()); !errors.Is(err, store.ErrDamaged) {
		t.Errorf("got %v, want ErrDamaged", err)
	}
	journal, logs := newJournal(s)
	serve(t, journal)

	addAll(journal, wholeMatch("m2")[1:]...) // a resumed match is not opened again
	kept := wantRepair(t, journal, path)

	checkWholeMatch(t, s, got(s.FindMatch(t.Context(), "")).ok(t).ID)
	if !bytes.Equal(got(os.ReadFile(kept)).ok(t), damaged) {
		t.Error("the damaged file changed")
	}
	if said := logs.FilterMessage("database_damaged").All(); len(said) != 1 || said[0].ContextMap()["kept_as"] != kept {
		t.Errorf("the log: %v", logs.All())
	}
	must(t, os.Remove(kept))
	must(t, journal.Damage())
}

func TestADamagedPageThatNoQueryMeetsCostsOnlyItsRows(t *testing.T) {
	t.Parallel()
	opts, path, middle := longMatch(t)
	overwrite(t, path, middle, pageBytes)
	s := storetest.Open(t, opts)
	journal, _ := newJournal(s)
	serve(t, journal)

	wantRepair(t, journal, path)

	checkWholeMatch(t, s, "m1")
	got(s.Checkpoint(t.Context(), "arena#5", 5)).is(t, checkpoint("m1", `{"turn":3}`))
	if left := len(got(s.Messages(t.Context(), "m0", 6, 99)).ok(t)); left < 36 || left == 40 {
		t.Errorf("%d of 40 messages are left, and a page holds at most 4", left)
	}
}

func TestAFileCutShortInMidMatchIsReplaced(t *testing.T) {
	t.Parallel()
	opts, path, middle := longMatch(t)
	s := storetest.Open(t, opts)
	journal, _ := newJournal(s)
	journal.Add(checkpoint("m1", `{"turn":4}`))
	must(t, journal.Flush(t.Context()))

	must(t, os.Truncate(path, int64(middle)))
	if _, err := s.Messages(t.Context(), "m0", 6, 99); !errors.Is(err, store.ErrDamaged) {
		t.Fatalf("got %v, want ErrDamaged", err)
	}
	addAll(journal, wholeMatch("m2")[2:]...)
	must(t, journal.Flush(t.Context()))

	wantRepair(t, journal, path)
	checkWholeMatch(t, s, "m2")
	got(s.Checkpoint(t.Context(), "arena#5", 5)).is(t, checkpoint("m1", `{"turn":4}`))
}
