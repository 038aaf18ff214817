package chef

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/play/guard/money"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/strategy"
)

// flatDemand sells one of each dish at any price, so that the sums below
// can be done in the head.
type flatDemand struct{ strategy.Policy }

func (flatDemand) Forecast(menu game.Menu, _ game.Stock) (forecast game.Forecast) {
	for _, item := range menu {
		forecast.Revenue += float64(item.Price)
	}
	return forecast
}

func smallBaseline() money.Rules {
	stock := game.Stock{"Sale": 40, "Pepe": 10}
	plan := strategy.Plan{
		RecipePool:      game.Menu{{Name: "Brodo", Price: 100}, {Name: "Caffè d'Orbita", Price: 900}},
		IngredientNeeds: stock, BidPrices: map[string]int{"Sale": 2, "Pepe": 2},
		Forecast: game.Forecast{Revenue: 1000, Spend: 100},
	}
	return money.Rules{
		Settings: config.Settings{Limits: config.Limits{AuctionShare: 0.2, EditSpend: 0.25, EditPrice: 0.2, EditLoss: 0.12}},
		View: state.View{
			Tally: state.Tally{Accepted: state.Accepted{RulesMenu: plan.RecipePool}, Planning: state.Planning{Plan: &plan, Policy: flatDemand{}}, Choices: state.Choices{Won: stock}},
			Server: state.Server{Me: game.Restaurant{Balance: 610, Inventory: stock}, Catalogue: game.NewCatalogue([]game.Recipe{
				{Name: "Brodo", Prestige: 30, Ingredients: game.Stock{"Sale": 1}},
				{Name: "Caffè d'Orbita", Prestige: 90, Ingredients: game.Stock{"Pepe": 1}},
				{Name: "Zuppa", Prestige: 40, Ingredients: game.Stock{"Sale": 1, "Pepe": 1}},
				{Name: "Torta", Prestige: 50, Ingredients: game.Stock{"Miele": 1}},
			})},
		},
	}
}

// expand gives the call that edits become, or why they are refused.
func expand(tool game.Tool, base money.Rules, arguments string) string {
	call, edit, err := edit{tool, json.RawMessage(arguments)}.expand(base)
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(call, " ", edit.Description)
}

func TestBidEditsExpandWithinTheirLimits(t *testing.T) {
	for arguments, want := range map[string]string{
		`{}`:                   "<nil>",
		`{"stock_percent":1}`:  "<nil>",
		`{"stock_percent":20}`: "{[{Pepe 2 12} {Sale 2 48}]} stock changed: 60 units for 120, instead of 50 for 100",
		`{"stock_percent":-10,"ingredients":[{"name":"pepe","percent":0}]}`: "{[{Pepe 2 10} {Sale 2 36}]}",
		`{"stock_percent":-100}`: "cannot be withdrawn",
		`{"stock_percent":-20}`:  "lower the expected profit by 200, and MAX_EDIT_LOSS allows 108",
		`{"stock_percent":-30}`:  "moves 30 of the spend, and MAX_EDIT_SPEND allows 25",
		`{"stock_percent":25,"ingredients":[{"name":"Pepe","percent":-100}]}`: "moves 40 of the spend",
		`{"stock_percent":25}`:                            "cost 124, and the budget is 122",
		`{"ingredients":[{"name":"Miele","percent":10}]}`: `no bid for "Miele"`,
	} {
		if got := expand(game.ToolClosedBid, smallBaseline(), arguments); !strings.Contains(got, want) {
			t.Errorf("%s\n got %s\nwant %s", arguments, got, want)
		}
	}
}

func TestMenuEditsExpandWithinTheirLimits(t *testing.T) {
	for arguments, want := range map[string]string{
		`{"add":["Brodo"]}`:                                                               "<nil>",
		`{"drop":["brodo"],"add":["Zuppa"]}`:                                              "{[{Caffè d'Orbita 900} {Zuppa 100}]} 1 dish dropped, 1 dish added",
		`{"prices":[{"min_prestige":80,"percent":20}]}`:                                   "{[{Brodo 100} {Caffè d'Orbita 1000}]} 1 price raised",
		`{"prices":[{"percent":-5},{"percent":-5},{"dish":"Brodo","percent":20}]}`:        "{[{Brodo 120} {Caffè d'Orbita 855}]} 1 price raised, 1 price lowered",
		`{"drop":["Brodo"],"add":["Brodo"],"prices":[{"max_prestige":35,"percent":-20}]}`: "{Brodo 80}",
		`{"prices":[{"percent":-21}]}`:                                                    "79 for Brodo is outside the 80 to 120 that MAX_EDIT_PRICE allows",
		`{"prices":[{"percent":-11}]}`:                                                    "by 110, and MAX_EDIT_LOSS allows 108",
		`{"prices":[{"dish":"Zuppa","percent":1}]}`:                                       `"Zuppa" is not on the menu`,
		`{"drop":["Brodo","caffe d’orbita"]}`:                                             "at least one dish",
		`{"dishes":3}`:                                                                    "{[{Brodo 100} {Caffè d'Orbita 900} {Zuppa 100}]} 1 dish added",
		`{"prices":[{"first":1,"price":110}]}`:                                            "{[{Brodo 110} {Caffè d'Orbita 900}]} 1 price raised",
		`{"prices":[{"per_prestige":11}]}`:                                                "330 for Brodo is outside",
		`{"items":[{"name":"Brodo","price":1}]}`:                                          "1 for Brodo is outside",
		`{"add":["Torta"]}`:                                                               "needs Miele",
		`{"add":["Pizza"]}`:                                                               `no recipe named "Pizza"`,
	} {
		if got := expand(game.ToolSaveMenu, smallBaseline(), arguments); !strings.Contains(got, want) {
			t.Errorf("%s\n got %s\nwant %s", arguments, got, want)
		}
	}
}

// hopefulDemand expects more customers to make up for any cut.
type hopefulDemand struct{ flatDemand }

func (hopefulDemand) Forecast(game.Menu, game.Stock) game.Forecast {
	return game.Forecast{Revenue: 1000}
}

func TestAPriceCutCountsInFullWhateverTheForecastHopes(t *testing.T) {
	base := smallBaseline()
	base.View.Policy = hopefulDemand{}
	if got := expand(game.ToolSaveMenu, base, `{"prices":[{"percent":-15}]}`); !strings.Contains(got, "by 150, and MAX_EDIT_LOSS") {
		t.Error(got)
	}
}

func TestTheBidAndTheMenuShareOneAllowanceForLoss(t *testing.T) {
	base := smallBaseline()
	base.View.Edits = []game.Edit{{Tool: game.ToolClosedBid, Before: game.Forecast{Revenue: 20}}}
	if got := expand(game.ToolSaveMenu, base, `{"drop":["Brodo"]}`); !strings.Contains(got, "by 120, and MAX_EDIT_LOSS") {
		t.Error(got)
	}
}

// oneMenu finds the same menu whatever the stock.
type oneMenu struct {
	flatDemand
	menu game.Menu
}

func (p oneMenu) Menu(game.Stock) game.Menu { return p.menu }

func TestTheSavedMenuStaysIfItIsStillTheBetterOne(t *testing.T) {
	view, fresh := smallBaseline().View, game.Menu{{Name: "Brodo", Price: 100}}
	view.Policy = oneMenu{menu: fresh}
	better, worse := game.Menu{{Name: "Zuppa", Price: 200}}, game.Menu{{Name: "Zuppa", Price: 50}}

	wantEqual(t, better, bestMenu(view, better, game.Stock{"Sale": 1, "Pepe": 1}))
	wantEqual(t, fresh, bestMenu(view, worse, game.Stock{"Sale": 1, "Pepe": 1}))
	wantEqual(t, fresh, bestMenu(view, better, game.Stock{"Sale": 1}))
}
