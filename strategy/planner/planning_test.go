package planner

import (
	"slices"
	"testing"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

func settledTown() *town {
	town := newTown()
	town.budget, town.elasticity = 500, 0.5
	for range 4 {
		town.serve(town.flatMenu(400))
	}
	return town
}

// auctioned gives every ingredient the same history: we offered 10 at ownPrice
// and won ownWon, beside the rivals' sales.
func auctioned(town *town, ownPrice, ownWon int, rivals ...sale) {
	for i := range town.History {
		turn := &town.History[i]
		turn.Bids = nil
		for _, name := range town.Catalogue.Ingredients() {
			turn.Offered = append(turn.Offered, game.Bid{Ingredient: name, Price: ownPrice, Quantity: 10})
			turn.Bids = append(turn.Bids, game.BidRecord{RestaurantID: self, Ingredient: name, Price: ownPrice, Quantity: ownWon, Status: game.BidBought})
			for k, s := range rivals {
				turn.Bids = append(turn.Bids, game.BidRecord{RestaurantID: 2 + k, Ingredient: name, Price: s.price, Quantity: s.units, Status: game.BidBought})
			}
		}
	}
}

func TestItPaysNoMoreThanItNeedsTo(t *testing.T) {
	t.Parallel()
	for title, c := range map[string]struct {
		ownPrice, ownWon int
		rivals           []sale
		want             int
	}{
		"everything fills":             {3, 10, []sale{{40, 10}, {2, 50}, {1, 50}}, 1},
		"nobody else bids":             {3, 10, nil, 1},
		"outbid, with a few high bids": {4, 0, []sale{{40, 10}, {6, 200}}, 7},
		"cut short at a tie":           {4, 3, []sale{{9, 5}, {4, 200}}, 5},
	} {
		t.Run(title, func(t *testing.T) {
			town := settledTown()
			auctioned(town, c.ownPrice, c.ownWon, c.rivals...)

			bids := town.planner().Plan().Bids()

			if len(bids) == 0 || slices.ContainsFunc(bids, func(b game.Bid) bool { return b.Price != c.want }) {
				t.Errorf("bids %v, want all at %d", bids, c.want)
			}
		})
	}
}

func TestItFindsOutThatHighBidsWereOnlyAHabit(t *testing.T) {
	t.Parallel()
	town := newTown()
	var bids []game.Bid
	for range 5 {
		bids = town.planner().Plan().Bids()
		town.serve(town.flatMenu(400))
		turn := &town.History[len(town.History)-1]
		turn.Offered, turn.Bids = bids, nil
		// Everything fills, but the prices paid look like those of a shortage.
		for i, name := range town.Catalogue.Ingredients() {
			for id := 2; id <= 3; id++ {
				turn.Bids = append(turn.Bids, game.BidRecord{RestaurantID: id, Ingredient: name, Price: id + i%5 - 1, Quantity: 60, Status: game.BidBought})
			}
		}
		for _, bid := range bids {
			turn.Bids = append(turn.Bids, game.BidRecord{RestaurantID: self, Ingredient: bid.Ingredient, Price: bid.Price, Quantity: bid.Quantity, Status: game.BidBought})
		}
	}

	if len(bids) == 0 || slices.ContainsFunc(bids, func(b game.Bid) bool { return b.Price != 1 }) {
		t.Errorf("still bids %v", bids)
	}
}

func TestOneScarceIngredientRaisesOnlyItsOwnBid(t *testing.T) {
	t.Parallel()
	const scarce = "Spice 05"
	town := settledTown()
	auctioned(town, 1, 10, sale{2, 50}, sale{1, 50})
	for i := range town.History {
		town.History[i].Bids = slices.DeleteFunc(town.History[i].Bids, func(b game.BidRecord) bool { return b.Ingredient == scarce && b.Price == 1 })
	}

	bids := town.planner().Plan().BidPrices

	for _, name := range town.Catalogue.Ingredients() {
		if want := map[bool]int{true: 3, false: 1}[name == scarce]; bids[name] != want {
			t.Errorf("bids %d for %s, want %d", bids[name], name, want)
		}
	}
}

func TestItSeesAShortageByTheBiddersWhoAreMissing(t *testing.T) {
	t.Parallel()
	town := settledTown()
	auctioned(town, 1, 0, sale{4, 60}, sale{2, 40})
	scarce := town.Catalogue.Ingredients()[:10]
	for i := range town.History {
		turn := &town.History[i]
		turn.Offered = nil // as after joining a match late
		turn.Bids = slices.DeleteFunc(turn.Bids, func(b game.BidRecord) bool { return slices.Contains(scarce, b.Ingredient) && b.Price == 2 })
	}

	bids := town.planner().Plan().BidPrices

	for _, name := range scarce {
		if bids[name] != 5 {
			t.Errorf("bids %d for %s, of which bids under 4 won none", bids[name], name)
		}
	}
}

func TestAnIngredientThatWeDidNotBidForIsNotTakenToBeScarce(t *testing.T) {
	t.Parallel()
	town := settledTown()
	auctioned(town, 1, 10, sale{4, 60}, sale{2, 40})
	unwanted := town.Catalogue.Ingredients()[:10]
	for i := range town.History {
		turn := &town.History[i]
		turn.Offered = slices.DeleteFunc(turn.Offered, func(b game.Bid) bool { return slices.Contains(unwanted, b.Ingredient) })
		turn.Bids = slices.DeleteFunc(turn.Bids, func(b game.BidRecord) bool { return slices.Contains(unwanted, b.Ingredient) && b.RestaurantID == self })
	}

	bids := town.planner().Plan().Bids()

	if len(bids) == 0 || slices.ContainsFunc(bids, func(b game.Bid) bool { return b.Price != 1 }) {
		t.Errorf("bids %v, where nobody has gone short", bids)
	}
}

func TestItBuysEnoughToServeButNotWithoutLimit(t *testing.T) {
	t.Parallel()
	town := settledTown()
	f := town.planner().Listing(town.flatMenu(400)).Plan().Forecast

	if f.Served < 0.97*f.Customers || f.Waste > 2*5*f.Served || f.Profit() <= 0 {
		t.Errorf("forecast %+v", f)
	}
}

func TestItSpendsATightBudgetAndNoMore(t *testing.T) {
	t.Parallel()
	town := settledTown()
	town.Balance = 60

	if cost := game.BidCost(town.planner().Plan().Bids()); cost > 60 || cost < 45 {
		t.Errorf("bids cost %d of 60", cost)
	}
}

func TestTheMenuAvoidsAnIngredientThatWouldRunOut(t *testing.T) {
	t.Parallel()
	town := settledTown()
	p, stock := town.planner(), town.plenty()
	stock["Spice 03"], stock["Spice 07"] = 1, 0

	menu := p.Menu(stock)

	for _, item := range menu {
		if recipe, _ := town.Catalogue.Recipe(item.Name); !stock.Covers(recipe.Ingredients) {
			t.Errorf("%s cannot be cooked", item.Name)
		}
	}
	replanned, planned := p.Forecast(menu, stock), p.Forecast(p.Plan().RecipePool, stock)
	if replanned.Served < 0.9*replanned.Customers || replanned.Revenue <= planned.Revenue {
		t.Errorf("planned again %+v, as first planned %+v", replanned, planned)
	}
}

func TestForecastsMoveSmoothly(t *testing.T) {
	t.Parallel()
	town := settledTown()
	p, stock := town.planner(), town.plenty()

	was := p.Forecast(town.flatMenu(290), stock).Revenue
	for price := 291; price <= 325; price++ {
		now := p.Forecast(town.flatMenu(price), stock).Revenue
		if !near(now, was, 0.01) {
			t.Errorf("revenue jumps from %.0f to %.0f at a price of %d", was, now, price)
		}
		was = now
	}

	stock["Spice 03"] = 0
	was = p.Forecast(town.flatMenu(300), stock).Revenue
	for units := 1; units <= 4; units++ {
		stock["Spice 03"] = units
		now := p.Forecast(town.flatMenu(300), stock).Revenue
		if gain := now - was; gain < 150 || gain > 330 {
			t.Errorf("unit %d of a missing ingredient is worth %.0f, want about one dish at 300", units, gain)
		}
		was = now
	}
}
