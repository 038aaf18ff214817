package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/store"
)

// Turn is the report on one turn.
type Turn store.Report

func (t Turn) sheet() table { return t.document().flattened(t.Turn) }

func (t Turn) document() document {
	d := document{
		title: fmt.Sprintf("Turn %d of match %s", t.Turn, t.Match),
		notes: t.Caveats,
		tables: []table{
			t.result(), t.accounts(), t.plan(), t.lost(), t.dishes(),
			t.customers(), t.auction(), t.waste(), t.intolerances(),
		},
	}
	if len(t.Edits) > 0 {
		d.tables = append(d.tables, t.edits())
	}
	return d
}

func (t Turn) result() table {
	return table{title: "Result", columns: []string{"figure", "value"}, rows: [][]any{
		{"orders", t.Orders}, {"served", t.Served}, {"failed", t.Failed},
		{"revenue", t.Revenue}, {"costs", t.Costs}, {"profit", t.Profit}, {"rank", t.Rank},
		{"dishes never ordered", len(t.NeverOrdered)}, {"model calls", t.ModelCalls}, {"tokens", t.Tokens},
	}}
}

func (t Turn) accounts() table {
	a := t.Accounts
	var unexplained any = a.Unexplained
	if !a.Checked {
		unexplained = "not checked"
	}
	return table{title: "Accounts", columns: []string{"line", "credits"}, rows: [][]any{
		{"opening balance", a.Opening}, {"dishes sold", a.DishRevenue}, {"market sales", a.MarketRevenue},
		{"auction", -a.AuctionCost}, {"market buys", -a.MarketCost}, {"market fees", -a.Fees},
		{"unexplained", unexplained}, {"closing balance", t.Balance},
	}}
}

func (t Turn) plan() table {
	f := t.Forecast
	return table{title: "Plan against outcome", columns: []string{"figure", "planned", "outcome"}, rows: [][]any{
		{"customers", round(f.Customers), t.Orders},
		{"served", round(f.Served), t.Served},
		{"dish revenue", round(f.Revenue), t.Accounts.DishRevenue},
		{"auction spend", round(f.Spend), t.Accounts.AuctionCost},
		{"units left over", round(f.Waste), t.Waste.Units()},
	}}
}

func (t Turn) lost() table {
	lost := table{title: "Lost orders", columns: []string{"reason", "orders"}, none: "None."}
	for _, reason := range mostFirst(t.Failures) {
		lost.add(string(reason), t.Failures[reason])
	}
	return lost
}

func (t Turn) dishes() table {
	dishes := table{title: "Dishes", columns: []string{"dish", "price", "orders", "served", "failed", "revenue"}, none: "None was ordered.", brief: true}
	for _, line := range t.Dishes {
		dishes.add(line.Dish, line.Price, line.Orders, line.Served, line.Failed, line.Revenue)
	}
	return dishes
}

func (t Turn) customers() table {
	customers := table{title: "Customers", columns: []string{"archetype", "arrived", "served", "failed"}, none: "Nobody came."}
	for _, line := range t.Customers {
		customers.add(cmp.Or(string(line.Archetype), "no profile"), line.Arrived, line.Served, line.Failed)
	}
	return customers
}

func (t Turn) auction() table {
	auction := table{title: "Auction", columns: []string{"ingredient", "bid", "wanted", "won", "paid"}, none: "We did not bid.", brief: true}
	shortestFirst := func(a, b game.AuctionLine) int { return cmp.Or((b.Wanted-b.Won)-(a.Wanted-a.Won), b.Paid-a.Paid) }
	for _, line := range slices.SortedStableFunc(slices.Values(t.Auction), shortestFirst) {
		auction.add(line.Ingredient, line.Bid, line.Wanted, line.Won, line.Paid)
	}
	return auction
}

func (t Turn) waste() table {
	waste := table{title: "Waste", columns: []string{"ingredient", "units"}, none: "Nothing was left over.", brief: true}
	for _, name := range mostFirst(t.Waste) {
		waste.add(name, t.Waste[name])
	}
	return waste
}

func (t Turn) intolerances() table {
	events := table{title: "Intolerances", columns: []string{"customer", "ingredient", "dish", "declined"}, none: "No customer had one.", brief: true}
	for _, event := range t.Intolerances {
		events.add(event.Customer, event.Ingredient, event.Dish, yesOrNothing(event.Declined))
	}
	return events
}

func (t Turn) edits() table {
	edits := table{title: "The model's edits", columns: []string{"edit", "expected profit before", "expected profit after"}}
	for _, edit := range t.Edits {
		edits.add(edit.Description, round(edit.Before.Profit()), round(edit.After.Profit()))
	}
	return edits
}

func round(x float64) int { return int(math.Round(x)) }

// mostFirst lists the keys whose count is above zero.
func mostFirst[K ~string](counts map[K]int) []K {
	var keys []K
	for key, count := range counts {
		if count > 0 {
			keys = append(keys, key)
		}
	}
	slices.SortFunc(keys, func(a, b K) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	return keys
}
