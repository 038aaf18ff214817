package state_test

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/internal/testkit/storetest"
)

func TestARestartGetsBackTheTallyTheLimitsAndEachAgentsMemory(t *testing.T) {
	now := game.Moment{Match: "m", Turn: 4, Phase: game.Waiting}
	before := state.New(1)
	before.Position.Update(func(p *state.Position) { p.Moment, p.Round = now, 9 })
	before.Calls.Accepted(9, game.PlaceBids{Bids: []game.Bid{{Ingredient: "Sale", Price: 5, Quantity: 2}}}, game.FromRules)
	before.Choices.InRound(9, func(c *state.Choices) { c.MenuFinal = true })
	before.Choices.InRound(8, func(c *state.Choices) { c.NothingToCook = true })
	before.Learnt.Update(func(l *state.Learnt) { l.Limits.MinBid = 5 })
	encoded, _ := json.Marshal(before.View().Checkpoint())

	at := time.Unix(1_700_000_000, 0).UTC()
	note := record.Note{Match: "m", Agent: game.Chef, Key: "prices", Text: "about right", LastTurn: 4}
	expired := record.Note{Match: "m", Agent: game.Chef, Key: "old", Text: "gone", LastTurn: 3}
	line := record.Message{Moment: now, At: at, RivalID: 7, Text: "ciao"}
	allergy := record.Intolerance{Match: "m", Turn: 2, Customer: "Ada", Ingredient: "Sale"}
	db := storetest.New(t)
	if err := db.Write(t.Context(), record.Match{ID: "m", TeamID: 1, StartedAt: at}, note, expired, line, allergy,
		record.Checkpoint{Game: "arena#1", TeamID: 1, Match: "m", At: at, State: encoded}); err != nil {
		t.Fatal(err)
	}

	after := state.New(1)
	if err := after.Restore(t.Context(), db, "arena#1"); err != nil {
		t.Fatal(err)
	}
	view := after.View()
	memory := state.Memory{Notes: []record.Note{note}, Conversations: map[int][]record.Message{7: {line}}, Intolerances: []record.Intolerance{allergy}}
	if diff := cmp.Diff(memory, view.Memory) + cmp.Diff(before.View().Tally, view.Tally); diff != "" {
		t.Error(diff)
	}
	if view.Moment != now || view.Playing || view.Limits.MinBid != 5 || view.NothingToCook {
		t.Errorf("%+v", view)
	}

	after.Position.Update(func(p *state.Position) { p.Match, p.Round = "next", 2 })
	if next := after.View(); next.Notes != nil || next.Bids != nil || next.Limits.MinBid != 0 || view.PhaseCtx.Err() == nil {
		t.Errorf("a new match began with %+v", next)
	}
}
