package table

import (
	"fmt"
	"regexp"
	"strings"
)

// markup is what could start a tag, a heading, a link, emphasis or a new cell. Bare
// addresses count, since most renderers link them.
var markup = regexp.MustCompile("[\\\\`*_~\\[\\]<>&|$@#]|://|(?i:www)\\.")

// EscapeMarkdown makes text that Markdown shows as it is, on one line.
func EscapeMarkdown(text string) string {
	return markup.ReplaceAllStringFunc(Line(text), func(found string) string {
		if www, isAddress := strings.CutSuffix(found, "."); isAddress {
			return www + `\.`
		}
		return `\` + found
	})
}

// Markdown is the table without its title.
func (t Table) Markdown() string {
	if len(t.Rows) == 0 {
		return t.None + "\n"
	}
	var out strings.Builder
	for i, line := range t.aligned(EscapeMarkdown) {
		fmt.Fprintf(&out, "| %s |\n", strings.Join(line, " | "))
		if i == 0 {
			fmt.Fprintf(&out, "|%s|\n", strings.Join(t.rules(line), "|"))
		}
	}
	return out.String()
}

// rules is the row that sets a heading off and aligns its column.
func (t Table) rules(heading []string) []string {
	rules := make([]string, len(heading))
	for i, name := range heading {
		end := "-"
		if t.numeric(i) {
			end = ":"
		}
		rules[i] = strings.Repeat("-", len(name)+1) + end
	}
	return rules
}
