package agents_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/brigata-di-cucina/cucina/agents"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/llm/scorecard"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/testkit/llmtest"
)

func score(t *testing.T, script llmtest.Script, scenarios ...scorecard.Scenario) ([]scorecard.Result, error) {
	settings := config.Defaults()
	settings.LLM = llmtest.New(script).Start(t)
	souls, _ := agents.LoadSouls("")
	card, err := scorecard.Run(t.Context(), settings, nil, scenarios, agents.Solver(souls), func() {})
	return card.Results, err
}

func TestEachAgentsAnswerIsJudgedByItsOwnChecks(t *testing.T) {
	t.Parallel()
	echo := func(r llmtest.Request) llmtest.Reply { return llmtest.Say(r.Last()) }
	for _, test := range []struct {
		agent  game.Agent
		number int
		script llmtest.Script
		want   scorecard.Outcome
	}{
		{game.Maitre, 1, saying(`{"dish":"Risotto Stellare Blu"}`), scorecard.Right},
		{game.Maitre, 1, saying(`{"dish":"Pizza"}`), scorecard.Unusable},
		{game.Maitre, 1, llmtest.Sequence(llmtest.Fail(401)), scorecard.Unanswered},
		{game.Maitre, 3, saying(`{"dish":"Risotto Stellare Blu","intolerances":["Alga Viola"]}`), scorecard.Right},
		{game.Maitre, 20, saying(`{"dish":""}`), scorecard.Right},
		{game.Maitre, 35, echo, scorecard.NotAsked},
		{game.PR, 1, saying(`{"intent":"offer","rival":"sells","ingredient":"Pepe Solare","quantity":12,"price":3,"per_unit":true}`), scorecard.Right},
		{game.Magazzini, 2, saying(`{"decline":[2]}`), scorecard.Right},
		{game.Evaluator, 1, echo, scorecard.Right},
		{game.Evaluator, 1, saying("A fine turn."), scorecard.Unusable},
		{game.Stagista, 1, saying(`{"facts":[{"quote":"ne arriverà la metà","subject":"supply","ingredient":"Miele di Luna","factor":0.5,"confidence":0.8}]}`), scorecard.Right},
	} {
		results, err := score(t, test.script, scorecard.Scenarios(test.agent)[test.number-1])
		if err != nil || results[0].Outcome != test.want {
			t.Errorf("want %s: %v, %+v", test.want, err, results)
		}
	}
}

func TestAModelThatNeverAnswersIsNotScored(t *testing.T) {
	t.Parallel()
	_, err := score(t, llmtest.Sequence(llmtest.Fail(401)), scorecard.Scenarios(game.Magazzini)...)
	if err == nil || !strings.Contains(err.Error(), "401") {
		t.Error(err)
	}
}

func TestMagazziniIsOfferedOnlySalesOfWhatWeHold(t *testing.T) {
	t.Parallel()
	lacking := regexp.MustCompile(`sell .*we hold 0`)
	results, err := score(t, func(r llmtest.Request) llmtest.Reply {
		if lacking.MatchString(r.Last()) {
			t.Error(r.Last())
		}
		return llmtest.Say(`{"decline":[]}`)
	}, scorecard.Scenarios(game.Magazzini)...)
	if err != nil || len(results) == 0 {
		t.Error(err)
	}
}
