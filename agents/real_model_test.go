package agents_test

import (
	"cmp"
	"fmt"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"strconv"
	"testing"

	"github.com/brigata-di-cucina/cucina/internal/arena"
	"github.com/brigata-di-cucina/cucina/internal/arena/rules"
	"github.com/brigata-di-cucina/cucina/internal/arena/server"
	"github.com/brigata-di-cucina/cucina/internal/arena/world"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/internal/testkit/rig"
)

// TestAMatchOnARealModel plays the seed CUCINA_MODEL_SEED by the rules alone,
// and again with the model that the environment names. The game's clock stands
// still while the model thinks, so the result does not depend on its speed.
func TestAMatchOnARealModel(t *testing.T) {
	seed, _ := strconv.ParseUint(os.Getenv("CUCINA_MODEL_SEED"), 10, 64)
	if seed == 0 {
		t.Skip("set CUCINA_MODEL_SEED and LLM_BASE_URL to play a match on a real model")
	}
	loaded, err := config.Load(config.Source{})
	if err != nil || !loaded.LLM.Live {
		t.Fatalf("there is no model to play with: %v", err)
	}
	turns, _ := strconv.Atoi(os.Getenv("CUCINA_MODEL_TURNS"))
	match := server.Config{Turns: cmp.Or(turns, 12), Setup: arena.Setup{Seed: seed, Recipes: world.Recipes(seed, world.CatalogueSize)}}

	without := playAndLog(t, rig.Config{Arena: match})
	with := playAndLog(t, rig.Config{Arena: match, Model: forwardTo(loaded.LLM.BaseURL), Settings: func(s *config.Settings) {
		proxy := s.LLM.BaseURL
		s.LLM, s.ChefDecides = loaded.LLM, loaded.ChefDecides
		s.LLM.BaseURL = proxy
	}})
	for _, turn := range with {
		if turn.Offered == 0 || !turn.NewMenu || !turn.Opened || turn.Served < turn.Coverable || turn.Wrong+turn.Harmful > 0 {
			t.Errorf("turn %d went badly: %+v", turn.Turn, turn)
		}
	}
	got, want := with[len(with)-1].Balance, without[len(without)-1].Balance
	t.Logf("balance %d, against %d with no model: %+.2f%%", got, want, 100*float64(got-want)/float64(want))
}

// forwardTo leaves no connection open, since one would keep the virtual clock still for ever.
func forwardTo(baseURL string) http.Handler {
	target, _ := url.Parse(baseURL) // the settings have checked it
	return &httputil.ReverseProxy{
		Rewrite:   func(r *httputil.ProxyRequest) { r.SetURL(target) },
		Transport: &http.Transport{DisableKeepAlives: true},
	}
}

func playAndLog(t *testing.T, c rig.Config) (turns []rules.Tally) {
	rig.Simulate(t, c, func(t *testing.T, r *rig.Rig) {
		turns = r.Play()
		for _, call := range rig.Records[record.ModelCall](r.Process) {
			t.Logf("turn %d, %s, %d+%d tokens: %.300q %s %s", call.Turn, call.Agent, call.PromptTokens, call.CompletionTokens, call.Reply, call.ToolCalls, call.Error)
		}
		steps := map[string]int{}
		for _, step := range rig.Records[record.Step](r.Process) {
			steps[fmt.Sprint(step.Source, " ", step.Action, " ", step.Outcome)]++
		}
		t.Logf("steps: %v", steps)
	})
	return turns
}
