package scorecard

import (
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/brigata-di-cucina/cucina/internal/game"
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
	columns := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, card := range r.Cards {
		fmt.Fprintf(columns, "Model: %s. Prompts: %s.\n\n", card.Model, card.Prompts)
		fmt.Fprintln(columns, "agent\tscenarios\trules alone\twith model (95%)\tagainst rules\tasked\tright\tunusable\tfallback\tlatency\ttokens")
		for _, s := range card.Agents {
			fmt.Fprintf(columns, "%s\t%d\t%s\t%s (%.0f-%.0f)\t%s\t%d\t%s\t%s\t%s\t%.1fs\t%d\n",
				s.Agent, s.Scenarios, s.RulesAlone, s.WithModel, 100*s.WithModel.Interval[0], 100*s.WithModel.Interval[1], s.AgainstRules,
				s.Asked, s.Right, s.Unusable, s.Fallback, float64(s.Latency)/1000, s.Tokens)
		}
		fmt.Fprintln(columns)
	}
	if len(r.Comparison) > 0 {
		fmt.Fprintf(columns, "The model's right answers with %s, against %s:\n\n", r.Cards[1].Prompts, r.Cards[0].Prompts)
	}
	for _, agent := range Agents {
		if change, scored := r.Comparison[agent]; scored {
			fmt.Fprintf(columns, "%s\t%s\n", agent, change)
		}
	}
	return columns.Flush()
}
