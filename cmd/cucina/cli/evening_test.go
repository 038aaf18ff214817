package cli_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/arena"
	"github.com/brigata-di-cucina/cucina/internal/arena/server"
	"github.com/brigata-di-cucina/cucina/internal/arena/world"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/testkit/rig"
)

// evening is one turn in the real arena, on loopback, that goes at the test's
// pace however busy the machine is: a phase lasts until the daemon has done its
// part, customers come when the test sends them, and they wait for ever.
type evening struct {
	*rig.Rig
	t       *testing.T
	envFile string
	stock   game.Stock // what the orders so far leave
	ordered int
	planned func() bool // if set, speaking lasts until it holds

	// holdMeals keeps /meals from answering. Dishes are then cooked but cannot be
	// served, which gives a test all the time it needs to strike in mid-service.
	holdMeals atomic.Bool
	streams   atomic.Int64
	// holdWaiting keeps the phase in which the menu can still be changed.
	holdWaiting atomic.Bool
}

func newEvening(t *testing.T, settings ...string) *evening {
	e := &evening{t: t, envFile: filepath.Join(t.TempDir(), "cucina.env")}
	const brief = 200 * time.Millisecond
	e.Rig = rig.Loopback(t, rig.Config{Database: true, Wrap: e.intercept, Arena: server.Config{
		Setup: arena.Setup{Seed: 1, Seats: 1, Customers: 1, Recipes: world.Recipes(1, 20)},
		Speed: 20, NoRateLimit: true, WaitForClients: true, OnPhase: e.holdPhase,
		Phases: arena.Lengths{game.Speaking: brief, game.ClosedBid: brief, game.Waiting: brief, game.Serving: 1000 * time.Hour},
	}})
	e.writeSettings(settings...)
	return e
}

func (e *evening) intercept(arena http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, "/events/") {
			e.streams.Add(1)
		}
		e.hold(func() bool { return r.URL.Path == "/meals" && e.holdMeals.Load() && r.Context().Err() == nil })
		arena.ServeHTTP(w, r)
	})
}

func (e *evening) holdPhase(_ int, phase game.Phase) {
	switch phase {
	case game.Speaking:
		e.hold(func() bool { return e.planned != nil && !e.planned() })
	case game.ClosedBid:
		e.hold(func() bool { return len(e.Calls(game.ToolClosedBid)) == 0 })
	case game.Waiting:
		inWaiting := func(c server.AuditedCall) bool { return c.Phase == game.Waiting }
		e.hold(func() bool {
			return e.holdWaiting.Load() || len(e.Calls(game.ToolSetOpen)) == 0 || !slices.ContainsFunc(e.Calls(game.ToolSaveMenu), inWaiting)
		})
	}
}

func (e *evening) hold(while func() bool) {
	for while() && e.t.Context().Err() == nil {
		time.Sleep(10 * time.Millisecond)
	}
}

// writeSettings writes the env file: what reaches this arena, then the lines given.
func (e *evening) writeSettings(lines ...string) {
	e.t.Helper()
	content := fmt.Sprintf("GAME_BASE_URL=%s/\nTEAM_ID=%d\nTEAM_API_KEY=%s\nGAME_SPEED=20\nDATA_DIR=%s\nHTTP_ADDR=off\nSTRATEGY=classic\nSHUTDOWN_GRACE=10m\n",
		e.Settings.Game.BaseURL, rig.Team.ID, rig.Team.Key, e.Settings.DataDir)
	for _, line := range lines {
		name, _, _ := strings.Cut(line, "=")
		content = strings.Replace(content, name+"=", "# "+name+"=", 1) + line + "\n"
	}
	if err := os.WriteFile(e.envFile, []byte(content), 0o600); err != nil {
		e.t.Fatal(err)
	}
}

func (e *evening) run(args ...string) *process {
	e.t.Helper()
	return startProcess(e.t, nil, append(args, "--env-file", e.envFile)...)
}

// openDoors plays on until service begins.
func (e *evening) openDoors() {
	e.t.Helper()
	e.Begin()
	eventually(e.t, "the restaurant opens", func() bool { return e.Tally().Opened })
	e.stock = e.restaurant().Inventory.Clone()
}

// order sends in customers, for dishes that the stock covers.
func (e *evening) order(customers int) {
	e.t.Helper()
	menu := e.restaurant().Menu
	for range customers {
		i := slices.IndexFunc(menu, func(item game.MenuItem) bool { return e.stock.Covers(e.needs(item.Name)) })
		if i < 0 {
			e.t.Fatal("the stock covers no more orders")
		}
		e.stock.Add(e.needs(menu[i].Name), -1)
		if err := e.Arena.WalkIn(rig.Team.ID, menu[i].Name, menu[i].Name); err != nil {
			e.t.Fatal(err)
		}
		e.ordered++
	}
}

// startCooking leaves more orders cooked, or cooking, and not served.
func (e *evening) startCooking(customers int) {
	e.t.Helper()
	e.holdMeals.Store(true)
	e.order(customers)
	eventually(e.t, "every order is cooking", func() bool { return e.Tally().Cooked >= e.ordered })
}

// wantAllServed lets service go on, and checks that nothing was lost or done twice.
func (e *evening) wantAllServed() {
	e.t.Helper()
	e.holdMeals.Store(false)
	eventually(e.t, "every order is served", func() bool { return e.Tally().Served >= e.ordered })
	if got := e.Tally(); got.Cooked != e.ordered || got.Wrong > 0 || len(e.Calls(game.ToolServeDish)) != e.ordered {
		e.t.Errorf("%d orders took %d serve_dish calls, with the tally %+v", e.ordered, len(e.Calls(game.ToolServeDish)), got)
	}
}

func (e *evening) needs(dish string) game.Stock {
	recipe, _ := e.Arena.Catalogue().Recipe(dish)
	return recipe.Ingredients
}

func (e *evening) restaurant() game.Restaurant {
	e.t.Helper()
	me, err := e.ClientFor(rig.Team).Me(e.t.Context())
	if err != nil {
		e.t.Fatal(err)
	}
	return me
}
