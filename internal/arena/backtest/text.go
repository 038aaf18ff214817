package backtest

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/table"
)

// Text is the result for a terminal, with a row for each turn.
func (r Result) Text() string {
	decisions := table.Table{Title: "Decisions", Columns: []string{"turn", "by", "ingredients", "units", "cost", "dishes", "median price"}}
	forecasts := table.Table{
		Title:   "Forecasts for the menu that we played, beside what happened",
		Columns: []string{"turn", "customers", "came", "to serve", "served", "revenue", "taken", "note"},
		None:    "The door was never open.",
	}
	scores := table.Table{Title: "Scores, for a mean turn", Columns: []string{"figure", "turns", "forecast", "actual", "absolute error", "error %"}, None: "None."}
	var notes []string
	for _, turn := range r.Turns {
		decisions.Add(turn.Played.row(turn.Turn, "us")...)
		decisions.Add(turn.Would.row(turn.Turn, "the policy")...)
		if f, a := turn.Forecast, turn.Actual; f != nil {
			note := ""
			if turn.ClosedEarly {
				note = "closed early"
			}
			forecasts.Add(turn.Turn, round(f.Customers), round(a.Customers), round(f.Served), round(a.Served), round(f.Revenue), round(a.Revenue), note)
		}
		for _, warning := range turn.Warnings {
			notes = append(notes, fmt.Sprintf("Turn %d: %s", turn.Turn, warning))
		}
	}
	for _, figure := range []string{"customers", "served", "revenue"} {
		if s, ok := r.Scores[figure]; ok {
			scores.Add(figure, s.Turns, round(s.MeanForecast), round(s.MeanActual), round(s.MeanError), round(100*s.MeanError/max(s.MeanActual, 1)))
		}
	}
	notes = append(notes, fmt.Sprintf("The forecasts are by %s. No customer saw the policy's own menus, so what they would have earned is not known.", r.Turns[0].ForecastBy))
	return table.Line(fmt.Sprintf("Backtest of %s on the match %s", r.Policy, r.Match)) + "\n\n" +
		strings.Join([]string{decisions.Terminal(), forecasts.Terminal(), scores.Terminal(), table.Lines(strings.Join(notes, "\n"))}, "\n") + "\n"
}

func (d Decision) row(turn int, by string) []any {
	units := 0
	for _, bid := range d.Bids {
		units += bid.Quantity
	}
	return []any{turn, by, len(d.Bids), units, game.BidCost(d.Bids), len(d.Menu), game.Median(d.Menu.Prices())}
}

// Text is every bid and dish of the turn, ours beside the policy's.
func (t Turn) Text() string {
	bids := table.Table{Title: fmt.Sprintf("Bids of turn %d", t.Turn), Columns: []string{"ingredient", "our units", "our bid", "its units", "its bid"}, None: "None."}
	menus := table.Table{Title: fmt.Sprintf("Menus of turn %d", t.Turn), Columns: []string{"our price", "its price", "dish"}, None: "None."}
	ingredients, dishes := map[string][2]game.Bid{}, map[string]bool{}
	for side, decision := range []Decision{t.Played, t.Would} {
		for _, bid := range decision.Bids {
			pair := ingredients[bid.Ingredient]
			pair[side] = bid
			ingredients[bid.Ingredient] = pair
		}
		for _, item := range decision.Menu {
			dishes[item.Name] = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(ingredients)) {
		ours, its := ingredients[name][0], ingredients[name][1]
		bids.Add(name, ours.Quantity, ours.Price, its.Quantity, its.Price)
	}
	for _, name := range slices.Sorted(maps.Keys(dishes)) {
		menus.Add(t.Played.Menu.Price(name), t.Would.Menu.Price(name), name)
	}
	return bids.Terminal() + "\n" + menus.Terminal() + "\nA 0 stands for an ingredient or a dish that was left out.\n"
}

func round(x float64) int { return int(math.Round(x)) }
