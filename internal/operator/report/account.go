package report

import (
	"slices"
	"strings"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// Account explains the gap between two profits. Its causes add up to To less From.
type Account struct {
	// From is the profit of FromTurn. With no such turn, it is the plan's first forecast.
	From     int `json:"from"`
	FromTurn int `json:"from_turn,omitempty"`
	// To is the turn's profit, or its forecast while it is in play.
	To     int     `json:"to"`
	Causes []Cause `json:"causes"` // largest first
}

// Cause is one part of an Account.
type Cause struct {
	Kind    Kind   `json:"kind"`
	Limit   string `json:"limit,omitempty"` // which one, for the kind "limit"
	Credits int    `json:"credits"`         // below zero for a cost
	Text    string `json:"text"`
}

// Kind is a kind of cause.
type Kind string

// The kinds of cause. Those from ByLimit to ByFailedCall take over the parts that they brought about.
const (
	ByPlan      Kind = "plan"
	ByStock     Kind = "stock"
	ByModel     Kind = "model"
	ByCustomers Kind = "customers"
	ByService   Kind = "service"
	ByPrice     Kind = "price"
	ByAuction   Kind = "auction"
	ByMarket    Kind = "market"

	ByLimit      Kind = "limit"
	ByTrial      Kind = "trial"
	ByPause      Kind = "pause"
	ByOutage     Kind = "outage"
	ByFailedCall Kind = "failed_call"

	// ByFine is money that left the balance outside the profit, so it is in no Account.
	ByFine Kind = "fine"
)

// part is one step on the way from the first profit to the second.
type part struct {
	kind    Kind
	credits int
	subject string     // what its sentence starts with
	figures string     // a clause with the figures that give the credits
	behind  *influence // what brought it about, if that is known
}

// influence is something that can stand behind several parts, such as a limit or a pause.
type influence struct {
	kind    Kind
	fact    string // a sentence without its full stop
	figures string // a clause to quote in place of those of its parts, or before them for a limit
	over    []Kind // the parts that it can bring about
	gains   bool   // it answers for them even if together they are a gain
}

// walk goes from one profit to another in parts, so they always add up to the gap.
type walk struct {
	at    int
	parts []part
}

func (w *walk) to(profit float64, kind Kind, subject, format string, figures ...any) *part {
	w.parts = append(w.parts, part{kind: kind, credits: round(profit) - w.at, subject: subject, figures: sprintf(format, figures...)})
	w.at = round(profit)
	return &w.parts[len(w.parts)-1]
}

// blame puts an influence behind the parts that it can bring about, if together they are a cost.
func (w *walk) blame(by *influence) {
	free := func(p part) bool { return p.behind == nil && slices.Contains(by.over, p.kind) }
	sum := 0
	for _, p := range w.parts {
		sum += pick(free(p), p.credits, 0)
	}
	for i, p := range w.parts {
		if free(p) && (sum < 0 || by.gains) {
			w.parts[i].behind = by
		}
	}
}

// account walks from the reference turn's profit, if there is one, through the plan to the outcome.
func (p *played) account(reference *played) (a Account) {
	if reference != nil {
		a.From, a.FromTurn = reference.report.Profit, reference.turn
	}
	w := walk{at: a.From}
	limits := slices.DeleteFunc(slices.Clone(p.binding), func(l limit) bool { return l.shared(reference) })
	switch {
	case p.missed && p.bids != nil: // what it spent and sold is not known
	case p.missed:
		w.to(0, ByOutage, "", "nothing was bought or sold")
	default:
		if p.walkPlan(&w, reference, limits); reference == nil {
			a.From, w.parts = w.parts[0].credits, w.parts[1:]
		}
		if p.report != nil {
			p.walkOutcome(&w, reference)
		} else if choice := p.menuChoice(); choice != nil {
			p.walkMenu(&w, choice.Engine.Forecast.Profit())
		}
	}
	// The first influence that can bring a part about gets it, so what stopped play comes before what only shaped it.
	if stop := p.stoppage(); stop != nil {
		w.blame(stop)
	}
	for _, limit := range limits {
		w.blame(limit.influence)
	}
	if trial := p.trial(); trial != nil {
		w.blame(trial)
	}
	a.To, a.Causes = w.at, w.causes(p.report != nil || p.missed)
	return a
}

// causes makes one cause of the parts that have the same influence behind them.
func (w *walk) causes(happened bool) []Cause {
	parts := slices.DeleteFunc(w.parts, func(p part) bool { return p.credits == 0 })
	slices.SortStableFunc(parts, func(a, b part) int { return abs(b.credits) - abs(a.credits) })
	all, told := []Cause{}, map[*influence]bool{}
	for _, p := range parts {
		if by := p.behind; by == nil {
			all = append(all, Cause{Kind: p.kind, Credits: p.credits, Text: p.subject + worth(p.credits, happened) + ": " + p.figures + "."})
		} else if !told[by] {
			told[by] = true
			all = append(all, by.cause(slices.DeleteFunc(slices.Clone(parts), func(p part) bool { return p.behind != by }), happened))
		}
	}
	slices.SortStableFunc(all, bySize)
	return all
}

// cause quotes each part, with its own credits if there are several, so that the reader can check the sum.
func (by *influence) cause(parts []part, happened bool) Cause {
	c := Cause{Kind: by.kind, Limit: pick(by.kind == ByLimit, by.fact, "")}
	clauses := pick(by.figures != "", []string{by.figures}, nil)
	for _, p := range parts {
		if c.Credits += p.credits; by.figures == "" || by.kind == ByLimit {
			clauses = append(clauses, p.figures+pick(len(parts) > 1, sprintf(" (%+d)", p.credits), ""))
		}
	}
	c.Text = by.fact + pick(by.kind == ByLimit, ", and that limit", ", and that") + worth(c.Credits, happened) + ": " + strings.Join(clauses, "; ") + "."
	return c
}

func bySize(a, b Cause) int { return abs(b.Credits) - abs(a.Credits) }

func worth(credits int, happened bool) string {
	return sprintf(" %s about %d", pick(credits < 0, pick(happened, "cost", "should cost"), pick(happened, "added", "should add")), abs(credits))
}

// setbacks lists the limits, pauses, outages and failed calls that took much of what a turn's plan could have made.
func (p *played) setbacks() (all []Cause) {
	a := p.account(nil)
	for _, cause := range a.Causes {
		if cause.Kind == ByLimit && float64(-cause.Credits) > heavyShare*float64(a.From) {
			all = append(all, cause)
		}
	}
	for _, limit := range p.binding {
		if slices.Contains(limit.over, ByPlan) { // only a comparison with another turn shows its cost
			all = append(all, Cause{Kind: ByLimit, Limit: limit.fact})
		}
	}
	if stop := p.stoppage(); stop != nil {
		all = append(all, Cause{Kind: stop.kind})
	}
	return all
}

// outsideProfit is a change of the balance that no sale or purchase accounts for. Its credits are 0 if there was none.
func (p *played) outsideProfit() Cause {
	accounts := game.Accounts{}
	if p.report != nil {
		accounts = p.report.Accounts
	}
	return Cause{Kind: ByFine, Credits: accounts.Unexplained, Text: sprintf(
		"Outside the profit, the balance %s %d that no sale or purchase accounts for%s.",
		pick(accounts.Unexplained < 0, "lost", "gained"), abs(accounts.Unexplained), pick(accounts.Unexplained < 0, ", as with a fine", ""))}
}
