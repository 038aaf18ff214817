package planner

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/brigata-di-cucina/cucina/strategy/planner/demand"
)

const (
	// horizon is for how many turns a discovery is taken to pay.
	horizon = 4.5
	// stake is the share of a turn's profit that an experiment may be expected to cost.
	stake = 0.3
	// worthwhile is the least share that it must promise, after its cost. It is high,
	// because the knowledge gradient of a few scenarios overrates small gains.
	worthwhile = 0.06
	// takingsNoise is how far a turn's takings vary beyond the chance in its count of customers.
	takingsNoise = 0.08
	// An experiment lasts one turn, so it is spared this part of its discount for risk.
	forgivenRisk = 0.8
)

// explore plays the best menu, unless another is worth more for what it would
// teach. That is the online knowledge gradient policy. A proposed menu is one
// more candidate, under the same bounds.
func (d *designer) explore(best *trial) design {
	var proposal *trial
	if menu := d.listable(d.catalogue.offers(d.snapshot.Proposal)); len(menu) > 0 {
		proposal = d.appraise(menu)
	}
	chosen := best
	if d.baseline.Truth == nil && best.value > 0 {
		chosen = d.mostInstructive(best, proposal)
	}
	result := design{menu: chosen.menu, verdict: d.judge(proposal, chosen, best)}
	if !slices.Equal(chosen.menu, best.menu) {
		result.usual = best.menu
		tried, usual := d.catalogue.menu(chosen.menu).Shape(), d.catalogue.menu(best.menu).Shape()
		if result.experiment = tried + " in place of " + usual; tried == usual {
			result.experiment = fmt.Sprintf("%s, with a mean price of %.0f in place of %.0f", tried, averagePrice(chosen.menu), averagePrice(best.menu))
		}
	}
	return result
}

func (d *designer) mostInstructive(best, proposal *trial) *trial {
	curiosity := d.curiosity()
	contenders := d.contenders(best)
	worth := func(t *trial) float64 {
		return t.value + forgivenRisk*t.risk + curiosity*horizon*knowledgeGradient(t, contenders)
	}
	chosen, most := best, worth(best)+worthwhile*best.value
	// One trial of bait settles it. If it paid, the best menu has bait too.
	baitFailed := !hasBait(best.menu) && slices.ContainsFunc(d.seen.menus[d.since:], func(menus map[int]listing) bool {
		return hasBait(menus[d.snapshot.Self].offers)
	})
	for _, t := range d.tried {
		if t.expected() > best.expected()-curiosity*stake*best.value && (!baitFailed || !hasBait(t.menu)) {
			w := worth(t)
			if t == proposal && !d.seen.played(d.snapshot.Self, t.view) { // its author may know what the model does not
				w += (worthwhile + curiosity*stake/3) * best.value
			}
			if w > most {
				chosen, most = t, w
			}
		}
	}
	return chosen
}

func hasBait(menu []offer) bool {
	return slices.ContainsFunc(menu, func(o offer) bool { return o.price < demand.Prices[cheapRung] })
}

// curiosity scales what an experiment may cost, and what it is worth. It is high
// early in a match and after the customers change.
func (d *designer) curiosity() float64 {
	const youth, mature = 8, 0.2
	if d.scarce { // a lean turn would leave too little for the next auction
		return mature
	}
	return max(1-float64(len(d.seen.turns)-d.since-1)/youth, mature)
}

// contenders is the best menu, and those that are best in some scenario.
func (d *designer) contenders(best *trial) []*trial {
	all := []*trial{best}
	for i := range demand.Scenarios {
		if t := slices.MaxFunc(d.tried, func(a, b *trial) int { return cmp.Compare(a.profits[i], b.profits[i]) }); !slices.Contains(all, t) {
			all = append(all, t)
		}
	}
	return all
}

func (t *trial) expected() float64 { return stat.Mean(t.profits[:], nil) }

// downside is the loss against another menu that only one scenario in ten exceeds.
func (t *trial) downside(other *trial) float64 {
	var losses [demand.Scenarios]float64
	floats.SubTo(losses[:], other.profits[:], t.profits[:])
	slices.Sort(losses[:])
	return losses[demand.Scenarios*9/10]
}

// knowledgeGradient is what a later turn gains, on average, from having seen how
// a menu sells and then picking the contender that looks best. The takings are
// seen only roughly, as the nearest of a few outcomes after chance has blurred them.
func knowledgeGradient(t *trial, contenders []*trial) float64 {
	const outcomes = 6
	// The square root of a Poisson count has a deviation of one half, whatever its mean.
	var roots [demand.Scenarios]float64
	bill := stat.Mean(t.bills[:], nil)
	for i := range roots {
		roots[i] = math.Sqrt(t.customers[i] * t.bills[i] / bill)
	}
	low, high := slices.Min(roots[:]), slices.Max(roots[:])
	variance := 0.25 + math.Pow(takingsNoise*stat.Mean(roots[:], nil)/2, 2)
	var chances [outcomes][demand.Scenarios]float64
	for i, root := range roots {
		below := 0.0
		for k := range outcomes {
			upTo := 1.0
			if k < outcomes-1 {
				edge := low + (high-low)*float64(k+1)/outcomes
				upTo = 1 / (1 + math.Exp(1.7*(root-edge)/math.Sqrt(variance)))
			}
			chances[k][i], below = (upTo-below)/demand.Scenarios, upTo
		}
	}
	contenders = append(slices.Clip(contenders), t)
	gain := 0.0
	for k := range chances {
		most, chance := math.Inf(-1), floats.Sum(chances[k][:])
		for _, c := range contenders {
			most = max(most, floats.Dot(chances[k][:], c.profits[:])-chance*c.risk)
		}
		gain += most
	}
	return gain - (contenders[0].expected() - contenders[0].risk)
}

// judge says what became of the snapshot's proposal.
func (d *designer) judge(proposal, chosen, best *trial) *Verdict {
	if proposal == nil {
		return d.declined("None of its dishes can be listed.")
	}
	figures := fmt.Sprintf("It is worth about %.0f, allowing for risk, against %.0f for the engine's best menu", proposal.value, best.value)
	if slices.Equal(proposal.menu, chosen.menu) {
		return &Verdict{Taken: true, Reason: figures + ", and is played. It stays only if it pays."}
	}
	if chosen != best {
		return d.declined(figures + ". Another trial promises more in this turn.")
	}
	return d.declined(fmt.Sprintf("%s, and could fall %.0f behind it. What it would teach does not make up for that.", figures, max(0, proposal.downside(best))))
}

// declined is a verdict against the snapshot's proposal, or nil if there is none.
func (p *Planner) declined(reason string) *Verdict {
	if len(p.snapshot.Proposal) == 0 {
		return nil
	}
	return &Verdict{Reason: reason}
}
