package store

import (
	"context"
	"slices"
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
	// TokenPrice says what the model's tokens cost in money, if that is known. It may be nil.
	TokenPrice func(promptTokens, completionTokens int) (money float64, priced bool)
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

func (q Query) rowsOf(table string) *selection { return q.s.rowsOf(table, q.Match.ID) }

// inTurnOrLatest selects a table's rows in a turn or, for 0, in the latest that it has.
func (q Query) inTurnOrLatest(ctx context.Context, table string, turn int) (sel *selection, err error) {
	if turn == 0 {
		turn, err = q.rowsOf(table).number(ctx, "MAX(turn_id)")
	}
	return q.rowsOf(table).inTurn(turn), err
}

func selectPage[Row, T any](ctx context.Context, sel *selection, order string, paging Paging, of func(*Row) columns, convert func(Row) T) (Page[T], error) {
	paging = paging.bounded()
	total, err := sel.number(ctx, "COUNT(*)")
	if err != nil {
		return Page[T]{}, err
	}
	items, err := selectEach(ctx, sel.then("ORDER BY %s LIMIT %d OFFSET %d", order, paging.Limit, paging.Offset), of, convert)
	page := newPage(items, paging.Offset, total)
	page.Turn = sel.turn
	return page, err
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
