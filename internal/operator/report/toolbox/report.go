package toolbox

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/store"
)

var sectionNames = []string{"dishes", "never_ordered", "auction", "waste", "intolerances", "edits"}

func turnReport(ctx context.Context, q store.Query, args arguments) (any, error) {
	r, err := q.Report(ctx, args.Turn)
	if err != nil {
		return nil, err
	}
	switch args.Section {
	case "dishes":
		return section(r.Turn, r.Dishes, args), nil
	case "never_ordered":
		return section(r.Turn, r.NeverOrdered, args), nil
	case "auction":
		return section(r.Turn, r.Auction, args), nil
	case "waste":
		return section(r.Turn, leftovers(r.Waste), args), nil
	case "intolerances":
		return section(r.Turn, r.Intolerances, args), nil
	case "edits":
		return section(r.Turn, r.Edits, args), nil
	}
	return newDigest(r), nil
}

func section[T any](turn int, all []T, args arguments) store.Page[T] {
	page := store.PageOf(all, args.Paging)
	page.Turn = turn
	return page
}

// digest is a report with its long lists summed up.
type digest struct {
	store.TurnLine
	Accounts     game.Accounts        `json:"accounts"`
	Caveats      []string             `json:"caveats,omitempty"`
	Forecast     game.Forecast        `json:"forecast"`
	Lost         map[game.Failure]int `json:"lost_orders,omitempty"`
	Customers    []game.CustomerLine  `json:"customers"`
	UnitsWanted  int                  `json:"units_bid_for"`
	UnitsWon     int                  `json:"units_won"`
	UnitsWasted  int                  `json:"units_wasted"`
	Ordered      int                  `json:"dishes_ordered"`
	NeverOrdered int                  `json:"dishes_never_ordered"`
	Edits        int                  `json:"model_edits"`
	ModelCalls   int                  `json:"model_calls"`
	Tokens       int                  `json:"tokens"`
}

func newDigest(r store.Report) digest {
	d := digest{
		TurnLine: store.NewTurnLine(r.Summary), Accounts: r.Accounts, Forecast: r.Forecast, Lost: r.Failures, Caveats: r.Caveats, Customers: r.Customers,
		UnitsWasted: r.Waste.Units(), Ordered: len(r.Dishes), NeverOrdered: len(r.NeverOrdered),
		Edits: len(r.Edits), ModelCalls: r.ModelCalls, Tokens: r.Tokens,
	}
	for _, line := range r.Auction {
		d.UnitsWanted += line.Wanted
		d.UnitsWon += line.Won
	}
	for _, figure := range []*float64{&d.Forecast.Customers, &d.Forecast.Served, &d.Forecast.Revenue, &d.Forecast.Spend, &d.Forecast.Waste} {
		*figure = math.Round(*figure)
	}
	return d
}

type leftover struct {
	Ingredient string `json:"ingredient"`
	Units      int    `json:"units"`
}

// leftovers lists a stock, most first.
func leftovers(stock game.Stock) []leftover {
	var list []leftover
	for _, name := range stock.Names() {
		list = append(list, leftover{Ingredient: name, Units: stock[name]})
	}
	slices.SortStableFunc(list, func(a, b leftover) int { return cmp.Compare(b.Units, a.Units) })
	return list
}
