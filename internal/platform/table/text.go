package table

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
)

// Line makes text safe to print on a terminal, on one line. What could move the
// cursor or reorder the text is spelt out as JSON would, as in \u001b.
func Line(text string) string {
	var safe strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			safe.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&safe, `\u%04x`, unit)
		}
	}
	return safe.String()
}

// Lines is Line for text that keeps its line breaks.
func Lines(text string) string {
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\t", "    ").Replace(strings.TrimSpace(text)), "\n")
	for i, line := range lines {
		lines[i] = Line(line)
	}
	return strings.Join(lines, "\n")
}
