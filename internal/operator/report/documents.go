package report

import (
	"context"
	"fmt"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/platform/table"
	"github.com/brigata-di-cucina/cucina/internal/play/tally"
	"github.com/brigata-di-cucina/cucina/internal/store"
)

// Turn is the report on one turn.
type Turn store.Report

func (t Turn) document() document {
	result := table.Table{Title: "Result", Columns: []string{"figure", "value"}, Rows: [][]any{
		{"orders", t.Orders}, {"served", t.Served}, {"failed", t.Failed},
		{"revenue", t.Revenue}, {"costs", t.Costs}, {"profit", t.Profit}, {"rank", t.Rank},
		{"dishes never ordered", len(t.NeverOrdered)},
	}}
	result.Rows = append(result.Rows, modelRows(t.ModelUse)...)
	return document{
		title:  fmt.Sprintf("Turn %d of match %s", t.Turn, t.Match),
		notes:  t.Caveats,
		tables: append([]table.Table{result}, tally.Tables(t.Summary)...),
	}
}

// sheet holds every figure of the turn's tables in one, since a CSV file has
// room for no more. Each table's first column names its items.
func (t Turn) sheet() table.Table {
	flat := table.Table{Columns: []string{"turn", "section", "item", "measure", "value"}}
	for _, section := range t.document().tables {
		for _, row := range section.Rows {
			for i := 1; i < len(row); i++ {
				flat.Add(t.Turn, section.Title, row[0], section.Columns[i], row[i])
			}
		}
	}
	return flat
}

// Match is the report on a whole match.
type Match struct {
	store.Overview
	store.ModelUse
	ByTurn    []store.TurnLine `json:"by_turn"`
	Missed    []int            `json:"missed_turns"` // the daemon was down as they ended, so ByTurn lacks them
	Standings []store.Standing `json:"standings"`
}

// ReadMatch gathers the report on a whole match.
func ReadMatch(ctx context.Context, q store.Query) (Match, error) {
	r, err := newReader(ctx, q)
	m := Match{Overview: r.overview, ByTurn: append([]store.TurnLine{}, r.finished...), Missed: r.missed}
	if slices.Reverse(m.ByTurn); err != nil {
		return m, err
	}
	if m.ModelUse, err = q.ModelUse(ctx, 0); err != nil {
		return m, err
	}
	m.Standings, _, err = readStandings(ctx, q, 0)
	return m, err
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
