package agents_test

import (
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/arena"
	"github.com/brigata-di-cucina/cucina/internal/arena/server"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/internal/testkit/llmtest"
	"github.com/brigata-di-cucina/cucina/internal/testkit/rig"
)

// aVisit is long enough for Magazzini to look at the market again.
const aVisit = 12 * time.Second

var (
	onlyBuying  = config.Flags{MarketBuying: true}
	onlySelling = config.Flags{MarketSelling: true}
)

// tempt posts a deal for each flag (entries 1 to 4), and bait (5 and 6).
func (b bazaar) tempt() {
	b.post(vega, game.Sell, 1, "Flour", 40)
	b.post(lyra, game.Buy, 4, "Kelp", 60)
	b.post(vega, game.Sell, 4, "Ash", 8)
	b.post(lyra, game.Buy, 3, "Ash", 50)
	b.post(vega, game.Sell, 1, "Salt", 190)
	b.post(lyra, game.Buy, 10, "Kelp", 10)
}

func TestEachMarketFlagMakesItsOwnTradesAndNoOthers(t *testing.T) {
	t.Parallel()
	for name, tc := range map[string]struct {
		flags config.Flags
		want  []string
	}{
		"none":     {config.Flags{}, nil},
		"buying":   {onlyBuying, []string{"take 1"}},
		"selling":  {onlySelling, []string{"take 2", "post {SELL Kelp 5 75}", "withdraw 7"}},
		"scalping": {config.Flags{Scalping: true}, []string{"take 3", "take 4"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			atTheBazaar(t, config.Flags{}, rig.Config{}, func(t *testing.T, b bazaar) {
				b.stockUp()
				b.tempt()
				time.Sleep(aVisit)
				b.expectTrades()
				b.Change(func(s *config.Settings) { s.Flags = tc.flags })
				b.finish()
				b.expectTrades(tc.want...)
			})
		})
	}
}

func TestABoughtIngredientPutsItsDishOnTheMenu(t *testing.T) {
	t.Parallel()
	atTheBazaar(t, onlyBuying, rig.Config{}, func(t *testing.T, b bazaar) {
		b.stockUp()
		b.post(vega, game.Sell, 1, "Flour", 40)
		time.Sleep(aVisit)
		if me := b.Board.View().Me; me.Menu.Price("Kelp Tart") == 0 || me.Inventory["Flour"] != 1 {
			t.Errorf("we hold %v and offer %v", me.Inventory, me.Menu)
		}
		if s := b.finish(); s.Served != 2 || s.Accounts.MarketCost != 40 {
			t.Error(s.Markdown)
		}
	})
}

func TestStockForADishJustBoughtForIsNotSold(t *testing.T) {
	t.Parallel()
	atTheBazaar(t, config.Flags{}, rig.Config{}, func(t *testing.T, b bazaar) {
		b.stockUp()
		b.post(vega, game.Sell, 1, "Flour", 10)
		b.post(lyra, game.Buy, 19, "Kelp", 190) // all that is spare, until there is a tart to make
		b.Change(func(s *config.Settings) { s.Flags = config.Flags{MarketBuying: true, MarketSelling: true} })
		time.Sleep(aVisit)
		b.expectTrades("take 1", "post {SELL Kelp 5 75}")
	})
}

func TestALotOfOursThatSellsIsAccountedFor(t *testing.T) {
	t.Parallel()
	atTheBazaar(t, onlySelling, rig.Config{}, func(t *testing.T, b bazaar) {
		b.stockUp()
		b.do(lyra, game.TakeEntry{EntryID: 1})
		if s := b.finish(); s.Accounts.MarketRevenue != 75 || s.Accounts.Fees != 2 {
			t.Error(s.Markdown)
		}
		b.expectTrades("post {SELL Kelp 5 75}")
	})
}

func TestWithdrawnStockIsCookedWhenMoreComeThanForecast(t *testing.T) {
	t.Parallel()
	slowCalls := rig.Config{Wrap: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/mcp" {
				time.Sleep(time.Second) // so that service counts the stock while the lots are still away
			}
			next.ServeHTTP(w, r)
		})
	}}
	atTheBazaar(t, onlySelling, slowCalls, func(t *testing.T, b bazaar) {
		b.stockUp(game.Bid{Ingredient: "Salt", Price: 2, Quantity: 13})
		if s := b.finish(); s.Served != 14 {
			t.Error(s.Markdown)
		}
		b.expectTrades("post {SELL Kelp 5 75}", "post {SELL Salt 5 75}", "withdraw 1", "withdraw 2")
	})
}

func TestTurningSellingOffWithdrawsOurEntries(t *testing.T) {
	t.Parallel()
	atTheBazaar(t, onlySelling, rig.Config{}, func(t *testing.T, b bazaar) {
		b.stockUp()
		b.Change(func(s *config.Settings) { s.Flags.MarketSelling = false })
		time.Sleep(aVisit)
		b.expectTrades("post {SELL Kelp 5 75}", "withdraw 1")
	})
}

func TestALostTradeIsSettledByReadingAndNeverRepeated(t *testing.T) {
	t.Parallel()
	for name, tc := range map[string]struct {
		flags config.Flags
		fault server.Fault
		want  []string
	}{
		"a buy's reply":    {onlyBuying, server.LostReply, []string{"take 1"}},
		"a buy's request":  {onlyBuying, server.LostRequest, nil},
		"a buy that hangs": {onlyBuying, server.HungReply, []string{"take 1"}},
		"a post's reply":   {onlySelling, server.LostReply, []string{"post {SELL Kelp 5 75}", "withdraw 2"}},
		"a post's request": {onlySelling, server.LostRequest, nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			atTheBazaar(t, config.Flags{}, rig.Config{}, func(t *testing.T, b bazaar) {
				b.stockUp()
				b.post(vega, game.Sell, 1, "Flour", 40)
				if err := b.Arena.Inject(rig.Team.ID, tc.fault); err != nil {
					t.Fatal(err)
				}
				b.Change(func(s *config.Settings) { s.Flags = tc.flags })
				b.finish()
				b.expectTrades(tc.want...)
			})
		})
	}
}

func TestAnEmergencyBuySavesOrdersOnlyWhenItsFlagIsOn(t *testing.T) {
	t.Parallel()
	for name, tc := range map[string]struct {
		on       bool
		arrivals time.Duration
		soups    int
		want     []string
	}{
		"off":                     {false, 90 * time.Second, 1, nil},
		"on":                      {true, 90 * time.Second, 4, []string{"take 1"}},
		"on, with orders at once": {true, 0, 4, []string{"take 1"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			model := llmtest.New(llmtest.Sequence(llmtest.Hang()))
			c := rig.Config{Model: model, Arena: server.Config{Phases: arena.Lengths{game.Serving: 2*tc.arrivals + 10*time.Second}}}
			atTheBazaar(t, config.Flags{EmergencyBuy: tc.on}, c, func(t *testing.T, b bazaar) {
				b.stockUp(game.Bid{Ingredient: "Flour", Price: 3, Quantity: 15}) // tarts keep the door open
				b.post(vega, game.Sell, 3, "Salt", 30)
				b.post(vega, game.Sell, 1, "Salt", 150)
				s := b.finish()
				soup := s.Dishes[slices.IndexFunc(s.Dishes, func(d game.DishLine) bool { return d.Dish == "Comet Soup" })]
				if soup.Served != tc.soups || soup.Failed == 0 || len(model.Requests(game.Magazzini)) > 0 {
					t.Errorf("after %d model calls:\n%s", len(model.Requests(game.Magazzini)), s.Markdown)
				}
				b.expectTrades(tc.want...)
			})
		})
	}
}

func TestTheModelCanOnlyDeclineDeals(t *testing.T) {
	t.Parallel()
	for name, tc := range map[string]struct {
		reply   llmtest.Reply
		source  game.Source
		want    []string
		mayLose float64
	}{
		"it agrees":              {llmtest.Say(`{"decline": []}`), game.FromModel, []string{"take 1"}, 1},
		"it declines slowly":     {llmtest.Reply{Text: `{"decline": [1]}`, Delay: 8 * time.Second}, game.FromModel, nil, 1},
		"it declines":            {llmtest.Say(`{"decline": [1]}`), game.FromModel, nil, 1},
		"it would cost too much": {llmtest.Say(`{"decline": [1]}`), game.FromFallback, []string{"take 1"}, 0.01},
		"it wants bait":          {llmtest.Call("execute_transaction", game.TakeEntry{EntryID: 5}), game.FromFallback, []string{"take 1"}, 1},
		"it never answers":       {llmtest.Hang(), game.FromFallback, []string{"take 1"}, 1},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			model := llmtest.New(llmtest.ByAgent(map[game.Agent]llmtest.Script{game.Magazzini: llmtest.Sequence(tc.reply)}, llmtest.Sequence(llmtest.Say("ok"))))
			settings := func(s *config.Settings) { s.Limits.EditLoss = tc.mayLose }
			atTheBazaar(t, onlyBuying, rig.Config{Model: model, Settings: settings}, func(t *testing.T, b bazaar) {
				b.stockUp()
				b.tempt()
				b.Until(1, game.Serving)
				b.expectTrades(tc.want...)
				for _, step := range rig.Records[record.Step](b.Process) {
					if step.Agent == game.Magazzini && step.Source != tc.source {
						t.Errorf("recorded %+v", step)
					}
				}
				// A reply with no JSON in it is asked for once more.
				if asked := model.Requests(game.Magazzini); len(asked) != 1+len(tc.reply.Calls) || strings.Contains(asked[0].Text(), "Vega") {
					t.Errorf("the model was asked %+v", asked)
				}
			})
		})
	}
}

func TestWaitingApprovalsHoldUpNothingElse(t *testing.T) {
	t.Parallel()
	supervised := rig.Config{Settings: func(s *config.Settings) { s.Approvals = true }}
	atTheBazaar(t, onlyBuying, supervised, func(t *testing.T, b bazaar) {
		b.stockUp()
		b.post(vega, game.Sell, 1, "Flour", 40)
		b.write(vega, "Hello!")
		b.write(lyra, "Hello!")
		time.Sleep(aVisit)
		if asked := b.Logs.FilterMessage("approval_requested").Len(); asked != 3 {
			t.Errorf("%d calls wait, want the trade and both replies", asked)
		}
		if s := b.finish(); s.Served != 1 || b.Logs.FilterMessage("approval_lapsed").Len() != 3 || len(b.Calls(game.ToolSendMessage)) > 0 {
			t.Error(s.Markdown)
		}
		b.expectTrades()
	})
}

func TestAStreamOfNoticesCostsFewMarketReads(t *testing.T) {
	t.Parallel()
	readsWith := func(flags config.Flags) int32 {
		var reads atomic.Int32
		counted := rig.Config{Database: true, Wrap: func(next http.Handler) http.Handler {
			return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if r.URL.Path == "/market/entries" {
					reads.Add(1)
				}
				next.ServeHTTP(w, r)
			})
		}}
		atTheBazaar(t, flags, counted, func(t *testing.T, b bazaar) {
			b.stockUp()
			for range 45 {
				b.post(vega, game.Sell, 1, "Kelp", 400)
				time.Sleep(time.Second)
			}
		})
		return reads.Load()
	}
	// The scraper reads the market too, whatever the flags.
	if ours := readsWith(onlyBuying) - readsWith(config.Flags{}); ours < 2 || ours > 6 {
		t.Errorf("a notice a second through the waiting phase led to %d reads", ours)
	}
}
