package store

import (
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"sync/atomic"
	"time"
)

// columns pairs each column of a row with the field that it is written from and
// read into. In a query, a name may be any SQL expression.
type columns []struct {
	name  string
	field any // a pointer, or one of the conversions below
}

// only is the columns of a query that has just one.
func only[T any](name string) func(*T) columns {
	return func(value *T) columns { return columns{{name, value}} }
}

func (c columns) names() []string {
	names := make([]string, len(c))
	for i, column := range c {
		names[i] = column.name
	}
	return names
}

func (c columns) scan(rows *sql.Rows) error {
	fields := make([]any, len(c))
	for i, column := range c {
		fields[i] = column.field
	}
	return rows.Scan(fields...)
}

// values copies the fields, each as an int64, a float64, a bool or clean text.
func (c columns) values() (values []any, err error) {
	values = make([]any, len(c))
	for i, column := range c {
		if values[i], err = driver.DefaultParameterConverter.ConvertValue(column.field); err != nil {
			return nil, fmt.Errorf("%s: %w", column.name, err)
		}
	}
	return cleanAll(values), nil
}

// zeros gives the zero value of each column's stored type.
func (c columns) zeros() []any {
	zeros := make([]any, len(c))
	for i, column := range c {
		switch column.field.(type) {
		case conversion[int64]:
			zeros[i] = int64(0)
		case conversion[string]:
			zeros[i] = ""
		default:
			zeros[i], _ = driver.DefaultParameterConverter.ConvertValue(column.field) // a plain field cannot fail
		}
	}
	return zeros
}

// conversion stores a field of another type as a column of type C.
type conversion[C int64 | string] struct {
	write func() (C, error)
	read  func(C) error
}

func (c conversion[C]) Value() (driver.Value, error) { return c.write() }

func (c conversion[C]) Scan(column any) error {
	var stored sql.Null[C]
	var empty C
	if err := stored.Scan(column); err != nil || stored.V == empty {
		return err
	}
	return c.read(stored.V)
}

// asTime is a *_at column.
func asTime(t *time.Time) conversion[int64] {
	return conversion[int64]{
		func() (int64, error) { return micros(*t), nil },
		func(us int64) error { *t = time.UnixMicro(us).UTC(); return nil },
	}
}

func micros(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMicro()
}

// asDuration is a *_us column.
func asDuration(d *time.Duration) conversion[int64] {
	return conversion[int64]{
		func() (int64, error) { return d.Microseconds(), nil },
		func(us int64) error { *d = time.Duration(us) * time.Microsecond; return nil },
	}
}

// asJSON is a column of JSON text.
func asJSON[T any](value *T) conversion[string] {
	return conversion[string]{
		func() (string, error) {
			encoded, err := json.Marshal(value)
			return string(encoded), err
		},
		func(text string) error {
			if err := json.Unmarshal([]byte(text), value); err != nil {
				return fmt.Errorf("damaged JSON: %w", err)
			}
			return nil
		},
	}
}

// asArguments keeps a model's arguments even when they are not JSON: as a JSON string.
func asArguments(raw *json.RawMessage) conversion[string] {
	return conversion[string]{
		func() (string, error) {
			if len(*raw) == 0 || json.Valid(*raw) {
				return string(*raw), nil
			}
			return asJSON(new(string(*raw))).write()
		},
		func(text string) error { *raw = json.RawMessage(text); return nil },
	}
}

var lastID atomic.Int64

// serial numbers the rows that have no key of their own. It follows the clock,
// so that ids keep growing after a restart without asking the database.
var serial = conversion[int64]{
	func() (int64, error) {
		for {
			last := lastID.Load()
			if id := max(last+1, time.Now().UnixMicro()); lastID.CompareAndSwap(last, id) {
				return id, nil
			}
		}
	},
	func(int64) error { return nil },
}
