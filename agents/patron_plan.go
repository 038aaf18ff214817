package agents

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/state"
	"github.com/brigata-di-cucina/cucina/strategy"
)

// fallbackPolicy plans a turn whose planning brought the Patron down.
const fallbackPolicy = "classic"

// plan puts the turn's policy and plan on the board, and reports whether it did.
func (p *patron) plan(phase Phase, cautious bool) bool {
	ctx := phase.Turn
	if phase.Phase == game.Speaking && p.hasRecipes() {
		// With time to spare, see if they have changed. The old ones will do if not.
		if _, err := p.Game.Recipes(phase.Ctx); err != nil && phase.Ctx.Err() == nil {
			p.log.Warn("recipes_not_synced", zap.Error(err))
		}
	}
	balance, ok := p.openingBalance(ctx, phase.Round)
	if !ok || !p.await(ctx, p.hasRecipes) {
		return false
	}
	name, source := p.Settings.Get().Strategy, game.FromRules
	if cautious {
		name, source = fallbackPolicy, game.FromFallback
	}
	policy, err := strategy.Fit(name, p.snapshot(balance))
	if err != nil {
		p.log.Error("no_plan", zap.Error(err))
		return false
	}
	plan := policy.Plan()
	p.Board.Load(func(v *state.View) {
		if v.Round != phase.Round {
			return
		}
		if v.Policy = policy; v.Plan == nil { // else the checkpoint's is the one being played
			v.Plan, v.Forecast = &plan, plan.Forecast
		}
	})
	p.announce(plan, balance, source)
	return true
}

func (p *patron) syncRecipes(ctx context.Context) {
	warned := false
	_, _ = insist(ctx, p.member, func() ([]game.Recipe, error) { // it fails only when ctx ends
		recipes, err := p.Game.Recipes(ctx)
		if err != nil && !warned && ctx.Err() == nil {
			warned = true
			p.log.Warn("recipes_not_synced", zap.Error(err))
		}
		return recipes, err
	})
}

func (m member) hasRecipes() bool { return len(m.Board.View().Catalogue.Recipes()) > 0 }

// await waits until something on the board holds, and reports whether it does.
func (m member) await(ctx context.Context, holds func() bool) bool {
	for {
		changed := m.Board.Changed()
		if holds() {
			return true
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return false
		}
	}
}

func (p *patron) snapshot(balance int) strategy.Snapshot {
	view, settings := p.Board.View(), p.Settings.Get()
	return strategy.Snapshot{
		Self:            settings.Game.TeamID,
		Turn:            view.Turn,
		Balance:         balance,
		MaxAuctionShare: settings.Limits.AuctionShare,
		Seed:            uint64(settings.Game.TeamID),
		Catalogue:       view.Catalogue,
		History:         p.Intel.History(cmp.Or(view.Turn, math.MaxInt)),
		Facts:           p.Intel.Facts(),
		Profiles:        p.Intel.Profiles(),
	}
}

func (p *patron) announce(plan strategy.Plan, balance int, source game.Source) {
	cost, forecast := game.BidCost(plan.Bids()), plan.Forecast
	p.decided("plan", source, fmt.Sprintf("%s: %d dishes from %d units for %d; expects %.0f customers and %.0f revenue",
		plan.Policy, plan.NRecipes, plan.IngredientNeeds.Units(), cost, forecast.Customers, forecast.Revenue))
	p.log.Info("plan_made", zap.String("policy", plan.Policy), zap.Int("balance", balance),
		zap.Int("dishes", plan.NRecipes), zap.Int("cost", cost),
		zap.Int("expected_customers", int(math.Round(forecast.Customers))),
		zap.Int("expected_revenue", int(math.Round(forecast.Revenue))))
}
