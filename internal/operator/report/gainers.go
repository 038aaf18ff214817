package report

import (
	"context"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/store"
)

const gainersTold = 3

// Gainer is a rival that has gained on us since our lead over it was greatest.
type Gainer struct {
	store.Named
	Since  int    `json:"since_turn"` // 0 for the start of the match
	Until  int    `json:"until_turn"`
	Gained int    `json:"gained"`
	Lead   int    `json:"lead"` // ours, so below zero if the rival is ahead
	Text   string `json:"text"`

	bestTurn int // in which it gained most
}

func readGainers(ctx context.Context, q store.Query) ([]Gainer, error) {
	race, err := ReadRace(ctx, q)
	ours := slices.IndexFunc(race.Series, func(s store.Series) bool { return s.ID == q.Match.TeamID })
	gainers := []Gainer{}
	if err != nil || ours < 0 {
		return gainers, err
	}
	for _, rival := range race.Series {
		if g := newGainer(race.Turns, race.Series[ours], rival); g.Gained > 0 {
			gainers = append(gainers, g)
		}
	}
	slices.SortStableFunc(gainers, func(a, b Gainer) int { return b.Gained - a.Gained })
	gainers = gainers[:min(len(gainers), gainersTold)]
	for i, g := range gainers {
		standings, err := standingsByID(ctx, q, g.bestTurn)
		if err != nil {
			return nil, err
		}
		gainers[i].Text = g.sentence(standings[g.ID], standings[q.Match.TeamID])
	}
	return gainers, nil
}

// newGainer follows our lead over a rival, which is nothing as a match begins.
func newGainer(turns []int, ours, rival store.Series) Gainer {
	g := Gainer{Named: rival.Named}
	greatest, bestGain := 0, 0
	for i, turn := range turns {
		if ours.Balances[i] == nil || rival.Balances[i] == nil {
			continue
		}
		lead := *ours.Balances[i] - *rival.Balances[i]
		if lead >= greatest {
			greatest, bestGain, g.Since = lead, 0, turn
		} else if g.Lead-lead > bestGain {
			bestGain, g.bestTurn = g.Lead-lead, turn
		}
		g.Lead, g.Until, g.Gained = lead, turn, greatest-lead
	}
	return g
}

func (g Gainer) sentence(theirs, ours store.Standing) string {
	since, side := "the start", "behind"
	if g.Since > 0 {
		since = turnName(g.Since)
	}
	if g.Lead < 0 {
		side = "ahead"
	}
	return sprintf("%q has gained %d on us since %s, and is %d %s; it gained most in %s, with %s, where we had %s.",
		store.Shorten(g.Name, 60), g.Gained, since, abs(g.Lead), side, turnName(g.bestTurn), trade(theirs), trade(ours))
}

func trade(s store.Standing) string {
	if s.Customers == nil {
		return menuInBrief(s)
	}
	return count(*s.Customers, "customer") + " for " + menuInBrief(s)
}
