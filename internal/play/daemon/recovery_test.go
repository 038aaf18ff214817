package daemon_test

import (
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/arena/server"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/internal/testkit/rig"
)

// busyGame sends every customer to us.
func busyGame(turns int) rig.Config {
	config := smallGame(3, turns)
	config.Arena.Seats, config.Arena.FirstTurn = 1, 40
	return config
}

func inject(t *testing.T, r *rig.Rig, fault server.Fault) {
	t.Helper()
	if err := r.Arena.Inject(rig.Team.ID, fault); err != nil {
		t.Fatal(err)
	}
}

// firstAccepted is how long after a time the game first accepted a call to a tool.
func firstAccepted(r *rig.Rig, tool game.Tool, after time.Time) time.Duration {
	for _, call := range r.Calls(tool) {
		if !call.Refused && !call.At.Before(after) {
			return call.At.Sub(after)
		}
	}
	return time.Hour
}

func TestAfterAKillWhatIsDueIsDoneWithinTwoSeconds(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		dies        game.Phase
		lives, down time.Duration
		due         []game.Tool
	}{
		"before the bid":  {game.Speaking, 50 * time.Second, 20 * time.Second, []game.Tool{game.ToolClosedBid}},
		"before the menu": {game.ClosedBid, 60 * time.Second, 20 * time.Second, []game.Tool{game.ToolSaveMenu}},
		"in mid-service":  {game.Serving, 11 * time.Second, 16 * time.Second, []game.Tool{game.ToolServeDish, game.ToolPrepareDish}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			config := busyGame(1)
			config.Database = true
			rig.Simulate(t, config, func(t *testing.T, r *rig.Rig) {
				r.Until(1, c.dies)
				time.Sleep(c.lives)
				match := r.Board.Moment().Match
				r.Kill()
				time.Sleep(c.down)
				restarted := time.Now()
				r.Start()
				wantFlawless(t, r.Play()[0])
				for _, tool := range c.due {
					if took := firstAccepted(r, tool, restarted); took > 2*time.Second {
						t.Errorf("%s came after %s", tool, took)
					}
				}
				summary := r.Board.View().LastSummary
				if bids := len(r.Calls(game.ToolClosedBid)); bids != 1 || r.Board.Moment().Match != match || summary.Accounts.Unexplained != 0 {
					t.Errorf("%d bids, in match %s after %s, with accounts %+v", bids, r.Board.Moment().Match, match, summary.Accounts)
				}
			})
		})
	}
}

func TestARealRunDoesNotTakeADryRunsBidForSent(t *testing.T) {
	t.Parallel()
	config := busyGame(1)
	config.Database, config.DryRun = true, true
	rig.Simulate(t, config, func(t *testing.T, r *rig.Rig) {
		r.Until(1, game.ClosedBid)
		time.Sleep(10 * time.Second)
		r.Kill()
		r.DryRun = false
		r.Start()
		wantFlawless(t, r.Play()[0])
	})
}

func TestWithNoCheckpointItFindsThePhaseAndTheTurn(t *testing.T) {
	t.Parallel()
	cases := map[string]game.Moment{}
	for _, firstTurn := range []int{1, 2, 77} {
		for _, phase := range game.Phases {
			cases[fmt.Sprint(firstTurn, " ", phase)] = game.Moment{Turn: firstTurn, Phase: phase}
		}
	}
	for name, c := range inThisRun(cases, "1 speaking", "1 serving", "2 waiting", "77 closed_bid", "77 stopped") {
		t.Run(name, func(t *testing.T) {
			firstTurn, phase := c.Turn, c.Phase
			config := busyGame(2)
			config.Arena.FirstTurn, config.Arena.Customers = firstTurn, 10
			rig.Simulate(t, config, func(t *testing.T, r *rig.Rig) {
				r.Until(2, phase)
				r.Kill()
				r.Start()
				time.Sleep(10 * time.Second)
				want := game.Moment{Match: r.Board.Moment().Match, Turn: firstTurn + 1, Phase: phase}
				if phase == game.Speaking {
					want.Phase = game.ClosedBid // which nothing can tell it from
				}
				if view := r.Board.View(); view.Moment != want || view.Unsure {
					t.Errorf("got %+v (unsure: %t), want %+v", view.Moment, view.Unsure, want)
				}
				wantFlawless(t, r.Play()[1])
			})
		})
	}
}

func TestAWholeTurnIsPlayedWithoutItsStart(t *testing.T) {
	t.Parallel()
	for _, fault := range []server.Fault{server.MissedStart, server.EmptyStart} {
		rig.Simulate(t, busyGame(2), func(t *testing.T, r *rig.Rig) {
			r.Until(1, game.Serving)
			inject(t, r, fault)
			inject(t, r, server.SkippedTurn)
			wantFlawless(t, r.Play()[1])
			if turn := r.Board.View().LastSummary.Turn; turn != 42 {
				t.Errorf("%s: the turn after 40 was filed as %d, want 42", fault, turn)
			}
		})
	}
}

func TestAResetStartsANewMatchEvenIfItIsMissed(t *testing.T) {
	t.Parallel()
	for _, fault := range []server.Fault{server.Reset, server.MissedReset} {
		config := busyGame(3)
		config.Arena.FirstTurn = 1
		rig.Simulate(t, config, func(t *testing.T, r *rig.Rig) {
			r.Until(2, game.Serving)
			inject(t, r, fault)
			wantFlawless(t, r.Play()[2])
			s := rig.Records[record.Summary](r.Process)
			if len(s) != 3 || s[0].Match != s[1].Match || s[2].Match == s[0].Match || s[2].Summary.Turn != 1 {
				t.Errorf("%s: got summaries %+v", fault, s)
			}
		})
	}
}

func TestRepeatedEventsChangeNothing(t *testing.T) {
	t.Parallel()
	calls := func(repeat bool) (tools []game.Tool) {
		rig.Simulate(t, busyGame(1), func(t *testing.T, r *rig.Rig) {
			for _, phase := range game.Phases {
				r.Until(1, phase)
				for range 4 {
					if time.Sleep(5 * time.Second); repeat {
						inject(t, r, server.RepeatedEvent)
					}
				}
			}
			r.Play()
			for _, call := range r.Audit().Calls {
				tools = append(tools, call.Tool)
			}
		})
		slices.Sort(tools)
		return tools
	}
	if plain, repeated := calls(false), calls(true); !slices.Equal(plain, repeated) {
		t.Errorf("with repeats: %v\nwithout: %v", repeated, plain)
	}
}

func TestASilentStreamCostsNoCustomerAndIsReopened(t *testing.T) {
	t.Parallel()
	rig.Simulate(t, busyGame(1), func(t *testing.T, r *rig.Rig) {
		r.Until(1, game.ClosedBid)
		time.Sleep(65 * time.Second)
		inject(t, r, server.SilentStream) // through all of waiting, but for its last ten seconds
		wantFlawless(t, r.Play()[0])
		if connections := r.Logs.FilterMessage("connected").Len(); connections != 2 {
			t.Errorf("%d connections, want 2", connections)
		}
	})
}

// Records are made on the goroutine of the agent that makes them, so a panic in
// an observer is a panic in that agent.
func TestAnAgentThatPanicsIsRestartedAndTheTurnGoesOn(t *testing.T) {
	t.Parallel()
	for agent, trips := range map[string]func(record.Record) bool{
		"patron": func(r record.Record) bool {
			step, ok := r.(record.Step)
			return ok && step.Action == "plan"
		},
		"chef": func(r record.Record) bool {
			step, ok := r.(record.Step)
			return ok && step.Action == string(game.ToolClosedBid)
		},
		"brigata": func(r record.Record) bool {
			service, ok := r.(record.Service)
			return ok && service.Ticket.Number == 4 && service.Ticket.State == game.TicketReady
		},
	} {
		rig.Simulate(t, busyGame(1), func(t *testing.T, r *rig.Rig) {
			var once sync.Once
			r.Start().Daemon.Observe(func(record record.Record) {
				if trips(record) {
					once.Do(func() { panic("tripped") })
				}
			})
			r.AwaitStream()
			wantFlawless(t, r.Play()[0])
			if restarts := r.Logs.FilterMessage("restarting").All(); len(restarts) != 1 || restarts[0].ContextMap()["part"] != agent {
				t.Errorf("want one restart of the %s, got %d", agent, len(restarts))
			}
		})
	}
}

func TestAStandbyTakesOverInMidService(t *testing.T) {
	t.Parallel()
	config := busyGame(1)
	config.Database = true
	rig.Simulate(t, config, func(t *testing.T, r *rig.Rig) {
		r.Until(1, game.Waiting)
		first := r.Process
		second := r.Start()
		r.Until(1, game.Serving)
		time.Sleep(20 * time.Second)
		if !second.Daemon.Standby() || second.Daemon.Alive() != nil || second.Board.View().Connected {
			t.Fatal("the second daemon is not standing by")
		}
		first.Kill()
		died := time.Now()
		second.AwaitView(func(v state.View) bool { return v.Connected && !v.Unsure })
		if took := time.Since(died); took > 5*time.Second {
			t.Errorf("took over after %s", took)
		}
		wantFlawless(t, r.Play()[0])
	})
}

func TestStoppingServesWhatIsCookingFirst(t *testing.T) {
	t.Parallel()
	rig.Simulate(t, busyGame(1), func(t *testing.T, r *rig.Rig) {
		r.Until(1, game.Serving)
		time.Sleep(11 * time.Second)
		cooking := len(r.Calls(game.ToolPrepareDish))
		if cooking == len(r.Calls(game.ToolServeDish)) {
			t.Fatal("nothing is cooking, so this would show nothing")
		}
		if err := r.Stop(); err != nil {
			t.Fatal(err)
		}
		if turn := r.Play()[0]; turn.Cooked != cooking || turn.Served != cooking {
			t.Errorf("%d dishes were begun before the signal: %+v", cooking, turn)
		}
	})
}
