// Package report is what the commands, the MCP server, the chat and the dashboard
// all read: accounts and explanations of stored turns, the rivals and the
// messages. It also writes them for a terminal, or as Markdown, JSON or CSV, and
// in each of those what others wrote stays plain text. Package live beneath it
// reports on the present, from the daemon's memory.
package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/brigata-di-cucina/cucina/internal/llm"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/platform/table"
	"github.com/brigata-di-cucina/cucina/internal/store"
)

// Priced makes a query's reports give the model's tokens in money too, if the settings have prices.
func Priced(q store.Query, settings config.LLM) store.Query {
	q.TokenPrice = func(prompt, completion int) (float64, bool) { return llm.Cost(settings, prompt, completion) }
	return q
}

// money has the decimals that a turn's fraction of a cent needs.
func money(cost float64) table.Figure { return table.Figuref("%.4f", cost) }

// modelRows is a model's use as the rows of a table of two columns.
func modelRows(use store.ModelUse) [][]any {
	rows := [][]any{{"model calls", use.ModelCalls}, {"tokens", use.Tokens}}
	if use.ModelCost != nil {
		rows = append(rows, []any{"cost of the tokens", money(*use.ModelCost)})
	}
	return rows
}

// Format is a way of writing a report.
type Format string

// The formats.
const (
	Table    Format = "table"
	Markdown Format = "markdown"
	JSON     Format = "json"
	CSV      Format = "csv"
)

// ParseFormat reads a format's name.
func ParseFormat(name string) (Format, error) {
	switch format := Format(strings.ToLower(name)); format {
	case Table, Markdown, JSON, CSV:
		return format, nil
	case "md":
		return Markdown, nil
	}
	return "", fmt.Errorf("%q is not a format: use table, markdown, json or csv", name)
}

// Report is a Turn, a Match or a List.
type Report interface {
	document() document
	// sheet is the report as the one table that a CSV file can hold.
	sheet() table.Table
}

// document is a report before it is given a format.
type document struct {
	title  string
	tables []table.Table
	notes  []string
}

func (d document) terminal() string {
	var page Screen
	page.Line(d.title)
	for _, note := range d.notes {
		page.Line("Note: " + note)
	}
	for _, t := range d.tables {
		page.Table(t)
	}
	return page.String()
}

func markdown(r Report) string {
	if turn, ok := r.(Turn); ok { // the Evaluator has written this one, and escaped the names in it
		return table.Lines(turn.Markdown) + "\n"
	}
	var out strings.Builder
	d := r.document()
	fmt.Fprintf(&out, "# %s\n", table.EscapeMarkdown(d.title))
	for _, t := range d.tables {
		fmt.Fprintf(&out, "\n## %s\n\n%s", t.Title, t.Markdown())
	}
	return out.String()
}

// Write writes a report in a format.
func Write(w io.Writer, r Report, format Format) (err error) {
	switch format {
	case CSV:
		err = r.sheet().WriteCSV(w)
	case JSON:
		err = table.WriteJSON(w, r)
	case Markdown:
		_, err = io.WriteString(w, markdown(r))
	case Table:
		_, err = io.WriteString(w, r.document().terminal())
	}
	return err
}
