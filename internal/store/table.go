package store

import (
	"errors"
	"fmt"
	"strings"
)

// priority orders the journal's changes: the lowest is written first and shed last.
type priority int

const (
	forRecovery  priority = iota // what a restart needs
	forMemory                    // what agents and reports read back
	forPlanning                  // the scraper's readings
	forAudit                     // steps, and messages, which rivals can send without end
	forDebugging                 // prompts and replies
	priorities
)

// layout is a table's name and columns. The migrations have their types.
type layout struct {
	name     string
	names    []string // the key's columns come first
	zeros    []any    // a value of each column's type
	keys     int
	priority priority
	upsert   string
}

// layouts lists every table that has been declared.
var layouts []*layout

// table is a table whose rows are written from a T, and read into one.
type table[T any] struct {
	*layout
	columns func(*T) columns
}

// declare describes a table whose first keys columns are its key. A row replaces
// the one with its key, which makes every write safe to repeat.
func declare[T any](name string, keys int, p priority, of func(*T) columns) table[T] {
	blank := of(new(T))
	l := &layout{name: name, names: blank.names(), zeros: blank.zeros(), keys: keys, priority: p}
	var updates []string
	for _, column := range l.names[keys:] {
		updates = append(updates, column+" = excluded."+column)
	}
	l.upsert = fmt.Sprintf("%s ON CONFLICT (%s) DO UPDATE SET %s", insertSQL(name, l.names, 1), l.key(), strings.Join(updates, ", "))
	layouts = append(layouts, l)
	return table[T]{l, of}
}

func (l *layout) key() string { return strings.Join(l.names[:l.keys], ", ") }

// insertSQL is the statement that inserts so many rows.
func insertSQL(table string, columns []string, rows int) string {
	tuples, params := make([]string, rows), make([]string, len(columns))
	for row := range tuples {
		for i := range params {
			params[i] = fmt.Sprintf("$%d", row*len(columns)+i+1)
		}
		tuples[row] = "(" + strings.Join(params, ", ") + ")"
	}
	return fmt.Sprintf("INSERT INTO %s (%s) VALUES %s", table, strings.Join(columns, ", "), strings.Join(tuples, ", "))
}

// change is a record as rows, which are written together or not at all. Its
// exported fields are what a stopped journal keeps on disk.
type change struct {
	Priority priority
	Rows     []statement
	Bytes    int // roughly what it holds in memory
	// Key names the rows. A later change with the same Key makes this one needless.
	Key []byte
	err error
}

// put adds a row to a change. A row that cannot be encoded spoils the whole change.
func (t table[T]) put(c *change, row T) {
	const rowOverhead, valueOverhead = 96, 32
	values, err := t.columns(&row).values()
	if err != nil {
		c.err = errors.Join(c.err, err)
		return
	}
	c.Priority, c.Rows = t.priority, append(c.Rows, statement{t.name, t.upsert, values})
	c.Key = fmt.Appendf(c.Key, "%s%#v", t.name, values[:t.keys])
	c.Bytes += rowOverhead + valueOverhead*len(values)
	for _, value := range values {
		if text, ok := value.(string); ok {
			c.Bytes += len(text)
		}
	}
}
