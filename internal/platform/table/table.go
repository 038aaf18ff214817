// Package table writes tables for a terminal, or as Markdown or CSV, and values as JSON.
// In each of them, what others wrote stays plain text.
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
	maxCell   = 300 // characters; one long cell would otherwise push the next column away in every row
)

// Figure is a number that is already formatted, such as "93%". It is set flush right, as an int is.
type Figure string

// Figuref formats a Figure.
func Figuref(format string, args ...any) Figure { return Figure(fmt.Sprintf(format, args...)) }

// Table holds cells that are each an int, a Figure, or text as fmt.Sprint gives it. All rows have one length.
type Table struct {
	Title   string
	Columns []string // nil for a table with no heading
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
	for line := range strings.Lines(t.String()) {
		out.WriteString("  " + line)
	}
	return out.String() + more
}

// String is the heading and the rows in aligned columns, with no title and no indent.
func (t Table) String() string {
	var out strings.Builder
	for _, line := range t.aligned(Line) {
		fmt.Fprintln(&out, strings.TrimRight(strings.Join(line, "  "), " "))
	}
	return out.String()
}

// numeric reports whether a column holds numbers, which are set flush right.
func (t Table) numeric(column int) bool {
	return slices.ContainsFunc(t.Rows, func(row []any) bool {
		switch row[column].(type) {
		case int, Figure:
			return true
		}
		return false
	})
}

// aligned returns the heading and the rows as text, each column of one width.
func (t Table) aligned(escape func(string) string) [][]string {
	numbers := message.NewPrinter(language.English)
	var lines [][]string
	if t.Columns != nil {
		lines = append(lines, slices.Clone(t.Columns))
	}
	for _, row := range t.Rows {
		line := make([]string, len(row))
		for i, cell := range row {
			if line[i] = numbers.Sprint(cell); i < len(row)-1 {
				line[i] = fmt.Sprintf("%.*s", maxCell, line[i])
			}
			line[i] = escape(line[i])
		}
		lines = append(lines, line)
	}
	for column := 0; len(lines) > 0 && column < len(lines[0]); column++ {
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
