package store

import (
	"context"
	"database/sql"
	"fmt"
	"strconv"
	"strings"
)

// selection is the rows of a table, narrowed by conditions.
type selection struct {
	s          *Store
	from       string
	conditions []string
	args       []any
	tail       string // GROUP BY, ORDER BY and LIMIT
	turn       int
}

func (s *Store) from(table string) *selection {
	return &selection{s: s, from: table, conditions: []string{"TRUE"}}
}

func (s *Store) rowsOf(table, match string) *selection {
	return s.from(table).where("match_id =", match)
}

// where adds a comparison with a value, which is passed as a parameter.
func (sel *selection) where(comparison string, value any) *selection {
	sel.args = append(sel.args, value)
	return sel.and(comparison + " $" + strconv.Itoa(len(sel.args)))
}

// whereSet is where, unless the value is zero.
func whereSet[T comparable](sel *selection, comparison string, value T) *selection {
	var zero T
	if value == zero {
		return sel
	}
	return sel.where(comparison, value)
}

// and adds a condition that needs no parameter.
func (sel *selection) and(condition string) *selection {
	sel.conditions = append(sel.conditions, condition)
	return sel
}

// inTurn keeps one turn's rows, or all for turn 0.
func (sel *selection) inTurn(turn int) *selection {
	sel.turn = turn
	return whereSet(sel, "turn_id =", turn)
}

// then ends the query with a clause.
func (sel *selection) then(format string, numbers ...any) *selection {
	sel.tail += " " + fmt.Sprintf(format, numbers...)
	return sel
}

// selectAll makes a T of each row, from the columns that of names.
func selectAll[T any](ctx context.Context, sel *selection, of func(*T) columns) ([]T, error) {
	return selectEach(ctx, sel, of, func(row T) T { return row })
}

// selectEach is selectAll for a caller who wants something made from each row.
func selectEach[Row, T any](ctx context.Context, sel *selection, of func(*Row) columns, convert func(Row) T) (all []T, err error) {
	var row, blank Row
	into := of(&row)
	query := fmt.Sprintf("SELECT %s FROM %s WHERE %s%s", strings.Join(into.names(), ", "), sel.from, strings.Join(sel.conditions, " AND "), sel.tail)
	err = sel.s.use(ctx, func() error {
		return eachRow(ctx, sel.s.pool, sel.s.asLatest+query, cleanAll(sel.args), func(rows *sql.Rows) error {
			row = blank
			err := into.scan(rows)
			all = append(all, convert(row))
			return err
		})
	})
	if err != nil {
		return nil, err
	}
	return all, nil
}

// selectOne is selectAll for the first row. It gives ErrNotFound if there is none.
func selectOne[T any](ctx context.Context, sel *selection, of func(*T) columns) (first T, err error) {
	all, err := selectAll(ctx, sel, of)
	if err != nil {
		return first, err
	}
	if len(all) == 0 {
		return first, ErrNotFound
	}
	return all[0], nil
}

// number is the value of an aggregate over the rows, or 0 if there are none.
func (sel *selection) number(ctx context.Context, aggregate string) (int, error) {
	return selectOne(ctx, sel, only[int]("COALESCE("+aggregate+", 0)"))
}
