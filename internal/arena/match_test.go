package arena_test

import (
	"reflect"
	"slices"
	"testing"

	"github.com/brigata-di-cucina/cucina/internal/arena"
	"github.com/brigata-di-cucina/cucina/internal/arena/players"
	"github.com/brigata-di-cucina/cucina/internal/arena/rules"
	"github.com/brigata-di-cucina/cucina/internal/arena/world"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/strategy"
)

// play returns each seat's tallies, by name. We are "us".
func play(tb testing.TB, setup arena.Setup, turns int, us players.Player) map[string][]rules.Tally {
	tb.Helper()
	match, err := arena.NewMatch(setup, arena.Guest{ID: 4, Name: "us", Player: us})
	if err != nil {
		tb.Fatal(err)
	}
	tallies := map[string][]rules.Tally{}
	for range turns {
		for _, tally := range match.PlayTurn() {
			tallies[tally.Name] = append(tallies[tally.Name], tally)
		}
	}
	return tallies
}

func mean(tallies []rules.Tally, of func(rules.Tally) int) (total int) {
	for _, tally := range tallies {
		total += of(tally)
	}
	return total / len(tallies)
}

func revenue(t rules.Tally) int { return t.Revenue }

func TestTheSameSeedPlaysTheSameMatch(t *testing.T) {
	t.Parallel()
	for _, name := range world.Names {
		run := func(seed uint64) any {
			return play(t, arena.Setup{World: name, Seed: seed}, 3, players.Ceiling(seed))
		}
		if first := run(1); !reflect.DeepEqual(first, run(1)) || reflect.DeepEqual(first, run(2)) {
			t.Errorf("%s: want the same match for the same seed only", name)
		}
	}
}

// TestRivalsEarnAboutWhatTheRealTeamsDid prints the figures of docs/arena.md.
// The real champion's seven working turns of the final run averaged 22,500.
func TestRivalsEarnAboutWhatTheRealTeamsDid(t *testing.T) {
	t.Parallel()
	all := map[string][]rules.Tally{}
	for seed := range uint64(6) {
		for name, tallies := range play(t, arena.Setup{Seed: seed}, 12, players.Idle{}) {
			all[name] = append(all[name], tallies...)
		}
	}
	if len(all) != arena.FieldSize {
		t.Errorf("%d seats", len(all))
	}
	for _, want := range []struct {
		name                 string
		revenue, menu, units [2]int
	}{
		{"champion", [2]int{19_000, 28_000}, [2]int{265, 287}, [2]int{1500, 1800}},
		{"wholesaler", [2]int{9_000, 16_000}, [2]int{60, 162}, [2]int{1000, 2400}},
		{"premium", [2]int{7_000, 14_000}, [2]int{59, 60}, [2]int{1450, 1750}},
	} {
		tallies := all[want.name]
		got := []int{mean(tallies, revenue), mean(tallies, func(t rules.Tally) int { return t.MenuSize }), mean(tallies, func(t rules.Tally) int { return t.Bought })}
		best := slices.MaxFunc(tallies, func(a, b rules.Tally) int { return a.Revenue - b.Revenue })
		t.Logf("%s: revenue, menu and units in a mean turn %v; best turn %d", want.name, got, best.Revenue)
		for i, limits := range [][2]int{want.revenue, want.menu, want.units} {
			if got[i] < limits[0] || got[i] > limits[1] {
				t.Errorf("%s: %d is outside %v", want.name, got[i], limits)
			}
		}
	}
	if idle := all["idle-1"][11]; idle.Balance != game.OpeningBalance+12*game.Stipend {
		t.Errorf("doing nothing ends with %d", idle.Balance)
	}
}

func TestCeilingDoublesTheChampionOnlyWhereBudgetsDoNotBind(t *testing.T) {
	t.Parallel()
	tallies := play(t, arena.Setup{Seed: 1}, 12, players.Ceiling(1))
	ratio := float64(mean(tallies["us"], rules.Tally.Profit)) / float64(mean(tallies["champion"], rules.Tally.Profit))
	if ratio < 1.6 || ratio > 2.4 {
		t.Errorf("recorded: ceiling makes %.2f times the champion's profit", ratio)
	}
	if got := mean(play(t, arena.Setup{World: "rulebook", Seed: 1}, 3, players.Ceiling(1))["us"], revenue); got != 0 {
		t.Errorf("rulebook: ceiling takes %d a turn", got)
	}
}

// spy bids one price for ten units of everything, and keeps what it was shown.
type spy struct {
	players.Idle
	price int
	seen  strategy.Snapshot
}

func (s *spy) Bids(snapshot strategy.Snapshot) (bids []game.Bid) {
	s.seen = snapshot
	for _, name := range snapshot.Catalogue.Ingredients() {
		bids = append(bids, game.Bid{Ingredient: name, Price: s.price, Quantity: 10})
	}
	return bids
}

func TestPayingMoreWinsScarceStock(t *testing.T) {
	t.Parallel()
	won := func(price int) int {
		return play(t, arena.Setup{World: "rulebook", Seed: 1}, 1, &spy{price: price})["us"][0].Bought
	}
	if low, high := won(1), won(3); low > 500 || high < 530 {
		t.Errorf("of 620 units, a bid of 1 wins %d and a bid of 3 wins %d", low, high)
	}
}

func TestASnapshotHoldsWhatThePublicRoutesShowed(t *testing.T) {
	t.Parallel()
	recipes := world.Recipes(1, 20)
	for seed, checked := uint64(0), map[bool]bool{}; len(checked) < 2; seed++ {
		w, _ := world.New("random", seed, game.NewCatalogue(recipes))
		if !w.Shifting || checked[w.MealsHidden] {
			continue
		}
		checked[w.MealsHidden] = true
		us := &spy{price: 1}
		tallies := play(t, arena.Setup{World: "random", Seed: seed, Seats: 3, Customers: 10, Recipes: recipes, FirstTurn: 101}, 20, us)

		s := us.seen
		last := s.History[len(s.History)-1]
		if s.Self != 4 || s.Turn != 120 || s.Balance != tallies["us"][19].Opening || len(s.History) != strategy.Window || last.Turn != 119 {
			t.Errorf("self %d, turn %d, balance %d, %d turns up to %d", s.Self, s.Turn, s.Balance, len(s.History), last.Turn)
		}
		if _, ours := last.Meals[4]; !ours || (len(last.Meals) == 1) != w.MealsHidden {
			t.Errorf("meals of %d restaurants, when hidden is %v", len(last.Meals), w.MealsHidden)
		}
		if len(last.Offered) != len(s.Catalogue.Ingredients()) || len(last.Bids) == 0 || len(last.Restaurants) != 3 {
			t.Errorf("%d offered, %d bids, %d restaurants", len(last.Offered), len(last.Bids), len(last.Restaurants))
		}
		if len(s.Facts) == 0 || s.Facts[0].Turn < s.History[0].Turn || s.Facts[len(s.Facts)-1].Turn > 119 || len(s.Profiles) != len(w.Customers) {
			t.Errorf("%d profiles, facts %v", len(s.Profiles), s.Facts)
		}
	}
}

func BenchmarkMatchInMemory(b *testing.B) {
	for b.Loop() {
		play(b, arena.Setup{Seed: 1}, 12, players.Idle{})
	}
}
