package policy

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/strategy"
)

// mostWarnings is how many of a turn's warnings are worth reading.
const mostWarnings = 20

// cleaner brings one turn's answers inside the catalogue, the limits and the
// budget. One odd row costs that row.
type cleaner struct {
	snapshot strategy.Snapshot
	policy   string
	log      *zap.Logger
	warnings []string
}

func (c *cleaner) warnf(format string, args ...any) {
	warning := fmt.Sprintf(format, args...)
	if len(c.warnings) == mostWarnings {
		warning = "More of the policy's rows were left out or changed."
	}
	if len(c.warnings) <= mostWarnings && !slices.Contains(c.warnings, warning) {
		c.warnings = append(c.warnings, warning)
		c.log.Warn("policy_answer_changed", zap.String("policy", c.policy), zap.String("reason", warning))
	}
}

func (c *cleaner) cleanPlan(plan strategy.Plan) strategy.Plan {
	s := c.snapshot
	plan.Policy = c.policy
	c.pad(&plan)
	bids := c.bids(plan)
	plan.BidPrices, plan.IngredientNeeds = map[string]int{}, game.Stock{}
	for _, bid := range bids {
		plan.BidPrices[bid.Ingredient], plan.IngredientNeeds[bid.Ingredient] = bid.Price, bid.Quantity
	}
	plan.RecipePool = c.cleanMenu(plan.RecipePool, func(game.Recipe) bool { return true })
	plan.NRecipes, plan.MaxAuctionBudget, plan.Limits = len(plan.RecipePool), s.Budget(), s.Limits
	if plan.NRecipes > 0 {
		plan.ServingsPerRecipe = max(plan.ServingsPerRecipe, 1)
	}
	if plan.CompetitiveIntel.Restaurants == 0 {
		plan.CompetitiveIntel = strategy.IntelOf(s)
	}
	plan.Warnings = slices.Concat(plan.Warnings, c.warnings)
	return plan
}

// pad lengthens a planned menu that is too short, and buys for what it adds.
func (c *cleaner) pad(plan *strategy.Plan) {
	s := c.snapshot
	if s.Limits.MinMenuSize == 0 || len(plan.BidPrices) == 0 {
		return
	}
	own := c.cleanMenu(plan.RecipePool, func(game.Recipe) bool { return true })
	plan.RecipePool = s.Limits.PadMenu(own, s.Catalogue, plan.IngredientNeeds)
	plan.IngredientNeeds, plan.BidPrices = plan.IngredientNeeds.Clone(), maps.Clone(plan.BidPrices)
	usual := game.Median(slices.Collect(maps.Values(plan.BidPrices)))
	for _, item := range plan.RecipePool[len(own):] {
		recipe, _ := s.Catalogue.Recipe(item.Name)
		for name, quantity := range recipe.Ingredients {
			plan.IngredientNeeds[name] = max(plan.IngredientNeeds[name], quantity*max(plan.ServingsPerRecipe, 2))
			plan.BidPrices[name] = cmp.Or(plan.BidPrices[name], usual)
		}
	}
}

func (c *cleaner) bids(plan strategy.Plan) []game.Bid {
	var bids []game.Bid
	for _, name := range slices.Sorted(maps.Keys(plan.IngredientNeeds)) {
		ingredient, known := c.snapshot.Catalogue.Ingredient(name)
		if !known {
			c.warnf("The bid for %.80q was left out: no recipe has that ingredient.", name)
		} else if quantity := plan.IngredientNeeds[name]; quantity > 0 {
			bids = append(bids, game.Bid{Ingredient: ingredient, Price: plan.BidPrices[name], Quantity: quantity})
		}
	}
	fitted := c.snapshot.Limits.FitBids(bids, c.snapshot.Budget(), c.snapshot.Catalogue.RecipesOn(plan.RecipePool)...)
	if !slices.Equal(bids, fitted) {
		c.warnf("The bids were brought inside the limits and the budget of %d: they cost %d instead of %d.",
			c.snapshot.Budget(), game.BidCost(fitted), game.BidCost(bids))
	}
	return fitted
}

// cleanMenu keeps the first row for each dish that is known and wanted.
func (c *cleaner) cleanMenu(menu game.Menu, wanted func(game.Recipe) bool) game.Menu {
	var known game.Menu
	listed := map[string]bool{}
	for _, item := range menu {
		recipe, ok := c.snapshot.Catalogue.Dish(item.Name)
		if !ok {
			c.warnf("The dish %.120q was left out: no recipe has that name.", item.Name)
		} else if !listed[recipe.Name] && wanted(recipe) {
			listed[recipe.Name] = true
			known = append(known, game.MenuItem{Name: recipe.Name, Price: item.Price})
		}
	}
	fitted := c.snapshot.Limits.FitMenu(known, c.snapshot.Catalogue)
	if !slices.Equal(known, fitted) {
		c.warnf("The menu was brought inside the limits on its dishes, prices and size.")
	}
	return fitted
}
