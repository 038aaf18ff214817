// Package store keeps the restaurant's records in SQLite or PostgreSQL. It holds
// the queries, and is the one import that the rest of the program needs for the
// parts beneath it:
//
//   - engine connects, migrates, and holds the team's lock;
//   - tables turns records into rows;
//   - journal is the write queue, through which play writes without waiting;
//   - matchfile exports and imports a match.
package store

import (
	"context"
	"errors"
	"io"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/store/engine"
	"github.com/brigata-di-cucina/cucina/internal/store/journal"
	"github.com/brigata-di-cucina/cucina/internal/store/matchfile"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/internal/store/tables"
)

// The parts' types, as callers name them.
type (
	Options      = engine.Options
	Lock         = engine.Lock
	Journal      = journal.Journal
	JournalStats = journal.Stats
	Transfer     = matchfile.Transfer
)

// FileName is the SQLite database's name in the data folder.
const FileName = engine.FileName

// ErrNotFound means that the database answered, and has no such thing.
var ErrNotFound = errors.New("not found")

// The engine's errors that callers act on.
var (
	ErrNewer          = engine.ErrNewer
	ErrNoTransactions = engine.ErrNoTransactions
	ErrDamaged        = engine.ErrDamaged
	ErrNoDatabase     = engine.ErrNoDatabase
	ErrLockLost       = engine.ErrLockLost
)

// Unusable reports whether err means that the operator must choose another
// database, since waiting for this one cannot help.
func Unusable(err error) bool { return errors.Is(err, ErrNewer) || errors.Is(err, ErrNoTransactions) }

// Store is a database with its queries. It is safe for concurrent use.
type Store struct{ *engine.DB }

// New checks the options. It does not touch the database.
func New(opts Options) (*Store, error) {
	db, err := engine.New(opts)
	if err != nil {
		return nil, err
	}
	return &Store{db}, nil
}

// NewJournal returns a write queue for s, which writes once Serve or Flush is called.
func NewJournal(s *Store, log *zap.Logger) *Journal { return journal.New(s.DB, log) }

// Write stores records now, in one transaction. Whoever must not wait for the
// database uses a Journal instead.
func (s *Store) Write(ctx context.Context, records ...record.Record) error {
	var rows []engine.Statement
	for _, r := range records {
		change := tables.Encode(r)
		if change.Err != nil {
			return change.Err
		}
		rows = append(rows, change.Rows...)
	}
	return s.Apply(ctx, rows)
}

// Export streams a match to w. The id is read as FindMatch reads it.
func (s *Store) Export(ctx context.Context, id string, w io.Writer) (Transfer, error) {
	match, err := s.FindMatch(ctx, id)
	if err != nil {
		return Transfer{}, err
	}
	return matchfile.Export(ctx, s.DB, record.Match{ID: match.ID, TeamID: match.TeamID, StartedAt: match.StartedAt}, w)
}

// Import adds the match in a file, under a fresh id. After an error, nothing has changed.
func (s *Store) Import(ctx context.Context, r io.Reader) (Transfer, error) {
	return matchfile.Import(ctx, s.DB, r)
}

// CleanText returns text as it is stored.
func CleanText(text string) string { return engine.CleanText(text) }
