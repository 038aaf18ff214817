package table

import (
	"encoding/csv"
	"fmt"
	"io"
	"regexp"
)

// formula finds where a spreadsheet could start to read one: at a cell's start,
// or after a semicolon, which is the separator in much of Europe.
var formula = regexp.MustCompile(`(^|;)([\s\pZ"]*[=+\-@＝＋－＠])`)

// WriteCSV writes the table so that no cell runs as a formula.
func (t Table) WriteCSV(w io.Writer) error {
	records := [][]string{t.Columns}
	for _, row := range t.Rows {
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
