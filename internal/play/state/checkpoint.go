package state

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

// restoredMessages is how many of a match's latest messages are read back.
const restoredMessages = 1000

// Checkpoint is what a restarted daemon can read back neither from the server
// nor from its other records. Being stored, its JSON must stay readable by later
// releases.
type Checkpoint struct {
	game.Moment
	Unsure       bool        `json:"unsure"`
	Tally        Tally       `json:"tally"`
	Learnt       Learnt      `json:"learnt,omitzero"`
	SchemaLimits game.Limits `json:"schema_limits,omitzero"`
	Unsellable   bool        `json:"unsellable,omitempty"`
	Reviews      []Review    `json:"reviews,omitempty"`
	Announced    Announced   `json:"announced,omitzero"`
	Marks        Marks       `json:"marks,omitzero"`
}

// Checkpoint is the part of the view that is stored. Two can be compared with reflect.DeepEqual.
func (v View) Checkpoint() Checkpoint {
	v.Policy, v.Snapshot, v.Failures = nil, nil, nil
	return Checkpoint{v.Moment, v.Unsure, v.Tally, v.Learnt, v.SchemaLimits, v.Play.Unsellable, v.Reviews, v.Announced, v.Marks}
}

// Restore fills the board from the game's last checkpoint, or gives
// store.ErrNotFound. This is the only time that an agent's knowledge comes from
// the database. After an error the board holds whatever could be read. The
// position is provisional: the router checks it against the server.
func (s *State) Restore(ctx context.Context, db *store.Store, id game.ID) error {
	var last Checkpoint
	stored, err := db.Checkpoint(ctx, id, s.View().Me.ID)
	if err == nil {
		err = json.Unmarshal(stored.State, &last)
	}
	if err != nil {
		return err
	}
	s.Position.Update(func(p *Position) { p.Moment, p.Round, p.Unsure = last.Moment, 1, last.Unsure })
	memory, memoryErr := readMemory(ctx, db, last.Moment)
	if stored.Game == "" {
		last.Marks = Marks{NeedProof: true, Menu: cmp.Or(menuDigest(last.Tally.Menu), menuDigest(lastMenu(ctx, db, stored)))}
	}
	s.Load(func(v *View) {
		v.Tally, v.Me.Menu, v.Memory = last.Tally, last.Tally.Menu, memory
		v.Learnt, v.SchemaLimits, v.Play = last.Learnt, last.SchemaLimits, Play{Unsellable: last.Unsellable}
		v.Reviews, v.Announced, v.Marks = last.Reviews, last.Announced, last.Marks
		mergeLimits(v)
	})
	tickets, err := db.Tickets(ctx, last.Match, last.Turn)
	for _, ticket := range tickets {
		s.Service.Put(1, ticket)
	}
	return errors.Join(memoryErr, err)
}

// lastMenu is ours as the match's latest stored turn ended, or nil.
func lastMenu(ctx context.Context, db *store.Store, of record.Checkpoint) (menu game.Menu) {
	history, _ := db.History(ctx, of.Match, 2) // without it there is less proof, and a new match begins
	for _, turn := range history {
		if i := slices.IndexFunc(turn.Restaurants, func(r game.Restaurant) bool { return r.ID == of.TeamID }); i >= 0 {
			menu = turn.Restaurants[i].Menu
		}
	}
	return menu
}

func readMemory(ctx context.Context, db *store.Store, at game.Moment) (Memory, error) {
	intolerances, intolerancesErr := db.Intolerances(ctx, at.Match)
	notes, notesErr := db.Notes(ctx, at.Match, at.Turn)
	slices.SortStableFunc(notes, func(a, b record.Note) int { return a.LastTurn - b.LastTurn })
	memory := Memory{Intolerances: intolerances, Notes: notes, Conversations: map[int][]record.Message{}}

	messages, messagesErr := db.Messages(ctx, at.Match, 0, restoredMessages)
	for _, line := range messages {
		memory.Conversations[line.RivalID] = append(memory.Conversations[line.RivalID], line)
	}
	summary, err := db.Summary(ctx, at.Match, 0)
	if err == nil {
		memory.LastSummary = &summary
	} else if errors.Is(err, store.ErrNotFound) {
		err = nil
	}
	return memory, errors.Join(intolerancesErr, notesErr, messagesErr, err)
}
