package llm_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/llm"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/internal/testkit/llmtest"
)

// restart replaces the client, as a new process would.
func (f *fixture) restart(options llm.Options) {
	options.Settings, options.Transport, options.Journal = f.settings, f.network.Transport(), f
	f.Client = llm.New(options)
}

func TestEachAgentHasItsOwnModelOrNoneWithDefaultsToSuit(t *testing.T) {
	withModel(t, llmtest.Sequence(soup), func(t *testing.T, f *fixture) {
		f.set(func(s *config.LLM) { s.Models.Maitre, s.Models.PR = "llama", config.ModelOff })
		if _, err := f.ask(game.PR); !errors.Is(err, llm.ErrOff) || f.EnabledFor(game.PR) {
			t.Errorf("the PR's model is off, and it got %v", err)
		}
		for agent, want := range map[game.Agent]string{
			game.Chef:     `"model":"gpt-oss-120b","reasoning_effort":"low","response_format":{"type":"json_object"},"stream":false,"temperature":1}`,
			game.Stagista: `"model":"gpt-oss-120b","reasoning_effort":"low","response_format":{"type":"json_object"},"stream":false,"temperature":0}`,
			game.Maitre:   `"model":"llama","response_format":{"type":"json_object"},"stream":false}`,
		} {
			if _, _ = f.ask(agent); !strings.HasSuffix(f.server.Requests(agent)[0].Body, want) {
				t.Errorf("%s sent %s", agent, f.server.Requests(agent)[0].Body)
			}
		}
	})
}

func TestTheModelThatAnsweredIsRecorded(t *testing.T) {
	substitute := llmtest.Reply{Body: `{"model":"qwen3-32b","choices":[{"message":{"content":"{}"}}]}`}
	withModel(t, llmtest.Sequence(substitute), func(t *testing.T, f *fixture) {
		if _, err := f.ask(game.Chef); err != nil || recorded[record.ModelCall](f)[0].Model != "qwen3-32b" {
			t.Errorf("%v, %+v", err, recorded[record.ModelCall](f))
		}
	})
}

func TestAMatchsBudgetOutlastsTurnsAndRestarts(t *testing.T) {
	withModel(t, llmtest.Sequence(soup), func(t *testing.T, f *fixture) {
		f.set(func(s *config.LLM) { s.MatchTokens = 500 })
		now, down := game.Moment{Match: "first"}, error(nil)
		options := llm.Options{
			Moment: func() game.Moment { return now },
			StoredTokens: func(_ context.Context, match string) (tokens int, _ error) {
				for _, call := range recorded[record.ModelCall](f) {
					if call.Match == match {
						tokens += call.PromptTokens + call.CompletionTokens
					}
				}
				return tokens, down
			},
		}
		f.restart(options)
		var err error
		for ; err == nil; now.Turn++ {
			_, err = f.ask(game.Chef)
		}
		if used := f.Usage().Tokens(); !errors.Is(err, llm.ErrBudget) || !strings.Contains(err.Error(), "LLM_MATCH_TOKENS") || used < 450 || used > 600 {
			t.Errorf("%v, after %d tokens", err, used)
		}
		for _, down = range []error{errors.New("no database"), nil} {
			f.restart(options)
			if _, err := f.ask(game.Chef); err == nil {
				t.Errorf("a restart refilled the budget, with the database saying %v", down)
			}
		}
		now.Match = "second"
		if _, err := f.ask(game.Chef); err != nil {
			t.Errorf("a new match did not renew the budget: %v", err)
		}
	})
}

func TestARequestThatTimedOutCounts(t *testing.T) {
	withModel(t, llmtest.Sequence(llmtest.Hang()), func(t *testing.T, f *fixture) {
		f.set(func(s *config.LLM) { s.MatchTokens = 1000 })
		var err error
		for range 5 {
			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			err = f.JSON(ctx, game.Maitre, "JSON", strings.Repeat("a", 900), new(struct{}))
			cancel()
		}
		if !errors.Is(err, llm.ErrBudget) || len(f.server.Requests()) != 3 || recorded[record.ModelCall](f)[0].PromptTokens < 300 {
			t.Errorf("%v, after %d requests", err, len(f.server.Requests()))
		}
	})
}

func TestCostIsPerMillionTokens(t *testing.T) {
	if money, priced := llm.Cost(config.LLM{InputPrice: 1, OutputPrice: 4}, 2_000_000, 250_000); money != 3 || !priced {
		t.Error(money, priced)
	}
	if _, priced := llm.Cost(config.LLM{}, 1, 1); priced {
		t.Error("tokens have a price with none set")
	}
}

func TestASecondRunWithTheCacheIsFreeAndTheSame(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "answers")
	script := llmtest.Sequence(llmtest.Fail(401), soup, choice(`{"content":"{"}`, "length"), llmtest.Call("bake", `{"count":2}`), llmtest.Say(`{"dish":"stew"}`))
	withModel(t, script, func(t *testing.T, f *fixture) {
		run := func() llm.Usage {
			cache, err := llm.OpenCache(dir)
			if err != nil {
				t.Fatal(err)
			}
			f.restart(llm.Options{Cache: cache})
			dish, _ := f.ask(game.Maitre)
			if dish == "" { // the server's failure is not kept
				dish, _ = f.ask(game.Maitre)
			}
			unusable := f.JSON(t.Context(), game.PR, "JSON", "Another?", new(struct{}))
			baked, _ := f.bake(question("Bake."))
			if dish != "soup" || !errors.Is(unusable, llm.ErrBadReply) || unusable.Error() != llm.ErrCutOff.Error() || len(baked) != 1 {
				t.Errorf("%q, %v, baked %v", dish, unusable, baked)
			}
			return f.Usage()
		}
		first, second := run(), run()
		if len(f.server.Requests()) != 4 || first.Cached != 0 || second.Tokens() != first.Tokens() || second.Cached != first.Tokens() {
			t.Errorf("%d requests, with %+v and then %+v", len(f.server.Requests()), first, second)
		}

		f.set(func(s *config.LLM) { s.Model = "another" })
		if dish, _ := f.ask(game.Maitre); dish != "stew" {
			t.Errorf("another model was given the first one's %q", dish)
		}
		files, _ := filepath.Glob(filepath.Join(dir, "*"))
		for _, file := range files {
			_ = os.Truncate(file, 20)
		}
		if dish, err := f.ask(game.Maitre); dish != "stew" || len(files) != 4 {
			t.Errorf("with %d damaged files: %v", len(files), err)
		}
	})
}

func TestThoseWhoAskOneQuestionAtOnceShareTheCachedAnswer(t *testing.T) {
	model, settings := llmtest.New(llmtest.Sequence(soup)), config.Defaults()
	settings.LLM = model.Start(t)
	cache, _ := llm.OpenCache(t.TempDir())
	var asking sync.WaitGroup
	for range 5 {
		asking.Go(func() {
			_ = llm.New(llm.Options{Settings: config.NewLive(settings), Cache: cache}).JSON(t.Context(), game.Chef, "JSON", "?", new(struct{}))
		})
	}
	if asking.Wait(); len(model.Requests()) != 1 {
		t.Errorf("%d requests", len(model.Requests()))
	}
}
