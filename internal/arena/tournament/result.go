package tournament

import (
	"cmp"
	"regexp"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/brigata-di-cucina/cucina/internal/arena/players"
)

const mostWarnings = 10

// Result is how a tournament went.
type Result struct {
	World   string `json:"world"`
	Seed    uint64 `json:"seed"`
	Matches int    `json:"matches"`
	Turns   int    `json:"turns"`
	Policy  string `json:"policy"`
	// Settings is those that our seat played by, where they are not the default.
	Settings map[string]string `json:"settings,omitempty"`
	// Interrupted is whether it was stopped early. Matches counts those that all had played.
	Interrupted bool `json:"interrupted,omitempty"`
	// Leads is whether the policy's profit was shown to be above every rival's.
	Leads bool `json:"leads"`
	// Lead is nil if there is no rival.
	Lead *Lead `json:"lead,omitempty"`
	// Warnings is the first of each kind that the policy's plans gave.
	Warnings []string `json:"warnings,omitempty"`
	// PerMatch is what our seat made in each match, under the policy and each baseline.
	PerMatch []MatchProfit `json:"per_match"`
	// Players is the policy and its rivals, best first.
	Players   []Standing `json:"players"`
	Baselines []Standing `json:"baselines"`

	margin float64
	played []matches // by entrant
}

// Lead compares the policy with its strongest rival, among those against whom its verdict is worst.
type Lead struct {
	Over string `json:"over"`
	Comparison
}

func (l Lead) weakerThan(other Lead) bool {
	rank := map[Verdict]int{Worse: 0, CannotTell: 1, Better: 2}
	return cmp.Or(rank[l.Verdict]-rank[other.Verdict], cmp.Compare(l.Difference, other.Difference)) < 0
}

// WorstSeed is the seed on which the policy did worst: against the first
// baseline, if there is one.
func (r Result) WorstSeed() uint64 {
	ours := profits(r.played[0].ours())
	if len(r.played) > 1 {
		floats.Sub(ours, profits(r.played[1].ours()))
	}
	return r.Seed + uint64(floats.MinIdx(ours))
}

// MatchProfit is one player's profit in one match.
type MatchProfit struct {
	Seed   uint64 `json:"seed"`
	Name   string `json:"name"`
	Profit int    `json:"profit"`
}

// result sums up what each entrant has played.
func (c Config) result(played []matches, rule string) Result {
	r := Result{World: c.World, Seed: c.Seed, Matches: len(played[0]), Turns: c.Turns, Settings: c.Settings, margin: c.Margin, played: played}
	ours := make([]Standing, len(played))
	for i, entrant := range c.names() {
		label, player := players.SplitLabel(entrant)
		for match, scores := range played[i] {
			r.PerMatch = append(r.PerMatch, MatchProfit{c.Seed + uint64(match), label, scores[seat-1].profit})
		}
		ours[i] = standing(played[i].ours())
		if ours[i].Name, ours[i].Ours = label, true; player == bestFixed {
			ours[i].Rule = rule
		}
		if i > 0 {
			ours[i].Comparison = c.compare(played[i], played[0])
		}
	}
	r.Policy, r.Players, r.Baselines = ours[0].Name, []Standing{ours[0]}, ours[1:]
	for _, name := range played[0].rivals() {
		rival := played[0].rival(name)
		r.Players = append(r.Players, standing(slices.DeleteFunc(slices.Clone(rival), func(s score) bool { return s.name == "" })))
		// To lead is to beat every rival, so their number needs no correction.
		lead := Lead{name, *test{comparisons: c.worlds}.compare(profits(played[0].ours()), profits(rival))}
		if r.Lead == nil || lead.weakerThan(*r.Lead) {
			r.Lead = &lead
		}
	}
	r.Leads = r.Lead == nil || r.Lead.Verdict == Better
	slices.SortStableFunc(r.Players, func(a, b Standing) int { return cmp.Compare(b.MeanProfit, a.MeanProfit) })
	for _, own := range played[0].ours() {
		r.Warnings = addWarnings(r.Warnings, own.warnings)
	}
	return r
}

func (c Config) compare(baseline, policy matches) *Comparison {
	return test{max(c.worlds, 1) * len(c.Baselines), c.Margin}.compare(profits(baseline.ours()), profits(policy.ours()))
}

// particulars are what differs between two warnings of one kind: figures, quoted names and rows.
var particulars = regexp.MustCompile(`\{.*\}|"[^"]*"|[\d.,]*\d`)

func addWarnings(kept, more []string) []string {
	for _, warning := range more {
		kind := particulars.ReplaceAllString(warning, "")
		if len(kept) < mostWarnings && !slices.ContainsFunc(kept, func(old string) bool { return particulars.ReplaceAllString(old, "") == kind }) {
			kept = append(kept, warning)
		}
	}
	return kept
}
