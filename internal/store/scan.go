package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"time"
)

// selectAll runs a query and makes a T of each row. Fields gives the places in
// a T that the row's columns go to.
func selectAll[T any](ctx context.Context, s *Store, fields func(*T) []any, query string, args ...any) ([]T, error) {
	var all []T
	err := s.Select(ctx, query, args, func(rows *sql.Rows) error {
		var item T
		err := rows.Scan(fields(&item)...)
		all = append(all, item)
		return err
	})
	if err != nil {
		return nil, err
	}
	return all, nil
}

// selectOne is selectAll for the first row. It gives ErrNotFound if there is none.
func selectOne[T any](ctx context.Context, s *Store, fields func(*T) []any, query string, args ...any) (first T, err error) {
	all, err := selectAll(ctx, s, fields, query, args...)
	if err != nil {
		return first, err
	}
	if len(all) == 0 {
		return first, ErrNotFound
	}
	return all[0], nil
}

// itself is the fields of a query with one column.
func itself[T any](value *T) []any { return []any{value} }

type scanner func(column any) error

func (scan scanner) Scan(column any) error { return scan(column) }

// asTime reads a *_at column.
func asTime(into *time.Time) sql.Scanner {
	return scanner(func(column any) error {
		var us sql.NullInt64
		err := us.Scan(column)
		if us.Int64 != 0 {
			*into = time.UnixMicro(us.Int64).UTC()
		}
		return err
	})
}

// asJSON reads a column of JSON text. An empty one leaves into as it is.
func asJSON(into any) sql.Scanner {
	return scanner(func(column any) error {
		var text sql.NullString
		if err := text.Scan(column); err != nil || text.String == "" {
			return err
		}
		if err := json.Unmarshal([]byte(text.String), into); err != nil {
			return fmt.Errorf("damaged JSON: %w", err)
		}
		return nil
	})
}
