package llm_test

import (
	"strings"
	"sync/atomic"
	"testing"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/testkit/llmtest"
)

func TestScatteredFaultsChangeNoLaterRequest(t *testing.T) {
	for _, fault := range []llmtest.Reply{
		refuse(500, "error parsing tool call"),
		refuse(400, "This model's maximum context length is 8192 tokens"),
		refuse(400, "temperature is not supported"),
		llmtest.Fail(400),
		choice(`{"content":""}`, "stop"),
	} {
		var due atomic.Bool
		script := func(llmtest.Request) llmtest.Reply {
			if due.Swap(false) {
				return fault
			}
			return llmtest.Call("bake", `{"count":2}`)
		}
		withModel(t, script, func(t *testing.T, f *fixture) {
			for i := range 12 {
				before := len(f.server.Requests())
				due.Store(i%2 == 0)
				baked, err := f.bake(question("Bake."))
				if requests := f.server.Requests(); baked == nil || requests[before].Body != requests[0].Body {
					t.Fatalf("%s: question %d began with %s, %v", fault.Body, i, requests[before].Body, err)
				}
			}
			if f.logs.FilterMessage("model_requests_adapted").Len() > 0 {
				t.Errorf("%s was learnt", fault.Body)
			}
		})
	}
}

func TestALastingChangeIsTestedAgainAndDropped(t *testing.T) {
	var mended atomic.Bool
	script := func(r llmtest.Request) llmtest.Reply {
		switch {
		case len(r.Tools) == 0:
			return llmtest.Say(`{"count":2,"dish":null}`)
		case mended.Load():
			return llmtest.Call("bake", `{"count":2}`)
		}
		return refuse(500, "error parsing tool call")
	}
	withModel(t, script, func(t *testing.T, f *fixture) {
		withTools := func(questions int) (count int) {
			before := len(f.server.Requests())
			for range questions {
				f.turn.Add(1)
				_, _ = f.ask(game.Maitre) // a question without tools says nothing of them
				if baked, err := f.bake(question("Bake.")); baked == nil {
					t.Fatal(err)
				}
			}
			for _, request := range f.server.Requests()[before:] {
				count += len(request.Tools)
			}
			return count
		}
		if got := withTools(22); got != 4 {
			t.Errorf("tools were tried %d times, want twice to learn and once in every ten", got)
		}
		mended.Store(true)
		withTools(10)
		if got := withTools(5); got != 5 || f.Adaptations() != nil {
			t.Errorf("a mended server got tools %d times of 5, with %q", got, f.Adaptations())
		}
	})
}

func TestOneAgentsBrokenModelDoesNotSilenceAnothers(t *testing.T) {
	script := func(r llmtest.Request) llmtest.Reply {
		if strings.Contains(r.Body, `"model":"gone"`) {
			return llmtest.Fail(404)
		}
		return soup
	}
	withModel(t, script, func(t *testing.T, f *fixture) {
		f.set(func(s *config.LLM) { s.Models.PR = "gone" })
		for range 10 {
			_, _ = f.ask(game.PR)
		}
		if _, err := f.ask(game.Maitre); err != nil || len(f.server.Requests(game.PR)) != 5 {
			t.Errorf("%v, after %d requests for the missing model", err, len(f.server.Requests(game.PR)))
		}
	})
}
