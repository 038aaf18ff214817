package tables

import (
	"encoding/json"
	"errors"
	"sync/atomic"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/store/engine"
)

// Change is a record as rows, which are written together or not at all.
type Change struct {
	Priority Priority
	Key      Key // zero unless a later change may replace this one
	Rows     []engine.Statement
	Bytes    int // roughly what it holds in memory
	Err      error
}

// Key is the same for two changes when the later makes the earlier needless.
type Key struct {
	table        *Table
	match, name  string
	turn, number int
}

// Upsert writes a row in place of any with its key. The key's values come first.
func (t *Table) Upsert(values ...any) engine.Statement {
	return engine.NewStatement(t.Name, t.upsert, values...)
}

// put adds a row.
func (c *Change) put(t *Table, values ...any) {
	const rowOverhead, valueOverhead = 96, 32
	c.Rows = append(c.Rows, t.Upsert(values...))
	c.Bytes += rowOverhead + valueOverhead*len(values)
	for _, value := range values {
		if text, ok := value.(string); ok {
			c.Bytes += len(text)
		}
	}
}

// json encodes a column's value. A failure spoils the whole change.
func (c *Change) json(value any) string {
	encoded, err := json.Marshal(value)
	c.Err = errors.Join(c.Err, err)
	return string(encoded)
}

// Micros is a time as the *_at columns hold it.
func Micros(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMicro()
}

var lastID atomic.Int64

// nextID numbers the records that have no key of their own. It follows the
// clock, so that ids keep growing after a restart without asking the database.
func nextID() int64 {
	for {
		last := lastID.Load()
		if id := max(last+1, time.Now().UnixMicro()); lastID.CompareAndSwap(last, id) {
			return id
		}
	}
}
