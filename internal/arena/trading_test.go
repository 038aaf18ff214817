package arena_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/arena"
	"github.com/brigata-di-cucina/cucina/internal/arena/world"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/game/negotiation"
)

// outsider is a seat with a stream, among traders, just after the auction.
type outsider struct {
	*arena.Match
	t   *testing.T
	now time.Time
}

func amongTraders(t *testing.T, traders int) *outsider {
	setup := arena.Setup{Seed: 1, Recipes: world.Recipes(1, 60), Rivals: slices.Repeat([]string{"trader"}, traders)}
	match, err := arena.NewMatch(setup, arena.Guest{ID: 1})
	if err != nil {
		t.Fatal(err)
	}
	o := &outsider{Match: match, t: t}
	o.Begin(game.Speaking, o.now)
	o.Begin(game.ClosedBid, o.now)
	var bids []game.Bid
	for _, name := range match.World.Catalogue.Ingredients() {
		bids = append(bids, game.Bid{Ingredient: name, Price: 1, Quantity: 9})
	}
	o.do(game.PlaceBids{Bids: bids})
	o.Begin(game.Waiting, o.now)
	return o
}

func (o *outsider) do(call game.Call) {
	o.t.Helper()
	if _, err := o.Game.Do(1, call, o.now); err != nil {
		o.t.Fatal(err)
	}
}

// wait lets the traders make a visit, and returns what they wrote to us.
func (o *outsider) wait() (texts []string) {
	o.now = o.now.Add(10 * time.Second)
	o.Game.Advance(o.now)
	for _, delivery := range o.Game.Events() {
		if message, ok := delivery.Event.(game.DirectMessage); ok && delivery.To == 1 {
			texts = append(texts, message.Text)
		}
	}
	return texts
}

func (o *outsider) entry(side game.Side) game.MarketEntry {
	entries := o.Game.OpenEntries()
	return entries[slices.IndexFunc(entries, func(e game.MarketEntry) bool { return e.Side == side })]
}

func TestATraderOffersOnlyWhatItHasPosted(t *testing.T) {
	t.Parallel()
	o := amongTraders(t, 1)

	texts := o.wait()

	if len(texts) == 0 {
		t.Fatal("it asked nothing of a seat that holds everything")
	}
	for _, text := range texts {
		offered, whole := negotiation.Read(text, o.World.Catalogue).Terms.Trade()
		posted := slices.ContainsFunc(o.Game.OpenEntries(), func(e game.MarketEntry) bool {
			offered.EntryID = e.ID
			return e.Taking() == offered
		})
		if !whole || !posted {
			t.Errorf("%q is not on the market", text)
		}
	}
}

func TestATraderBuysWhatItLacksAtAFairPriceOnly(t *testing.T) {
	t.Parallel()
	o := amongTraders(t, 1)
	lacked, spare := o.entry(game.Buy).Ingredient, o.entry(game.Sell).Ingredient
	o.do(game.CreateEntry{Side: game.Sell, Ingredient: lacked, Quantity: 1, Price: 400})
	o.do(game.CreateEntry{Side: game.Sell, Ingredient: spare, Quantity: 1, Price: 1})
	o.do(game.CreateEntry{Side: game.Sell, Ingredient: lacked, Quantity: 1, Price: 9})

	o.wait()

	if traded := o.Game.Tallies()[0].Traded; traded != 9 {
		t.Errorf("we sold for %d, want only the fair lot of what it lacks", traded)
	}
}

func TestATraderAnswersOffersAndCannotBeDrawnIntoALoop(t *testing.T) {
	t.Parallel()
	o := amongTraders(t, 1)
	lacked := o.entry(game.Buy).Ingredient
	o.wait()
	for _, terms := range []string{"for 5", "for 500", "for 6"} {
		o.do(game.SendMessage{RecipientID: 2, Text: "We sell 1 x " + lacked + " " + terms})
	}

	answers := o.wait()

	if len(answers) != 2 || !strings.HasPrefix(answers[0], "Yes") || !strings.HasPrefix(answers[1], "No") {
		t.Errorf("answers = %q", answers)
	}
}

func TestTradersDealWithEachOther(t *testing.T) {
	t.Parallel()
	o := amongTraders(t, 6)

	o.wait()

	if !slices.ContainsFunc(o.Game.Market(), func(e game.MarketEntry) bool { return e.Status == game.EntryTraded }) {
		t.Errorf("none of %d entries traded", len(o.Game.Market()))
	}
}
