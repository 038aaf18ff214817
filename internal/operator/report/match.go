package report

import (
	"context"
	"fmt"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/platform/table"
	"github.com/brigata-di-cucina/cucina/internal/store"
)

// Match is the report on a whole match.
type Match struct {
	store.Overview
	store.ModelUse
	ByTurn    []store.TurnLine `json:"by_turn"`
	Missed    []int            `json:"missed_turns"` // the daemon was down as they ended, so ByTurn lacks them
	Standings []store.Standing `json:"standings"`
}

// ReadMatch gathers the report on a whole match.
func ReadMatch(ctx context.Context, q store.Query) (m Match, err error) {
	if m.Overview, err = q.Overview(ctx); err != nil {
		return Match{}, err
	}
	m.ByTurn, err = everyPage(func(paging store.Paging) (store.Page[store.TurnLine], error) {
		return q.Turns(ctx, store.OldestFirst, paging)
	})
	if err != nil {
		return Match{}, err
	}
	if m.ModelUse, err = q.ModelUse(ctx, 0); err != nil {
		return Match{}, err
	}
	if m.Missed, err = MissedTurns(ctx, q); err != nil {
		return Match{}, err
	}
	m.Standings, err = everyPage(func(paging store.Paging) (store.Page[store.Standing], error) {
		return q.Standings(ctx, 0, paging)
	})
	return m, err
}

func everyPage[T any](read func(store.Paging) (store.Page[T], error)) ([]T, error) {
	all := []T{}
	for {
		page, err := read(store.Paging{Offset: len(all), Limit: store.MaxPageSize})
		if all = append(all, page.Items...); err != nil || page.NextOffset == 0 {
			return all, err
		}
	}
}

func (m Match) sheet() table.Table {
	turns := table.Table{
		Title: "Turns", None: "None has finished yet.",
		Columns: []string{"turn", "orders", "served", "failed", "revenue", "costs", "profit", "balance", "rank"},
	}
	for _, t := range m.ByTurn {
		turns.Add(t.Turn, t.Orders, t.Served, t.Failed, t.Revenue, t.Costs, t.Profit, t.Balance, t.Rank)
	}
	return turns
}

func (m Match) document() document {
	turns := m.sheet()
	for _, turn := range m.Missed {
		turns.Add(turn, "daemon down", "-", "-", "-", "-", "-", "-", "-")
	}
	slices.SortStableFunc(turns.Rows, func(a, b []any) int { return a[0].(int) - b[0].(int) })
	if m.Turns > 0 {
		turns.Add("all", m.Orders, m.Served, m.Failed, m.Revenue, m.Costs, m.Profit, m.Balance, m.Rank)
	}
	standings := table.Table{Title: "Standings", Columns: []string{"rank", "id", "restaurant", "balance", "reputation", "us"}, None: "None were read."}
	for _, s := range m.Standings {
		standings.Add(s.Rank, s.ID, s.Name, s.Balance, s.Reputation, table.Yes(s.Us))
	}
	tables := []table.Table{turns, standings}
	if m.ModelCalls > 0 {
		tables = append(tables, table.Table{Title: "The model", Columns: []string{"figure", "value"}, Rows: modelRows(m.ModelUse)})
	}
	return document{
		title:  fmt.Sprintf("Match %s, played as restaurant %d from %s", m.Match, m.TeamID, m.StartedAt.Format(minutes)),
		tables: tables,
	}
}

// List is the matches that a database holds.
type List struct {
	Matches []store.Match `json:"matches"`
}

const minutes = "2006-01-02 15:04 MST"

func (l List) sheet() table.Table {
	matches := table.Table{Title: "Matches", Columns: []string{"match", "started", "team", "turns", "balance", "imported"}, None: "None yet."}
	for _, m := range l.Matches {
		matches.Add(m.ID, m.StartedAt.Format(minutes), m.TeamID, m.Turns, m.Balance, table.Yes(m.Imported()))
	}
	return matches
}

func (l List) document() document {
	return document{title: "The first is the default; choose another with --match.", tables: []table.Table{l.sheet()}}
}
