package patron

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/dustin/go-humanize/english"
	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/agents/internal/agent"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/wait"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/strategy"
	"github.com/brigata-di-cucina/cucina/strategy/policy"
)

// However fast the game, a program needs a moment to start. It has
// leastPolicyDeadline, or only leastPolicyTime if the auction has opened.
const (
	leastPolicyDeadline = 2 * time.Second
	leastPolicyTime     = 800 * time.Millisecond
)

// choice is the choices that a plan depends on, besides the limits.
type choice struct {
	strategy string
	share    float64
	proposed bool // the Chef has proposed a menu, which it does at most once a turn
}

func (p *patron) choice() choice {
	settings := p.Settings.Get()
	return choice{settings.Strategy, settings.Limits.AuctionShare, p.Board.View().Proposal != nil}
}

// needsPlan is true until the round has a plan, and again whenever a new one can
// still change the bids or the menu.
func (p *patron) needsPlan(view state.View) bool {
	if view.Policy == nil {
		return view.Phase != game.Stopped
	}
	rechosen := p.plannedBy != choice{} && p.plannedBy != p.choice()
	return !view.Planned() && view.Phase.Before(game.Serving) || rechosen && view.Phase.Before(game.Waiting)
}

func (p *patron) startPlanning(view state.View) {
	p.planning, p.plannedBy = view.Round, p.choice()
	ctx, chosen := p.self.Within(view.RoundCtx), p.plannedBy
	p.self.Go(func() {
		if balance, ok := p.prepare(ctx, view); ok {
			p.plan(ctx, view.Round, chosen, balance)
		}
		if ctx.Err() == nil {
			p.self.Post(func() {
				if p.planning == view.Round {
					p.planning = 0
					p.review()
				}
			})
		}
	})
}

// prepare reads what a plan needs, and returns the balance to plan on.
func (p *patron) prepare(ctx context.Context, view state.View) (balance int, ok bool) {
	if view.Policy != nil {
		return *cmp.Or(view.Opening, &view.Me.Balance), true
	}
	if view.Phase == game.Speaking {
		p.refresh(p.self.Within(view.PhaseCtx), view)
	} else {
		p.self.Go(func() { p.readLimits(ctx) }) // which has the turn planned again, if it matters
	}
	balance, ok = p.openingBalance(ctx, view.Round)
	return balance, ok && p.Board.Await(ctx, state.View.HasRecipes)
}

// refresh uses the speaking phase to see if the game has changed. What is known
// will do if it cannot be read.
func (p *patron) refresh(ctx context.Context, view state.View) {
	if view.Plan == nil {
		p.Guard.AgeLimits()
	}
	p.self.Go(func() { p.readLimits(ctx) })
	if !view.HasRecipes() {
		return
	}
	if _, err := p.Game.Recipes(ctx); err != nil && ctx.Err() == nil {
		p.Log.Warn("recipes_not_synced", zap.Error(err))
	}
}

func (p *patron) readLimits(ctx context.Context) {
	p.Board.Await(ctx, state.View.HasRecipes) // a list of allowed names bans the others
	if _, err := p.Game.Limits(ctx); err != nil {
		p.Log.Debug("tools_not_listed", zap.Error(err)) // refusals will teach the same
	}
}

func (p *patron) syncRecipes() {
	ctx, warned := p.self.Ctx, false
	_, _ = agent.Retry(ctx, p.Base, func() ([]game.Recipe, error) { // it fails only when ctx ends
		recipes, err := p.Game.Recipes(ctx)
		if err != nil && !warned && ctx.Err() == nil {
			warned = true
			p.Log.Warn("recipes_not_synced", zap.Error(err))
		}
		return recipes, err
	})
}

// plan puts the round's policy and plan on the board.
func (p *patron) plan(ctx context.Context, round int, chosen choice, balance int) {
	view := p.Board.View()
	p.storeRecipes(view)
	fitting, done := context.WithCancel(ctx)
	defer done()
	if view.Phase == game.Speaking {
		p.self.Go(func() { p.hurryAtAuction(fitting) })
	}
	snapshot := p.snapshot(view, chosen, balance)
	fitted := p.Policies.Fit(fitting, chosen.strategy, snapshot, max(p.Scale(policy.Deadline), leastPolicyDeadline))
	if ctx.Err() != nil {
		return
	}
	plan, again := fitted.Plan(), view.Policy != nil
	if view.Plan != nil && (!again && view.Plan.Limits.Equal(view.Limits) || !p.Board.Moment().Phase.Before(game.Waiting)) {
		plan = *view.Plan // it is the one being played: the checkpoint's, or one whose auction is over
	}
	plan.Limits = view.Limits
	plan.Warnings = append(slices.Clip(plan.Warnings), p.overruled(view, plan)...)
	p.Planning.InRound(round, func(now *state.Planning) {
		if now.Plan != nil && (again || !now.Plan.Limits.Equal(plan.Limits)) {
			now.Replans++
		}
		now.Policy, now.Plan, now.Snapshot = fitted, &plan, &snapshot
	})
	p.announce(plan, balance, whyAgain(view))
}

// hurryAtAuction stops waiting for the policy if the speaking phase ends before
// its deadline does. The phases are then so short that the auction would too.
func (p *patron) hurryAtAuction(ctx context.Context) {
	if wait.Sleep(ctx, leastPolicyTime) == nil && p.Board.Await(ctx, func(v state.View) bool { return v.Phase != game.Speaking }) {
		p.Policies.Hurry()
	}
}

// storeRecipes keeps the catalogue with the match, for a backtest.
func (p *patron) storeRecipes(view state.View) {
	recipes := view.Catalogue.Recipes()
	whole, _ := json.Marshal(recipes) // names and integers cannot fail
	if key := view.Match + string(whole); p.storedRecipes.Swap(key) != key {
		p.Record(record.Step{
			Action: record.RecipesAction, Source: game.FromRules, Arguments: whole, Outcome: record.Done,
			Detail: english.Plural(len(recipes), "recipe", ""),
		})
	}
}

func (p *patron) snapshot(view state.View, chosen choice, balance int) strategy.Snapshot {
	team := p.Settings.Get().Game.TeamID
	return strategy.Snapshot{
		Self:            team,
		Turn:            view.Turn,
		Balance:         balance,
		MaxAuctionShare: chosen.share,
		Seed:            uint64(team),
		Catalogue:       view.Catalogue,
		Limits:          view.Limits,
		History:         p.Intel.History(cmp.Or(view.Turn, math.MaxInt)),
		Facts:           p.Intel.Facts(),
		Profiles:        p.Intel.Profiles(),
		Proposal:        view.Proposal,
	}
}

// overruled warns of the operator's bounds that the server's leave no room for.
func (p *patron) overruled(view state.View, plan strategy.Plan) (warnings []string) {
	for _, bound := range game.Bounds {
		asked := *bound.Of(&view.Operator.Bounds)
		if !bound.Contradicts(view.LimitsUnder(game.Limits{}), asked) {
			continue
		}
		held := *bound.Of(&view.Limits)
		warning := fmt.Sprintf("The operator's %s of %d cannot hold on this server, so it is %d.", bound.Name, asked, held)
		if !slices.Contains(plan.Warnings, warning) {
			warnings = append(warnings, warning)
		}
	}
	return warnings
}

func whyAgain(view state.View) string {
	switch {
	case view.Policy == nil:
		return ""
	case !view.Planned():
		return "planned again, as the limits changed; "
	case view.Proposal != nil && view.Plan.Proposal == nil:
		return "planned again, with the Chef's proposal; "
	}
	return "planned again, as the settings changed; "
}

func (p *patron) announce(plan strategy.Plan, balance int, why string) {
	cost, forecast, source := game.BidCost(plan.Bids()), plan.Forecast, game.FromRules
	if p.Policies.Fault() != nil {
		source = game.FromFallback
	}
	whole, _ := json.Marshal(plan) // the runner lets through no number that JSON cannot hold
	p.Record(record.Step{
		Action: record.PlanAction, Source: source, Arguments: whole, Outcome: record.Done,
		Detail: why + fmt.Sprintf("%s: %d dishes from %d units for %d; expects %.0f customers and %.0f revenue",
			plan.Policy, plan.NRecipes, plan.IngredientNeeds.Units(), cost, forecast.Customers, forecast.Revenue),
	})
	if p.Settings.Get().Paused {
		p.Record(record.Step{Action: record.PausedAction, Source: game.FromRules, Outcome: record.Done, Detail: "the plan is not played during a pause"})
	}
	p.Log.Info("plan_made", zap.String("policy", plan.Policy), zap.Int("balance", balance),
		zap.Int("dishes", plan.NRecipes), zap.Int("cost", cost),
		zap.Int("expected_customers", int(math.Round(forecast.Customers))),
		zap.Int("expected_revenue", int(math.Round(forecast.Revenue))))
	if p.Policies.Fault() == nil { // else the runner has warned already
		for _, warning := range plan.Warnings {
			p.Log.Warn("plan_doubted", zap.String("warning", warning))
		}
	}
}
