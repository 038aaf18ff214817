package report

import (
	"fmt"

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
