package chef

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/brigata-di-cucina/cucina/internal/arena/server"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/testkit/llmtest"
)

func wantEqual[T any](t *testing.T, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func TestChefBidsAndSetsTheMenuOnceHoweverOftenItIsTold(t *testing.T) {
	atBench(t, nil, func(t *testing.T, b *bench) {
		b.play(game.Speaking, game.ClosedBid)
		b.tell(Directive{})
		b.play(game.Waiting)
		b.tell(Directive{})

		view := b.Board.View()
		wantEqual(t, []game.PlaceBids{{Bids: view.Plan.Bids()}}, calls[game.PlaceBids](b))
		wantEqual(t, []game.SaveMenu{{Items: view.Plan.RecipePool}, {Items: view.Policy.Menu(view.Won)}}, calls[game.SaveMenu](b))
		wantEqual(t, view.Plan.IngredientNeeds, view.Won)
		wantEqual(t, view.Plan.Forecast, view.Forecast)
		wantEqual(t, []int{14, 14}, b.announced())
	})
}

func TestARestartedChefSavesTheMenuAgainOnlyIfTheServerHasAnother(t *testing.T) {
	atBench(t, nil, func(t *testing.T, b *bench) {
		b.play(game.Speaking, game.ClosedBid, game.Waiting)
		menu := b.Board.View().Menu
		b.hire()
		b.tell(Directive{})
		wantEqual(t, 2, len(calls[game.SaveMenu](b)))

		if _, err := b.arena.Do(1, game.SaveMenu{Items: game.Menu{{Name: menu[0].Name, Price: 7}}}); err != nil {
			t.Fatal(err)
		}
		b.hire()
		b.tell(Directive{})
		wantEqual(t, []game.SaveMenu{{Items: menu}}, calls[game.SaveMenu](b)[2:])
	})
}

func TestChefBidsForLessWhenTheBalanceHasFallen(t *testing.T) {
	atBench(t, nil, func(t *testing.T, b *bench) {
		b.play(game.Speaking)
		b.hidden.Store(true)
		b.lost.Store(1500)
		b.play(game.ClosedBid)
		view := b.Board.View()
		if cost := game.BidCost(view.Bids); cost < 80 || cost > 100 || view.Forecast.Spend != float64(cost) {
			t.Errorf("the bids cost %d, with the forecast %+v", cost, view.Forecast)
		}
	})
}

func TestChefRepeatsWhatWasLost(t *testing.T) {
	for _, fault := range []server.Fault{server.LostRequest, server.LostReply, server.HungReply, server.ThrottledCalls, server.FailingReads} {
		t.Run(string(fault), func(t *testing.T) {
			atBench(t, nil, func(t *testing.T, b *bench) {
				for _, phase := range []game.Phase{game.ClosedBid, game.Waiting} {
					b.reach(phase)
					if err := b.arena.Inject(1, fault); err != nil {
						t.Fatal(err)
					}
					b.direct(phase)
				}
				b.reach(game.Serving)
				if view := b.Board.View(); view.Bids == nil || !view.MenuFinal || view.Won.Units() != view.Plan.IngredientNeeds.Units() {
					t.Errorf("after %v: %+v", b.story(), view.Tally)
				}
			})
		})
	}
}

func TestChefRepeatsABidThatWasTooEarlyUntilItIsTakenOnce(t *testing.T) {
	atBench(t, nil, func(t *testing.T, b *bench) {
		b.reach(game.Speaking)
		b.direct(game.ClosedBid)
		b.play(game.ClosedBid)
		time.Sleep(10 * time.Second)
		story := b.story()
		wantEqual(t, []string{"closed_bid rules refused", "save_menu rules done", "closed_bid rules refused", "closed_bid rules done"}, slices.Compact(slices.Clone(story)))
		if len(story) > 45 || story[len(story)-2] != "closed_bid rules refused" || !b.Board.View().Limits.IsZero() {
			t.Errorf("%d steps, and the limits %+v", len(story), b.Board.View().Limits)
		}
	})
}

func TestChefWaitsBrieflyForStockThatLags(t *testing.T) {
	atBench(t, nil, func(t *testing.T, b *bench) {
		b.play(game.ClosedBid)
		b.hidden.Store(true)
		b.play(game.Waiting)
		b.hidden.Store(false)
		time.Sleep(2 * time.Second)
		wantEqual(t, []int{14, 14}, b.announced())
	})
}

func TestChefSaysWhenNothingCanBeCooked(t *testing.T) {
	atBench(t, script("Fine.", "{}", "{}"), func(t *testing.T, b *bench) {
		b.play(game.Waiting) // the auction was missed
		time.Sleep(4 * time.Second)
		wantEqual(t, []int{0}, b.announced())
		if !b.Board.View().MenuFinal || len(calls[game.SaveMenu](b))+len(b.model.Requests()) > 0 {
			t.Errorf("after %v: %+v", b.story(), b.Board.View().Tally)
		}
	})
}

func TestChefHoldsOneConversationATurn(t *testing.T) {
	atBench(t, script("Demand is thin.", "{}", "{}"), func(t *testing.T, b *bench) {
		b.adapts = true
		b.play(game.Speaking, game.ClosedBid)
		b.hire() // the conversation is on the board, not in the Chef
		b.tell(Directive{})
		b.play(game.Waiting, game.Speaking)

		asked := b.model.Requests()
		if len(asked) != 4 {
			t.Fatalf("%d requests", len(asked))
		}
		wantEqual(t, [][]string{{"what_if", "propose_menu"}, {"closed_bid"}, {"save_menu"}}, [][]string{asked[0].Tools, asked[1].Tools, asked[2].Tools})
		if text := asked[2].Text(); !strings.Contains(text, "Its reasons:") || !strings.Contains(text, "Demand is thin.") || len(asked[3].Messages) != 2 {
			t.Errorf("the next turn began with %d messages, after:\n%s", len(asked[3].Messages), text)
		}
		wantEqual(t, []string{
			"analysis model done", "closed_bid rules done", "save_menu rules done", "bid_review model done",
			"save_menu rules done", "menu_review model done", "analysis model done",
		}, b.story())
	})
}

func TestChefSkipsARequestThatCanChangeNothing(t *testing.T) {
	atBench(t, script("Fine.", "{}", "{}"), func(t *testing.T, b *bench) {
		settings := b.Settings.Get()
		settings.Limits.EditSpend = 0
		b.Settings.Set(settings)
		b.play(game.Speaking, game.ClosedBid, game.Waiting) // classic weighs no proposal, and the bids may not move

		if asked := b.model.Requests(); len(asked) != 1 || !asked[0].Offers("save_menu") || !strings.Contains(asked[0].Last(), "The classic engine plans") {
			t.Errorf("%d requests, after %v", len(asked), b.story())
		}
	})
}

func TestChefSendsEverythingOnTimeWhileTheModelHangs(t *testing.T) {
	atBench(t, llmtest.Sequence(llmtest.Hang()), func(t *testing.T, b *bench) {
		b.play(game.Speaking, game.ClosedBid)
		bid := b.Board.View().Bids != nil
		b.play(game.Waiting)
		if !bid || !b.Board.View().MenuFinal || !slices.Contains(b.story(), "bid_review fallback done") {
			t.Errorf("%v", b.story())
		}
	})
}

func TestChefsEditsSurviveAChangeOfStockWithoutCompounding(t *testing.T) {
	atBench(t, script("Fine.", "{}", `{"prices":[{"percent":-10}]}`), func(t *testing.T, b *bench) {
		b.allowLoss(0.2)
		b.play(game.ClosedBid, game.Waiting)
		b.tell(StockChanged{})

		menus, view := calls[game.SaveMenu](b), b.Board.View()
		if len(menus) != 5 || len(view.Edits) != 1 || view.Edits[0].Description != "14 prices lowered" || view.Forecast != view.Edits[0].After {
			t.Fatalf("%d menus, edits %+v", len(menus), view.Edits)
		}
		wantEqual(t, menus[1].Items[0].Price*9/10, menus[2].Items[0].Price)
		wantEqual(t, menus[2], menus[4])
		wantEqual(t, []int{14, 14, 14}, b.announced())
	})
}

func TestChefRestoresTheEnginesMenuWhenAnEditsReplyIsLost(t *testing.T) {
	slow := llmtest.Call("save_menu", `{"prices":[{"percent":5}]}`)
	slow.Delay = 2 * time.Second
	atBench(t, llmtest.Sequence(llmtest.Call("closed_bid", "{}"), slow, llmtest.Say("Oh.")), func(t *testing.T, b *bench) {
		b.allowLoss(0.2)
		b.play(game.ClosedBid, game.Waiting)
		if err := b.arena.Inject(1, server.LostReply); err != nil {
			t.Fatal(err)
		}
		b.reach(game.Serving)
		served, _ := b.Game.Me(t.Context())
		wantEqual(t, b.Board.View().Plan.RecipePool, served.Menu)
		if story := b.story(); !slices.Contains(story, "save_menu model failed") || story[len(story)-1] != "save_menu fallback done" {
			t.Error(story)
		}
	})
}

func TestChefsNotesExpireAndOutliveARestart(t *testing.T) {
	script := llmtest.Sequence(llmtest.Say("Quiet.\n- **NOTE Prices:** too high\nNOTE prices: about right"), llmtest.Say("Quiet."))
	atBench(t, script, func(t *testing.T, b *bench) {
		b.adapts = true
		b.play(game.Speaking, game.Speaking)
		b.hire()
		b.play(game.Speaking, game.Speaking, game.Speaking)

		var reminded []bool
		for _, request := range b.model.Requests() {
			reminded = append(reminded, strings.Contains(request.Last(), "Your notes:\n- prices: about right\n\n"))
		}
		wantEqual(t, []bool{false, true, true, true, false}, reminded)
	})
}
