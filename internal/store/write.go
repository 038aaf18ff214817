package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/record"
)

// errRejected marks a write that would fail again however long we waited.
var errRejected = errors.New("rejected")

// change is a record as rows, which are written together or not at all.
type change struct {
	worth worth
	key   changeKey // zero unless a later change may replace this one
	rows  []row
	bytes int // roughly what it holds in memory
	err   error
}

// changeKey is the same for two changes when the later makes the earlier needless.
type changeKey struct {
	table        *table
	match, name  string
	turn, number int
}

type row struct {
	table  *table
	values []any
}

// put adds a row. Give text as plain strings, so that it is cleaned.
func (c *change) put(t *table, values ...any) {
	const rowOverhead, valueOverhead = 96, 32
	c.rows = append(c.rows, row{t, cleanAll(values)})
	c.bytes += rowOverhead + valueOverhead*len(values)
	for _, value := range values {
		if text, ok := value.(string); ok {
			c.bytes += len(text)
		}
	}
}

// json encodes a column's value. A failure spoils the whole change.
func (c *change) json(value any) string {
	encoded, err := json.Marshal(value)
	c.err = errors.Join(c.err, err)
	return string(encoded)
}

// Write stores records now, in one transaction. Whoever must not wait for the
// database uses a Journal instead.
func (s *Store) Write(ctx context.Context, records ...record.Record) error {
	changes := make([]*change, len(records))
	for i, r := range records {
		if changes[i] = s.encode(r); changes[i].err != nil {
			return changes[i].err
		}
	}
	return s.apply(ctx, changes)
}

func (s *Store) apply(ctx context.Context, changes []*change) error {
	err := s.transact(ctx, func(tx *sql.Tx) error {
		statements := map[*table]*sql.Stmt{} // closed with the transaction
		for _, c := range changes {
			for _, row := range c.rows {
				if err := s.upsert(ctx, tx, statements, row); err != nil {
					return err
				}
			}
		}
		return nil
	})
	if err != nil {
		s.ready.Store(false) // the database that comes back may be an empty one
	}
	return err
}

func (s *Store) upsert(ctx context.Context, tx *sql.Tx, statements map[*table]*sql.Stmt, r row) (err error) {
	if statements[r.table] == nil {
		statements[r.table], err = tx.PrepareContext(ctx, r.table.upsert)
	}
	if err == nil {
		_, err = statements[r.table].ExecContext(ctx, r.values...)
	}
	switch {
	case err == nil:
		return nil
	case s.engine.rejects(err):
		return fmt.Errorf("write to %s: %w: %w", r.table.name, errRejected, err)
	}
	return fmt.Errorf("write to %s: %w", r.table.name, err)
}

// nextID numbers the records that have no key of their own. It follows the
// clock, so that ids keep growing after a restart without asking the database.
func (s *Store) nextID() int64 {
	for {
		last := s.lastID.Load()
		if id := max(last+1, time.Now().UnixMicro()); s.lastID.CompareAndSwap(last, id) {
			return id
		}
	}
}
