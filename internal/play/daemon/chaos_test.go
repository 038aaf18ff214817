package daemon_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/arena/rules"
	"github.com/brigata-di-cucina/cucina/internal/arena/server"
	"github.com/brigata-di-cucina/cucina/internal/arena/world"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/internal/testkit/rig"
)

const chaosTurns = 3 // of faults; one calm turn follows

// TestChaos plays the real daemon through the arena's faults, and through being
// killed, frozen, rivalled by a second daemon, or given another game. CUCINA_SEEDS sets how many seeds it tries.
func TestChaos(t *testing.T) {
	t.Parallel()
	seeds := 3
	if text := os.Getenv("CUCINA_SEEDS"); text != "" {
		var err error
		if seeds, err = strconv.Atoi(text); err != nil {
			t.Fatalf("CUCINA_SEEDS: %v", err)
		}
	}
	var served, coverable, turns atomic.Int64
	t.Cleanup(func() {
		share := float64(served.Load()) / float64(coverable.Load())
		// Printed, so that `make soak` shows it without listing every seed.
		fmt.Printf("served %d of %d coverable orders (%.2f%%) in %d turns\n", served.Load(), coverable.Load(), 100*share, turns.Load())
		if share < 0.99 && !t.Failed() {
			t.Error("want at least 99%")
		}
	})
	for seed := range uint64(seeds) {
		t.Run(fmt.Sprintf("seed=%d", seed), func(t *testing.T) {
			t.Parallel()
			for _, turn := range playChaos(t, seed) {
				served.Add(int64(min(turn.Served, turn.Coverable)))
				coverable.Add(int64(turn.Coverable))
				turns.Add(1)
			}
		})
	}
}

func playChaos(t *testing.T, seed uint64) (turns []rules.Tally) {
	config := smallGame(seed, chaosTurns+1)
	config.Arena.Faults = server.AllFaults()
	if seed%4 == 3 { // the link alone, where nothing is excused
		config.Arena.Faults = server.LinkFaults()
	}
	config.Arena.FirstTurn = []int{1, 1, 40}[seed%3]
	config.Arena.World = world.Names[seed/2%uint64(len(world.Names))]
	config.Database = seed%10 == 0
	config.Arena.WaitForClients = seed%5 == 1
	rig.Simulate(t, config, func(t *testing.T, r *rig.Rig) {
		defer func() {
			if t.Failed() {
				t.Logf("again: CUCINA_SEEDS=%d go test ./internal/play/daemon -run 'TestChaos/seed=%d$'\n%s", seed+1, seed, faultsOf(r))
			}
		}()
		dice := rand.New(rand.NewPCG(seed, 0))
		mishapAt := dice.IntN(chaosTurns * len(game.Phases))
		if seed%5 == 1 {
			practise(r, dice, config.Arena)
		}
		for step := range chaosTurns * len(game.Phases) {
			r.Until(1+step/len(game.Phases), game.Phases[step%len(game.Phases)])
			checkSafety(t, r)
			if game.Phases[step%len(game.Phases)] == game.Stopped && step != mishapAt {
				wantPlayToTellTheTruth(t, r)
			}
			if step == mishapAt {
				time.Sleep(time.Duration(dice.Int64N(int64(45 * time.Second))))
				mishaps[seed%uint64(len(mishaps))](r, dice)
			}
		}
		r.Arena.Calm()
		r.Until(chaosTurns+1, game.Serving)
		bringAnOrder(t, r)
		turns = r.Play()
		checkSafety(t, r)
		for i, turn := range turns {
			if wasLost(turn) && !meetsAnUnexplainedLimit(r, i+1) {
				t.Errorf("turn %d was lost: %+v", turn.Turn, turn)
			}
		}
		wantFlawless(t, turns[chaosTurns])
		wantNoRestarts(t, r)
		wantOneSummaryEach(t, r)
	})
	return turns
}

// mishaps is what may befall the daemon itself, once in a match.
var mishaps = []func(*rig.Rig, *rand.Rand){
	restart,
	func(r *rig.Rig, dice *rand.Rand) {
		r.Freeze(func() { time.Sleep(time.Duration(1+dice.IntN(12)) * time.Second) })
	},
	restart,
	func(r *rig.Rig, _ *rand.Rand) { // a second daemon, which plays whenever it wins the stream
		first := r.Process
		r.Start()
		r.Process = first
	},
	restart,
	func(*rig.Rig, *rand.Rand) {},
	func(*rig.Rig, *rand.Rand) {},
}

func restart(r *rig.Rig, _ *rand.Rand) {
	r.Kill()
	time.Sleep(2 * time.Second)
	r.Start()
}

// practise plays part of a match, and then replaces the server with one of another
// seed or of the same, while the daemon runs or while it is down.
func practise(r *rig.Rig, dice *rand.Rand, next server.Config) {
	r.Until(1+dice.IntN(2), game.Phases[dice.IntN(len(game.Phases))])
	time.Sleep(time.Duration(dice.Int64N(int64(25 * time.Second))))
	if dice.IntN(2) == 0 {
		next.Seed += 1 << 32
		next.Recipes = world.Recipes(next.Seed, len(next.Recipes))
	}
	if dice.IntN(2) == 0 {
		r.Kill()
		defer r.Start()
	}
	r.ReplaceArena(next)
}

func wasLost(turn rules.Tally) bool {
	return turn.Offered == 0 || !turn.NewMenu || !turn.Opened || turn.Coverable > 2 && turn.Served == 0
}

// meetsAnUnexplainedLimit reports whether one came into force with this turn, which it may cost.
func meetsAnUnexplainedLimit(r *rig.Rig, round int) bool {
	return slices.ContainsFunc(r.Audit().Faults, func(f server.AuditedFault) bool {
		limit, ok := f.Difference.(server.Limit)
		return ok && limit.Wording == server.Unexplained && f.Round+1 == round
	})
}

// wantPlayToTellTheTruth is called as a turn stops.
func wantPlayToTellTheTruth(t *testing.T, r *rig.Rig) {
	t.Helper()
	if turn := r.Tally(); wasLost(turn) {
		time.Sleep(20 * time.Second) // for word of the turn's end to get through
		if r.Playing().Board.View().Play.OK {
			t.Errorf("turn %d was lost while play says ok: %+v", turn.Turn, turn)
		}
	}
}

// bringAnOrder makes sure that the calm turn has something to serve.
func bringAnOrder(t *testing.T, r *rig.Rig) {
	t.Helper()
	menu := r.Playing().Board.View().Menu
	if len(menu) == 0 {
		t.Fatal("the calm turn has no menu")
	}
	if err := r.Arena.WalkIn(rig.Team.ID, menu[0].Name, menu[0].Name); err != nil {
		t.Error(err)
	}
}

// checkSafety checks what must hold at every moment. The arena's counts only
// grow within a turn, so no breach can pass between two checks.
func checkSafety(t *testing.T, r *rig.Rig) {
	t.Helper()
	for _, turn := range append(r.Audit().Turns, r.Tally()) {
		budget := r.Settings.Limits.AuctionShare * float64(turn.Opening)
		if turn.Wrong+turn.Harmful+turn.Unordered > 0 || turn.Cooked > turn.Orders || float64(turn.Offered) > budget {
			t.Fatalf("turn %d was unsafe: %+v", turn.Turn, turn)
		}
	}
}

// wantOneSummaryEach catches a turn that was taken for two.
func wantOneSummaryEach(t *testing.T, r *rig.Rig) {
	t.Helper()
	seen := map[game.Moment]bool{}
	for _, s := range rig.Records[record.Summary](r.Process) {
		turn := game.Moment{Match: s.Match, Turn: s.Summary.Turn}
		if seen[turn] {
			t.Errorf("turn %d was summed up twice", turn.Turn)
		}
		seen[turn] = true
	}
}

func faultsOf(r *rig.Rig) (faults string) {
	for _, f := range r.Audit().Faults {
		faults += fmt.Sprintf("%s turn %d %s: %s", f.At.UTC().Format("15:04:05.000"), f.Turn, f.Phase, f.Fault)
		if f.Difference != nil {
			faults += fmt.Sprintf(" %+v, until round %d", f.Difference, f.LastRound)
		}
		faults += "\n"
	}
	return faults
}
