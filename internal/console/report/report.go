// Package report writes a turn or a whole match for a terminal, or as Markdown,
// JSON or CSV. In each of them, what others wrote stays plain text.
package report

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
)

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
	sheet() table
}

// Write writes a report in a format.
func Write(w io.Writer, r Report, format Format) error {
	switch format {
	case Markdown:
		if turn, ok := r.(Turn); ok { // the Evaluator has written this one, and escaped the names in it
			_, err := fmt.Fprintln(w, Lines(turn.Markdown))
			return err
		}
		return r.document().writeMarkdown(w)
	case CSV:
		return r.sheet().writeCSV(w)
	case JSON:
		return writeJSON(w, r)
	}
	return r.document().writeTerminal(w)
}

// writeJSON goes through Line, since JSON leaves alone some controls that terminals obey.
func writeJSON(w io.Writer, r Report) error {
	encoded, err := json.Marshal(r)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(w, Line(string(encoded)))
	return err
}
