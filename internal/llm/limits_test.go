package llm_test

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/llm"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/testkit/llmtest"
)

func tooMany(retryAfter string) llmtest.Reply {
	reply := llmtest.Fail(http.StatusTooManyRequests)
	reply.RetryAfter = retryAfter
	return reply
}

func TestRetryAfterIsWaitedOut(t *testing.T) {
	// The virtual clock starts at midnight on this date.
	for _, header := range []string{"7", "Sat, 01 Jan 2000 00:00:07 GMT"} {
		withModel(t, llmtest.Sequence(tooMany(header), soup), func(t *testing.T, f *fixture) {
			start := time.Now()
			if _, err := f.ask(game.Chef); err != nil || time.Since(start) != 7*time.Second {
				t.Errorf("%s: %v after %s", header, err, time.Since(start))
			}
		})
	}
}

func TestALongRetryAfterFailsEveryAgentQuicklyButNotForEver(t *testing.T) {
	withModel(t, llmtest.Sequence(tooMany("1e30"), soup), func(t *testing.T, f *fixture) {
		start := time.Now()
		for _, agent := range []game.Agent{game.Chef, game.Maitre} {
			if _, err := f.ask(agent); !errors.Is(err, llm.ErrUnavailable) || time.Since(start) > time.Second {
				t.Errorf("%s: %v after %s", agent, err, time.Since(start))
			}
		}
		time.Sleep(5 * time.Minute)
		if _, err := f.ask(game.Chef); err != nil || len(f.server.Requests()) != 2 {
			t.Errorf("%v, after %d requests", err, len(f.server.Requests()))
		}
	})
}

func TestTheBreakerOpensProbesAndCloses(t *testing.T) {
	var mended atomic.Bool
	script := func(llmtest.Request) llmtest.Reply {
		if mended.Load() {
			return soup
		}
		return llmtest.Fail(500)
	}
	withModel(t, script, func(t *testing.T, f *fixture) {
		askOften := func(wantRequests int) (err error) {
			t.Helper()
			for range 10 {
				_, err = f.ask(game.Chef)
			}
			if got := len(f.server.Requests()); got != wantRequests {
				t.Fatalf("%d requests, want %d", got, wantRequests)
			}
			time.Sleep(31 * time.Second)
			return err
		}
		if err := askOften(5); !errors.Is(err, llm.ErrUnavailable) || f.logs.FilterMessage("model_breaker_opened").Len() != 1 {
			t.Fatal(err)
		}
		_ = askOften(6)
		mended.Store(true)
		if err := askOften(16); err != nil {
			t.Fatal(err)
		}
	})
}

func TestRejectedPromptsAndImpatientCallersDoNotOpenTheBreaker(t *testing.T) {
	script := llmtest.ByAgent(map[game.Agent]llmtest.Script{
		game.PR: llmtest.Sequence(llmtest.Fail(400)), game.Maitre: llmtest.Sequence(llmtest.Hang()),
	}, llmtest.Sequence(soup))
	withModel(t, script, func(t *testing.T, f *fixture) {
		for range 10 {
			_, _ = f.ask(game.PR)
			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			_ = f.JSON(ctx, game.Maitre, "JSON", "?", new(struct{}))
			cancel()
		}
		if _, err := f.ask(game.Chef); err != nil {
			t.Error(err)
		}
	})
}

func TestTheQueueServesTheMaitreFirstAndTheStagistaLast(t *testing.T) {
	slow := soup
	slow.Delay = time.Second
	withModel(t, llmtest.Sequence(slow), func(t *testing.T, f *fixture) {
		f.set(func(s *config.LLM) { s.Concurrency = 1 })
		start := time.Now()
		var asking sync.WaitGroup
		for _, agent := range []game.Agent{game.Evaluator, game.Stagista, game.PR, game.Chef, game.Maitre} {
			asking.Go(func() { _, _ = f.ask(agent) })
			synctest.Wait()
		}
		asking.Wait()

		var order []game.Agent
		for _, request := range f.server.Requests() {
			order = append(order, request.Agent)
		}
		want := []game.Agent{game.Evaluator, game.Maitre, game.Chef, game.PR, game.Stagista}
		if !slices.Equal(order, want) || time.Since(start) != 5*time.Second {
			t.Errorf("%v in %s", order, time.Since(start))
		}
	})
}

func TestHangingBackgroundWorkLeavesAPlaceForAnOrder(t *testing.T) {
	script := llmtest.ByAgent(map[game.Agent]llmtest.Script{game.Maitre: llmtest.Sequence(soup)}, llmtest.Sequence(llmtest.Hang()))
	withModel(t, script, func(t *testing.T, f *fixture) {
		ctx, giveUp := context.WithCancel(t.Context())
		var asking sync.WaitGroup
		for range 10 {
			asking.Go(func() { _ = f.JSON(ctx, game.PR, "JSON", "?", new(struct{})) })
		}
		synctest.Wait()
		start := time.Now()
		if _, err := f.ask(game.Maitre); err != nil || time.Since(start) != 0 || len(f.server.Requests(game.PR)) != 3 {
			t.Errorf("%v after %s, beside %d others", err, time.Since(start), len(f.server.Requests(game.PR)))
		}

		giveUp()
		asking.Wait()
		f.set(func(s *config.LLM) { s.Concurrency = 1 })
		if _, err := f.ask(game.Maitre); err != nil {
			t.Errorf("those who gave up kept their places: %v", err)
		}
	})
}

func TestTheBlogAndRivalsCannotSpendTheChefsTokens(t *testing.T) {
	withModel(t, llmtest.Sequence(soup), func(t *testing.T, f *fixture) {
		f.set(func(s *config.LLM) { s.TurnTokens = 2000 })
		spendAll := func(agent game.Agent) (tokens int) {
			for range 100 {
				if _, err := f.ask(agent); errors.Is(err, llm.ErrBudget) {
					break
				}
			}
			for _, request := range f.server.Requests(agent) {
				tokens += request.PromptTokens
			}
			return tokens
		}
		blog, rivals, chef := spendAll(game.Stagista), spendAll(game.PR), spendAll(game.Chef)
		if blog < 450 || blog > 650 || rivals < 300 || rivals > 450 || chef < 850 || chef > 1050 {
			t.Errorf("the blog took %d tokens, rivals %d and the Chef %d", blog, rivals, chef)
		}
		f.turn.Add(1)
		if _, err := f.ask(game.Stagista); err != nil {
			t.Errorf("a new turn did not renew the budget: %v", err)
		}
	})
}
