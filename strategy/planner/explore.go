package planner

import (
	"fmt"
	"math"
	"slices"

	"github.com/dustin/go-humanize/english"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/strategy/planner/demand"
	"github.com/brigata-di-cucina/cucina/strategy/planner/indexed"
)

const (
	// worthwhile is the least share of the turn's value that an experiment must promise.
	worthwhile = 0.03
	// worstCase is how many stakes an experiment may lose in a bad scenario.
	worstCase = 2.5
	// earlyTurns is for how long a match counts as young.
	earlyTurns = 7
)

// curiosity is how much a turn may spend on learning. Its zero value spends nothing.
type curiosity struct {
	horizon float64 // for how many turns a discovery is taken to pay
	stake   float64 // the share of the turn's value that an experiment may be expected to cost
}

// newCuriosity explores most in the first turns, when a discovery pays longest.
// The very first has too little stock to learn from, and must fund the second.
func newCuriosity(turnsSeen int) curiosity {
	if turnsSeen == 0 {
		return curiosity{}
	}
	youth := max(0, 1-float64(turnsSeen-1)/earlyTurns)
	return curiosity{horizon: 0.5 + 2.5*youth, stake: 0.04 + 0.09*youth}
}

// explore plays the incumbent, unless another menu is worth more for what it
// would teach. That is the online knowledge gradient policy.
func (d *designer) explore(incumbent trial, best layout) design {
	plain := design{menu: d.offers(incumbent)}
	if d.curiosity.horizon == 0 {
		return plain
	}
	d.tryBait(best)
	var chosen *trial
	stake, most := d.curiosity.stake*incumbent.value, worthwhile*math.Abs(incumbent.value)
	for i := range d.tried {
		t := &d.tried[i]
		if cost := incumbent.value - t.value; cost < stake && t.downside(&incumbent.appraisal) < worstCase*stake {
			if worth := d.curiosity.horizon*knowledgeGradient(&t.appraisal, &incumbent.appraisal) - cost; worth > most {
				chosen, most = t, worth
			}
		}
	}
	if chosen == nil || slices.Equal(d.offers(*chosen), plain.menu) {
		return plain
	}
	menu := d.offers(*chosen)
	return design{menu, fmt.Sprintf("It tries %s in place of %s, to learn which pays more. If that goes badly, it costs about %.0f.",
		d.describe(menu), d.describe(plain.menu), max(0, chosen.downside(&incumbent.appraisal), incumbent.value-chosen.value))}
}

// imitate is for when the models advise a menu that we have played already, and a
// rival is far ahead of us. Then only a real menu's success can be trusted, so it
// lists the rival's, as far as the allowed dishes and prices go, unless we have tried its like.
func (p *Planner) imitate(advised design, allowed []int) design {
	if p.curiosity.horizon == 0 || !p.ensemble.Played(advised.menu) {
		return advised
	}
	for _, theirs := range p.ensemble.Leaders() {
		var menu []indexed.Offer
		for _, o := range theirs {
			if slices.Contains(allowed, o.Dish) {
				menu = append(menu, indexed.Offer{Dish: o.Dish, Price: p.limits.price(o.Price)})
			}
		}
		if 2*len(menu) > len(theirs) && !p.ensemble.Played(menu) {
			return design{menu, fmt.Sprintf("It tries a rival's menu of %s, which has taken far more than ours for two turns.", p.describe(menu))}
		}
	}
	return advised
}

// tryBait appraises the best layout with its first dishes far below any price
// that has been seen. Only an experiment may go there.
func (d *designer) tryBait(best layout) {
	if best[1] == off {
		return
	}
	for rung := d.limits.cheapest; rung < d.limits.lowest; rung += 2 {
		for _, l := range []layout{best, d.flat(len(d.tiers), best[1])} {
			l[0] = rung
			d.try(l)
		}
	}
}

// downside is the loss against another menu that only one scenario in eight exceeds.
func (a *appraisal) downside(other *appraisal) float64 {
	var losses [demand.Scenarios]float64
	floats.SubTo(losses[:], other.profits[:], a.profits[:])
	slices.Sort(losses[:])
	return losses[demand.Scenarios*7/8-1]
}

// knowledgeGradient is what a later turn gains, on average, from having played a
// menu once and then keeping it only if it seemed to beat the incumbent.
func knowledgeGradient(menu, incumbent *appraisal) float64 {
	var leads [demand.Scenarios]float64
	novelty := math.Sqrt(max(menu.risk*menu.risk-incumbent.risk*incumbent.risk, 0))
	for i := range leads {
		leads[i] = menu.profits[i]*(1+min(novelty, 0.5)*demand.Normals[i]) - incumbent.profits[i]
	}
	mean, variance := stat.MeanVariance(leads[:], nil)
	noise := incumbent.value * incumbent.value * (1/(menu.customers+1) + incumbent.risk*incumbent.risk)
	revealed, gain := math.Sqrt(variance/(variance+noise+1e-9)), 0.0
	for _, lead := range leads {
		gain += max(0, min(mean, 0)+revealed*(lead-mean)) / demand.Scenarios
	}
	return gain
}

func (p *Planner) describe(menu []indexed.Offer) string {
	prices := p.catalogue.Menu(menu).Prices()
	dishes, least, most := english.Plural(len(menu), "dish", ""), slices.Min(prices), slices.Max(prices)
	if least == most {
		return fmt.Sprintf("%s at %d", dishes, most)
	}
	return fmt.Sprintf("%s at %d to %d (median %d)", dishes, least, most, game.Median(prices))
}
