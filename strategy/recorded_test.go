package strategy_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/game/gameapi"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/testkit/recorded"
	"github.com/brigata-di-cucina/cucina/strategy"
)

// recorder is the restaurant whose meals were recorded.
const recorder = 5

// recordedTurn reads a turn of the real game through the real client.
func recordedTurn(t *testing.T, turn int) strategy.TurnRecord {
	t.Helper()
	folder := recorded.Path(t, fmt.Sprintf("turn-%d", turn))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.ServeFile(w, r, folder+r.URL.Path+".json")
	}))
	defer server.Close()
	client := gameapi.New(gameapi.Options{Game: config.Game{BaseURL: server.URL, TeamID: recorder, Speed: 1}, Log: zap.NewNop()})

	restaurants, errRestaurants := client.Restaurants(t.Context())
	bids, errBids := client.BidHistory(t.Context(), turn)
	meals, errMeals := client.Meals(t.Context(), turn, recorder)
	if err := errors.Join(errRestaurants, errBids, errMeals); err != nil {
		t.Fatal(err)
	}
	return strategy.TurnRecord{Turn: turn, Restaurants: restaurants, Bids: bids, Meals: map[int][]game.Meal{recorder: meals}}
}

func TestAdaptiveMakesSenseOfTheRealGame(t *testing.T) {
	t.Parallel()
	s := strategy.Snapshot{Self: recorder, Turn: 76, Balance: 50_000, MaxAuctionShare: 0.2, Catalogue: game.NewCatalogue(recorded.Recipes(t))}
	for turn := 73; turn <= 75; turn++ {
		s.History = append(s.History, recordedTurn(t, turn))
	}

	policy := fit(t, "adaptive", s)

	checkSane(t, s, policy)
	plan := policy.Plan()
	for _, bid := range plan.Bids() {
		if bid.Price != 1 {
			t.Errorf("bids %+v, though every recorded bid of 1 filled", bid)
		}
	}
	// The strong teams had long menus, and took 11,000 to 37,000 in a good turn.
	if revenue := plan.Forecast.Revenue; plan.NRecipes < 60 || revenue < 8000 || revenue > 50_000 {
		t.Errorf("%d recipes, forecast %+v", plan.NRecipes, plan.Forecast)
	}
	for _, own := range s.History[2].Restaurants {
		if own.ID != recorder {
			continue
		}
		if customers := policy.Forecast(own.Menu, nil).Customers; customers < 10 || customers > 25 {
			t.Errorf("expects %.0f customers for a menu that drew 13 to 23", customers)
		}
	}
}
