package agents

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/brigata-di-cucina/cucina/internal/arena/server"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/record"
	"github.com/brigata-di-cucina/cucina/internal/testkit/llmtest"
	"github.com/brigata-di-cucina/cucina/internal/testkit/storetest"
)

func chefWant[T any](t *testing.T, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func TestChefBidsInsuresAndSetsTheMenuOnceHoweverOftenItIsTold(t *testing.T) {
	atChefBench(t, nil, func(t *testing.T, b *chefBench) {
		b.play(game.Speaking, game.ClosedBid)
		b.tell(b.orders)
		b.play(game.Waiting)
		b.tell(b.orders)

		view := b.Board.View()
		chefWant(t, []game.PlaceBids{{Bids: view.Plan.Bids()}}, chefCalls[game.PlaceBids](b))
		chefWant(t, []game.SaveMenu{{Items: view.Plan.RecipePool}, {Items: view.Policy.Menu(view.Won)}}, chefCalls[game.SaveMenu](b))
		chefWant(t, view.Plan.IngredientNeeds, view.Won)
		chefWant(t, view.Plan.Forecast, view.Forecast)
		chefWant(t, []int{14, 14}, b.announced())
	})
}

func TestChefBidsForLessWhenTheBalanceHasFallen(t *testing.T) {
	atChefBench(t, nil, func(t *testing.T, b *chefBench) {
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
			atChefBench(t, nil, func(t *testing.T, b *chefBench) {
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

func TestChefDoesNotInsistOnAPhaseThatWasGuessedWrong(t *testing.T) {
	atChefBench(t, nil, func(t *testing.T, b *chefBench) {
		b.reach(game.Speaking)
		b.direct(game.ClosedBid)
		b.play(game.ClosedBid)
		chefWant(t, []string{"closed_bid rules refused", "save_menu rules done", "closed_bid rules done"}, b.story())
	})
}

func TestChefWaitsBrieflyForStockThatLags(t *testing.T) {
	atChefBench(t, nil, func(t *testing.T, b *chefBench) {
		b.play(game.ClosedBid)
		b.hidden.Store(true)
		b.play(game.Waiting)
		b.hidden.Store(false)
		time.Sleep(2 * time.Second)
		chefWant(t, []int{14, 14}, b.announced())
	})
}

func TestChefSaysWhenNothingCanBeCooked(t *testing.T) {
	atChefBench(t, chefScript("Fine.", "{}", "{}"), func(t *testing.T, b *chefBench) {
		b.play(game.Waiting) // the auction was missed
		time.Sleep(4 * time.Second)
		chefWant(t, []int{0}, b.announced())
		if !b.Board.View().MenuFinal || len(chefCalls[game.SaveMenu](b))+len(b.model.Requests()) > 0 {
			t.Errorf("after %v: %+v", b.story(), b.Board.View().Tally)
		}
	})
}

func TestChefHoldsOneConversationATurn(t *testing.T) {
	atChefBench(t, chefScript("Demand is thin.", "{}", "{}"), func(t *testing.T, b *chefBench) {
		b.play(game.Speaking, game.ClosedBid)
		b.hire() // the conversation is on the board, not in the Chef
		b.tell(b.orders)
		b.play(game.Waiting, game.Speaking)

		asked := b.model.Requests()
		if len(asked) != 4 {
			t.Fatalf("%d requests", len(asked))
		}
		chefWant(t, [][]string{nil, {"closed_bid"}, {"save_menu"}}, [][]string{asked[0].Tools, asked[1].Tools, asked[2].Tools})
		if text := asked[2].Text(); !strings.Contains(text, "Turn 0: quiet.") || !strings.Contains(text, "Demand is thin.") || len(asked[3].Messages) != 2 {
			t.Errorf("the next turn began with %d messages, after:\n%s", len(asked[3].Messages), text)
		}
		chefWant(t, []string{
			"analysis model done", "closed_bid rules done", "save_menu rules done", "bid_review model done",
			"save_menu rules done", "menu_review model done", "analysis model done",
		}, b.story())
	})
}

func TestChefSendsEverythingOnTimeWhileTheModelHangs(t *testing.T) {
	atChefBench(t, llmtest.Sequence(llmtest.Hang()), func(t *testing.T, b *chefBench) {
		b.play(game.Speaking, game.ClosedBid)
		bid := b.Board.View().Bids != nil
		b.play(game.Waiting)
		if !bid || !b.Board.View().MenuFinal || !slices.Contains(b.story(), "bid_review fallback done") {
			t.Errorf("%v", b.story())
		}
	})
}

func TestChefsEditsSurviveAChangeOfStockWithoutCompounding(t *testing.T) {
	atChefBench(t, chefScript("Fine.", "{}", `{"prices":[{"percent":-10}]}`), func(t *testing.T, b *chefBench) {
		b.allowLoss(0.2)
		b.play(game.ClosedBid, game.Waiting)
		b.tell(stockChanged{})

		menus, view := chefCalls[game.SaveMenu](b), b.Board.View()
		if len(menus) != 5 || len(view.Edits) != 1 || view.Edits[0].Description != "14 prices lowered" || view.Forecast != view.Edits[0].After {
			t.Fatalf("%d menus, edits %+v", len(menus), view.Edits)
		}
		chefWant(t, menus[1].Items[0].Price*9/10, menus[2].Items[0].Price)
		chefWant(t, menus[2], menus[4])
		chefWant(t, []int{14, 14, 14}, b.announced())
	})
}

func TestChefRestoresTheEnginesMenuWhenAnEditsReplyIsLost(t *testing.T) {
	slow := llmtest.Call("save_menu", `{"prices":[{"percent":5}]}`)
	slow.Delay = 2 * time.Second
	atChefBench(t, llmtest.Sequence(llmtest.Say("Fine."), slow, llmtest.Say("Oh.")), func(t *testing.T, b *chefBench) {
		b.allowLoss(0.2)
		b.play(game.ClosedBid, game.Waiting)
		if err := b.arena.Inject(1, server.LostReply); err != nil {
			t.Fatal(err)
		}
		b.reach(game.Serving)
		served, _ := b.Game.Me(t.Context())
		chefWant(t, b.Board.View().Plan.RecipePool, served.Menu)
		if story := b.story(); !slices.Contains(story, "save_menu model failed") || story[len(story)-1] != "save_menu fallback done" {
			t.Error(story)
		}
	})
}

func TestChefsNotesExpireAndOutliveARestart(t *testing.T) {
	script := llmtest.Sequence(llmtest.Say("Quiet.\n- **NOTE Prices:** too high\nNOTE prices: about right"), llmtest.Say("Quiet."))
	atChefBench(t, script, func(t *testing.T, b *chefBench) {
		b.play(game.Speaking, game.Speaking) // with the database down
		b.Store = storetest.New(t)
		for _, r := range b.records {
			if note, ok := r.(record.Note); ok && b.Store.Write(t.Context(), note) != nil {
				t.Fatal("the note was not stored")
			}
		}
		b.hire()
		b.play(game.Speaking, game.Speaking, game.Speaking)

		var reminded []bool
		for _, request := range b.model.Requests() {
			reminded = append(reminded, strings.Contains(request.Last(), "Your notes:\n- prices: about right\n\n"))
		}
		chefWant(t, []bool{false, true, true, true, false}, reminded)
	})
}
