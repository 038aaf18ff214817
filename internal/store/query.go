package store

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// The sizes of a page.
const (
	DefaultPageSize = 20
	MaxPageSize     = 100
)

// Query is the operator's questions about one match. The dashboard, the reports
// and the MCP tools all ask through it. Every list comes in bounded pages.
type Query struct {
	s     *Store
	Match Match
}

// Query returns the questions about a match, of which it needs the ID and TeamID.
func (s *Store) Query(match Match) Query { return Query{s: s, Match: match} }

// Paging asks for part of a list. Its zero value is the first page.
type Paging struct {
	Offset int `json:"offset"`
	Limit  int `json:"limit"`
}

func (p Paging) bounded() Paging {
	if p.Limit <= 0 {
		p.Limit = DefaultPageSize
	}
	return Paging{Offset: max(p.Offset, 0), Limit: min(p.Limit, MaxPageSize)}
}

// Page is part of a list.
type Page[T any] struct {
	Turn       int `json:"turn,omitempty"` // when the list is of one turn
	Total      int `json:"total"`
	Offset     int `json:"offset"`
	NextOffset int `json:"next_offset,omitempty"` // 0 on the last page
	Items      []T `json:"items"`
}

func newPage[T any](items []T, offset, total int) Page[T] {
	page := Page[T]{Total: total, Offset: offset, Items: append([]T{}, items...)}
	if next := offset + len(items); len(items) > 0 && next < total {
		page.NextOffset = next
	}
	return page
}

// PageOf cuts a page from a list that is in memory.
func PageOf[T any](all []T, paging Paging) Page[T] {
	paging = paging.bounded()
	rest := all[min(paging.Offset, len(all)):]
	return newPage(rest[:min(paging.Limit, len(rest))], paging.Offset, len(all))
}

// selection is the rows of one match in a table, narrowed by conditions.
type selection struct {
	from       string
	conditions []string
	args       []any
	turn       int
}

func (q Query) rowsOf(from string) *selection {
	return (&selection{from: from}).where("match_id =", q.Match.ID)
}

// where adds a comparison with a value, which is passed as a parameter.
func (sel *selection) where(comparison string, value any) *selection {
	sel.args = append(sel.args, value)
	return sel.only(comparison + " $" + strconv.Itoa(len(sel.args)))
}

// only adds a condition that needs no parameter.
func (sel *selection) only(condition string) *selection {
	sel.conditions = append(sel.conditions, condition)
	return sel
}

func (sel *selection) inTurn(turn int) *selection {
	sel.turn = turn
	return sel.where("turn_id =", turn)
}

func (sel *selection) selecting(columns string) string {
	return "SELECT " + columns + " FROM " + sel.from + " WHERE " + strings.Join(sel.conditions, " AND ")
}

func selectPage[T any](ctx context.Context, s *Store, sel *selection, columns, order string, fields func(*T) []any, paging Paging) (Page[T], error) {
	paging = paging.bounded()
	total, err := selectOne(ctx, s, itself[int], sel.selecting("COUNT(*)"), sel.args...)
	if err != nil {
		return Page[T]{}, err
	}
	query := fmt.Sprintf("%s ORDER BY %s LIMIT %d OFFSET %d", sel.selecting(columns), order, paging.Limit, paging.Offset)
	items, err := selectAll(ctx, s, fields, query, sel.args...)
	page := newPage(items, paging.Offset, total)
	page.Turn = sel.turn
	return page, err
}

// turnOrLatest returns turn, or when that is 0, the latest one that a table has.
func (q Query) turnOrLatest(ctx context.Context, turn int, table string) (int, error) {
	if turn != 0 {
		return turn, nil
	}
	sel := q.rowsOf(table)
	return selectOne(ctx, q.s, itself[int], sel.selecting("COALESCE(MAX(turn_id), 0)"), sel.args...)
}

// spread keeps at most n of the values, evenly spaced, with the first and the last.
func spread(values []int, n int) []int {
	if len(values) <= n {
		return slices.Clone(values)
	}
	kept := make([]int, n)
	for i := range kept {
		kept[i] = values[i*(len(values)-1)/(n-1)]
	}
	return kept
}
