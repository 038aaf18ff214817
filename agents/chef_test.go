package agents_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/brigata-di-cucina/cucina/internal/arena"
	"github.com/brigata-di-cucina/cucina/internal/arena/server"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/testkit/llmtest"
	"github.com/brigata-di-cucina/cucina/internal/testkit/rig"
)

// curiousChef asks the engine one question, and then proposes that menu.
func curiousChef(r llmtest.Request) llmtest.Reply {
	const cheaper = `{"prices":[{"percent":-15}]}`
	switch {
	case r.Offers("what_if") && !r.AfterTool():
		return llmtest.Call("what_if", cheaper)
	case r.Offers("what_if"):
		return llmtest.Call("propose_menu", cheaper)
	}
	return contentModel(r)
}

func TestTheChefSeesThePlanQuestionsTheEngineAndProposesToIt(t *testing.T) {
	t.Parallel()
	model := llmtest.New(llmtest.ByAgent(map[game.Agent]llmtest.Script{game.Chef: curiousChef}, contentModel))
	match := server.Config{Turns: 3, Setup: arena.Setup{Seed: 1, Seats: 4, Customers: 20, Recipes: scenarioRecipes}}
	rig.Simulate(t, rig.Config{Arena: match, Model: model}, func(t *testing.T, r *rig.Rig) {
		r.Until(3, game.Serving)
		verdict := r.Board.View().Plan.Proposal
		if verdict == nil {
			t.Fatal("the plan was not made again with the proposal")
		}
		requests := slices.DeleteFunc(model.Requests(), func(r llmtest.Request) bool { return r.Agent != game.Chef })
		seen := requests[len(requests)-1].Text()
		for _, want := range []string{
			"The profit is likely to be", "Its reasons:", "- 2 | ", "| proposed ", " orders, profit ", "The leading rivals", `"with_change":{"menu":`, verdict.Reason,
		} {
			if !strings.Contains(seen, want) {
				t.Errorf("the Chef did not see %q in:\n%s", want, seen)
			}
		}
	})
}
