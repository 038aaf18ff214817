package policy_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// slowToLoad returns a policy that reads no request until loaded is called.
func slowToLoad(t *testing.T) (name, folder string, loaded func()) {
	name, folder = shellPolicy(t, "echo start >>life; cat gate; "+sellsSoup)
	gate := filepath.Join(folder, "gate")
	if err := syscall.Mkfifo(gate, 0o600); err != nil {
		t.Fatal(err)
	}
	return name, folder, func() {
		if err := os.WriteFile(gate, nil, 0o600); err != nil {
			t.Error(err)
		}
	}
}

func TestLoadingHasItsOwnTime(t *testing.T) {
	t.Parallel()
	name, _, loaded := slowToLoad(t)
	runner, _ := newRunner(t)
	time.AfterFunc(100*time.Millisecond, loaded)

	if _, err := runner.FitStrict(t.Context(), name, turn(1), time.Nanosecond); err != nil {
		t.Error(err)
	}
}

func TestAProgramThatMissesTheAuctionWhileLoadingPlaysTheNextTurn(t *testing.T) {
	t.Parallel()
	name, folder, loaded := slowToLoad(t)
	runner, _ := newRunner(t)
	runner.Start(name)
	runner.NewMatch(name)

	stop := make(chan struct{})
	go func() {
		for {
			select {
			case <-time.After(10 * time.Millisecond):
				runner.Hurry()
			case stop <- struct{}{}:
				return
			}
		}
	}()
	if plan := runner.Fit(t.Context(), name, turn(1), deadline).Plan(); plan.Policy != "adaptive" || len(plan.Bids()) == 0 {
		t.Errorf("while it loads, the plan is %+v", plan)
	}
	<-stop
	loaded()

	next := runner.Fit(t.Context(), name, turn(2), deadline)
	if next.Plan().Policy != name || !slices.Equal(next.Menu(soupStock), soupMenu) || read(t, folder, "life") != "start\n" {
		t.Errorf("%s planned turn 2, with the fault %v, after %q", next.Plan().Policy, runner.Fault(), read(t, folder, "life"))
	}
}

func TestReloadStartsAnEditedProgramForTheNextPlan(t *testing.T) {
	t.Parallel()
	name, folder := shellPolicy(t, sellsSoup+"; exit")
	runner, _ := newRunner(t)
	playing := runner.Fit(t.Context(), name, turn(1), deadline)
	if runner.Reload() {
		t.Error("it was restarted with no edit")
	}
	edited := strings.ReplaceAll(read(t, folder, "policy.sh"), "77", "123")
	if err := os.WriteFile(filepath.Join(folder, "policy.sh"), []byte(edited), 0o600); err != nil {
		t.Fatal(err)
	}

	if !runner.Reload() || !slices.Equal(playing.Menu(soupStock), soupMenu) || runner.Fault() != nil {
		t.Errorf("the turn in play has the menu %v, and the fault %v", playing.Menu(soupStock), runner.Fault())
	}
	if menu := runner.Fit(t.Context(), name, turn(2), deadline).Menu(soupStock); menu.Price("Soup") != 123 {
		t.Errorf("the next menu is %v", menu)
	}
}

func TestAByteOrderMarkBeforeEachAnswerIsIgnored(t *testing.T) {
	t.Parallel()
	name, _ := shellPolicy(t, strings.ReplaceAll(sellsSoup, "echo '", "echo '\uFEFF"))
	runner, _ := newRunner(t)

	if menu := runner.Fit(t.Context(), name, turn(1), deadline).Menu(soupStock); !slices.Equal(menu, soupMenu) || runner.Fault() != nil {
		t.Errorf("the menu is %v, and the fault %v", menu, runner.Fault())
	}
}
