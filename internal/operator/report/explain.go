package report

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/table"
	"github.com/brigata-di-cucina/cucina/internal/play/tally"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/strategy"
)

const announcementsShown = 3

// Explanation says why a turn was planned as it was, and why it earned what it did.
type Explanation struct {
	Match    string `json:"match"`
	Turn     int    `json:"turn"`
	Finished bool   `json:"finished"`
	Policy   string `json:"policy,omitempty"`

	Limits     game.Limits `json:"limits"`
	LimitsText []string    `json:"limits_text"`

	Forecast game.Forecast      `json:"forecast"`
	Outcome  *game.Forecast     `json:"outcome"` // nil until the turn has finished
	Belief   *strategy.Belief   `json:"belief,omitempty"`
	Menus    *record.MenuChoice `json:"menus,omitempty"` // when the model decided the menu

	// Reasons are three to six sentences: the result, and then its causes, largest first.
	Reasons []string `json:"reasons"`
	Account Account  `json:"account"`
	Down    bool     `json:"down,omitempty"` // the turn ended while the daemon was down
	// Details tell of the auction, the menu and the rivals, and end with the policy's own reasons.
	Details       []string       `json:"details"`
	Warnings      []string       `json:"warnings"`
	Changes       []Change       `json:"changes"`
	Lost          []Loss         `json:"lost_orders"`
	Announcements []store.Letter `json:"announcements"` // the latest, up to this turn
}

// Loss is the orders that were lost in one way.
type Loss struct {
	Reason game.Failure `json:"reason"`
	Orders int          `json:"orders"`
	Why    string       `json:"why"`
}

var lossMeanings = map[game.Failure]string{
	game.NotUnderstood: "the order named no dish on our menu",
	game.Intolerant:    "the dish held something that the customer cannot eat",
	game.OutOfStock:    "the stock no longer covered the dish",
	game.CustomerLeft:  "the customer left before the dish was served",
	game.ServiceEnded:  "service ended before the dish was served",
	game.CallRefused:   "the server refused to cook or serve the dish",
	game.NeverSeen:     "the order never reached the daemon",
	game.WrongDish:     "another dish was served",
}

// Explain accounts for a stored turn, finished or not. Turn 0 is the last finished one.
func Explain(ctx context.Context, q store.Query, turn int) (Explanation, error) {
	e, err := newReader(q).explained(ctx, turn)
	if err != nil {
		return Explanation{}, err
	}
	return e.explain(ctx, q)
}

func (e evidence) explain(ctx context.Context, q store.Query) (Explanation, error) {
	rivals, err := e.rivalsShifts(ctx, q)
	if err != nil {
		return Explanation{}, err
	}
	announcements, err := q.Announcements(ctx, e.turn, store.Paging{Limit: announcementsShown})
	x := Explanation{
		Match: q.Match.ID, Turn: e.turn, Finished: e.report != nil, Down: e.missed != nil, Forecast: e.forecast(), Menus: e.menuChoice(),
		Limits: e.limits, LimitsText: append([]string{}, e.limits.Describe()...), Account: e.account(), Details: append(e.facts(), rivals...),
		Warnings: []string{}, Changes: e.changes(), Lost: []Loss{}, Announcements: announcements.Items,
	}
	x.Reasons = e.reasons(x.Account, rivals)
	if e.plan != nil {
		x.Policy, x.Belief, x.Warnings = e.plan.Policy, e.plan.Belief, append(x.Warnings, trusted(e.plan.Warnings)...)
		x.Details = append(x.Details, trusted(e.plan.Reasons)...)
	}
	if e.report != nil {
		x.Outcome, x.Lost, x.Warnings = new(tally.Outcome(e.report.Summary)), losses(e.report.Failures), append(x.Warnings, e.report.Caveats...)
	}
	return x, err
}

// untrue matches the sentences of older plans whose figures were worked out afresh or
// did not hold: an earlier turn's forecast, and the cost of the limits or of a trial.
var untrue = regexp.MustCompile(`^In turn \d+ it expected |^The forecast was far off twice running: |^The limits probably cost |costs about \d`)

func trusted(sentences []string) []string {
	return slices.DeleteFunc(slices.Clone(sentences), untrue.MatchString)
}

// losses lists the commonest first.
func losses(failures map[game.Failure]int) []Loss {
	all := []Loss{}
	for _, reason := range slices.Sorted(maps.Keys(failures)) {
		all = append(all, Loss{Reason: reason, Orders: failures[reason], Why: cmp.Or(lossMeanings[reason], string(reason))})
	}
	slices.SortStableFunc(all, func(a, b Loss) int { return b.Orders - a.Orders })
	return all
}

// Text is the reasons for a terminal.
func (x Explanation) Text() string {
	page := x.heading()
	page.Announcements(x.Announcements)
	return page.String()
}

func (x Explanation) heading() *Screen {
	var page Screen
	page.Line(fmt.Sprintf("Turn %d of match %s", x.Turn, x.Match))
	page.List("Why", x.Reasons, "")
	return &page
}

// FullText is the whole explanation for a terminal.
func (x Explanation) FullText() string {
	page := x.heading()
	page.Table(x.Account.table())
	page.List("Details", slices.DeleteFunc(slices.Clone(x.Details), func(detail string) bool { return slices.Contains(x.Reasons, detail) }), "")
	page.List("Warnings", x.Warnings, "")
	page.Table(x.forecastTable())
	if x.Menus != nil {
		page.Table(menusTable(*x.Menus))
	}
	page.List("Limits", x.LimitsText, "None on record.")
	page.List("Changes to the plan", mapped(x.Changes, Change.String), "Nobody changed it.")
	if x.Finished {
		page.List("Lost orders", mapped(x.Lost, func(l Loss) string { return sprintf("%d: %s", l.Orders, l.Why) }), "None.")
	}
	page.Announcements(x.Announcements)
	return page.String()
}

func (a Account) table() table.Table {
	t := table.Table{Title: "From one profit to the other", Columns: []string{"line", "credits", ""}}
	if a.FromTurn == 0 {
		t.Add("first forecast", a.From, "")
	} else {
		t.Add(turnName(a.FromTurn), a.From, "")
	}
	for _, cause := range a.Causes {
		t.Add(string(cause.Kind), cause.Credits, cause.Text)
	}
	t.Add("this turn", a.To, "")
	return t
}

func (x Explanation) forecastTable() table.Table {
	t := table.Table{Title: "Forecast and outcome", Columns: []string{"figure", "forecast", "outcome"}}
	outcome := *cmp.Or(x.Outcome, &game.Forecast{})
	add := func(figure string, forecast, outcome float64) {
		t.Add(figure, cell(forecast, x.Forecast != game.Forecast{}), cell(outcome, x.Finished))
	}
	add("customers", x.Forecast.Customers, outcome.Customers)
	add("served", x.Forecast.Served, outcome.Served)
	add("dish revenue", x.Forecast.Revenue, outcome.Revenue)
	add("auction spend", x.Forecast.Spend, outcome.Spend)
	add("revenue less spend", x.Forecast.Profit(), outcome.Profit())
	add("units left over", x.Forecast.Waste, outcome.Waste)
	return t
}

// cell is a figure for a table, or a dash if it is not known.
func cell(figure float64, known bool) any {
	if !known {
		return "-"
	}
	return round(figure)
}

func round(x float64) int { return int(math.Round(x)) }

func mapped[T, U any](items []T, of func(T) U) []U {
	all := make([]U, len(items))
	for i, item := range items {
		all[i] = of(item)
	}
	return all
}
