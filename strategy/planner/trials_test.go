package planner

import (
	"math"
	"slices"
	"testing"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

func byMeanPrice(_ int, menu game.Menu) float64 {
	return float64(len(menu)) * math.Pow(meanPrice(menu), -0.6)
}

func byAppeal(_ int, menu game.Menu) (appeal float64) {
	for _, item := range menu {
		appeal += math.Pow(float64(item.Price), -0.6)
	}
	return appeal
}

func listsBait(menu game.Menu) bool { return slices.Min(menu.Prices()) <= 20 }

func TestAnEarlyExperimentIsNamedAndItsCostIsBounded(t *testing.T) {
	t.Parallel()
	town, experiments := newTown(), 0
	town.elasticity = 1.2
	for range 4 {
		town.play()
		plan := town.planner().Plan()
		usual := plan.Belief.Usual
		if named := plan.Belief.Experiment != ""; named != (usual != nil) {
			t.Fatalf("turn %d: the experiment is %q, in place of %v", town.Turn, plan.Belief.Experiment, usual)
		} else if !named {
			continue
		}
		if experiments++; plan.Forecast.Profit() < 0.8*usual.Profit() {
			t.Errorf("turn %d: the trial should make %.0f, against %.0f without", town.Turn, plan.Forecast.Profit(), usual.Profit())
		}
	}
	if experiments == 0 {
		t.Error("nothing was tried")
	}
}

func TestItFindsBaitWhereItPays(t *testing.T) {
	t.Parallel()
	town := newTown()
	town.customers = 400
	town.restaurantFirst(byAppeal)
	for range 8 {
		town.play()
	}

	if menu := town.planner().Plan().RecipePool; !listsBait(menu) {
		t.Errorf("the prices are %v", menu.Prices())
	}
}

func TestScarceStockIsNotSpentOnBaitAfterTheAuction(t *testing.T) {
	t.Parallel()
	town := newTown()
	town.customers, town.rivals[0] = 400, town.flatMenu(700)
	town.rivals[0][0].Price = 1
	town.restaurantFirst(byAppeal)
	town.serve(town.flatMenu(400))
	auctioned(town, 4, 0, sale{40, 10}, sale{6, 200})
	stock := town.plenty()
	stock["Spice 03"] = 0

	if prices := town.planner().Menu(stock).Prices(); 10*slices.Min(prices) < slices.Max(prices) {
		t.Errorf("the prices are %v", prices)
	}
}

func TestBaitThatFailedIsNotTriedAgainInALongMatch(t *testing.T) {
	t.Parallel()
	town := newTown()
	town.customers = 400
	town.restaurantFirst(byMeanPrice)
	var baited []int
	for town.Turn <= 2*Window+4 {
		menu := town.planner().Menu(town.plenty())
		if listsBait(menu) {
			baited = append(baited, town.Turn)
		}
		town.serve(menu)
	}

	if n := len(baited); n == 0 || n > 3 || baited[n-1] != baited[0]+n-1 || len(town.History) != Window {
		t.Errorf("listed bait in turns %v, and remembers %d turns", baited, len(town.History))
	}
}

func TestTrimKeepsAnOldTrialAndTheLatestTurns(t *testing.T) {
	t.Parallel()
	town, whole := newTown(), []TurnRecord(nil)
	town.customers = 1
	for town.Turn <= 100 {
		town.serve(town.flatMenu(map[bool]int{true: 900, false: 300}[town.Turn == 3]))
		whole = append(whole, town.History[len(town.History)-1])
	}
	turns := func(history []TurnRecord) (ids []int) {
		for _, turn := range history {
			ids = append(ids, turn.Turn)
		}
		return ids
	}

	kept := turns(town.History)

	if len(kept) != Window || kept[0] != 3 || kept[Window-recentTurns] != 101-recentTurns || !slices.IsSorted(kept) {
		t.Errorf("kept turns %v", kept)
	}
	if atOnce := turns(Trim(whole, self)); !slices.Equal(atOnce, kept) || whole[0].Turn != 1 {
		t.Errorf("kept %v of the whole match, and %v turn by turn", atOnce, kept)
	}
}

func TestItClimbsTowardsAThresholdThatNoRivalShows(t *testing.T) {
	t.Parallel()
	reached := 0.0
	for _, threshold := range []float64{400, 500, 600, 800} {
		town := newTown()
		town.customers, town.rivals = 250, []game.Menu{town.flatMenu(100), town.flatMenu(180), town.flatMenu(250)[:10]}
		town.restaurantFirst(func(_ int, menu game.Menu) float64 {
			if meanPrice(menu) > threshold {
				return 0
			}
			return math.Pow(float64(len(menu)), 0.7)
		})
		empty, dearest := 0, 0.0
		for range 10 {
			if menu := town.planner().Menu(town.plenty()); town.serve(menu) == 0 {
				empty++
			} else {
				dearest = max(dearest, meanPrice(menu))
			}
		}
		if reached += dearest / threshold / 4; empty > 3 {
			t.Errorf("had %d turns with no customer under a threshold of %.0f", empty, threshold)
		}
	}

	if reached < 0.75 { // the opening menu alone reaches 0.56
		t.Errorf("on average it sold at up to %.2f of the threshold", reached)
	}
}

func TestItCopiesARivalWhoseSuccessNoModelExplains(t *testing.T) {
	t.Parallel()
	town := newTown()
	secret := town.flatMenu(330)[4:13]
	town.rivals = append(town.rivals, secret)
	town.restaurantFirst(func(_ int, menu game.Menu) float64 {
		return map[bool]float64{true: 20, false: 1}[slices.Equal(menu, secret)]
	})
	for !slices.Equal(town.planner().Menu(town.plenty()), secret) {
		if town.play(); town.Turn > 8 {
			t.Fatal("it never tried the rival's menu")
		}
	}

	town.Limits.MaxPrice = 200
	if prices := town.planner().Plan().RecipePool.Prices(); slices.Max(prices) > 200 {
		t.Errorf("copies the prices %v past a cap of 200", prices)
	}
}

func TestItKeepsItsMenuOnceNothingPromisesMore(t *testing.T) {
	t.Parallel()
	town := newTown()
	town.restaurantFirst(func(_ int, menu game.Menu) float64 { return float64(len(menu)) * math.Exp(-meanPrice(menu)/200) })
	var menus []string
	for turn := range 18 {
		menu := town.planner().Menu(town.plenty())
		if town.serve(menu); turn >= 12 {
			menus = append(menus, menu.Shape())
		}
	}

	if kinds := slices.Compact(menus); len(kinds) > 2 {
		t.Errorf("played %d menus in six settled turns: %v", len(kinds), kinds)
	}
}

// The proposal is the 29 finest dishes at two prices in turn, a shape that the planner's own search does not have.
// It is near enough to the best menu for its cost to be within the bound.
func TestAProposedMenuIsPlayedAndKeptOnlyIfItPays(t *testing.T) {
	t.Parallel()
	for _, pays := range []bool{true, false} {
		town := newTown()
		proposal := town.flatMenu(1000)[1:]
		for i := 0; i < len(proposal); i += 2 {
			proposal[i].Price = 950
		}
		town.customers = 400
		town.restaurantFirst(func(id int, menu game.Menu) float64 {
			if slices.Equal(menu, proposal) {
				return map[bool]float64{true: 3, false: 0.5}[pays] * byMeanPrice(id, menu)
			}
			return byMeanPrice(id, menu)
		})
		for range 4 {
			town.play()
		}
		town.Proposal = proposal
		p := town.planner()
		if verdict := p.Plan().Proposal; !verdict.Taken || !slices.Equal(p.Menu(town.plenty()), proposal) {
			t.Fatalf("verdict %+v, menu %v", verdict, p.Menu(town.plenty()).Prices())
		}
		town.serve(proposal)

		if verdict := town.planner().Plan().Proposal; verdict.Taken && !pays {
			t.Errorf("it did not pay, and is taken again: %+v", verdict)
		}
		town.Proposal = nil
		again := 0
		for range 4 {
			menu := town.planner().Menu(town.plenty())
			if town.serve(menu); slices.Equal(menu, proposal) {
				again++
			}
		}
		if again > 0 != pays {
			t.Errorf("pays %v: played %d more times", pays, again)
		}
	}
}

func TestAProposalThatWouldCostTooMuchIsDeclined(t *testing.T) {
	t.Parallel()
	town := settledTown()
	without := town.planner().Plan()
	for _, town.Proposal = range []game.Menu{town.flatMenu(1), town.flatMenu(1000), town.flatMenu(400)[:1], {{Name: "No such dish", Price: 400}}} {
		plan := town.planner().Plan()
		if plan.Proposal.Taken || plan.Proposal.Reason == "" || !slices.Equal(plan.RecipePool, without.RecipePool) {
			t.Errorf("%s: verdict %+v, menu %s", town.Proposal.Shape(), plan.Proposal, plan.RecipePool.Shape())
		}
	}
}
