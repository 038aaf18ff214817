package daemon_test

import (
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/internal/testkit/rig"
	"github.com/brigata-di-cucina/cucina/strategy"
)

// flawed is the classic policy, with one fault in its first turn.
type flawed struct {
	strategy.Policy
	inPlan, inMenu func()
}

func (f flawed) Plan() strategy.Plan { f.inPlan(); return f.Policy.Plan() }

func (f flawed) Menu(stock strategy.Stock) strategy.Menu { f.inMenu(); return f.Policy.Menu(stock) }

func init() {
	nothing := func() {}
	for name, fault := range map[string]flawed{
		"slow-plan":  {inPlan: func() { time.Sleep(7 * time.Minute) }, inMenu: nothing},
		"menu-panic": {inPlan: nothing, inMenu: func() { panic("no menu") }},
	} {
		strategy.Register(name, func(s strategy.Snapshot) strategy.Policy {
			sound, _ := strategy.Fit("classic", s)
			if s.Turn > 1 {
				return sound
			}
			return flawed{sound, fault.inPlan, fault.inMenu}
		})
	}
}

func TestAPolicysFaultCostsOneWarningAndNoTurn(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"slow-plan", "menu-panic"} {
		c := plainGame(2)
		c.Settings = func(s *config.Settings) { s.Strategy = name }
		rig.Simulate(t, c, func(t *testing.T, r *rig.Rig) {
			for _, turn := range r.Play() {
				wantFlawless(t, turn)
			}
			wantNoRestarts(t, r)
			plans := steps(r, record.PlanAction)
			if warnings := r.Logs.FilterMessage("policy_failed").Len(); warnings != 1 || plans[len(plans)-1].Source != game.FromRules {
				t.Errorf("%s: %d warnings, and the plans %+v", name, warnings, plans)
			}
		})
	}
}

// An observer runs on the goroutine that makes a record, so one that panics
// brings down the agent whose step it is.
func TestAnAgentThatIsRestartedTakesUpItsTurnFromTheBoard(t *testing.T) {
	t.Parallel()
	for _, action := range []string{record.PlanAction, "closed_bid", "save_menu", "update_restaurant_is_open", "prepare_dish", "serve_dish"} {
		t.Run(action, func(t *testing.T) {
			rig.Simulate(t, plainGame(2), func(t *testing.T, r *rig.Rig) {
				var struck atomic.Bool
				r.Start().AwaitStream()
				r.Daemon.Observe(func(made record.Record) {
					if step, ok := made.(record.Step); ok && step.Action == action && struck.CompareAndSwap(false, true) {
						panic("injected")
					}
				})
				for _, turn := range r.Play() {
					wantFlawless(t, turn)
				}
				checkSafety(t, r)
				fellBack := slices.ContainsFunc(steps(r, record.PlanAction), func(s record.Step) bool { return s.Source != game.FromRules })
				if restarts := r.Logs.FilterMessage("restarting").Len(); restarts != 1 || fellBack {
					t.Errorf("%d restarts; a plan fell back: %v", restarts, fellBack)
				}
			})
		})
	}
}
