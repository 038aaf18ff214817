package agents

import (
	"cmp"
	"context"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/agents/internal/evaluator"
	"github.com/brigata-di-cucina/cucina/agents/internal/magazzini"
	"github.com/brigata-di-cucina/cucina/agents/internal/maitre"
	"github.com/brigata-di-cucina/cucina/agents/internal/pr"
	"github.com/brigata-di-cucina/cucina/agents/internal/stagista"
	"github.com/brigata-di-cucina/cucina/intel"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/llm"
	"github.com/brigata-di-cucina/cucina/internal/llm/scorecard"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

// Solver has the agents answer the scorecard's scenarios with these prompts, by
// the code that they play with.
func Solver(souls *Souls) scorecard.Solver {
	catalogue := game.NewCatalogue(scorecard.Recipes())
	return func(ctx context.Context, s scorecard.Scenario, model *llm.Client, settings config.Settings) (string, game.Source) {
		k := &Kitchen{Settings: config.NewLive(settings), Board: state.New(1), Souls: souls, Journal: noJournal{}, Log: zap.NewNop()}
		k.Board.Load(func(v *state.View) {
			v.Turn, v.Catalogue, v.Me.Balance, v.Forecast.Customers = 1, catalogue, cmp.Or(s.Balance, 20_000), 20
			v.Me.Inventory = s.Stock()
		})
		base, soul := k.base(s.Agent), k.soul(s.Agent)
		switch s.Agent {
		case game.Maitre:
			return maitre.Solve(ctx, maitre.Options{Base: base, Model: model, Soul: soul, Intel: &intel.Archive{}}, s)
		case game.PR:
			return pr.Solve(ctx, pr.Options{Base: base, Model: model, Soul: soul}, s)
		case game.Magazzini:
			return magazzini.Solve(ctx, magazzini.Options{Base: base, Model: model, Soul: soul}, s)
		case game.Evaluator:
			return evaluator.Solve(ctx, evaluator.Options{Base: base, Model: model, Soul: soul}, s)
		default:
			return stagista.Solve(ctx, stagista.Stagista{Base: base, Model: model, Soul: soul}, s)
		}
	}
}

type noJournal struct{}

func (noJournal) Add(record.Record) {}
