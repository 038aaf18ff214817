package agents_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/arena"
	"github.com/brigata-di-cucina/cucina/internal/arena/server"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/internal/testkit/rig"
)

// The rivals at the bazaar, whom a test plays.
const vega, lyra = 2, 3

// bazaar is a small game in which the test decides who holds what. The classic
// policy prices each of its dishes at 250, and first expects three customers.
type bazaar struct {
	*rig.Rig
	t *testing.T
}

func atTheBazaar(t *testing.T, flags config.Flags, c rig.Config, test func(t *testing.T, b bazaar)) {
	t.Helper()
	dish := func(name, a, b string) game.Recipe {
		return game.Recipe{Name: name, Prestige: 60, PreparationTimeMs: 4000, Ingredients: game.Stock{a: 1, b: 1}}
	}
	c.Arena.Setup = arena.Setup{Seed: 1, Seats: 3, Customers: 16, Recipes: []game.Recipe{
		dish("Comet Soup", "Salt", "Kelp"), dish("Kelp Tart", "Kelp", "Flour"), dish("Moon Stew", "Ash", "Brine"),
	}}
	c.Arena.Clients = []server.Client{{ID: vega, Key: "vega-key", Name: "Vega"}, {ID: lyra, Key: "lyra-key", Name: "Lyra"}}
	more := c.Settings
	c.Settings = func(s *config.Settings) {
		if s.Strategy, s.Flags = "classic", flags; more != nil {
			more(s)
		}
	}
	rig.Simulate(t, c, func(t *testing.T, r *rig.Rig) { test(t, bazaar{r, t}) })
}

// stockUp plays to the end of the first auction, with bids that leave us the
// makings of one soup and much spare kelp, and Vega plenty of everything.
func (b bazaar) stockUp(more ...game.Bid) {
	b.t.Helper()
	b.Until(1, game.ClosedBid)
	time.Sleep(time.Minute)
	ours := []game.Bid{{Ingredient: "Salt", Price: 3, Quantity: 1}, {Ingredient: "Kelp", Price: 3, Quantity: 20}}
	b.do(rig.Team.ID, game.PlaceBids{Bids: append(ours, more...)})
	var plenty []game.Bid
	for _, name := range b.Arena.Catalogue().Ingredients() {
		plenty = append(plenty, game.Bid{Ingredient: name, Price: 1, Quantity: 50})
	}
	b.do(vega, game.PlaceBids{Bids: plenty})
	b.Until(1, game.Waiting)
	time.Sleep(2 * time.Second)
}

func (b bazaar) do(seat int, call game.Call) {
	b.t.Helper()
	if _, err := b.Arena.Do(seat, call); err != nil {
		b.t.Fatalf("restaurant %d, %+v: %v", seat, call, err)
	}
}

func (b bazaar) post(seat int, side game.Side, quantity int, ingredient string, price int) {
	b.t.Helper()
	b.do(seat, game.CreateEntry{Side: side, Ingredient: ingredient, Quantity: quantity, Price: price})
}

// write sends us a message, and allows time for the answer.
func (b bazaar) write(seat int, text string) {
	b.t.Helper()
	b.do(seat, game.SendMessage{RecipientID: rig.Team.ID, Text: text})
	time.Sleep(2 * time.Second)
}

// expectTrades compares all of our market calls so far, refused ones included.
func (b bazaar) expectTrades(want ...string) {
	b.t.Helper()
	var got []string
	for _, made := range b.Audit().Calls {
		switch call := made.Call.(type) {
		case game.TakeEntry:
			got = append(got, fmt.Sprint("take ", call.EntryID))
		case game.DeleteEntry:
			got = append(got, fmt.Sprint("withdraw ", call.EntryID))
		case game.CreateEntry:
			got = append(got, fmt.Sprint("post ", call))
		}
	}
	if !slices.Equal(got, want) {
		b.t.Errorf("market calls:\n got %q\nwant %q", got, want)
	}
}

// finish plays the match out, and returns the last turn's summary once it has
// checked it against the arena's own books.
func (b bazaar) finish() game.Summary {
	b.t.Helper()
	turns := b.Play()
	summaries := rig.Records[record.Summary](b.Process)
	if len(summaries) == 0 {
		b.t.Fatal("no summary was stored")
	}
	s, truth := summaries[len(summaries)-1].Summary, turns[len(turns)-1]
	if !s.Accounts.Checked || s.Accounts.Unexplained != 0 || s.Balance != truth.Balance || s.Profit != truth.Profit() ||
		s.Orders != truth.Orders || s.Served != truth.Served || s.Waste.Units() != truth.Waste {
		b.t.Errorf("the arena counted %+v, and the summary says:\n%s", truth, s.Markdown)
	}
	return s
}
