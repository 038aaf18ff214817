package report

import (
	"cmp"
	"slices"
	"strings"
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

// The kinds of cause. The last five take over the parts that they brought about.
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
)

// part is one step on the way from the first profit to the second.
type part struct {
	kind    Kind
	credits int
	clause  string     // what changed, with the figures that give the credits
	behind  *influence // what brought it about, if that is known
}

// influence is something that can stand behind several parts, such as a limit or a pause.
type influence struct {
	kind   Kind
	limit  string
	clause string
	over   []Kind // the parts that it can bring about
}

// walk goes from one profit to another in parts, so they always add up to the gap.
type walk struct {
	at    int
	parts []part
}

func (w *walk) to(profit float64, kind Kind, clause string) *part {
	w.parts = append(w.parts, part{kind: kind, credits: round(profit) - w.at, clause: clause})
	w.at = round(profit)
	return &w.parts[len(w.parts)-1]
}

// blame puts an influence behind the parts that it can bring about, if together
// they are a cost. A trial answers for its gains too.
func (w *walk) blame(by *influence) {
	var open []*part
	sum := 0
	for i := range w.parts {
		if p := &w.parts[i]; p.behind == nil && slices.Contains(by.over, p.kind) {
			open, sum = append(open, p), sum+p.credits
		}
	}
	if sum < 0 || by.kind == ByTrial {
		for _, p := range open {
			p.behind = by
		}
	}
}

// account walks from the reference turn's profit through the plan to the outcome.
func (e evidence) account() Account {
	var a Account
	if e.reference != nil {
		a.From, a.FromTurn = e.reference.report.Profit, e.reference.turn
	}
	w := walk{at: a.From}
	switch {
	case e.missed != nil && e.bids != nil: // what it spent and sold is not known
	case e.missed != nil:
		w.to(0, ByOutage, "nothing was bought or sold")
	default:
		e.walkPlan(&w)
		if e.reference == nil {
			a.From, w.parts = w.parts[0].credits, w.parts[1:]
		}
		if e.report != nil {
			e.walkOutcome(&w)
		}
	}
	for _, by := range e.influences() {
		w.blame(by)
	}
	a.To, a.Causes = w.at, causes(w.parts, e.report != nil || e.missed != nil)
	return a
}

// causes makes one cause of the parts that have the same influence behind them.
func causes(parts []part, happened bool) []Cause {
	parts = slices.DeleteFunc(parts, func(p part) bool { return p.credits == 0 })
	slices.SortStableFunc(parts, func(a, b part) int { return abs(b.credits) - abs(a.credits) })
	all, told := []Cause{}, map[*influence]bool{}
	for _, p := range parts {
		switch by := p.behind; {
		case by == nil:
			all = append(all, Cause{Kind: p.kind, Credits: p.credits, Text: capital(p.clause) + worth(p.credits, happened) + "."})
		case !told[by]:
			told[by] = true
			all = append(all, by.cause(slices.DeleteFunc(slices.Clone(parts), func(p part) bool { return p.behind != by }), happened))
		}
	}
	slices.SortStableFunc(all, func(a, b Cause) int { return cmp.Compare(abs(b.Credits), abs(a.Credits)) })
	return all
}

// cause takes the influence's parts, largest first, and quotes the largest one or two.
func (by *influence) cause(parts []part, happened bool) Cause {
	c := Cause{Kind: by.kind, Limit: by.limit}
	var clauses []string
	for i, p := range parts {
		if c.Credits += p.credits; i == 0 || i == 1 && 5*abs(p.credits) >= abs(parts[0].credits) {
			clauses = append(clauses, p.clause)
		}
	}
	c.Text = by.clause + worth(c.Credits, happened) + ": " + strings.Join(clauses, "; ") + "."
	return c
}

// inSentence is the text as the end of another sentence. A limit's can start with a dish's name.
func (c Cause) inSentence() string {
	if strings.Contains(c.Limit, " is banned") {
		return c.Text
	}
	return strings.ToLower(c.Text[:1]) + c.Text[1:]
}

func worth(credits int, happened bool) string {
	verb := "cost"
	switch {
	case !happened && credits < 0:
		verb = "should cost"
	case !happened:
		verb = "should add"
	case credits > 0:
		verb = "added"
	}
	return sprintf(", which %s about %d", verb, abs(credits))
}

func abs(n int) int { return max(n, -n) }

// capital is for our own clauses, which start with a digit or an ASCII letter.
func capital(clause string) string { return strings.ToUpper(clause[:1]) + clause[1:] }
