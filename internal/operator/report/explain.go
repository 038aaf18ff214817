package report

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/table"
	"github.com/brigata-di-cucina/cucina/internal/play/tally"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/strategy"
)

const announcementsShown, dishesCompared = 3, 20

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
	r, err := newReader(ctx, q)
	if err != nil {
		return Explanation{}, err
	}
	return r.explain(ctx, turn)
}

func (r reader) explain(ctx context.Context, turn int) (x Explanation, err error) {
	p, err := r.played(ctx, turn)
	if err != nil {
		return x, err
	}
	reference, err := r.reference(ctx, p.turn)
	if err != nil {
		return x, err
	}
	rivals, err := r.rivalsShifts(ctx, p, reference)
	if err != nil {
		return x, err
	}
	announcements, err := r.Announcements(ctx, p.turn, store.Paging{Limit: announcementsShown})
	x = Explanation{
		Match: r.Match.ID, Turn: p.turn, Finished: p.report != nil, Down: p.missed, Forecast: p.forecast(), Menus: p.menuChoice(),
		Limits: p.limits, LimitsText: append([]string{}, p.limits.Describe()...), Account: p.account(reference), Details: append(p.facts(), rivals...),
		Warnings: []string{}, Changes: p.changes(), Lost: []Loss{}, Announcements: announcements.Items,
	}
	if x.Reasons = p.reasons(x.Account, r.result(p, x.Account), rivals); p.plan != nil {
		x.Policy, x.Belief, x.Warnings = p.plan.Policy, p.plan.Belief, append(x.Warnings, trusted(p.plan.Warnings)...)
		x.Details = append(x.Details, "The policy "+p.plan.Policy+" made the plan"+pick(p.plan.ForecastBy != "", ", and "+p.plan.ForecastBy+" its forecast.", "."))
		x.Details = append(x.Details, trusted(p.plan.Reasons)...)
	} else if step := p.lastDone(record.PlanAction); step.Detail != "" {
		x.Details = append(x.Details, "The plan was stored in one line, without its reasons or limits: "+sentence(step.Detail))
	}
	if p.report != nil {
		x.Outcome, x.Lost, x.Warnings = new(tally.Outcome(p.report.Summary)), losses(p.report.Failures), append(x.Warnings, p.report.Caveats...)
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
func (x Explanation) Text() string { return x.text(func(*Screen) {}) }

func (x Explanation) text(more func(*Screen)) string {
	var page Screen
	page.Line(fmt.Sprintf("Turn %d of match %s", x.Turn, x.Match))
	page.List("Why", x.Reasons, "")
	more(&page)
	page.Announcements(x.Announcements)
	return page.String()
}

// FullText is the whole explanation for a terminal.
func (x Explanation) FullText() string {
	return x.text(func(page *Screen) {
		account := table.Table{Title: "From one profit to the other", Columns: []string{"line", "credits", ""}}
		account.Add(pick(x.Account.FromTurn == 0, "first forecast", turnName(x.Account.FromTurn)), x.Account.From, "")
		for _, cause := range x.Account.Causes {
			account.Add(string(cause.Kind), cause.Credits, cause.Text)
		}
		account.Add("this turn", x.Account.To, "")
		page.Table(account)
		page.List("Details", slices.DeleteFunc(slices.Clone(x.Details), func(detail string) bool { return slices.Contains(x.Reasons, detail) }), "")
		page.List("Warnings", x.Warnings, "")
		page.Table(compared("Forecast and outcome", "forecast", "outcome", x.Forecast, *cmp.Or(x.Outcome, &game.Forecast{})))
		if x.Menus != nil {
			page.Table(menusTable(x.Menus.Engine, x.Menus.Model))
		}
		page.List("Limits", x.LimitsText, "None on record.")
		page.List("Changes to the plan", mapped(x.Changes, Change.String), "Nobody changed it.")
		page.List("Lost orders", mapped(x.Lost, func(l Loss) string { return sprintf("%d: %s", l.Orders, l.Why) }), pick(x.Finished, "None.", ""))
	})
}

// compared sets two forecasts side by side. One that is empty shows as dashes.
func compared(title, left, right string, a, b game.Forecast) table.Table {
	t := table.Table{Title: title, Columns: []string{"figure", left, right}}
	figures := func(f game.Forecast) []float64 {
		return []float64{f.Customers, f.Served, f.Revenue, f.Spend, f.Profit(), f.Waste}
	}
	for i, name := range []string{"customers", "served", "dish revenue", "auction spend", "revenue less spend", "units left over"} {
		t.Add(name, cell(round(figures(a)[i]), a != game.Forecast{}), cell(round(figures(b)[i]), b != game.Forecast{}))
	}
	return t
}

func menusTable(engine, model record.ForecastMenu) table.Table {
	t := compared("The engine's menu, and the model's that replaced it", "engine", "model", engine.Forecast, model.Forecast)
	t.Add("dishes", len(engine.Menu), len(model.Menu))
	dishes := slices.Concat(model.Menu, slices.DeleteFunc(slices.Clone(engine.Menu), func(item game.MenuItem) bool { return model.Menu.Price(item.Name) > 0 }))
	for _, dish := range firstOf(dishes, dishesCompared) {
		advised, chosen := engine.Menu.Price(dish.Name), model.Menu.Price(dish.Name)
		t.Add(dish.Name, cell(advised, advised > 0), cell(chosen, chosen > 0))
	}
	if more := len(dishes) - dishesCompared; more > 0 {
		t.Add(sprintf("and %d more, in --json", more), "", "")
	}
	return t
}
