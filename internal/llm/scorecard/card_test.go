package scorecard_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/llm/scorecard"
)

func TestACardGivesSharesIntervalsAndPairedVerdicts(t *testing.T) {
	times := func(n int, byRules, got string, outcome scorecard.Outcome) []scorecard.Result {
		return slices.Repeat([]scorecard.Result{{Agent: game.Maitre, Want: "a", ByRules: byRules, Got: got, Outcome: outcome, Latency: 1500, Tokens: 300}}, n)
	}
	rest := slices.Concat(times(1, "a", "b", scorecard.Wrong), times(4, "a", "a", scorecard.NotAsked),
		times(2, "a", "a", scorecard.Unusable), times(4, "b", "b", scorecard.Unanswered))
	first := scorecard.NewCard("m", append(times(9, "b", "a", scorecard.Right), rest...))
	second := scorecard.NewCard("m", slices.Concat(times(6, "b", "a", scorecard.Right), times(3, "b", "b", scorecard.Wrong), rest))
	first.Prompts, second.Prompts = "old", "new"

	var text strings.Builder
	if err := scorecard.NewReport([]scorecard.Card{first, second}).Print(&text); err != nil {
		t.Fatal(err)
	}
	// Wilson's interval for 15 of 20 is 53.1% to 88.8%, and 9 against 1 has p = 22/1024.
	for _, want := range []string{"maitre 20 35% 75% (53-89) +9 -1 better 16 56% 12% 38% 1.5s 300", "new, against old: maitre +0 -3 unclear"} {
		if !strings.Contains(strings.Join(strings.Fields(text.String()), " "), want) {
			t.Errorf("no %q in\n%s", want, &text)
		}
	}
}

func TestEveryAgentHasScenariosWithLabelsInOrder(t *testing.T) {
	for _, agent := range scorecard.Agents {
		scenarios := scorecard.Scenarios(agent)
		if len(scenarios) < 20 {
			t.Errorf("%s has %d", agent, len(scenarios))
		}
		for _, s := range scenarios {
			if scorecard.Label(strings.Split(s.Want, "; ")...) != s.Want {
				t.Errorf("no answer can match %q", s.Want)
			}
		}
	}
}
