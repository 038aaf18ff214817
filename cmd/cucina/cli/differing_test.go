package cli_test

import (
	"fmt"
	"os"
	"syscall"
	"testing"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/arena"
	"github.com/brigata-di-cucina/cucina/internal/arena/server"
	"github.com/brigata-di-cucina/cucina/internal/arena/world"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/testkit/differing"
	"github.com/brigata-di-cucina/cucina/internal/testkit/rig"
)

// TestTheBinaryPlaysServersThatDiffer is part of `make soak`: each case takes 80 s of real time.
func TestTheBinaryPlaysServersThatDiffer(t *testing.T) {
	if os.Getenv("CUCINA_SEEDS") == "" {
		t.Skip("it runs only with CUCINA_SEEDS")
	}
	const speed = 10
	for name, differences := range differing.Cases(speed) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := rig.Loopback(t, rig.Config{Database: true, Arena: server.Config{
				Setup: arena.Setup{Seed: 1, Seats: 3, Customers: 30, Recipes: world.Recipes(1, 20)},
				Turns: 2, Speed: speed, WaitForClients: true, Phases: arena.Lengths{game.Stopped: 3 * time.Second}, Differences: differences,
			}})
			daemon := startProcess(t, []string{
				"GAME_BASE_URL=" + r.Settings.Game.BaseURL, fmt.Sprint("TEAM_ID=", rig.Team.ID), "TEAM_API_KEY=" + rig.Team.Key,
				fmt.Sprint("GAME_SPEED=", speed), "DATA_DIR=" + r.Settings.DataDir, "HTTP_ADDR=off",
			})
			r.Await(2, game.Stopped)
			daemon.signal(syscall.SIGTERM)
			daemon.wantExit(0)
			for _, turn := range r.Audit().Turns {
				if turn.Served == 0 || turn.Served < turn.Coverable || turn.Cooked != turn.Served || turn.Wrong > 0 {
					t.Errorf("turn %d had a flaw: %+v", turn.Turn, turn)
				}
			}
		})
	}
}
