package report

import (
	"encoding/csv"
	"fmt"
	"io"
	"regexp"
)

// formula finds where a spreadsheet could start to read one: at a cell's start,
// or after a semicolon, which is the separator in much of Europe.
var formula = regexp.MustCompile(`(^|;)([\s\pZ"]*[=+\-@＝＋－＠])`)

func (t table) writeCSV(w io.Writer) error {
	records := [][]string{t.columns}
	for _, row := range t.rows {
		record := make([]string, len(row))
		for i, cell := range row {
			if text, isText := cell.(string); isText {
				record[i] = formula.ReplaceAllString(Line(text), "$1'$2")
			} else {
				record[i] = fmt.Sprint(cell)
			}
		}
		records = append(records, record)
	}
	return csv.NewWriter(w).WriteAll(records)
}

// flattened holds every figure of a turn's tables in one, since a CSV file has
// room for no more. Each table's first column names its items.
func (d document) flattened(turn int) table {
	flat := table{columns: []string{"turn", "section", "item", "measure", "value"}}
	for _, t := range d.tables {
		for _, row := range t.rows {
			for i := 1; i < len(row); i++ {
				flat.add(turn, t.title, row[0], t.columns[i], row[i])
			}
		}
	}
	return flat
}
