package daemon_test

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/arena"
	"github.com/brigata-di-cucina/cucina/internal/arena/rules"
	"github.com/brigata-di-cucina/cucina/internal/arena/server"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/internal/testkit/llmtest"
	"github.com/brigata-di-cucina/cucina/internal/testkit/rig"
)

var neighbour = server.Client{ID: 2, Key: "neighbour-key"}

// rush is one real-time turn on loopback in which every customer comes to us and
// the stock covers them all. The scraper runs throughout, and the model hangs.
type rush struct {
	seed      uint64
	customers int
	speed     float64
	serving   time.Duration
	roundTrip time.Duration  // added to every request
	meanwhile func(*rig.Rig) // repeated while customers arrive
}

func (s rush) play(b *testing.B) (*stopwatch, rules.Tally) {
	const brief = 250 * time.Millisecond
	// A new daemon's first reads are paced at four a game second, and its plan waits for them.
	speaking := brief + time.Duration(float64(time.Second)/s.speed)
	var recipes []game.Recipe
	var menu game.Menu
	var bids []game.Bid
	for i := range 20 {
		name, ingredient := fmt.Sprintf("Dish %c", 'A'+i), fmt.Sprintf("Spice %c", 'A'+i)
		recipes = append(recipes, game.Recipe{Name: name, PreparationTimeMs: 5000, Prestige: 50, Ingredients: game.Stock{ingredient: 1}})
		menu = append(menu, game.MenuItem{Name: name, Price: 100})
		bids = append(bids, game.Bid{Ingredient: ingredient, Price: 1, Quantity: 95})
	}
	watch := &stopwatch{catalogue: game.NewCatalogue(recipes), roundTrip: s.roundTrip}
	r := rig.Loopback(b, rig.Config{
		Wrap: watch.wrap, Model: llmtest.New(llmtest.Sequence(llmtest.Hang())), Database: true,
		Settings: func(s *config.Settings) { s.IntelInterval = 200 * time.Millisecond },
		Arena: server.Config{
			Setup:   arena.Setup{Seed: s.seed, Seats: 2, Customers: s.customers, Recipes: recipes},
			Clients: []server.Client{neighbour}, Speed: s.speed,
			Phases: arena.Lengths{
				game.Speaking: speaking, game.ClosedBid: brief, game.Waiting: 2 * brief, game.Serving: s.serving, game.Stopped: brief,
			},
		},
	})
	do := func(seat server.Client, call game.Call) {
		if _, err := r.Arena.Do(seat.ID, call); err != nil {
			b.Fatal(err)
		}
	}
	// No first turn's budget buys for such a crowd, so the neighbour gives us its stock.
	r.Until(1, game.ClosedBid)
	r.AwaitView(func(v state.View) bool { return len(v.Bids) > 0 })
	do(rig.Team, game.PlaceBids{Bids: bids})
	do(neighbour, game.PlaceBids{Bids: bids})
	r.AwaitView(func(v state.View) bool { return v.MenuFinal })
	for i, bid := range bids {
		do(neighbour, game.CreateEntry{Side: game.Sell, Ingredient: bid.Ingredient, Quantity: bid.Quantity})
		do(rig.Team, game.TakeEntry{EntryID: i + 1})
	}
	do(rig.Team, game.SaveMenu{Items: menu})

	r.Until(1, game.Serving)
	for end := time.Now().Add(s.serving / 2); s.meanwhile != nil && time.Now().Before(end); {
		s.meanwhile(r)
	}
	return watch, r.Play()[0]
}

// BenchmarkReaction times, at the server, an event's leaving to the arrival of
// the call that it prompts, against plain HTTP round trips in the same turns.
// Customers come in 45 batches, so in a quiet turn most come alone, and in one as
// busy as the real champion's most come with others.
func BenchmarkReaction(b *testing.B) {
	for _, customers := range []int{15, 110} {
		b.Run(fmt.Sprint(customers, "-customers"), func(b *testing.B) {
			for b.Loop() {
				measureReaction(b, customers)
			}
		})
	}
}

func measureReaction(b *testing.B, customers int) {
	var bare, toCook, toServe []time.Duration
	for seed := uint64(1); len(toCook) < 400; seed++ {
		turn := rush{seed: seed, customers: customers, speed: 60, serving: 3 * time.Second}
		turn.meanwhile = func(r *rig.Rig) {
			time.Sleep(53 * time.Millisecond)
			bare = append(bare, bareCall(b, r.Settings.Game.BaseURL))
		}
		watch, _ := turn.play(b)
		toCook, toServe = append(toCook, watch.toCook...), append(toServe, watch.toServe...)
	}
	b.ReportMetric(percentile(bare, 50), "bare-p50-ms")
	for name, times := range map[string][]time.Duration{"cook": toCook, "serve": toServe} {
		b.ReportMetric(percentile(times, 50)/percentile(bare, 50), name+"-p50/bare")
		b.ReportMetric(percentile(times, 99), name+"-p99-ms")
	}
}

// BenchmarkHundredAtOnce shows that calls overlap.
func BenchmarkHundredAtOnce(b *testing.B) {
	for b.Loop() {
		watch, turn := rush{customers: 100, speed: 1, serving: 3 * time.Second, roundTrip: 50 * time.Millisecond}.play(b)
		b.ReportMetric(float64(turn.Cooked), "cooking")
		b.ReportMetric(percentile(watch.toCook, 100), "slowest-ms")
	}
}

// BenchmarkCrowd sends one restaurant ten times the whole real game's customers,
// at ten times its speed.
func BenchmarkCrowd(b *testing.B) {
	for b.Loop() {
		_, turn := rush{customers: 2500, speed: 10, serving: 18 * time.Second}.play(b)
		b.ReportMetric(float64(turn.Orders), "orders")
		b.ReportMetric(float64(turn.Orders-turn.Served), "lost")
		b.ReportMetric(float64(turn.Wrong+turn.Unordered+turn.Refused), "mistakes")
	}
}

func bareCall(b *testing.B, url string) time.Duration {
	const call = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"prepare_dish","arguments":{"dish_name":"Dish A"}}}`
	request, _ := http.NewRequest(http.MethodPost, url+"/mcp", strings.NewReader(call))
	request.Header = http.Header{
		"X-Api-Key": {neighbour.Key}, "Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"},
	}
	start := time.Now()
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		b.Error(err)
		return 0
	}
	defer response.Body.Close()
	_, _ = io.Copy(io.Discard, response.Body)
	return time.Since(start)
}

func percentile(times []time.Duration, percent int) (milliseconds float64) {
	slices.Sort(times)
	return times[(len(times)-1)*percent/100].Seconds() * 1000
}
