package cli_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/arena"
	"github.com/brigata-di-cucina/cucina/internal/arena/server"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/testkit/rig"
)

// BenchmarkResidentMemory plays 1,000 turns of the full game with the binary
// that `make build` makes, and reads its resident size after each.
func BenchmarkResidentMemory(b *testing.B) {
	const turns, speed, brief = 1000, 600, 80 * time.Millisecond
	if _, err := os.Stat("/proc/self/status"); err != nil {
		b.Skip("resident size is read from /proc")
	}
	binary := filepath.Join(b.TempDir(), "cucina")
	build := exec.Command("go", "build", "-tags", "grpcnotrace", "-ldflags", "-s -w", "-o", binary, "..")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	for b.Loop() {
		r := rig.Loopback(b, rig.Config{Database: true, Arena: server.Config{
			Setup: arena.Setup{Seed: 1}, Turns: turns, Speed: speed, WaitForClients: true, NoRateLimit: true,
			Phases: arena.Lengths{game.Speaking: brief, game.ClosedBid: brief, game.Waiting: brief, game.Serving: 2 * brief, game.Stopped: brief},
		}})
		daemon := exec.CommandContext(b.Context(), binary, "run")
		daemon.Env = []string{
			"GAME_BASE_URL=" + r.Settings.Game.BaseURL, fmt.Sprint("TEAM_ID=", rig.Team.ID), "TEAM_API_KEY=" + rig.Team.Key,
			fmt.Sprint("GAME_SPEED=", speed), "DATA_DIR=" + r.Settings.DataDir, "HTTP_ADDR=127.0.0.1:0",
		}
		if err := daemon.Start(); err != nil {
			b.Fatal(err)
		}
		b.Cleanup(func() { _ = daemon.Wait() }) // its context has ended by then

		var resident []float64
		for turn := 1; turn <= turns; turn++ {
			r.Await(turn, game.Stopped)
			resident = append(resident, megabytes(b, daemon.Process.Pid, "VmRSS"))
		}
		served := 0
		for _, turn := range r.Audit().Turns {
			served += turn.Served
		}
		b.ReportMetric(median(resident[100:200]), "MB-turns-100-200")
		b.ReportMetric(median(resident[turns-100:]), "MB-last-100")
		b.ReportMetric(megabytes(b, daemon.Process.Pid, "VmHWM"), "MB-peak")
		b.ReportMetric(megabytes(b, daemon.Process.Pid, "RssFile"), "MB-of-it-the-binary")
		b.ReportMetric(float64(served)/turns, "served/turn")
	}
}

func megabytes(b *testing.B, pid int, field string) float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	match := regexp.MustCompile(field + `:\s+(\d+) kB`).FindSubmatch(status)
	if match == nil {
		b.Fatal("the daemon has ended")
	}
	kibibytes, _ := strconv.ParseFloat(string(match[1]), 64)
	return kibibytes * 1024 / 1e6
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
