package chef

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/internal/testkit/llmtest"
)

// deciding plays a turn in which the model writes what write returns for the engine's menu.
func deciding(t *testing.T, decides bool, write func(*bench, game.Menu) game.Menu, check func(*testing.T, *bench, []game.SaveMenu)) {
	var at *bench
	model := func(r llmtest.Request) llmtest.Reply {
		if r.Offers("save_menu") {
			return llmtest.Call("save_menu", game.SaveMenu{Items: write(at, at.Board.View().RulesMenu)})
		}
		return script("A quiet turn.", "{}", "{}")(r)
	}
	atBench(t, model, func(t *testing.T, b *bench) {
		settings := b.Settings.Get()
		at, settings.ChefDecides = b, decides
		b.Settings.Set(settings)
		b.play(game.Speaking, game.ClosedBid, game.Waiting)
		check(t, b, calls[game.SaveMenu](b))
	})
}

func twoDishes(_ *bench, engine game.Menu) game.Menu {
	return game.Menu{{Name: strings.ToUpper(engine[0].Name), Price: 7}, {Name: engine[1].Name, Price: 5000}}
}

func TestTheModelsOwnMenuFollowsTheEnginesAndBothAreStored(t *testing.T) {
	deciding(t, true, twoDishes, func(t *testing.T, b *bench, menus []game.SaveMenu) {
		engine := b.Board.View().RulesMenu
		want := game.Menu{{Name: engine[0].Name, Price: 7}, {Name: engine[1].Name, Price: game.MaxPrice}}
		if len(menus) != 3 || !slices.Equal(menus[1].Items, engine) || !slices.Equal(menus[2].Items, want) {
			t.Fatalf("the menus are %v, after %q", menus, b.story())
		}
		var choice record.MenuChoice
		for _, r := range b.records {
			if step, ok := r.(record.Step); ok && step.Action == record.MenuChoiceAction {
				_ = json.Unmarshal(step.Arguments, &choice)
			}
		}
		if !slices.Equal(choice.Engine.Menu, engine) || !slices.Equal(choice.Model.Menu, want) || choice.Model.Forecast != b.Board.View().Forecast {
			t.Errorf("stored %+v", choice)
		}
		if asked := b.model.Requests()[1].Text(); !strings.Contains(asked, "Step 2") || !strings.Contains(asked, "which you decide") {
			t.Errorf("the menu was asked for with:\n%s", asked)
		}
	})
}

func TestAMenuThatTheModelMayNotWriteLeavesTheEngines(t *testing.T) {
	uncookable := func(b *bench, engine game.Menu) game.Menu {
		b.state.Load(func(v *state.View) { v.Me.Inventory = game.Stock{} })
		return twoDishes(b, engine)
	}
	// The operator's limit comes once the engine's menu is in.
	beyond := func(limit func(game.Menu) game.Limits) func(*bench, game.Menu) game.Menu {
		return func(b *bench, engine game.Menu) game.Menu {
			settings := b.Settings.Get()
			settings.Bounds = limit(engine)
			b.Settings.Set(settings)
			return twoDishes(b, engine)
		}
	}
	for reason, write := range map[string]func(*bench, game.Menu) game.Menu{
		"which we lack":  uncookable,
		"no recipe":      func(*bench, game.Menu) game.Menu { return game.Menu{{Name: "Pizza", Price: 9}} },
		"at most 1":      beyond(func(game.Menu) game.Limits { return game.Limits{MaxMenuSize: 1} }),
		"is banned":      beyond(func(engine game.Menu) game.Limits { return game.Limits{BannedDishes: []string{engine[0].Name}} }),
		"MAX_EDIT_PRICE": twoDishes, // with CHEF_AUTHORITY=edit
	} {
		deciding(t, reason != "MAX_EDIT_PRICE", write, func(t *testing.T, b *bench, menus []game.SaveMenu) {
			requests := b.model.Requests()
			if told := requests[len(requests)-1].Last(); len(menus) != 2 || !strings.Contains(told, reason) {
				t.Errorf("%s: %d menus, and the model was told %q", reason, len(menus), told)
			}
		})
	}
}
