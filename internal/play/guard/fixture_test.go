package guard_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"

	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/play/guard"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/strategy"
)

const (
	us, rival = 1, 2
	customer  = 77

	cheapSalt, dearSalt, wantsKelp, baitForKelp, ourEntry, moreSalt, pinchOfSalt, baitSalt = 10, 11, 12, 13, 14, 15, 16, 17
)

// kitchen is a guard in front of a game that accepts everything, with a balance
// of 2000: 400 for the auction and 200 for the market.
type kitchen struct {
	*guard.Guard
	board    *state.State
	settings *config.Live
	logs     *observer.ObservedLogs
	answer   func() error // what the game does with a call

	mu    sync.Mutex
	calls []game.Call
	steps []record.Step
}

func newKitchen(phase game.Phase, options ...func(*guard.Options)) *kitchen {
	settings := config.Defaults()
	settings.Flags = config.Flags{MarketBuying: true, MarketSelling: true, Scalping: true, ProactiveOutreach: true, EmergencyBuy: true}
	settings.Game.APIKey = "team-KEY-8841"
	settings.LLM.APIKey = "sk-model-3310"
	settings.HTTPToken = "pin7"
	settings.DatabaseURL = "postgres://cook:hunter%32two@localhost/cucina"

	k := &kitchen{board: state.New(us), settings: config.NewLive(settings), answer: func() error { return nil }}
	k.board.Load(func(v *state.View) { v.Round = 1 })
	k.board.Load(func(v *state.View) {
		v.Moment = game.Moment{Match: "m", Turn: 3, Phase: phase}
		v.Catalogue = game.NewCatalogue([]game.Recipe{
			{Name: "Comet Soup", Ingredients: game.Stock{"Salt": 1, "Kelp": 1}},
			{Name: "Kelp Tart", Ingredients: game.Stock{"Kelp": 1}},
		})
		v.Me = game.Restaurant{ID: us, Balance: 2000, Inventory: game.Stock{"Kelp": 5}, Menu: game.Menu{{Name: "Comet Soup", Price: 150}}}
		v.Restaurants = []game.Restaurant{{ID: us}, {ID: rival}}
		v.Plan = &strategy.Plan{BidPrices: map[string]int{"Kelp": 2}, IngredientNeeds: game.Stock{"Kelp": 50}}
		v.Bids = v.Plan.Bids()
		v.Market = []game.MarketEntry{
			{ID: cheapSalt, RestaurantID: rival, Side: game.Sell, Ingredient: "Salt", Quantity: 4, Price: 120},
			{ID: moreSalt, RestaurantID: rival, Side: game.Sell, Ingredient: "Salt", Quantity: 4, Price: 110},
			{ID: pinchOfSalt, RestaurantID: rival, Side: game.Sell, Ingredient: "Salt", Quantity: 4, Price: 12},
			{ID: baitSalt, RestaurantID: rival, Side: game.Sell, Ingredient: "Salt", Quantity: 1, Price: 120},
			{ID: dearSalt, RestaurantID: rival, Side: game.Sell, Ingredient: "Salt", Quantity: 1, Price: 180},
			{ID: wantsKelp, RestaurantID: rival, Side: game.Buy, Ingredient: "Kelp", Quantity: 2, Price: 30},
			{ID: baitForKelp, RestaurantID: rival, Side: game.Buy, Ingredient: "Kelp", Quantity: 5, Price: 5},
			{ID: ourEntry, RestaurantID: us, Side: game.Sell, Ingredient: "Kelp", Quantity: 1, Price: 9},
		}
	})
	k.board.AddCustomers([]game.Meal{{CustomerID: customer}})

	core, logs := observer.New(zap.InfoLevel)
	o := guard.Options{Board: k.board.Board, Calls: k.board.Calls, Learnt: k.board.Learnt, Settings: k.settings, Game: k, Journal: k, Log: zap.New(core)}
	for _, option := range options {
		option(&o)
	}
	k.Guard, k.logs = guard.New(o), logs
	return k
}

func (k *kitchen) Call(_ context.Context, call game.Call) (string, error) {
	k.mu.Lock()
	k.calls = append(k.calls, call)
	k.mu.Unlock()
	return "ok", k.answer()
}

func (k *kitchen) Add(r record.Record) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.steps = append(k.steps, r.(record.Step))
}

func (k *kitchen) sent() []game.Call {
	k.mu.Lock()
	defer k.mu.Unlock()
	return slices.Clone(k.calls)
}

func (k *kitchen) lastStep() record.Step {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.steps[len(k.steps)-1]
}

func (k *kitchen) set(edit func(*config.Settings)) {
	settings := k.settings.Get()
	edit(&settings)
	k.settings.Set(settings)
}

func (k *kitchen) mustDo(t *testing.T, req guard.Request) {
	t.Helper()
	if _, err := k.Do(t.Context(), req); err != nil {
		t.Fatal(err)
	}
}

// blockedFor reports whether a call was blocked for a reason with these words, or without words, whether it passed.
func blockedFor(err error, words string) bool {
	if blocked, ok := errors.AsType[*guard.Blocked](err); ok {
		return words != "" && strings.Contains(blocked.Reason, words)
	}
	return err == nil && words == ""
}

func by(agent game.Agent, call game.Call) guard.Request {
	return guard.Request{Agent: agent, Source: game.FromRules, Call: call}
}

func byModel(call game.Call) guard.Request {
	return guard.Request{Agent: game.Chef, Source: game.FromModel, Call: call}
}

func trade(purpose guard.Purpose, call game.Call) guard.Request {
	return guard.Request{Agent: game.Magazzini, Source: game.FromRules, Call: call, Purpose: purpose}
}

func take(purpose guard.Purpose, id int) guard.Request {
	return trade(purpose, game.TakeEntry{EntryID: id})
}

func say(to int, text string) guard.Request {
	return guard.Request{Agent: game.PR, Source: game.FromRules, Call: game.SendMessage{RecipientID: to, Text: text}, Purpose: guard.Reply}
}

func bid(ingredient string, price, quantity int) game.PlaceBids {
	return game.PlaceBids{Bids: []game.Bid{{Ingredient: ingredient, Price: price, Quantity: quantity}}}
}

func menu(dish string, price int) game.SaveMenu {
	return game.SaveMenu{Items: game.Menu{{Name: dish, Price: price}}}
}

func post(side game.Side, quantity, price int) game.CreateEntry {
	return game.CreateEntry{Side: side, Ingredient: "Kelp", Quantity: quantity, Price: price}
}
