package report

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/brigata-di-cucina/cucina/internal/platform/table"
	"github.com/brigata-di-cucina/cucina/internal/store"
)

// Screen builds a page for a terminal, on which others' text stays text.
type Screen struct{ strings.Builder }

// Line adds a line.
func (s *Screen) Line(text string) { fmt.Fprintln(s, table.Line(text)) }

// Table adds a table.
func (s *Screen) Table(t table.Table) { fmt.Fprint(s, "\n", t.Terminal()) }

// List adds sentences under a title. With no sentences it says none, and if that
// is empty it adds nothing.
func (s *Screen) List(title string, sentences []string, none string) {
	if len(sentences) == 0 && none == "" {
		return
	}
	fmt.Fprintf(s, "\n%s\n", strings.ToUpper(title))
	for _, sentence := range sentences {
		s.Line("  - " + sentence)
	}
	if len(sentences) == 0 {
		s.Line("  " + none)
	}
}

// Announcements adds what the organisers said, if anything.
func (s *Screen) Announcements(letters []store.Letter) {
	s.List("Announcements", mapped(letters, func(l store.Letter) string {
		return fmt.Sprintf("Turn %d: %s", l.Turn, store.Shorten(l.Text, 500))
	}), "")
}

// sprintf marks off thousands, as the tables do.
func sprintf(format string, args ...any) string {
	return message.NewPrinter(language.English).Sprintf(format, args...)
}

// count is a number with its noun.
func count(n int, noun string) string { return english.Plural(n, noun, "") }

// sentence shortens others' words, and ends them with one full stop.
func sentence(text string) string {
	return strings.TrimRight(store.Shorten(strings.TrimSpace(text), 300), ".") + "."
}

// turnName keeps a turn's number from being marked off in thousands.
func turnName(turn int) string { return "turn " + strconv.Itoa(turn) }

// cell is a figure for a table, or a dash if it is not known.
func cell(figure int, known bool) any { return pick[any](known, figure, "-") }

// pick chooses between two wordings or values.
func pick[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}

func round(x float64) int { return int(math.Round(x)) }

func abs(n int) int { return max(n, -n) }

func firstOf[T any](items []T, n int) []T { return items[:min(len(items), n)] }

func mapped[T, U any](items []T, of func(T) U) []U {
	all := make([]U, len(items))
	for i, item := range items {
		all[i] = of(item)
	}
	return all
}
