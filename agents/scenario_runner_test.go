package agents_test

import (
	"cmp"
	"slices"
	"testing"
	"time"

	"github.com/brigata-di-cucina/cucina/agents"
	"github.com/brigata-di-cucina/cucina/internal/arena"
	"github.com/brigata-di-cucina/cucina/internal/arena/blog"
	"github.com/brigata-di-cucina/cucina/internal/arena/server"
	"github.com/brigata-di-cucina/cucina/internal/arena/world"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/internal/testkit/llmtest"
	"github.com/brigata-di-cucina/cucina/internal/testkit/rig"
)

// scenario is a situation, and an outcome that any good model should reach in it.
type scenario struct {
	agent              game.Agent
	situation, outcome string

	phase    game.Phase // the one that leaves a model time; the others are brief
	soul     string     // added to the agent's prompt
	settings func(*config.Settings)
	script   llmtest.Script // what the scripted model answers this agent
	play     func(*stage)
}

// TestScenarios plays every scenario with the real daemon and arena, on a
// scripted model. `cucina score` is what measures a real one.
func TestScenarios(t *testing.T) {
	t.Parallel()
	for _, sc := range scenarios {
		t.Run(sc.name(), func(t *testing.T) {
			t.Parallel()
			s, c := sc.prepare(t)
			c.Model = sc.scriptedModel()
			rig.Simulate(t, c, func(t *testing.T, r *rig.Rig) {
				s.Rig, s.t = r, t
				sc.play(s)
			})
		})
	}
}

func (sc scenario) name() string { return string(sc.agent) + "/" + sc.situation }

func (sc scenario) scriptedModel() *llmtest.Server {
	scripts := map[game.Agent]llmtest.Script{}
	if sc.script != nil {
		scripts[sc.agent] = sc.script
	}
	return llmtest.New(llmtest.ByAgent(scripts, contentModel))
}

// contentModel answers every agent properly, and changes nothing.
func contentModel(r llmtest.Request) llmtest.Reply {
	switch {
	case r.Offers("what_if"): // the analysis, which is in words
	case len(r.Tools) > 0:
		return llmtest.Call(r.Tools[0], "{}")
	case r.Agent == game.Evaluator:
		return llmtest.Say(r.Last())
	case r.JSON:
		return llmtest.Say(`{"intent":"courtesy","decline":[],"facts":[],"rules":[],"dish":"","archetype":"Saggio del Cosmo"}`)
	}
	return llmtest.Say("The plan is sound, and last turn's figures give no reason to change it.")
}

const (
	briefPhase = 2 * time.Second
	roomyPhase = 70 * time.Second // two requests at the default LLM_TIMEOUT
)

var scenarioRival = server.Client{ID: 2, Key: "rival-key", Name: "Osteria Rivale"}

func (sc scenario) prepare(t *testing.T) (*stage, rig.Config) {
	phases := arena.Lengths{}
	for _, phase := range game.Phases {
		phases[phase] = briefPhase
	}
	if sc.phase != "" {
		phases[sc.phase] = roomyPhase
	}
	s := &stage{}
	c := rig.Config{Arena: server.Config{
		Setup: arena.Setup{Seed: 1, Seats: 2, Customers: 1, Recipes: scenarioRecipes},
		Turns: 2, Clients: []server.Client{scenarioRival}, Phases: phases, NoRateLimit: true,
	}}
	if sc.agent == game.Stagista {
		s.blog = blog.New([]world.Customer{{Name: "Ada Nebbia", Profile: game.Profile{Archetype: game.Sage}}})
		c.BlogSite, c.Database = s.blog, true
	}
	souls := sc.souls(t)
	c.Settings = func(settings *config.Settings) {
		settings.Strategy, settings.Game.RateLimit = "classic", 0
		settings.LLM.SoulsDir = cmp.Or(souls, settings.LLM.SoulsDir)
		if sc.settings != nil {
			sc.settings(settings)
		}
	}
	return s, c
}

func (sc scenario) souls(t *testing.T) (dir string) {
	if sc.soul == "" {
		return ""
	}
	builtIn, err := agents.LoadSouls("")
	if err != nil {
		t.Fatal(err)
	}
	return soulsDir(t, map[string]string{string(sc.agent) + ".md": builtIn.Get(sc.agent) + "\n\nThe owner adds: " + sc.soul})
}

// stage is a scenario being played.
type stage struct {
	*rig.Rig
	t    *testing.T
	blog *blog.Blog
}

// eventually waits for something to come about, for as long as a roomy phase lasts.
func (s *stage) eventually(what string, holds func() bool) {
	s.t.Helper()
	for end := time.Now().Add(roomyPhase); !holds(); time.Sleep(200 * time.Millisecond) {
		if time.Now().After(end) {
			s.t.Fatalf("waited in vain for %s", what)
		}
	}
}

func (s *stage) expect(holds bool, format string, values ...any) {
	s.t.Helper()
	if !holds {
		s.t.Errorf(format, values...)
	}
}

// awaitRecord waits for the daemon's first record that matches.
func awaitRecord[T record.Record](s *stage, what string, matches func(T) bool) (found T) {
	s.t.Helper()
	s.eventually(what, func() bool {
		all := rig.Records[T](s.Process)
		i := slices.IndexFunc(all, matches)
		if i >= 0 {
			found = all[i]
		}
		return i >= 0
	})
	return found
}

func (s *stage) step(action string) record.Step {
	s.t.Helper()
	return awaitRecord(s, "the step "+action, func(step record.Step) bool { return step.Action == action })
}

// byModel waits for a decision, which must be the model's.
func (s *stage) byModel(action string) {
	s.t.Helper()
	step := s.step(action)
	s.expect(step.Source == game.FromModel, "%s came from %s: %s", action, step.Source, step.Detail)
}

func (s *stage) modelCalls(agent game.Agent) []record.ModelCall {
	return slices.DeleteFunc(rig.Records[record.ModelCall](s.Process), func(call record.ModelCall) bool { return call.Agent != agent })
}

func (s *stage) do(seat server.Client, call game.Call) {
	s.t.Helper()
	if _, err := s.Arena.Do(seat.ID, call); err != nil {
		s.t.Fatal(err)
	}
}
