package tally

import (
	"cmp"
	"math"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/table"
)

// Tables is every table of a turn's report, for formats other than its Markdown.
func Tables(s game.Summary) []table.Table {
	tables := []table.Table{
		AccountsTable(s), PlanTable(s), lostTable(s), DishesTable(s),
		CustomersTable(s), AuctionTable(s), WasteTable(s), IntolerancesTable(s),
	}
	if len(s.Edits) > 0 {
		tables = append(tables, EditsTable(s))
	}
	return tables
}

// AccountsTable opens with the balance as it stood after the stipend.
func AccountsTable(s game.Summary) table.Table {
	a := s.Accounts
	var unexplained any = a.Unexplained
	if !a.Checked {
		unexplained = "not checked"
	}
	return table.Table{Title: "Accounts", Columns: []string{"line", "credits"}, Rows: [][]any{
		{"opening balance", a.Opening}, {"dishes sold", a.DishRevenue}, {"market sales", a.MarketRevenue},
		{"auction", -a.AuctionCost}, {"market buys", -a.MarketCost}, {"market fees", -a.Fees},
		{"unexplained", unexplained}, {"closing balance", s.Balance},
	}}
}

// PlanTable sets the forecast beside the outcome.
func PlanTable(s game.Summary) table.Table {
	f := s.Forecast
	return table.Table{Title: "Plan against outcome", Columns: []string{"figure", "planned", "outcome"}, Rows: [][]any{
		{"customers", round(f.Customers), s.Orders},
		{"served", round(f.Served), s.Served},
		{"dish revenue", round(f.Revenue), s.Accounts.DishRevenue},
		{"auction spend", round(f.Spend), s.Accounts.AuctionCost},
		{"units left over", round(f.Waste), s.Waste.Units()},
	}}
}

func lostTable(s game.Summary) table.Table {
	lost := table.Table{Title: "Lost orders", Columns: []string{"reason", "orders"}, None: "None."}
	for _, reason := range mostFirst(s.Failures) {
		lost.Add(string(reason), s.Failures[reason])
	}
	return lost
}

// DishesTable lists the dishes that were ordered.
func DishesTable(s game.Summary) table.Table {
	dishes := table.Table{Title: "Dishes", Columns: []string{"dish", "price", "orders", "served", "failed", "revenue"}, None: "None was ordered.", Brief: true}
	for _, line := range s.Dishes {
		dishes.Add(line.Dish, line.Price, line.Orders, line.Served, line.Failed, line.Revenue)
	}
	return dishes
}

// CustomersTable counts the customers by archetype.
func CustomersTable(s game.Summary) table.Table {
	customers := table.Table{Title: "Customers", Columns: []string{"archetype", "arrived", "served", "failed"}, None: "Nobody came."}
	for _, line := range s.Customers {
		customers.Add(cmp.Or(string(line.Archetype), "no profile"), line.Arrived, line.Served, line.Failed)
	}
	return customers
}

// AuctionTable lists our bids and what they won.
func AuctionTable(s game.Summary) table.Table {
	auction := table.Table{Title: "Auction", Columns: []string{"ingredient", "bid", "wanted", "won", "paid", "result"}, None: "We did not bid.", Brief: true}
	for _, line := range ShortestFirst(s.Auction) {
		auction.Add(line.Ingredient, line.Bid, line.Wanted, line.Won, line.Paid, auctionResult(line))
	}
	return auction
}

func auctionResult(line game.AuctionLine) string {
	switch {
	case line.Won == 0:
		return "lost"
	case line.Won < line.Wanted:
		return "partly won"
	}
	return "won"
}

// WasteTable lists the stock that was left over.
func WasteTable(s game.Summary) table.Table {
	waste := table.Table{Title: "Waste", Columns: []string{"ingredient", "units"}, None: "Nothing was left over.", Brief: true}
	for _, name := range mostFirst(s.Waste) {
		waste.Add(name, s.Waste[name])
	}
	return waste
}

// IntolerancesTable lists the orders that came with one.
func IntolerancesTable(s game.Summary) table.Table {
	events := table.Table{Title: "Intolerances", Columns: []string{"customer", "ingredient", "dish", "declined"}, None: "No customer had one.", Brief: true}
	for _, event := range s.Intolerances {
		events.Add(event.Customer, event.Ingredient, event.Dish, table.Yes(event.Declined))
	}
	return events
}

// EditsTable lists what the Chef's model changed.
func EditsTable(s game.Summary) table.Table {
	edits := table.Table{Title: "The model's edits", Columns: []string{"edit", "expected profit before", "expected profit after"}}
	for _, edit := range s.Edits {
		edits.Add(edit.Description, round(edit.Before.Profit()), round(edit.After.Profit()))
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
