package scorecard

import (
	"fmt"
	"io"
	"strings"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/table"
)

// Report is a card for each version of the prompts.
type Report struct {
	Cards []Card `json:"cards"`
	// Comparison is what the second version gained and lost against the first.
	Comparison map[game.Agent]Change `json:"comparison,omitempty"`
}

// NewReport compares the cards, if there are two.
func NewReport(cards []Card) Report {
	report := Report{Cards: cards, Comparison: map[game.Agent]Change{}}
	if len(cards) < 2 {
		return report
	}
	first, second := cards[0].Results, cards[1].Results
	for i := range min(len(first), len(second)) {
		change := report.Comparison[first[i].Agent]
		// A fallback that happens to be right is no credit to a prompt.
		change.add(first[i].Outcome == Right, second[i].Outcome == Right)
		report.Comparison[first[i].Agent] = change
	}
	return report
}

// Print writes the report as tables.
func (r Report) Print(out io.Writer) error {
	for _, card := range r.Cards {
		scores := table.Table{Columns: []string{
			"agent", "scenarios", "rules alone", "with model (95%)", "against rules", "asked", "right", "unusable", "fallback", "latency", "tokens", "answered by",
		}}
		for _, s := range card.Agents {
			withModel := fmt.Sprintf("%s (%.0f-%.0f)", s.WithModel, 100*s.WithModel.Interval[0], 100*s.WithModel.Interval[1])
			scores.Add(s.Agent, s.Scenarios, s.RulesAlone, withModel, s.AgainstRules,
				s.Asked, s.Right, s.Unusable, s.Fallback, table.Figuref("%.1fs", float64(s.Latency)/1000), s.Tokens, strings.Join(s.AnsweredBy, ", "))
		}
		fmt.Fprintf(out, "Model: %s. Prompts: %s.\n\n%s\n%s\n\n", card.Model, card.Prompts, scores, card.bill())
	}
	if len(r.Comparison) > 0 {
		fmt.Fprintf(out, "The model's right answers with %s, against %s:\n\n", r.Cards[1].Prompts, r.Cards[0].Prompts)
	}
	var changes table.Table
	for _, agent := range Agents {
		if change, scored := r.Comparison[agent]; scored {
			changes.Add(agent, change)
		}
	}
	_, err := fmt.Fprint(out, changes)
	return err
}

func (c Card) bill() string {
	text := fmt.Sprintf("The answers took %d tokens", c.Usage.Tokens())
	if c.Cost != nil {
		text += fmt.Sprintf(", which cost %.4f", *c.Cost)
	}
	if c.Usage.Cached > 0 {
		text += fmt.Sprintf("; %d of them came free from the cache", c.Usage.Cached)
	}
	return text + "."
}
