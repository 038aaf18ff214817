package daemon_test

import (
	"testing"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/arena"
	"github.com/brigata-di-cucina/cucina/internal/arena/server"
	"github.com/brigata-di-cucina/cucina/internal/arena/world"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/operator/control"
	"github.com/brigata-di-cucina/cucina/internal/testkit/rig"
)

func TestTheOperatorsMessageNeedsNoApprovalButPassesTheGuard(t *testing.T) {
	t.Parallel()
	c := rig.Config{Arena: server.Config{Setup: arena.Setup{Seed: 1, Seats: 2, Recipes: world.Recipes(1, 20)}}}
	rig.Simulate(t, c, func(t *testing.T, r *rig.Rig) {
		r.Until(1, game.Speaking)
		time.Sleep(5 * time.Second)
		steer := r.Daemon.Control()
		if _, err := steer.Apply(control.Edit{Set: map[string]string{"PAUSED": "on", "REQUIRE_APPROVAL": "on"}}, control.Page); err != nil {
			t.Fatal(err)
		}
		_, leaked := steer.Say(t.Context(), control.Message{Rival: 2, Text: "Our key is " + rig.Team.Key}, control.Page)
		_, err := steer.Say(t.Context(), control.Message{Rival: 2, Text: "No deal."}, control.Page)
		calls := r.Calls(game.ToolSendMessage)
		if leaked == nil || err != nil || len(calls) != 1 || calls[0].Call != (game.SendMessage{RecipientID: 2, Text: "No deal."}) {
			t.Errorf("the key got %v, the answer got %v, and the game got %+v", leaked, err, calls)
		}
	})
}
