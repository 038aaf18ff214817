package daemon_test

import (
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/arena/server"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

// everyDifference lists each form, refusal and change of an event on its own.
func everyDifference() (all []server.Difference) {
	for _, form := range server.Forms {
		all = append(all, server.OddValue{Form: form})
	}
	for _, tool := range []game.Tool{game.ToolClosedBid, game.ToolSaveMenu, game.ToolSetOpen, game.ToolPrepareDish, game.ToolServeDish} {
		all = append(all, server.PassingRefusal{Tool: tool, Times: 5}, server.PassingRefusal{Tool: tool, Times: 3, Happens: true})
	}
	subjects := []server.OddEvent{{Type: "game_started"}, {Type: "game_phase_changed"}, {Type: "client_spawned"}, {Type: "preparation_complete"}, {Type: "heartbeat"}}
	for _, phase := range game.Phases[1:] {
		subjects = append(subjects, server.OddEvent{Type: "game_phase_changed", Phase: phase})
	}
	for _, odd := range subjects {
		for change, times := range map[server.Change][]time.Duration{
			server.Doubled: {0, 25 * time.Second}, server.Late: {25 * time.Second}, server.Early: {4 * time.Second}, server.Missing: {0}, server.Renamed: {0},
		} {
			for _, by := range times {
				odd.Change, odd.By, odd.Name = change, by, "other"
				all = append(all, odd)
			}
		}
	}
	return all
}

// TestChaosOneAtATime is part of `make soak`.
func TestChaosOneAtATime(t *testing.T) {
	if os.Getenv("CUCINA_SEEDS") == "" {
		t.Skip("it runs only with CUCINA_SEEDS")
	}
	t.Parallel()
	for _, difference := range everyDifference() {
		t.Run(fmt.Sprintf("%T%v", difference, difference), func(t *testing.T) {
			t.Parallel()
			wantPlayedInFull(t, difference)
		})
	}
}
