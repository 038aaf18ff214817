package world_test

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"testing"

	"github.com/brigata-di-cucina/cucina/internal/arena/world"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/testkit/recorded"
)

// The stream does not name its restaurant. Only two had every dish that it
// ordered on their menus, and the other, the champion, was far busier.
const mealsRestaurant, streamRestaurant = "5", "15"

// TestRecordedWorldPredictsTheRecordedArrivals prints
// how the world recorded fits. Sales play no part, since they are only a floor on demand.
func TestRecordedWorldPredictsTheRecordedArrivals(t *testing.T) {
	t.Parallel()
	w, err := world.New("recorded", 1, game.NewCatalogue(recorded.Recipes(t)))
	if err != nil {
		t.Fatal(err)
	}
	var cases, came, predicted, missed, missedEvenly, noise float64
	compare := func(turn int, id string, actual int, offers map[string]world.Offer) {
		street := []world.Offer{offers[id]}
		for other, o := range offers {
			if other != id {
				street = append(street, o)
			}
		}
		expected, got := w.Arrivals(w.Conditions(1), street)[0], float64(actual)
		t.Logf("turn %d, restaurant %2s: predicted %4.1f, came %2d", turn, id, expected, actual)
		cases, came, predicted = cases+1, came+got, predicted+expected
		missed += math.Abs(expected - got)
		missedEvenly += math.Abs(250/float64(len(street)) - got)
		noise += math.Sqrt(2 * expected / math.Pi) // the mean error of a perfect forecast of a Poisson count
	}

	streamed := ordersByTurn(t)
	for _, turn := range []int{71, 73, 74, 75} {
		offers := recordedMenus(t, turn)
		compare(turn, mealsRestaurant, len(decode[[]struct{}](t, fmt.Sprintf("turn-%d/meals.json", turn))), offers)
		if turn != 75 { // when the stream was down
			compare(turn, streamRestaurant, streamed[turn], offers)
		}
	}
	for _, turn := range []int{76, 80, 81, 82} {
		compare(turn, streamRestaurant, streamed[turn], summarisedMenus(t, turn, w.Catalogue))
	}

	t.Logf("%v restaurant-turns: predicted %.0f, came %v; mean error %.1f customers (%.0f%%), against %.1f for an even split and %.1f for chance alone",
		cases, predicted, came, missed/cases, 100*missed/came, missedEvenly/cases, noise/cases)
	if missed/came > 0.4 || missed > missedEvenly/2 {
		t.Error("want an error under 40%, and under half that of an even split")
	}
}

func decode[T any](t *testing.T, name string) (value T) {
	t.Helper()
	if err := json.Unmarshal(recorded.Read(t, name), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func ordersByTurn(t *testing.T) map[int]int {
	orders, turn := map[int]int{}, 0
	for line := range bytes.Lines(recorded.Read(t, "stream.log")) {
		var event struct {
			Type string
			Data game.GameStarted
		}
		_ = json.Unmarshal(line, &event) // a handshake is no event
		turn = cmp.Or(event.Data.Turn, turn)
		if event.Type == "client_spawned" {
			orders[turn]++
		}
	}
	return orders
}

// recordedMenus is the restaurants that were open as the turn ended, by id.
func recordedMenus(t *testing.T, turn int) map[string]world.Offer {
	offers := map[string]world.Offer{}
	for _, r := range decode[[]struct {
		ID     string
		IsOpen bool
		Menu   struct{ Items game.Menu }
	}](t, fmt.Sprintf("turn-%d/restaurants.json", turn)) {
		if r.IsOpen {
			offers[r.ID] = world.Offer{Menu: r.Menu.Items}
		}
	}
	return offers
}

// summarisedMenus is the same for a turn of which only summaries survive. Each
// dish stands in at the menu's median price and mean prestige.
func summarisedMenus(t *testing.T, turn int, catalogue *game.Catalogue) map[string]world.Offer {
	rows, err := csv.NewReader(bytes.NewReader(recorded.Read(t, "restaurant_turns.csv"))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	offers := map[string]world.Offer{}
	for _, row := range rows[1:] {
		text := func(column string) string { return row[slices.Index(rows[0], column)] }
		number := func(column string) float64 {
			n, _ := strconv.ParseFloat(text(column), 64)
			return n
		}
		if text("run") != "official" || int(number("turn")) != turn || text("open") != "1" {
			continue
		}
		prestige := number("mean_prestige")
		typical := slices.MinFunc(catalogue.Recipes(), func(a, b game.Recipe) int {
			return cmp.Compare(math.Abs(float64(a.Prestige)-prestige), math.Abs(float64(b.Prestige)-prestige))
		})
		item := game.Menu{{Name: typical.Name, Price: int(number("price_median"))}}
		offers[text("restaurant_id")] = world.Offer{Menu: slices.Repeat(item, int(number("menu_size")))}
	}
	return offers
}
