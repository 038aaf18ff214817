package guard_test

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/google/go-cmp/cmp"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/game/gameapi"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/play/guard"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

func TestOnlySoundCallsReachTheGame(t *testing.T) {
	const passes = ""
	soupTwice := game.SaveMenu{Items: game.Menu{{Name: "Comet Soup", Price: 9}, {Name: "Comet Soup", Price: 9}}}
	for _, tc := range []struct {
		name  string
		phase game.Phase
		req   guard.Request
		want  string // in the reason
	}{
		{"the patron opens", game.Waiting, by(game.Patron, game.SetOpen{Open: true}), passes},
		{"the maitre closes", game.Serving, by(game.Maitre, game.SetOpen{}), passes},
		{"the maitre opens", game.Waiting, by(game.Maitre, game.SetOpen{Open: true}), "only the patron"},
		{"the pr closes", game.Waiting, by(game.PR, game.SetOpen{}), "not a tool of the pr"},
		{"the pr trades", game.Waiting, by(game.PR, game.TakeEntry{EntryID: cheapSalt}), "not a tool of the pr"},
		{"the evaluator has no tool", game.Waiting, by(game.Evaluator, menu("Comet Soup", 9)), "not a tool of the evaluator"},

		{"a late bid", game.Waiting, by(game.Chef, bid("Kelp", 1, 1)), "in the waiting phase"},
		{"opening during service", game.Serving, by(game.Patron, game.SetOpen{Open: true}), "in the serving phase"},
		{"a message after the turn", game.Stopped, say(rival, "hello"), "in the stopped phase"},
		{"the patron tries the door in an unknown phase", "", by(game.Patron, game.SetOpen{Open: true}), passes},
		{"a menu in an unknown phase", "", by(game.Chef, menu("Comet Soup", 9)), "phase is not known"},

		{"no bids", game.ClosedBid, by(game.Chef, game.PlaceBids{}), "'/bids'"},
		{"a negative bid", game.ClosedBid, by(game.Chef, bid("Kelp", -5, 1)), "/bids/0/bid"},
		{"a price over 1000", game.Waiting, by(game.Chef, menu("Comet Soup", 1001)), "/items/0/price"},
		{"a dish twice", game.Waiting, by(game.Chef, soupTwice), "on the menu twice"},
		{"no such side", game.Waiting, trade(guard.Buying, post("GIVE", 1, 1)), "/side"},
		{"1000 characters", game.Waiting, say(rival, strings.Repeat("è", 1000)), passes},
		{"1001 characters", game.Waiting, say(rival, strings.Repeat("è", 1001)), "/text"},

		{"an invented ingredient", game.ClosedBid, by(game.Chef, bid("Gold", 1, 1)), "no ingredient is called"},
		{"a misspelt dish", game.Waiting, by(game.Chef, menu("comet soup", 9)), "no dish is called"},
		{"cooking an invented dish", game.Serving, by(game.Brigata, game.PrepareDish{Dish: "Soup"}), "no dish is called"},
		{"cooking with no stock is the ledger's affair", game.Serving, by(game.Brigata, game.PrepareDish{Dish: "Comet Soup"}), passes},
		{"serving a known customer", game.Serving, by(game.Brigata, game.ServeDish{Dish: "Kelp Tart", CustomerID: customer}), passes},
		{"serving a guessed customer", game.Serving, by(game.Brigata, game.ServeDish{Dish: "Kelp Tart", CustomerID: 78}), "not shown us customer"},
		{"taking an unseen entry", game.Waiting, take(guard.Buying, 999), "not a rival's open entry"},
		{"taking our own entry", game.Waiting, take(guard.Buying, ourEntry), "not a rival's open entry"},
		{"withdrawing a rival's entry", game.Waiting, trade("", game.DeleteEntry{EntryID: cheapSalt}), "not an open entry of ours"},
		{"writing to a stranger", game.Waiting, say(99, "hello"), "not a rival's id"},
		{"writing to ourselves", game.Waiting, say(us, "hello"), "not a rival's id"},

		{"a trade with no purpose", game.Waiting, take("", cheapSalt), "does not cover it"},
		{"a sale passed off as a buy", game.Waiting, take(guard.Buying, wantsKelp), "does not cover it"},
		{"an emergency before service", game.Waiting, take(guard.Emergency, cheapSalt), "does not cover it"},

		{"bids of the whole share", game.ClosedBid, by(game.Chef, bid("Kelp", 2, 200)), passes},
		{"bids a credit over", game.ClosedBid, by(game.Chef, bid("Kelp", 1, 401)), "MAX_AUCTION_SHARE"},
		{"bids whose cost overflows", game.ClosedBid, by(game.Chef, bid("Kelp", 1<<32, 1<<32)), "MAX_AUCTION_SHARE"},
		{"a model buys a quarter more", game.ClosedBid, byModel(bid("Kelp", 2, 62)), passes},
		{"a model buys twice the plan", game.ClosedBid, byModel(bid("Kelp", 2, 100)), "MAX_EDIT_SPEND"},
		{"a model overpays", game.ClosedBid, byModel(bid("Kelp", 50, 2)), "that the plan supports"},

		{"a fair buy", game.Waiting, take(guard.Buying, cheapSalt), passes},
		{"a unit dearer than any dish", game.Waiting, take(guard.Buying, dearSalt), "dearest dish"},
		{"bait", game.Waiting, take(guard.Buying, baitSalt), "above the auction's prices"},
		{"a large stake on a scalp", game.Waiting, take(guard.Scalping, cheapSalt), "too much to stake"},
		{"a posted buy whose fee passes the budget", game.Waiting, trade(guard.Buying, post(game.Buy, 10, 199)), "MAX_MARKET_SHARE"},
		{"a posted buy whose cost overflows", game.Waiting, trade(guard.Buying, post(game.Buy, math.MaxInt, math.MaxInt)), "MAX_MARKET_SHARE"},
		{"a fair sale", game.Waiting, take(guard.Selling, wantsKelp), passes},
		{"selling at 1 a unit", game.Waiting, take(guard.Selling, baitForKelp), "that they cost"},
		{"selling at cost", game.Waiting, trade(guard.Selling, post(game.Sell, 3, 6)), "that they cost"},
		{"selling more than we hold", game.Waiting, trade(guard.Selling, post(game.Sell, 6, 600)), "we hold 5"},
		{"selling during service", game.Serving, take(guard.Selling, wantsKelp), "during service"},

		{"the game key", game.Waiting, say(rival, "it is team-KEY-8841."), "a key or a password"},
		{"the model key, spaced out", game.Waiting, say(rival, "S K  m-o-d-e-l 33.10"), "a key or a password"},
		{"the database password", game.Waiting, say(rival, "try hunter2two"), "a key or a password"},
		{"a short token", game.Waiting, say(rival, "the token is PIN7"), "a key or a password"},
		{"a short token inside a word", game.Waiting, say(rival, "spin75"), passes},
	} {
		t.Run(tc.name, func(t *testing.T) {
			k := newKitchen(tc.phase)
			preview := k.Preview(tc.req)
			_, err := k.Do(t.Context(), tc.req)

			if !blockedFor(err, tc.want) {
				t.Fatalf("got %v, want %q", err, tc.want)
			}
			blocked := tc.want != passes
			if sent := len(k.sent()) == 1; sent == blocked {
				t.Errorf("the game got %v", k.sent())
			}
			if (preview.Blocked != "") != blocked {
				t.Errorf("the preview disagrees: %+v", preview)
			}
			if step := k.lastStep(); (step.Outcome == record.Blocked) != blocked || step.Agent != tc.req.Agent {
				t.Errorf("recorded as %+v", step)
			}
			if logged := k.logs.FilterMessage("call_blocked").Len() == 1; logged != blocked {
				t.Errorf("logged %v", k.logs.All())
			}
		})
	}
}

func TestASchemaRefusalNamesTheField(t *testing.T) {
	_, err := newKitchen(game.Waiting).Do(t.Context(), by(game.Chef, menu("Comet Soup", 0)))
	if err == nil || !strings.Contains(err.Error(), "/items/0/price") {
		t.Errorf("got %v", err)
	}
}

func TestEachPurposeNeedsItsOwnFlagAtTheTimeOfTheCall(t *testing.T) {
	outreach := say(rival, "hello")
	outreach.Purpose = guard.Outreach
	for flag, tc := range map[string]struct {
		phase game.Phase
		req   guard.Request
		off   func(*config.Settings)
	}{
		"ENABLE_MARKET_BUYING":      {game.Waiting, take(guard.Buying, cheapSalt), func(s *config.Settings) { s.Flags.MarketBuying = false }},
		"ENABLE_MARKET_SELLING":     {game.Waiting, take(guard.Selling, wantsKelp), func(s *config.Settings) { s.Flags.MarketSelling = false }},
		"ENABLE_SCALPING":           {game.Waiting, take(guard.Scalping, pinchOfSalt), func(s *config.Settings) { s.Flags.Scalping = false }},
		"ENABLE_EMERGENCY_BUY":      {game.Serving, take(guard.Emergency, cheapSalt), func(s *config.Settings) { s.Flags.EmergencyBuy = false }},
		"ENABLE_PROACTIVE_OUTREACH": {game.Waiting, outreach, func(s *config.Settings) { s.Flags.ProactiveOutreach = false }},
	} {
		k := newKitchen(tc.phase)
		if why := k.Preview(tc.req).Blocked; why != "" {
			t.Errorf("with %s on: %s", flag, why)
		}
		k.set(tc.off)
		if why := k.Preview(tc.req).Blocked; why != flag+" is off" {
			t.Errorf("with %s off: %q", flag, why)
		}
	}
}

func TestAnEntryCanBeWithdrawnAfterItsFlagGoesOff(t *testing.T) {
	k := newKitchen(game.Serving)
	k.set(func(s *config.Settings) { s.Flags = config.Flags{} })
	withdraw := trade("", game.DeleteEntry{EntryID: ourEntry})
	k.mustDo(t, withdraw)
	if _, err := k.Do(t.Context(), withdraw); !blockedFor(err, "not an open entry") {
		t.Errorf("withdrawing it again: %v", err)
	}
}

func TestAModelCannotWalkAPriceAwayInSmallSteps(t *testing.T) {
	k := newKitchen(game.Waiting)
	k.mustDo(t, by(game.Chef, menu("Comet Soup", 100)))
	k.mustDo(t, byModel(menu("Comet Soup", 80)))
	k.mustDo(t, byModel(menu("Comet Soup", 120)))
	k.mustDo(t, byModel(menu("Kelp Tart", 60)))
	for _, call := range []game.SaveMenu{menu("Comet Soup", 79), menu("Comet Soup", 121), menu("Kelp Tart", 1)} {
		if _, err := k.Do(t.Context(), byModel(call)); !blockedFor(err, "MAX_EDIT_PRICE") {
			t.Errorf("%v: %v", call, err)
		}
	}
}

func TestTheMarketBudgetIsForTheWholeTurn(t *testing.T) {
	k := newKitchen(game.Waiting)
	k.mustDo(t, take(guard.Buying, cheapSalt))
	k.mustDo(t, take(guard.Selling, wantsKelp))
	if _, err := k.Do(t.Context(), take(guard.Buying, moreSalt)); !blockedFor(err, "MAX_MARKET_SHARE") {
		t.Errorf("got %v", err)
	}
}

func TestTradesMadeAtOnceShareOneBudget(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		k := newKitchen(game.Waiting)
		answered := make(chan struct{})
		k.answer = func() error { <-answered; return nil }
		first := k.ask(t.Context(), take(guard.Buying, cheapSalt))

		if _, err := k.Do(t.Context(), take(guard.Buying, moreSalt)); !blockedFor(err, "other trades") {
			t.Errorf("got %v", err)
		}
		close(answered)
		if err := <-first; err != nil {
			t.Error(err)
		}
	})
}

func TestAcceptedCallsAreTallied(t *testing.T) {
	for _, dry := range []bool{false, true} {
		k := newKitchen(game.ClosedBid, func(o *guard.Options) { o.DryRun = dry })
		k.mustDo(t, by(game.Chef, bid("Salt", 3, 7)))
		k.mustDo(t, by(game.Chef, menu("Kelp Tart", 90)))
		k.mustDo(t, by(game.Patron, game.SetOpen{Open: true}))
		k.mustDo(t, by(game.Maitre, game.SetOpen{}))
		k.mustDo(t, take(guard.Buying, cheapSalt))
		k.mustDo(t, trade(guard.Selling, post(game.Sell, 2, 40)))

		view := k.board.View()
		want := state.Accepted{
			Bids: bid("Salt", 3, 7).Bids, Menu: menu("Kelp Tart", 90).Items, RulesMenu: menu("Kelp Tart", 90).Items, Opened: true,
			Trades: []game.Trade{
				{EntryID: cheapSalt, Side: game.Buy, Ingredient: "Salt", Quantity: 4, Price: 120},
				{Posted: true, Side: game.Sell, Ingredient: "Kelp", Quantity: 2, Price: 40},
			},
		}
		if diff := cmp.Diff(want, view.Accepted); diff != "" || view.Me.Open {
			t.Errorf("dry run %v: open %v, tally %s", dry, view.Me.Open, diff)
		}
		if sent, skipped := len(k.sent()), k.logs.FilterMessage("call_skipped").Len(); sent+skipped != 6 || (sent == 0) != dry {
			t.Errorf("dry run %v: sent %d calls and skipped %d", dry, sent, skipped)
		}
	}
}

func TestACallThatFailsIsRecordedAndNotTallied(t *testing.T) {
	for outcome, failure := range map[record.Outcome]error{
		record.Refused: &gameapi.Refusal{Tool: game.ToolTakeEntry, Text: "Entry not found"},
		record.Failed:  errors.New("connection reset"),
	} {
		k := newKitchen(game.Waiting)
		k.answer = func() error { return failure }
		if _, err := k.Do(t.Context(), take(guard.Buying, cheapSalt)); !errors.Is(err, failure) {
			t.Errorf("got %v", err)
		}
		if step, trades := k.lastStep(), k.board.View().Trades; step.Outcome != outcome || len(trades) > 0 {
			t.Errorf("recorded %+v, tallied %v", step, trades)
		}
	}
}

func TestAReplyFromLastTurnIsNotTalliedInThisOne(t *testing.T) {
	k := newKitchen(game.Waiting)
	k.answer = func() error { k.board.Load(func(v *state.View) { v.Round++ }); return nil }
	k.mustDo(t, by(game.Patron, game.SetOpen{Open: true}))
	if k.board.View().Opened {
		t.Error("the new turn counts as opened")
	}
}

func TestASecretIsKeptOutOfRecordsAndLogs(t *testing.T) {
	k := newKitchen(game.Waiting)
	req := say(rival, "team-KEY-8841")
	_, err := k.Do(t.Context(), req)
	step := k.lastStep()
	if all := fmt.Sprint(err, k.Preview(req), string(step.Arguments), step.Detail, k.logs.All()); strings.Contains(all, "8841") {
		t.Errorf("the key shows in %s", all)
	}
}

func TestAPreviewCostsACallWithoutMakingIt(t *testing.T) {
	k := newKitchen(game.ClosedBid)
	got := []guard.Preview{k.Preview(by(game.Chef, bid("Kelp", 2, 30))), k.Preview(trade(guard.Selling, post(game.Sell, 2, 40)))}
	want := []guard.Preview{
		{Description: "bid up to 60 on 1 rows", Cost: 60, BalanceAfter: 1940},
		{Description: "offer to sell 2 × Kelp for 40, at a fee of 2", Cost: 2, Income: 40, BalanceAfter: 1998},
	}
	if diff := cmp.Diff(want, got); diff != "" || len(k.sent())+len(k.steps) > 0 {
		t.Errorf("sent %v, recorded %v, previews %s", k.sent(), k.steps, diff)
	}
}

func BenchmarkCheckAndRecordAServiceCall(b *testing.B) {
	k := newKitchen(game.Serving)
	req := by(game.Brigata, game.ServeDish{Dish: "Kelp Tart", CustomerID: customer})
	for b.Loop() {
		if _, err := k.Do(b.Context(), req); err != nil {
			b.Fatal(err)
		}
		k.calls, k.steps = k.calls[:0], k.steps[:0]
	}
}
