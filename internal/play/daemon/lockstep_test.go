package daemon_test

import (
	"math/rand/v2"
	"net/http"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/brigata-di-cucina/cucina/internal/arena/rules"
	"github.com/brigata-di-cucina/cucina/internal/arena/server"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/testkit/rig"
)

// inLockstep is a game whose phases would be over in a second or two if it did not wait.
func inLockstep(t *testing.T, turns int) rig.Config {
	config := smallGame(1, turns)
	config.Arena.World, config.Arena.Speed, config.Arena.Phases, config.Arena.WaitForClients = "volatile", 50, nil, true
	config.Arena.Lockstep, config.Arena.OnWarning = &server.Lockstep{Limit: time.Minute}, func(err error) { t.Error(err) }
	return config
}

func TestInLockstepASlowMachinePlaysTheSameMatch(t *testing.T) {
	t.Parallel()
	play := func(longestDelay time.Duration) (turns []rules.Tally) {
		config := inLockstep(t, 2)
		config.Wrap = func(game http.Handler) http.Handler {
			return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				time.Sleep(rand.N(longestDelay))
				game.ServeHTTP(w, r)
			})
		}
		rig.Simulate(t, config, func(_ *testing.T, r *rig.Rig) { turns = r.Play() })
		return turns
	}
	quick, slow := play(time.Microsecond), play(time.Second)
	for _, turn := range quick {
		wantFlawless(t, turn)
	}
	// A daemon that starts slowly may ask where the game stands, with a call that is refused.
	if diff := cmp.Diff(quick, slow, cmpopts.IgnoreFields(rules.Tally{}, "Refused")); diff != "" || len(quick) != 2 {
		t.Errorf("%d turns (-quick +slow):\n%s", len(quick), diff)
	}
}

func TestInLockstepTheGameWaitsForADaemonThatRestarts(t *testing.T) {
	t.Parallel()
	for _, phase := range []game.Phase{game.Speaking, game.Serving} {
		config := inLockstep(t, 2)
		config.Database = true
		rig.Simulate(t, config, func(t *testing.T, r *rig.Rig) {
			r.Until(2, phase)
			r.Kill()
			time.Sleep(5 * time.Second)
			r.Start()
			for _, turn := range r.Play() {
				wantFlawless(t, turn)
			}
		})
	}
}

func TestInLockstepAPhaseIsPlayedWithoutItsEvent(t *testing.T) {
	t.Parallel()
	config := inLockstep(t, 2)
	config.Arena.Differences = []server.Difference{server.OddEvent{Type: "game_phase_changed", Change: server.Missing}}
	rig.Simulate(t, config, func(t *testing.T, r *rig.Rig) {
		for _, turn := range r.Play() {
			wantFlawless(t, turn)
		}
	})
}

func TestInLockstepACallThatIsAlwaysRefusedDoesNotHoldUpTheGame(t *testing.T) {
	t.Parallel()
	config := inLockstep(t, 1)
	config.Arena.Differences = []server.Difference{server.PassingRefusal{Tool: game.ToolClosedBid, Times: 1_000_000}}
	rig.Simulate(t, config, func(t *testing.T, r *rig.Rig) {
		if turns := r.Play(); len(turns) != 1 || turns[0].Refused == 0 {
			t.Errorf("the turns: %+v", turns)
		}
	})
}
