package policy_test

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/strategy"
	"github.com/brigata-di-cucina/cucina/strategy/policy"
)

const (
	soupPlan = `{"bids":[{"ingredient":"Salt","bid":2,"quantity":3},{"ingredient":"Leek","bid":2,"quantity":3}],"menu":[{"name":"Soup","price":77}]}`
	// sellsSoup is a whole policy for the shell.
	sellsSoup = `while read -r line; do case $line in *'"plan"'*) echo '` + soupPlan + `';; *) echo '{}';; esac; done`
)

// shellPolicy saves a script that runs in a folder of its own, whose name needs quoting.
func shellPolicy(t *testing.T, script string) (name, folder string) {
	t.Helper()
	folder = filepath.Join(t.TempDir(), "my policy")
	if err := os.Mkdir(folder, 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(folder, "policy.sh"), []byte(`cd "${0%/*}"`+"\n"+script+"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	return fmt.Sprintf(`exec:sh "%s/policy.sh"`, folder), folder
}

func read(t *testing.T, folder, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(folder, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestAProgramIsStartedOnceAMatchAndMaySaveItsStateAtTheEnd(t *testing.T) {
	t.Parallel()
	name, folder := shellPolicy(t, "echo start >>life; "+sellsSoup+"; echo end >>life")
	runner, _ := newRunner(t)
	for range 2 {
		for n := 1; n <= 2; n++ {
			fitted := runner.Fit(t.Context(), name, turn(n), deadline)
			plan := fitted.Plan()
			if plan.Policy != name || len(plan.Bids()) != 2 || !slices.Equal(fitted.Menu(soupStock), soupMenu) || len(fitted.Menu(nil)) > 0 {
				t.Fatalf("plan %+v, fault %v", plan, runner.Fault())
			}
			if plan.ForecastBy != "adaptive" || plan.Forecast.Revenue <= 0 || plan.Forecast.Spend != 12 {
				t.Errorf("forecast %+v by %q", plan.Forecast, plan.ForecastBy)
			}
		}
		runner.Close()
	}
	if life := read(t, folder, "life"); life != "start\nend\nstart\nend\n" {
		t.Errorf("its life was %q", life)
	}
}

func TestAProgramsFaultCostsNoTurnAndItIsStartedAgain(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ fault, script, cause string }{
		{"hangs", `sleep 600`, "no answer within 2s"},
		{"crashes", `exit 3`, "exit status 3"},
		{"leaves a child holding its output", `sleep 600 & exit 0`, "exit status 0"},
		{"chats", `echo 'planning turn 1'; sleep 600`, `printed "planning turn 1"`},
		{"prints a dict", `echo "{'bids': []}"; sleep 600`, `printed "{'bids': []}"`},
		{"prints NaN", `echo '{"bids":[],"menu":[{"name": "Soup", "price": NaN}]}'; sleep 600`, `its "price" is NaN, which JSON cannot hold, in {"name": "Soup"`},
		{"prints a number", `echo 42; sleep 600`, "not an object"},
		{"prints other JSON", `echo '{"debug":1}'; sleep 600`, `has no "bids"`},
		{"bids by name", `echo '{"bids":{"Salt":2}}'; sleep 600`, `"bids" is not a list`},
		{"floods with lines", `yes`, `printed "y"`},
		{"floods with one answer", `printf '["'; tr '\0' a </dev/zero`, "more than 4 MiB"},
		{"crashes at the menu", `echo '` + soupPlan + `'; read -r line; exit 4`, "choose a menu: it ended before the match did (exit status 4)"},
	} {
		t.Run(c.fault, func(t *testing.T) {
			t.Parallel()
			name, _ := shellPolicy(t, "if mkdir tried 2>/dev/null; then read -r line; echo 'last words' >&2; "+c.script+"; fi; "+sellsSoup)
			runner, logs := newRunner(t)
			patience := deadline
			if c.fault == "hangs" {
				patience = 2 * time.Second
				runner.SetLoadTime(0)
			}
			fitted := runner.Fit(t.Context(), name, turn(1), patience)
			if len(fitted.Plan().Bids()) == 0 || len(fitted.Menu(soupStock)) == 0 {
				t.Error("the turn was lost")
			}
			if fault := fmt.Sprint(runner.Fault()); !strings.Contains(fault, c.cause) || !strings.Contains(fault, "last words") {
				t.Errorf("the fault is %s", fault)
			}
			if n := logs.FilterMessage("policy_failed").Len(); n != 1 {
				t.Errorf("%d warnings", n)
			}
			if next := runner.Fit(t.Context(), name, turn(2), deadline); next.Plan().Policy != name || runner.Fault() != nil {
				t.Errorf("in the next turn: %v", runner.Fault())
			}
		})
	}
}

func TestACarelessAnswerCostsOnlyItsOddRows(t *testing.T) {
	t.Parallel()
	name, _ := shellPolicy(t, `read -r line; printf %s '
{"note": "over several lines, with no newline at the end",
 "bids": [{"ingredient": "Salt", "bid": 2.0, "quantity": 3.0, "why": "cheap"}, {"ingredient": "salt", "bid": 2.6, "quantity": "2"},
          {"ingredient": "Caff\u00e8", "bid": 1, "quantity": 0}, {"ingredient": "Egg", "price": 1, "quantity": 1},
          {"ingredient": "Gold", "bid": 1, "quantity": 1}, ["Leek", 1, 1]],
 "menu": [{"name": "Tiramis\u00f9", "price": 1e30}, {"name": "Soup", "price": null}, {"name": "Soup", "price": 76.5}]}'; read -r line`)
	runner, _ := newRunner(t)
	fitted, err := runner.FitStrict(t.Context(), name, turn(1), deadline)
	if err != nil {
		t.Fatal(err)
	}
	plan := fitted.Plan()
	if diff := cmp.Diff([]strategy.Bid{{Ingredient: "Salt", Price: 3, Quantity: 5}}, plan.Bids()) +
		cmp.Diff(strategy.Menu{{Name: "Tiramisù", Price: 1000}, {Name: "Soup", Price: 77}}, plan.RecipePool); diff != "" {
		t.Error(diff)
	}
	for _, want := range []string{`needs a number as "bid"`, `"Gold"`, `["Leek", 1, 1]`, `needs a number as "price"`} {
		if !strings.Contains(strings.Join(plan.Warnings, " "), want) {
			t.Errorf("no warning has %s: %q", want, plan.Warnings)
		}
	}
}

func TestStandardErrorReachesTheLogAsBoundedText(t *testing.T) {
	t.Parallel()
	name, _ := shellPolicy(t, `printf 'red \033[31malert\n' >&2; yes flood | head -n 100000 >&2; `+sellsSoup)
	runner, logs := newRunner(t)
	if _, err := runner.FitStrict(t.Context(), name, turn(1), deadline); err != nil {
		t.Fatal(err)
	}
	runner.Close()
	lines := logs.FilterMessage("policy_stderr").All()
	if len(lines) < 100 || len(lines) > 500 || lines[0].ContextMap()["text"] != "red  [31malert" {
		t.Errorf("%d lines, starting %v", len(lines), lines[:min(1, len(lines))])
	}
}

func TestAProgramInheritsNoSecret(t *testing.T) {
	for _, secret := range []string{"TEAM_API_KEY", "REGOLO_API_KEY", "DATABASE_URL", "HTTP_TOKEN", "LLM_BASE_URL", "PGPASSWORD", "OTEL_EXPORTER_OTLP_HEADERS", "NOTIFY_SOCKET"} {
		t.Setenv(secret, "hush")
	}
	t.Setenv("MARKUP", "5.3")
	name, folder := shellPolicy(t, `echo "$MARKUP $(env | grep -c hush)" >seen; `+sellsSoup)
	runner, _ := newRunner(t)
	if _, err := runner.FitStrict(t.Context(), name, turn(1), deadline); err != nil {
		t.Fatal(err)
	}
	if seen := read(t, folder, "seen"); seen != "5.3 0\n" {
		t.Errorf("it saw the markup and this many secrets: %s", seen)
	}
}

// TestHostAPolicy stands for the daemon, in a process that the next test starts.
func TestHostAPolicy(t *testing.T) {
	if name := os.Getenv("HOSTED_POLICY"); name != "" {
		runner := policy.NewRunner(zap.NewNop())
		runner.Fit(t.Context(), name, turn(1), deadline)
		fmt.Println("fault:", runner.Fault())
		_, _ = io.Copy(io.Discard, os.Stdin)
		runner.Close()
	}
}

func TestAProgramAndItsChildrenNeverOutliveTheDaemon(t *testing.T) {
	t.Parallel()
	for _, ending := range []string{"closed", "killed"} {
		t.Run(ending, func(t *testing.T) {
			t.Parallel()
			// Each of them holds the pipe open for as long as it lives.
			name, folder := shellPolicy(t, "exec 3>alive; trap '' TERM HUP; sleep 60 & "+sellsSoup+"; sleep 60")
			if err := syscall.Mkfifo(filepath.Join(folder, "alive"), 0o600); err != nil {
				t.Fatal(err)
			}
			host := exec.Command(os.Args[0], "-test.run=TestHostAPolicy")
			host.Env = append(os.Environ(), "HOSTED_POLICY="+name, "GORACE=atexit_sleep_ms=0")
			stdin, _ := host.StdinPipe()
			stdout, _ := host.StdoutPipe()
			if err := host.Start(); err != nil {
				t.Fatal(err)
			}
			alive, err := os.Open(filepath.Join(folder, "alive"))
			if err != nil {
				t.Fatal(err)
			}
			defer alive.Close()
			if said, _ := bufio.NewReader(stdout).ReadString('\n'); said != "fault: <nil>\n" {
				t.Error(said)
			}
			if ending == "killed" {
				_ = host.Process.Kill()
			}
			stdin.Close()
			_ = host.Wait()

			survived := time.AfterFunc(20*time.Second, func() { t.Error("a process lives on") })
			defer survived.Stop()
			_, _ = io.Copy(io.Discard, alive)
		})
	}
}

func TestCheckSaysWhatToWriteInstead(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]string{
		"Classic":                "<nil>",
		`exec:sh -c 'echo "$a"'`: "<nil>",
		"classik":                "classic",
		"exec: ":                 "write a command",
		`exec:sh "unclosed`:      "cannot split",
		"exec:policy.py":         "exec:python3 policy.py",
	} {
		if got := fmt.Sprint(policy.Check(name)); !strings.Contains(got, want) {
			t.Errorf("Check(%q) = %s, want %s", name, got, want)
		}
	}
}
