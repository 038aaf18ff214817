package patron

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"slices"
	"time"

	"github.com/dustin/go-humanize/english"
	"go.uber.org/zap"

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

// lockstepPolicyDeadline is long because the game waits, and a busy machine must not change the plan.
const lockstepPolicyDeadline = time.Minute

// intelPause spaces the plans that new intel calls for, since it arrives a row at a time.
const intelPause = 5 * time.Second

// planIfDue has the round planned, and planned again whenever something that the
// plan rests on has changed while a new one can still change the bids or the menu.
func (p *patron) planIfDue() {
	view := p.Board.View()
	if !view.Playing || p.planning == view.Round || view.Phase == game.Stopped {
		return
	}
	if view.Policy == nil {
		if !p.awaitsBlog(view) {
			p.startPlanning(view, "")
		}
		return
	}
	if !view.Phase.Before(game.Serving) {
		return
	}
	why := p.whatChanged(view)
	if why == intelChanged {
		if early := time.Until(p.intelAt.Add(p.Scale(intelPause))); early > 0 {
			p.self.After(view.RoundCtx, early, p.planIfDue)
			return
		}
		p.intelAt = time.Now()
	}
	if why != "" {
		p.startPlanning(view, "planned again, "+why+"; ")
	}
}

// awaitsBlog holds a match's first plan until the blog has been read, if the game
// waits for us. The plan would otherwise depend on how far the reader had got.
func (p *patron) awaitsBlog(view state.View) bool {
	return view.Lockstep && view.Phase == game.Speaking && !view.Unsure &&
		p.Settings.Get().BlogURL != "" && p.Intel.BlogReadIn().Match != view.Match
}

const intelChanged = "as new history or news arrived"

// whatChanged compares the plan's snapshot with one taken now, and is empty if they agree.
func (p *patron) whatChanged(view state.View) string {
	was := view.Snapshot
	now, beforeAuction := p.snapshot(view, was.Balance), view.Phase.Before(game.Waiting)
	switch {
	case !view.Planned():
		return "as the limits changed"
	case now.Catalogue != was.Catalogue:
		return "as the recipes changed"
	case beforeAuction && now.Proposal != nil && was.Proposal == nil:
		return "with the Chef's proposal"
	case beforeAuction && (now.MaxAuctionShare != was.MaxAuctionShare || p.strategy != "" && p.strategy != p.Settings.Get().Strategy):
		return "as the settings changed"
	case now.Turn != was.Turn || !reflect.DeepEqual(now.History, was.History) || !slices.Equal(now.Facts, was.Facts):
		return intelChanged
	}
	return ""
}

func (p *patron) startPlanning(view state.View, why string) {
	p.planning, p.strategy = view.Round, p.Settings.Get().Strategy
	ctx, name := p.self.Within(view.RoundCtx), p.strategy
	p.self.Go(func() {
		if balance, ok := p.prepare(ctx, view); ok {
			p.plan(ctx, view.Round, name, balance, why)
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

// plan puts the round's policy and plan on the board.
func (p *patron) plan(ctx context.Context, round int, name string, balance int, why string) {
	view := p.Board.View()
	p.storeRecipes(view)
	fitting, done := context.WithCancel(ctx)
	defer done()
	deadline, patience := max(p.Scale(policy.Deadline), leastPolicyDeadline), leastPolicyTime
	if view.Lockstep {
		deadline = lockstepPolicyDeadline
	}
	if view.Phase != game.Speaking {
		patience = deadline
	}
	p.self.Go(func() { p.hurryAtAuction(fitting, patience) })
	snapshot := p.snapshot(view, balance)
	snapshot.Profiles = p.Intel.Profiles()
	fitted := p.Policies.Fit(fitting, name, snapshot, deadline)
	if ctx.Err() != nil {
		return
	}
	plan, again := fitted.Plan(), view.Policy != nil
	if view.Plan != nil && (!again && view.Bids != nil && view.Plan.Limits.Equal(view.Limits) || !p.Board.Moment().Phase.Before(game.Waiting)) {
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
	p.announce(plan, balance, why)
}

// hurryAtAuction stops waiting for the policy once patience has run out and the
// speaking phase is over, so that a slow one cannot cost the auction.
func (p *patron) hurryAtAuction(ctx context.Context, patience time.Duration) {
	if wait.Sleep(ctx, patience) == nil && p.Board.Await(ctx, func(v state.View) bool { return v.Phase != game.Speaking }) {
		p.Policies.Hurry()
	}
}

// storeRecipes keeps the catalogue with the match, for a backtest.
func (p *patron) storeRecipes(view state.View) {
	recipes := view.Catalogue.Recipes()
	if p.storedRecipes.Swap(view.Catalogue) != view.Catalogue {
		whole, _ := json.Marshal(recipes) // names and integers cannot fail
		p.Record(record.Step{
			Action: record.RecipesAction, Source: game.FromRules, Arguments: whole, Outcome: record.Done,
			Detail: english.Plural(len(recipes), "recipe", ""),
		})
	}
}

// snapshot is what a plan made now would rest on, but for the customers' profiles.
// Those trickle in for minutes, and none is worth a new plan.
func (p *patron) snapshot(view state.View, balance int) strategy.Snapshot {
	settings := p.Settings.Get()
	team := settings.Game.TeamID
	return strategy.Snapshot{
		Self:            team,
		Turn:            view.Turn,
		Balance:         balance,
		MaxAuctionShare: settings.Limits.AuctionShare,
		Seed:            uint64(team),
		Catalogue:       view.Catalogue,
		Limits:          view.Limits,
		History:         p.Intel.History(cmp.Or(view.Turn, math.MaxInt)),
		Facts:           p.Intel.Facts(),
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
