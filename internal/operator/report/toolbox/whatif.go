package toolbox

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/brigata-di-cucina/cucina/intel"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/strategy"
)

// whatIf answers for the turn that was planned last. It works from the records,
// so it needs no daemon.
func whatIf(s *store.Store) question {
	return func(ctx context.Context, q store.Query, args arguments) (any, error) {
		var plan strategy.Plan
		var recipes []game.Recipe
		turn, planErr := latest(ctx, q, record.PlanAction, &plan)
		_, recipesErr := latest(ctx, q, record.RecipesAction, &recipes)
		archive := intel.NewArchive(q.Match.TeamID)
		if err := errors.Join(planErr, recipesErr, archive.Load(ctx, s, q.Match.ID, "")); err != nil {
			return nil, err
		}
		return args.Ask(strategy.Snapshot{
			Self: q.Match.TeamID, Seed: uint64(q.Match.TeamID), Turn: turn, Catalogue: game.NewCatalogue(recipes), Limits: plan.Limits,
			Balance: plan.MaxAuctionBudget, MaxAuctionShare: 1, // the plan keeps only its budget
			History: archive.History(turn), Facts: archive.Facts(),
		})
	}
}

// latest reads the arguments of the match's last step with an action.
func latest[T any](ctx context.Context, q store.Query, action string, into *T) (turn int, err error) {
	step, err := q.LastStep(ctx, action)
	if errors.Is(err, store.ErrNotFound) {
		return 0, fmt.Errorf("no %s of this match is stored yet", action)
	} else if err != nil {
		return 0, err
	}
	return step.Turn, json.Unmarshal(step.Arguments, into)
}
