package players_test

import (
	"testing"

	"github.com/brigata-di-cucina/cucina/internal/arena/players"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/strategy"
)

func TestImitatorsFollowWhoeverGainedMost(t *testing.T) {
	t.Parallel()
	dishes := catalogue.Recipes()
	s := snapshot(50_000)
	s.History = []strategy.TurnRecord{
		{Restaurants: []game.Restaurant{{ID: 2, Balance: 90_000}, {ID: 3, Balance: 1000}}},
		{Restaurants: []game.Restaurant{
			{ID: 2, Balance: 91_000, Menu: game.Menu{{Name: dishes[0].Name, Price: 100}}},
			{ID: 3, Balance: 9000, Menu: game.Menu{{Name: dishes[1].Name, Price: 500}}},
		}},
	}
	for name, price := range map[string]int{"copycat": 500, "undercutter": 450} {
		player, _ := players.New(name, 1)
		if menu := player.Menu(won(player.Bids(s))); len(menu) != 1 || menu.Price(dishes[1].Name) != price {
			t.Errorf("%s lists %v", name, menu)
		}
	}
}

func TestTheClimberFindsThePeakOfItsProfit(t *testing.T) {
	t.Parallel()
	climber, _ := players.New("climber", 1)
	s, balance, price := snapshot(50_000), 0, 0
	for range 12 {
		price = climber.Menu(won(climber.Bids(s)))[0].Price
		balance += 100_000 - (price-200)*(price-200)/10
		s.History = append(s.History, strategy.TurnRecord{Restaurants: []game.Restaurant{{ID: s.Self, Balance: balance}}})
	}
	if price < 150 || price > 260 {
		t.Errorf("it ends at %d, and the peak is at 200", price)
	}
}

func TestAFixedRuleKeepsInsideTheBudgetAndBuysMoreAfterABusyTurn(t *testing.T) {
	t.Parallel()
	player := players.Fixed(80, func(game.Recipe) float64 { return 400 })
	busy := snapshot(50_000)
	busy.History = []strategy.TurnRecord{{Meals: map[int][]game.Meal{busy.Self: make([]game.Meal, 100)}}}

	first, later := player.Bids(snapshot(2000)), player.Bids(busy)

	if menu := player.Menu(won(later)); game.BidCost(first) > 400 || won(later).Units() < 100*7 || len(menu) != 80 || menu[79].Price != 400 {
		t.Errorf("first bids cost %d; then %d units for %d dishes", game.BidCost(first), won(later).Units(), len(menu))
	}
}
