package trading_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/brigata-di-cucina/cucina/agents/internal/magazzini/trading"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/internal/testkit/property"
	"github.com/brigata-di-cucina/cucina/strategy"
)

var catalogue = game.NewCatalogue([]game.Recipe{
	{Name: "Comet Soup", Prestige: 60, Ingredients: game.Stock{"Salt": 1, "Kelp": 1}},
	{Name: "Kelp Tart", Prestige: 60, Ingredients: game.Stock{"Kelp": 1, "Flour": 1}},
	{Name: "Moon Stew", Prestige: 60, Ingredients: game.Stock{"Ash": 1, "Brine": 1}},
})

// view has the classic policy, which prices each dish at 250 and expects three
// customers. The stock makes one soup, seven of its kelp are beyond the safety
// stock, and 200 may be spent.
func view(t rapid.TB, market ...game.MarketEntry) state.View {
	policy, err := strategy.Fit("classic", strategy.Snapshot{Self: 1, Turn: 1, Balance: 2000, MaxAuctionShare: 0.2, Catalogue: catalogue})
	if err != nil {
		t.Fatal(err)
	}
	for i := range market {
		market[i].ID = i + 1
	}
	stock := game.Stock{"Salt": 1, "Kelp": 16}
	return state.View{
		Server: state.Server{
			Catalogue: catalogue, Market: market,
			Me: game.Restaurant{ID: 1, Balance: 2000, Inventory: stock},
			Restaurants: []game.Restaurant{
				{ID: 2, Menu: game.Menu{{Name: "Kelp Tart"}}, Inventory: game.Stock{"Kelp": 9}},
				{ID: 3, Menu: game.Menu{{Name: "Comet Soup"}}},
				{ID: 4, Menu: game.Menu{{Name: "Moon Stew"}}},
			},
		},
		Tally: state.Tally{
			Planning: state.Planning{Plan: new(policy.Plan()), Policy: policy},
			Accepted: state.Accepted{Menu: policy.Menu(stock), Bids: []game.Bid{{Ingredient: "Kelp", Price: 3, Quantity: 8}}},
		},
	}
}

func desk(v state.View, flags config.Flags) *trading.Desk {
	settings := config.Defaults()
	settings.Flags = flags
	return trading.NewDesk(v, settings)
}

func entry(rival int, side game.Side, quantity int, ingredient string, price int) game.MarketEntry {
	return game.MarketEntry{RestaurantID: rival, Side: side, Ingredient: ingredient, Quantity: quantity, Price: price}
}

func describe(deals ...trading.Deal) string {
	var lines []string
	for _, deal := range deals {
		words := []string{string(deal.Purpose)}
		for _, trade := range deal.Trades {
			words = append(words, fmt.Sprintf("%s %d %s for %d (#%d),", trade.Side, trade.Quantity, trade.Ingredient, trade.Price, trade.EntryID))
		}
		lines = append(lines, fmt.Sprintf("%s gains %.0f", strings.Join(words, " "), deal.Gain))
	}
	return strings.Join(lines, "; ")
}

func TestDeals(t *testing.T) {
	const listing = "selling SELL 5 Kelp for 75 (#0), gains 73"
	buying, selling, scalping := config.Flags{MarketBuying: true}, config.Flags{MarketSelling: true}, config.Flags{Scalping: true}
	type market = []game.MarketEntry
	spread := market{entry(2, game.Sell, 4, "Ash", 8), entry(3, game.Buy, 3, "Ash", 60)}
	heap := append(slices.Repeat(market{entry(2, game.Sell, 1, "Kelp", 1)}, 300), entry(3, game.Sell, 1, "Flour", 40))
	for _, tc := range []struct {
		name   string
		flags  config.Flags
		market market
		want   string
	}{
		{"the missing ingredient", buying, market{entry(2, game.Sell, 1, "Flour", 40)}, "buying BUY 1 Flour for 40 (#1), gains 210"},
		{"the same under a heap of bait", buying, heap, "buying BUY 1 Flour for 40 (#301), gains 210"},
		{"the same at over half its worth", buying, market{entry(2, game.Sell, 2, "Flour", 126)}, ""},
		{"the same at a bait price", buying, market{entry(2, game.Sell, 1, "Flour", 101)}, ""},
		{"our own entry", buying, market{entry(1, game.Sell, 1, "Flour", 40)}, ""},
		{"cheap, but of no use", buying, market{entry(2, game.Sell, 9, "Kelp", 1)}, ""},
		{"a gain beyond the budget", buying, market{entry(2, game.Sell, 9, "Salt", 201)}, ""},
		{"two lots that make a dish", buying, market{entry(2, game.Sell, 1, "Ash", 30), entry(3, game.Sell, 1, "Brine", 20)},
			"buying BUY 1 Brine for 20 (#2), BUY 1 Ash for 30 (#1), gains 200"},

		{"surplus is listed, less the fee", selling, nil, listing},
		{"a fair bid for surplus", selling, market{entry(2, game.Buy, 4, "Kelp", 40)}, "selling SELL 4 Kelp for 40 (#1), gains 40; " + listing},
		{"a bid of 1 a unit", selling, market{entry(2, game.Buy, 5, "Kelp", 5)}, listing},
		{"a rich bid for stock that orders need", selling, market{entry(2, game.Buy, 1, "Salt", 900), entry(2, game.Buy, 8, "Kelp", 9000)}, listing},

		{"a spread between two rivals", scalping, spread, "scalping BUY 4 Ash for 8 (#1), SELL 3 Ash for 60 (#2), gains 52"},
		{"a spread laid by one", scalping, market{entry(2, game.Sell, 4, "Ash", 8), entry(2, game.Buy, 3, "Ash", 60)}, ""},
		{"a spread with a dear first leg", scalping, market{entry(2, game.Sell, 1, "Ash", 90), entry(3, game.Buy, 1, "Ash", 900)}, ""},
		{"a cheap lot that nobody wants", scalping, spread[:1], ""},

		{"every flag off", config.Flags{}, append(market{entry(2, game.Sell, 1, "Flour", 40), entry(2, game.Buy, 4, "Kelp", 40)}, spread...), ""},
	} {
		if got := describe(desk(view(t, tc.market...), tc.flags).Deals()...); got != tc.want {
			t.Errorf("%s:\n got %s\nwant %s", tc.name, got, tc.want)
		}
	}
}

func TestListedStockIsNeitherSoldNorListedAgain(t *testing.T) {
	ours := entry(1, game.Sell, 5, "Kelp", 75)
	wanted := []game.MarketEntry{entry(2, game.Buy, 4, "Kelp", 400), entry(2, game.Buy, 2, "Kelp", 30)}
	inTheTally, onTheMarket := view(t, wanted...), view(t, append(wanted, ours)...)
	inTheTally.Trades = []game.Trade{ours.Terms()}
	for _, v := range []state.View{inTheTally, onTheMarket} {
		if got := describe(desk(v, config.Flags{MarketSelling: true}).Deals()...); got != "selling SELL 2 Kelp for 30 (#2), gains 30" {
			t.Error(got)
		}
	}
}

func TestSurplusNamesTheRivalsWhoNeedItMost(t *testing.T) {
	lots := desk(view(t), config.Flags{}).Surplus(3)
	if len(lots) != 1 || lots[0].Ingredient != "Kelp" || !slices.Equal(lots[0].NeededBy, []int{3, 2}) {
		t.Errorf("got %+v", lots)
	}
}

func TestWhatRivalsAreShortOfIsListedAndTheRestIsPitched(t *testing.T) {
	v := view(t)
	v.Me.Inventory = game.Stock{"Salt": 17, "Kelp": 20, "Flour": 9, "Ash": 9, "Brine": 9}
	v.Restaurants[1].Inventory = game.Stock{"Kelp": 9, "Salt": 9}
	d := desk(v, config.Flags{MarketSelling: true})
	names := func(lots []trading.Lot) (names []string) {
		for _, lot := range lots {
			names = append(names, lot.Ingredient)
		}
		return names
	}

	listed, pitched := names(d.Surplus(3)), names(d.Pitches(3))

	if !slices.Equal(listed, []string{"Ash", "Brine", "Flour"}) || !slices.Equal(pitched, []string{"Kelp", "Salt", "Ash"}) {
		t.Errorf("listed %v, pitched %v", listed, pitched)
	}
}

func TestWhatTheBusiestLikelyServiceWouldUseIsNotSold(t *testing.T) {
	v := view(t)
	v.Me.Inventory["Kelp"] = 17
	v.Plan.Belief = &strategy.Belief{Customers: [2]float64{1, 9}}

	// Nine soups, and two standard deviations of three, leave two units.
	if got := describe(desk(v, config.Flags{MarketSelling: true}).Deals()...); got != "selling SELL 2 Kelp for 30 (#0), gains 28" {
		t.Error(got)
	}
}

func TestTheFeeCountsAgainstAProposedSale(t *testing.T) {
	for price, want := range map[int]bool{6: false, 7: true} {
		if _, ok := desk(view(t), config.Flags{}).Appraise(game.Trade{Side: game.Sell, Ingredient: "Kelp", Quantity: 1, Price: price}); ok != want {
			t.Errorf("at %d: %v", price, ok)
		}
	}
}

func TestAnOrderIsRescuedWholeAndAtAProfitOrNotAtAll(t *testing.T) {
	d := desk(view(t, entry(2, game.Sell, 9, "Ash", 45), entry(2, game.Sell, 1, "Ash", 30), entry(3, game.Sell, 1, "Brine", 20)), config.Flags{})
	both := game.Stock{"Ash": 1, "Brine": 1}
	if deal, ok := d.Rescue(100, both); !ok || describe(deal) != "emergency BUY 1 Brine for 20 (#3), BUY 1 Ash for 30 (#2), gains 50" {
		t.Error(ok, describe(deal))
	}
	if deal, ok := d.Rescue(99, both); ok {
		t.Error(describe(deal))
	}
	if deal, ok := d.Rescue(900, game.Stock{"Ash": 1, "Flour": 1}); ok {
		t.Error(describe(deal))
	}
}

func TestNoMarketYieldsADealThatLoses(t *testing.T) {
	amount := rapid.OneOf(rapid.IntRange(-1, 12), rapid.IntRange(0, 600), rapid.Just(math.MaxInt))
	anyEntry := rapid.Custom(func(t *rapid.T) game.MarketEntry {
		return entry(rapid.IntRange(1, 4).Draw(t, "rival"), rapid.SampledFrom([]game.Side{game.Buy, game.Sell}).Draw(t, "side"),
			amount.Draw(t, "quantity"), rapid.SampledFrom(catalogue.Ingredients()).Draw(t, "ingredient"), amount.Draw(t, "price"))
	})
	property.Check(t, func(t *rapid.T) {
		v := view(t, rapid.SliceOfN(anyEntry, 0, 20).Draw(t, "market")...)
		revenue := func(stock game.Stock) float64 { return v.Policy.Forecast(v.Policy.Menu(stock), stock).Revenue }
		for _, deal := range desk(v, config.Flags{MarketBuying: true, MarketSelling: true, Scalping: true}).Deals() {
			stock, spent, earned := v.Me.Inventory.Clone(), 0.0, 0.0
			for _, trade := range deal.Trades {
				spent += float64(trade.Outlay())
				if trade.Side == game.Buy {
					stock[trade.Ingredient] += trade.Quantity
				} else {
					stock[trade.Ingredient] -= trade.Quantity
					earned += float64(trade.Price)
				}
				if stock[trade.Ingredient] < 0 {
					t.Fatalf("it sells what we lack: %s", describe(deal))
				}
			}
			if spent > 200 || revenue(stock)+earned-spent <= revenue(v.Me.Inventory) {
				t.Fatalf("it loses, or passes the budget: %s", describe(deal))
			}
		}
	})
}

func TestALostReplyIsJudgedFromTheMarketAndOurStock(t *testing.T) {
	holding := func(balance, kelp int) game.Restaurant {
		return game.Restaurant{ID: 1, Balance: balance, Inventory: game.Stock{"Kelp": kelp}}
	}
	theirs, ours := entry(2, game.Sell, 2, "Kelp", 9), entry(1, game.Sell, 2, "Kelp", 9)
	for _, tc := range []struct {
		name   string
		trade  game.Trade
		entry  game.MarketEntry
		status game.EntryStatus
		after  game.Restaurant
		want   bool
	}{
		{"we took it", theirs.Taking(), theirs, game.EntryTraded, holding(91, 7), true},
		{"a rival took it first", theirs.Taking(), theirs, game.EntryTraded, holding(100, 5), false},
		{"it is still there", theirs.Taking(), theirs, game.EntryOpen, holding(100, 5), false},
		{"we posted it", ours.Terms(), ours, game.EntryOpen, holding(98, 3), true},
		{"we posted it, and it sold at once", ours.Terms(), ours, game.EntryTraded, holding(107, 3), true},
		{"its twin sold in an earlier turn", ours.Terms(), ours, game.EntryTraded, holding(100, 5), false},
	} {
		tc.entry.Status = tc.status
		if got := trading.TookPlace(tc.trade, []game.MarketEntry{tc.entry}, holding(100, 5), tc.after); got != tc.want {
			t.Errorf("%s: got %v", tc.name, got)
		}
	}
}
