package agents_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/arena"
	"github.com/brigata-di-cucina/cucina/internal/arena/server"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/internal/testkit/llmtest"
	"github.com/brigata-di-cucina/cucina/internal/testkit/rig"
)

func TestSummariesMatchTheArenasBooksWithEveryFlagOn(t *testing.T) {
	t.Parallel()
	c := rig.Config{
		Arena: server.Config{
			Setup: arena.Setup{World: "rulebook", Seed: 7, Seats: 4, Customers: 60}, Turns: 3,
			Phases: arena.Lengths{game.Stopped: time.Second},
		},
		Settings: func(s *config.Settings) {
			s.Strategy = "classic"
			s.Flags = config.Flags{MarketBuying: true, MarketSelling: true, Scalping: true, ProactiveOutreach: true, EmergencyBuy: true}
		},
	}
	rig.Simulate(t, c, func(t *testing.T, r *rig.Rig) {
		r.Until(3, game.Stopped)
		time.Sleep(5 * time.Second)
		turns, summaries := r.Play(), rig.Records[record.Summary](r.Process)
		if len(summaries) != len(turns) {
			t.Fatalf("%d summaries of %d turns", len(summaries), len(turns))
		}
		for i, truth := range turns {
			s := summaries[i].Summary
			if !s.Accounts.Checked || s.Accounts.Unexplained != 0 || s.Balance != truth.Balance || s.Orders != truth.Orders || s.Revenue != truth.Revenue {
				t.Errorf("the arena counted %+v, and the summary says:\n%s", truth, s.Markdown)
			}
		}
		if taken := r.Calls(game.ToolTakeEntry); len(taken) > 0 {
			t.Errorf("the trickster's bait was taken: %+v", taken)
		}
	})
}

func TestMoneyThatTheCrewDidNotMoveIsReported(t *testing.T) {
	t.Parallel()
	atTheBazaar(t, config.Flags{}, rig.Config{}, func(t *testing.T, b bazaar) {
		b.stockUp()
		b.post(rig.Team.ID, game.Sell, 1, "Kelp", 900)
		b.Play()
		if s := b.Board.View().LastSummary; s.Accounts.Unexplained != -game.MarketFee || b.Logs.FilterMessage("balance_unexplained").Len() != 1 {
			t.Error(s.Markdown)
		}
	})
}

func TestATurnWhoseEndWasMissedIsStillReconciled(t *testing.T) {
	t.Parallel()
	brief := rig.Config{Arena: server.Config{Turns: 2, Phases: arena.Lengths{game.Serving: 30 * time.Second, game.Stopped: time.Second}}}
	atTheBazaar(t, config.Flags{}, brief, func(t *testing.T, b bazaar) {
		b.stockUp()
		b.Until(1, game.Serving)
		time.Sleep(29 * time.Second)
		if err := b.Arena.Inject(rig.Team.ID, server.Conflict); err != nil {
			t.Fatal(err)
		}
		b.Until(2, game.Waiting)
		if s, truth := b.Board.View().LastSummary, b.Audit().Turns[0]; s == nil || !s.Accounts.Checked || s.Accounts.Unexplained != 0 || s.Balance != truth.Balance {
			t.Errorf("the arena counted %+v, and the summary says %+v", truth, s)
		}
	})
}

func TestASummaryDoesWithoutARouteThatFails(t *testing.T) {
	t.Parallel()
	noHistory := rig.Config{Wrap: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/bid_history" {
				http.Error(w, "down", http.StatusInternalServerError)
				return
			}
			next.ServeHTTP(w, r)
		})
	}}
	atTheBazaar(t, config.Flags{}, noHistory, func(t *testing.T, b bazaar) {
		if s := b.finish(); !strings.Contains(s.Markdown, "The bid history could not be read") {
			t.Error(s.Markdown)
		}
	})
}

func TestTheTemplateIsStoredFirstAndKeptUnlessTheModelIsFaithful(t *testing.T) {
	t.Parallel()
	reworded := func(with string) llmtest.Script {
		return func(r llmtest.Request) llmtest.Reply {
			return llmtest.Say(strings.Replace(r.Last(), "Revenue was ", with, 1))
		}
	}
	for name, tc := range map[string]struct {
		script llmtest.Script
		source game.Source
		begins string
	}{
		"faithful":       {reworded("We took in "), game.FromModel, "We took in 250"},
		"a wrong figure": {reworded("We took in 1"), game.FromFallback, "Revenue was 250"},
		"silent":         {llmtest.Sequence(llmtest.Hang()), game.FromFallback, "Revenue was 250"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			model := llmtest.New(llmtest.ByAgent(map[game.Agent]llmtest.Script{game.Evaluator: tc.script}, llmtest.Sequence(llmtest.Say("ok"))))
			atTheBazaar(t, config.Flags{}, rig.Config{Model: model}, func(t *testing.T, b bazaar) {
				b.stockUp()
				b.Until(1, game.Stopped)
				time.Sleep(3 * time.Second)
				if stored := rig.Records[record.Summary](b.Process); len(stored) == 0 || stored[0].Summary.Source != game.FromRules {
					t.Errorf("after 3 s the store has %+v", stored)
				}
				if s := b.finish(); s.Source != tc.source || !strings.Contains(s.Markdown, tc.begins) {
					t.Errorf("from %s:\n%s", s.Source, s.Markdown)
				}
			})
		})
	}
}
