package cli_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/brigata-di-cucina/cucina/cmd/cucina/cli"
	"github.com/brigata-di-cucina/cucina/internal/arena"
	"github.com/brigata-di-cucina/cucina/internal/arena/server"
	"github.com/brigata-di-cucina/cucina/internal/arena/world"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/testkit/rig"
	"github.com/brigata-di-cucina/cucina/internal/testkit/sample"
	"github.com/brigata-di-cucina/cucina/internal/testkit/storetest"
)

var release = flag.Bool("release", false, "add today's names to testdata/offered.txt")

// names is what other programs can depend on, such as "flag run --dry-run".
type names map[string]bool

// TestEveryReleasedNameIsStillOffered keeps the promise to programs that were
// written against a release. A release adds its names with -release, and none
// is ever taken out. A Go name is promised only if the user docs show it, so
// those are added to the list by hand.
func TestEveryReleasedNameIsStillOffered(t *testing.T) {
	t.Parallel()
	offered := names{}
	offered.addFlagsAndSettings()
	offered.addReports(t)
	offered.addLiveDaemon(t)
	exported := names{}
	exported.addGoNames(t, "strategy", "cmd/cucina/cli")

	file := filepath.Join("testdata", "offered.txt")
	for line := range strings.Lines(string(must(os.ReadFile(file))(t))) {
		name := strings.TrimSpace(line)
		if !offered[name] && !exported[name] {
			t.Errorf("a release offered %q, which is gone", name)
		}
		offered[name] = true
	}
	if *release {
		if err := os.WriteFile(file, []byte(strings.Join(slices.Sorted(maps.Keys(offered)), "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func (n names) addFlagsAndSettings() {
	root := cli.NewRootCommand()
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, command := range root.Commands() {
		command.InitDefaultHelpFlag()
		command.Flags().VisitAll(func(f *pflag.Flag) { n["flag "+command.Name()+" --"+f.Name] = true })
	}
	for _, name := range config.Names() {
		n["setting "+name] = true
	}
}

func (n names) addGoNames(t *testing.T, packages ...string) {
	for _, folder := range packages {
		for _, path := range must(filepath.Glob(filepath.Join("..", "..", "..", folder, "*.go")))(t) {
			if strings.HasSuffix(path, "_test.go") {
				continue
			}
			file := must(parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution))(t)
			add := func(name *ast.Ident) { n["go "+file.Name.Name+"."+name.Name] = true }
			ast.FileExports(file)
			ast.Inspect(file, func(node ast.Node) bool {
				switch node := node.(type) {
				case *ast.FuncDecl:
					if node.Recv == nil {
						add(node.Name)
					}
					return false
				case *ast.TypeSpec:
					add(node.Name)
				case *ast.ValueSpec:
					for _, name := range node.Names {
						add(name)
					}
				}
				return true
			})
		}
	}
}

// addFields adds the path of every field in a JSON document.
func (n names) addFields(t *testing.T, prefix string, document []byte) {
	var walk func(path string, value any)
	walk = func(path string, value any) {
		switch value := value.(type) {
		case map[string]any:
			for key, field := range value {
				if !strings.HasSuffix(path, ".waste") { // whose keys are ingredients
					n[path+"."+key] = true
					walk(path+"."+key, field)
				}
			}
		case []any:
			for _, item := range value {
				walk(path, item)
			}
		}
	}
	var value any
	if err := json.Unmarshal(document, &value); err != nil {
		t.Fatalf("%s: %v in %.200s", prefix, err, document)
	}
	walk(prefix, value)
}

func (n names) addCommand(t *testing.T, environment []string, words string) {
	command := exec.Command("cucina", append(strings.Fields(words), "--json")...)
	command.Env, command.Dir = slices.Concat(environment, []string{"GORACE=atexit_sleep_ms=0"}), t.TempDir()
	output, _ := command.Output() // the doctor may find fault, and still prints
	n.addFields(t, "json "+words, output)
}

func (n names) addReports(t *testing.T) {
	folder := storetest.Dir(t)
	sample.Small("spring").Write(t, storetest.Open(t, store.Options{Dir: folder}))
	for _, words := range []string{"report", "report --all", "tournament --matches 2 --turns 2"} {
		n.addCommand(t, []string{"DATA_DIR=" + folder}, words)
	}
}

// addLiveDaemon plays until a turn has been served and summed up.
func (n names) addLiveDaemon(t *testing.T) {
	r := rig.Loopback(t, rig.Config{Database: true, Arena: server.Config{
		Setup: arena.Setup{Seed: 1, Seats: 1, Customers: 10, Recipes: world.Recipes(1, 20)},
		Turns: 1, Speed: 100, WaitForClients: true, Lockstep: &server.Lockstep{Limit: patience},
	}})
	environment := []string{
		"GAME_BASE_URL=" + r.Settings.Game.BaseURL, fmt.Sprint("TEAM_ID=", rig.Team.ID), "TEAM_API_KEY=" + rig.Team.Key,
		"GAME_SPEED=100", "DATA_DIR=" + r.Settings.DataDir, "HTTP_ADDR=127.0.0.1:0", "STRATEGY=classic",
	}
	daemon := startProcess(t, environment)
	r.Begin()
	events := []string{"turn_started", "plan_made", "bid_placed", "menu_saved", "order_served", "turn_summary"}
	for _, event := range events {
		daemon.awaitLog(event)
	}
	for text := range strings.Lines(daemon.output()) {
		var line logLine
		if json.Unmarshal([]byte(text), &line) == nil && slices.Contains(events, line.Event) {
			n.addFields(t, "log "+line.Event, []byte(text))
		}
	}
	get := func(route string) []byte {
		response, err := http.Get(strings.TrimSuffix(daemon.awaitLog("console_listening").URL, "/") + route)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		return must(io.ReadAll(response.Body))(t)
	}
	for _, route := range []string{"/api/status", "/healthz"} {
		n.addFields(t, "json "+route, get(route))
	}
	for _, metric := range regexp.MustCompile(`(?m)^# TYPE (cucina_\w+)`).FindAllSubmatch(get("/metrics"), -1) {
		n["metric "+string(metric[1])] = true
	}
	n.addCommand(t, environment, "doctor")
}
