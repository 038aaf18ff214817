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
		return WriteJSON(w, r)
	}
	return r.document().writeTerminal(w)
}

// WriteJSON writes a value on one line. It also escapes the controls that JSON
// allows and terminals obey.
func WriteJSON(w io.Writer, value any) error {
	encoded, err := json.Marshal(value)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(w, Line(string(encoded)))
	return err
}
