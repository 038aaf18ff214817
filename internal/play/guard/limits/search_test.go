package limits_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/brigata-di-cucina/cucina/internal/arena/world"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/play/guard/limits"
	"github.com/brigata-di-cucina/cucina/internal/testkit/property"
)

const budget = 3000

var (
	catalogue   = game.NewCatalogue(world.Recipes(1, 100))
	dishes      = catalogue.Recipes()
	ingredients = catalogue.Ingredients()
)

// planned is what a policy would ask for inside some limits.
func planned(tool game.Tool, within game.Limits) game.Call {
	var menu game.Menu
	var bids []game.Bid
	for i, recipe := range dishes[:60] {
		menu = append(menu, game.MenuItem{Name: recipe.Name, Price: 100 + 37*i%400})
	}
	for i, name := range ingredients[:30] {
		bids = append(bids, game.Bid{Ingredient: name, Price: 2 + i%7, Quantity: 3 + 11*i%25})
	}
	if tool == game.ToolSaveMenu {
		return game.SaveMenu{Items: within.PadMenu(within.FitMenu(menu, catalogue), catalogue, nil)}
	}
	return game.PlaceBids{Bids: within.FitBids(bids, budget)}
}

// referee refuses whatever is outside its limits, always in the same words.
type referee struct {
	limits   game.Limits
	words    string
	calls    int
	searches int
	hiccup   int // the call that is refused for no reason
}

func (r *referee) probe(call game.Call) (string, error) {
	r.calls++
	fits := false
	switch call := call.(type) {
	case game.SaveMenu:
		least, most := r.limits.PriceRange()
		fits = len(call.Items) >= r.limits.MinMenuSize && (r.limits.MaxMenuSize == 0 || len(call.Items) <= r.limits.MaxMenuSize) && !slices.ContainsFunc(call.Items, func(item game.MenuItem) bool {
			recipe, _ := catalogue.Recipe(item.Name)
			return item.Price < least || item.Price > most || item.Price%max(r.limits.PriceStep, 1) != 0 || slices.Contains(r.limits.BannedDishes, item.Name) ||
				slices.ContainsFunc(r.limits.BannedIngredients, func(name string) bool { return recipe.Ingredients[name] > 0 })
		})
	case game.PlaceBids:
		if game.BidCost(call.Bids) > budget {
			panic("a probe went over the budget")
		}
		fits = slices.Equal(call.Bids, r.limits.FitBids(call.Bids, budget))
	}
	if fits && r.calls != r.hiccup {
		return "", nil
	}
	return r.words, nil
}

func (r *referee) search(tool game.Tool, known, earlier game.Limits) game.Limits {
	defer func() { r.searches++ }()
	return limits.Search(limits.Problem{
		Call: planned(tool, known), Refusal: r.words, Catalogue: catalogue, Budget: budget, Known: known, Earlier: earlier, Probe: r.probe, Attempt: r.searches,
	})
}

func TestALimitIsFoundExactlyWhateverTheServerSays(t *testing.T) {
	bid, menu := game.ToolClosedBid, game.ToolSaveMenu
	for _, test := range []struct {
		tool  game.Tool
		limit game.Limits
		words string
	}{
		{bid, game.Limits{MinBid: 5}, "Minimum bid is 5"},
		{bid, game.Limits{MinBid: 12}, "L'offerta deve superare 11 crediti"},
		{bid, game.Limits{MaxBid: 4}, "bid 8 exceeds 4 (row 3)"},
		{bid, game.Limits{MaxQuantity: 20}, "at most 20 units"},
		{bid, game.Limits{MaxBidRows: 10}, "no more than 10 bids"},
		{bid, game.Limits{MaxSpend: 897}, "total above 897"},
		{bid, game.Limits{BannedIngredients: ingredients[7:8]}, ingredients[7] + " is not for sale"},
		{bid, game.Limits{LotSize: 5}, "in lots of 5"},
		{menu, game.Limits{PriceStep: 50}, "multiplo di 50"},
		{menu, game.Limits{MaxMenuSize: 10}, "Menu may have at most 10 items"},
		{menu, game.Limits{MinMenuSize: 70}, "almeno 70 piatti"},
		{menu, game.Limits{MaxPrice: 150}, "prezzo massimo 150"},
		{menu, game.Limits{MaxPrice: 59}, "price must be less than 60"},
		{menu, game.Limits{MinPrice: 600}, "too cheap: 600"},
		{menu, game.Limits{MaxPrice: 150, MaxMenuSize: 12}, "12 dishes at 150"},
		{menu, game.Limits{BannedDishes: []string{dishes[0].Name}}, "forbidden: " + dishes[0].Name},
		{menu, game.Limits{BannedDishes: []string{dishes[59].Name}}, "forbidden: " + dishes[59].Name},
	} {
		for words, most := range map[string]int{test.words: 24, "No.": 45, "Error 42 (code 7)": 55} {
			r := &referee{limits: test.limit, words: words}
			if found := r.search(test.tool, game.Limits{}, game.Limits{}); !found.Equal(test.limit) || r.calls > most {
				t.Errorf("%q, after %d calls: %s", words, r.calls, cmp.Diff(test.limit, found))
			}
		}
		r := &referee{limits: test.limit, words: "No."}
		if found := r.search(test.tool, game.Limits{}, test.limit); !found.Equal(test.limit) || r.calls > 20 {
			t.Errorf("knowing of %+v, it found %+v after %d calls", test.limit, found, r.calls)
		}
	}
}

func TestACapOnSpendingIsNotTakenForOtherLimits(t *testing.T) {
	for _, most := range []int{9, 20, 45, 59, 61, 100, 150, 239, 400, 1000, 2000} {
		for _, words := range []string{"No", "Error 4", "Error 12 (code 5)", fmt.Sprint("Over ", most)} {
			r := &referee{limits: game.Limits{MaxSpend: most}, words: words}
			// Whole units may leave the dearest accepted call a little under the cap.
			if found := r.search(game.ToolClosedBid, game.Limits{}, game.Limits{}); len(found.Describe()) != 1 || found.MaxSpend > most || found.MaxSpend < most-8 {
				t.Errorf("%d, %q, after %d calls: %v", most, words, r.calls, found.Describe())
			}
		}
	}
}

func TestAnIngredientNamedInAMenusRefusalIsBannedOnce(t *testing.T) {
	name := dishes[5].Ingredients.Names()[0]
	r := &referee{limits: game.Limits{BannedIngredients: []string{name}}, words: "Vietato: " + name}
	if found := r.search(game.ToolSaveMenu, game.Limits{}, game.Limits{}); !found.Equal(r.limits) {
		t.Errorf("%+v", found)
	}
}

func TestProbesKeepToTheLimitsThatAreKnown(t *testing.T) {
	known := game.Limits{MaxQuantity: 3}
	r := &referee{limits: game.Limits{MinBid: 8}, words: "L'offerta minima è 8"}
	found := limits.Search(limits.Problem{
		Call: planned(game.ToolClosedBid, known), Refusal: r.words, Catalogue: catalogue, Budget: budget, Known: known,
		Probe: func(call game.Call) (string, error) {
			if bids := call.(game.PlaceBids).Bids; !slices.Equal(bids, known.FitBids(bids, budget)) {
				t.Errorf("the guard would block %v", bids)
			}
			return r.probe(call)
		},
	})
	if !found.Equal(r.limits) {
		t.Errorf("%+v", found)
	}
}

func TestARefusalWithAnotherCauseTeachesNothing(t *testing.T) {
	for name, answer := range map[string]func(call int) (string, error){
		"it has passed":           func(int) (string, error) { return "", nil },
		"it passes on the way":    func(call int) (string, error) { return "Error 5"[:7*max(0, min(1, 4-call))], nil },
		"everything is refused":   func(int) (string, error) { return "Error 5", nil },
		"one small call is taken": func(call int) (string, error) { return map[bool]string{true: "Once"}[call != 12], nil },
		"the phase ends":          func(call int) (string, error) { return "", []error{nil, errors.New("over")}[min(1, call-1)] },
	} {
		for _, tool := range []game.Tool{game.ToolClosedBid, game.ToolSaveMenu} {
			calls := 0
			found := limits.Search(limits.Problem{
				Call: planned(tool, game.Limits{}), Refusal: "Error 5", Catalogue: catalogue, Budget: budget,
				Probe: func(game.Call) (string, error) { calls++; return answer(calls) },
			})
			if !found.IsZero() || calls > limits.MaxProbes {
				t.Errorf("%s, %s: %+v after %d calls", name, tool, found, calls)
			}
		}
	}
}

func TestTheOnlyCallThatAServerTakesIsWholeAndItsGuessIsKept(t *testing.T) {
	for _, words := range []string{"Minimum bid is 10", "No"} {
		var taken []game.Bid
		r, call := &referee{limits: game.Limits{MinBid: 10}, words: words}, planned(game.ToolClosedBid, game.Limits{})
		found := limits.Search(limits.Problem{
			Call: call, Refusal: words, Catalogue: catalogue, Budget: budget,
			Probe: func(probe game.Call) (string, error) {
				if refusal, _ := r.probe(probe); refusal != "" || taken != nil {
					return words, nil
				}
				taken = probe.(game.PlaceBids).Bids
				return "", nil
			},
		})
		cutToNothing := slices.ContainsFunc(taken, func(b game.Bid) bool { return b.Quantity < 3 })
		if !found.Equal(r.limits) || len(taken) != len(call.(game.PlaceBids).Bids) || cutToNothing || game.BidCost(taken) < budget*4/5 {
			t.Errorf("%q: it found %+v, and bid %v", words, found, taken)
		}
	}
}

func TestAShortMenuOfBannedDishesGivesWayToOthers(t *testing.T) {
	for _, least := range []int{0, 2} {
		r := &referee{words: "No", limits: game.Limits{MinMenuSize: least, MaxMenuSize: 2, BannedDishes: []string{dishes[0].Name, dishes[1].Name}}}

		found := r.search(game.ToolSaveMenu, game.Limits{MaxMenuSize: 2}, game.Limits{})

		if !slices.Equal(found.BannedDishes, r.limits.BannedDishes) || found.MinMenuSize != least {
			t.Errorf("%+v", found)
		}
	}
}

func TestAFewSearchesMakeAPlanFitAnyMixOfLimits(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		maybe := func(least, most int) int {
			return rapid.OneOf(rapid.Just(0), rapid.IntRange(least, most)).Draw(t, "bound")
		}
		r := &referee{
			words: fmt.Sprint("Rifiutato ", maybe(1, 500)), hiccup: maybe(1, 30),
			limits: game.Limits{
				MinPrice: maybe(20, 150), MaxPrice: maybe(400, 900), MaxMenuSize: maybe(2, 70), MinBid: maybe(2, 9), MaxBid: maybe(25, 40),
				MaxQuantity: maybe(2, 30), MaxBidRows: maybe(2, 40), MaxSpend: maybe(500, budget),
				BannedDishes: []string{dishes[maybe(1, 59)].Name}, BannedIngredients: []string{ingredients[maybe(1, 29)]},
			},
		}
		tool := rapid.SampledFrom([]game.Tool{game.ToolClosedBid, game.ToolSaveMenu}).Draw(t, "tool")
		var known game.Limits
		for range 8 {
			if refusal, _ := r.probe(planned(tool, known)); refusal == "" {
				return
			}
			known = r.search(tool, known, game.Limits{}).Merge(known)
		}
		t.Fatalf("still refused, knowing %+v", known)
	})
}
