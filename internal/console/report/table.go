package report

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/rivo/uniseg"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// document is a report before it is given a format.
type document struct {
	title  string
	tables []table
	notes  []string
}

// table holds cells that are each an int or a string.
type table struct {
	title   string
	columns []string
	rows    [][]any
	none    string // said in place of a table with no rows
	brief   bool   // a terminal shows only its first rows, so that the rest of the report stays in sight
}

const briefRows = 10

func (t *table) add(cells ...any) { t.rows = append(t.rows, cells) }

// numeric reports whether a column holds numbers, which are set flush right.
func (t table) numeric(column int) bool {
	return slices.ContainsFunc(t.rows, func(row []any) bool {
		_, isNumber := row[column].(int)
		return isNumber
	})
}

// aligned returns the heading and the rows as text, each column of one width.
func (t table) aligned(escape func(string) string) [][]string {
	numbers := message.NewPrinter(language.English)
	lines := [][]string{slices.Clone(t.columns)}
	for _, row := range t.rows {
		line := make([]string, len(row))
		for i, cell := range row {
			if text, isText := cell.(string); isText {
				line[i] = escape(text)
			} else {
				line[i] = numbers.Sprint(cell)
			}
		}
		lines = append(lines, line)
	}
	for column := range t.columns {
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

func (d document) writeTerminal(w io.Writer) error {
	out := bufio.NewWriter(w)
	fmt.Fprintln(out, Line(d.title))
	for _, note := range d.notes {
		fmt.Fprintln(out, "Note:", Line(note))
	}
	for _, t := range d.tables {
		fmt.Fprintf(out, "\n%s\n", strings.ToUpper(t.title))
		t.writeTerminal(out)
	}
	return out.Flush()
}

func (t table) writeTerminal(out *bufio.Writer) {
	if len(t.rows) == 0 {
		fmt.Fprintf(out, "  %s\n", t.none)
		return
	}
	if more := len(t.rows) - briefRows; t.brief && more > 1 {
		t.rows = t.rows[:briefRows]
		defer fmt.Fprintf(out, "  and %d more, which the other formats list\n", more)
	}
	for _, line := range t.aligned(Line) {
		fmt.Fprintf(out, "  %s\n", strings.TrimRight(strings.Join(line, "  "), " "))
	}
}
