package evaluator

import (
	"fmt"
	"strings"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/table"
	"github.com/brigata-di-cucina/cucina/internal/play/tally"
)

func render(s game.Summary, paragraphs []string) string {
	var p page
	p.block("# Turn %d", s.Turn)
	for i, section := range sections {
		p.block("## %s", section.title)
		p.block("%s", table.EscapeMarkdown(strings.Join(strings.Fields(paragraphs[i]), " ")))
		section.details(&p, s)
	}
	return strings.TrimSpace(p.String()) + "\n"
}

type page struct{ strings.Builder }

func (p *page) block(format string, args ...any) { fmt.Fprintf(p, format+"\n\n", args...) }

// table leaves out a table with no rows, since the paragraph has said so.
func (p *page) table(t table.Table) {
	if len(t.Rows) > 0 {
		p.WriteString(t.Markdown() + "\n")
	}
}

// only is the details of a section that has just one table.
func only(of func(game.Summary) table.Table) func(*page, game.Summary) {
	return func(p *page, s game.Summary) { p.table(of(s)) }
}

func (p *page) balance(s game.Summary) {
	p.table(tally.AccountsTable(s))
	switch a := s.Accounts; {
	case !a.Checked:
		p.block("These figures could not be checked against the balance.")
	case a.Unexplained != 0:
		p.block("**The balance differs from these figures by %+d.**", a.Unexplained)
	default:
		p.block("These figures match the balance to the credit.")
	}
	for _, caveat := range s.Caveats {
		p.block("%s", caveat)
	}
	if s.Forecast != (game.Forecast{}) {
		p.table(tally.PlanTable(s))
	}
	p.table(tally.EditsTable(s))
}

func (p *page) dishes(s game.Summary) {
	p.table(tally.DishesTable(s))
	// A long menu leaves a couple of hundred dishes unordered. The summary's data has them all.
	const shown = 12
	names := strings.Join(s.NeverOrdered[:min(len(s.NeverOrdered), shown)], "; ")
	if more := len(s.NeverOrdered) - shown; more > 0 {
		names += fmt.Sprintf("; and %d more", more)
	}
	if names != "" {
		p.block("Never ordered: %s.", table.EscapeMarkdown(names))
	}
}
