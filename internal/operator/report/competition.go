package report

import (
	"context"
	"maps"
	"math"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/store"
)

const gainersTold = 3

// ReadRace is every balance as each turn ended. Ours are those of the turns'
// accounts. A reading from the middle of a turn is left out: having paid for its
// stock and sold none, a restaurant would seem to have made a loss.
func ReadRace(ctx context.Context, q store.Query) (store.Balances, error) {
	race, err := q.Balances(ctx)
	if err != nil {
		return race, err
	}
	unsettled, err := q.UnsettledReadings(ctx)
	if err != nil {
		return race, err
	}
	lines, err := q.TurnsBefore(ctx, math.MaxInt32, math.MaxInt32)
	for i, turn := range race.Turns {
		ours, midTurn := slices.IndexFunc(lines, func(line store.TurnLine) bool { return line.Turn == turn }), slices.Contains(unsettled, turn)
		for _, series := range race.Series {
			if series.ID == q.Match.TeamID && ours >= 0 {
				series.Balances[i] = &lines[ours].Balance
			} else if midTurn {
				series.Balances[i] = nil
			}
		}
	}
	return race, err
}

// rivalsShifts says how the rivals fared since the reference turn, if fewer customers came
// to us than were forecast. These are facts, not proven causes.
func (r reader) rivalsShifts(ctx context.Context, p, reference *played) (sentences []string, err error) {
	if p.report == nil || reference == nil || !p.open() || float64(p.report.Orders) >= p.report.Forecast.Customers {
		return nil, nil
	}
	before, err := standingsByID(ctx, r.Query, reference.turn)
	if err != nil {
		return nil, err
	}
	now, err := standingsByID(ctx, r.Query, p.turn)
	var had, have, mostGained, gainer int
	for _, id := range slices.Sorted(maps.Keys(now)) {
		if was, is := before[id].Customers, now[id].Customers; !now[id].Us && was != nil && is != nil {
			if had, have = had+*was, have+*is; *is-*was > mostGained {
				mostGained, gainer = *is-*was, id
			}
		}
	}
	if mostGained > 0 {
		sentences = append(sentences, sprintf("%q gained the most customers: it had %s, and in %s it had %s.",
			now[gainer].Name, trade(now[gainer]), turnName(reference.turn), trade(before[gainer])))
	}
	if had+have > 0 {
		sentences = append(sentences, sprintf("The rivals had %s in all, against %d in %s.", count(have, "customer"), had, turnName(reference.turn)))
	}
	if was, is := before[r.Match.TeamID], now[r.Match.TeamID]; is.Us && is.Reputation < was.Reputation {
		sentences = append(sentences, sprintf("Our reputation fell from %d to %d.", was.Reputation, is.Reputation))
	}
	return sentences, err
}

// trade describes a restaurant's menu, and its customers if they were seen.
func trade(s store.Standing) string {
	menu := pick(s.Dishes == 0, "no dishes", sprintf("%s at a median of %d", count(s.Dishes, "dish"), s.MedianPrice))
	if s.Customers == nil {
		return menu
	}
	return count(*s.Customers, "customer") + " for " + menu
}

// Gainer is a rival that has gained on us since our lead over it was greatest.
type Gainer struct {
	store.Named
	Since    int    `json:"since_turn"` // 0 for the start of the match
	Gained   int    `json:"gained"`
	Lead     int    `json:"lead"`      // ours, so below zero if the rival is ahead
	BestTurn int    `json:"best_turn"` // in which it gained most
	Text     string `json:"text"`
}

func readGainers(ctx context.Context, q store.Query) ([]Gainer, error) {
	race, err := ReadRace(ctx, q)
	ours := slices.IndexFunc(race.Series, func(s store.Series) bool { return s.ID == q.Match.TeamID })
	if err != nil || ours < 0 {
		return []Gainer{}, err
	}
	gainers := mapped(race.Series, func(rival store.Series) Gainer { return newGainer(race.Turns, race.Series[ours], rival) })
	slices.SortStableFunc(gainers, func(a, b Gainer) int { return b.Gained - a.Gained })
	gainers = slices.DeleteFunc(firstOf(gainers, gainersTold), func(g Gainer) bool { return g.Gained == 0 })
	for i, g := range gainers {
		then, err := standingsByID(ctx, q, g.BestTurn)
		if err != nil {
			return nil, err
		}
		gainers[i].Text = sprintf("%q has gained %d on us since %s, and is %d %s; it gained most in %s, with %s, where we had %s.",
			g.Name, g.Gained, pick(g.Since == 0, "the start", turnName(g.Since)), abs(g.Lead), pick(g.Lead < 0, "ahead", "behind"),
			turnName(g.BestTurn), trade(then[g.ID]), trade(then[q.Match.TeamID]))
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
			bestGain, g.BestTurn = g.Lead-lead, turn
		}
		g.Lead, g.Gained = lead, greatest-lead
	}
	return g
}
