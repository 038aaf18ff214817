package report

import (
	"bufio"
	"fmt"
	"io"
	"regexp"
	"strings"
)

// markup is what could start a tag, a link, emphasis or a new cell. Bare
// addresses count, since most renderers link them.
var markup = regexp.MustCompile("[\\\\`*_~\\[\\]<>&|$@]|://|(?i:www)\\.")

func escapeMarkdown(text string) string {
	return markup.ReplaceAllStringFunc(Line(text), func(found string) string {
		if www, isAddress := strings.CutSuffix(found, "."); isAddress {
			return www + `\.`
		}
		return `\` + found
	})
}

func (d document) writeMarkdown(w io.Writer) error {
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, "# %s\n", escapeMarkdown(d.title))
	for _, t := range d.tables {
		fmt.Fprintf(out, "\n## %s\n\n", t.title)
		if len(t.rows) == 0 {
			fmt.Fprintln(out, t.none)
			continue
		}
		for i, line := range t.aligned(escapeMarkdown) {
			fmt.Fprintf(out, "| %s |\n", strings.Join(line, " | "))
			if i == 0 {
				fmt.Fprintf(out, "|%s|\n", strings.Join(t.rules(line), "|"))
			}
		}
	}
	return out.Flush()
}

// rules is the row that sets a heading off and aligns its column.
func (t table) rules(heading []string) []string {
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
