// Package table writes tables for a terminal, or as Markdown or CSV. In each of
// them, what others wrote stays plain text.
package table

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rivo/uniseg"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

const (
	briefRows = 10
	maxCell   = 300 // characters; one long cell would otherwise widen every row
)

// Table holds cells that are each an int or a string.
type Table struct {
	Title   string
	Columns []string
	Rows    [][]any
	None    string // said in place of a table with no rows
	Brief   bool   // a terminal shows only its first rows, so that what follows stays in sight
}

// Add appends a row.
func (t *Table) Add(cells ...any) { t.Rows = append(t.Rows, cells) }

// Yes is a cell that is empty unless something holds.
func Yes(holds bool) string {
	if holds {
		return "yes"
	}
	return ""
}

// Terminal is the table in aligned columns, under its title.
func (t Table) Terminal() string {
	var out strings.Builder
	fmt.Fprintln(&out, strings.ToUpper(t.Title))
	if len(t.Rows) == 0 {
		return out.String() + "  " + t.None + "\n"
	}
	more := ""
	if left := len(t.Rows) - briefRows; t.Brief && left > 1 {
		t.Rows, more = t.Rows[:briefRows], fmt.Sprintf("  and %d more, which the other formats list\n", left)
	}
	for _, line := range t.aligned(Line) {
		fmt.Fprintf(&out, "  %s\n", strings.TrimRight(strings.Join(line, "  "), " "))
	}
	return out.String() + more
}

// numeric reports whether a column holds numbers, which are set flush right.
func (t Table) numeric(column int) bool {
	return slices.ContainsFunc(t.Rows, func(row []any) bool {
		_, isNumber := row[column].(int)
		return isNumber
	})
}

// aligned returns the heading and the rows as text, each column of one width.
func (t Table) aligned(escape func(string) string) [][]string {
	numbers := message.NewPrinter(language.English)
	lines := [][]string{slices.Clone(t.Columns)}
	for _, row := range t.Rows {
		line := make([]string, len(row))
		for i, cell := range row {
			if text, isText := cell.(string); isText {
				line[i] = escape(fmt.Sprintf("%.*s", maxCell, text))
			} else {
				line[i] = numbers.Sprint(cell)
			}
		}
		lines = append(lines, line)
	}
	for column := range t.Columns {
		pad(lines, column, t.numeric(column))
	}
	return lines
}

func pad(lines [][]string, column int, flushRight bool) {
	width := 0
	for _, line := range lines {
		width = max(width, uniseg.StringWidth(line[column]))
	}
	for _, line := range lines {
		gap := strings.Repeat(" ", width-uniseg.StringWidth(line[column]))
		if flushRight {
			line[column] = gap + line[column]
		} else {
			line[column] += gap
		}
	}
}
