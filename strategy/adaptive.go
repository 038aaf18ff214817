package strategy

import (
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/strategy/planner"
)

// adaptive learns the game that it is in. Its reasoning is in package planner.
type adaptive struct {
	*planner.Planner
	snapshot Snapshot
}

func fitAdaptive(s Snapshot) Policy { return adaptive{planner.New(s, planner.Options{}), s} }

func (a adaptive) Plan() Plan {
	plan := a.Planner.Plan()
	plan.CompetitiveIntel = IntelOf(a.snapshot)
	explain(&plan, a.snapshot.Catalogue, func(limits game.Limits) Plan {
		s := a.snapshot
		s.Limits = limits
		return a.Again(s).Plan()
	})
	return plan
}
