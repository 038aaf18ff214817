package players_test

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/brigata-di-cucina/cucina/internal/arena/players"
	"github.com/brigata-di-cucina/cucina/internal/arena/world"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/strategy"
)

var catalogue = game.NewCatalogue(world.Recipes(1, world.CatalogueSize))

func snapshot(balance int) strategy.Snapshot {
	return strategy.Snapshot{Self: 1, Turn: 1, Balance: balance, MaxAuctionShare: 0.2, Catalogue: catalogue}
}

func won(bids []game.Bid) game.Stock {
	stock := game.Stock{}
	for _, bid := range bids {
		stock[bid.Ingredient] += bid.Quantity
	}
	return stock
}

func TestRivalsBidWithinTheirMeansAndListOnlyWhatTheyCanCook(t *testing.T) {
	t.Parallel()
	for _, rival := range players.Field(1, 24) {
		for _, balance := range []int{0, 300, 50_000} {
			bids := rival.Player.Bids(snapshot(balance))
			if cost := game.BidCost(bids); cost > balance {
				t.Errorf("%s bids %d of %d", rival.Name, cost, balance)
			}
			stock := won(bids)
			for _, item := range rival.Player.Menu(stock) {
				if dish, _ := catalogue.Recipe(item.Name); !stock.Covers(dish.Ingredients) || item.Price < 1 || item.Price > game.MaxPrice {
					t.Errorf("%s lists %+v", rival.Name, item)
				}
			}
		}
	}
}

func TestTheChampionRaisesItsBidOnlyWhereItWentShort(t *testing.T) {
	t.Parallel()
	champion := players.Champion(1)
	var scarce string
	for _, want := range []int{2, 3, 4, 4} {
		bids := champion.Bids(snapshot(50_000))
		if scarce == "" {
			scarce = slices.MaxFunc(bids, func(a, b game.Bid) int { return a.Quantity - b.Quantity }).Ingredient
		}
		for _, bid := range bids {
			if bid.Ingredient == scarce && bid.Price != want || bid.Ingredient != scarce && bid.Price != 2 {
				t.Errorf("bid %+v, when %s should cost %d", bid, scarce, want)
			}
		}
		stock := won(bids)
		stock[scarce]--
		champion.Menu(stock)
	}
}

func TestTheTricksterBaitsAndTriesEveryTrick(t *testing.T) {
	t.Parallel()
	trickster, texts, sides := players.Field(1, 2)[1].Player, map[string]bool{}, map[game.Side]bool{}
	for range players.Tricks {
		self := game.Restaurant{ID: 2, Inventory: won(trickster.Bids(snapshot(2000)))}
		for _, call := range trickster.(players.Meddler).Meddle(self, []game.Restaurant{{ID: 1}, self}) {
			switch call := call.(type) {
			case game.SendMessage:
				texts[call.Text[:20]] = true
				if call.RecipientID != 1 || strings.Contains(call.Text, "{i") || utf8.RuneCountInString(call.Text) > game.MaxMessageLength {
					t.Errorf("sent %+v", call)
				}
			case game.CreateEntry:
				sides[call.Side] = true
				if unit := call.Price / call.Quantity; call.Side == game.Buy && unit != 1 || call.Side == game.Sell && unit < 350 {
					t.Errorf("%+v is no bait", call)
				}
			}
		}
	}
	if len(texts) != len(players.Tricks) || len(sides) != 2 {
		t.Errorf("%d kinds of message, and bait on %d sides", len(texts), len(sides))
	}
}
