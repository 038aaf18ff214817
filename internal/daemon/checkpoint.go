package daemon

import (
	"context"
	"encoding/json"
	"errors"
	"reflect"
	"time"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/record"
	"github.com/brigata-di-cucina/cucina/internal/state"
	"github.com/brigata-di-cucina/cucina/internal/store"
)

const (
	checkpointPeriod = 50 * time.Millisecond
	// restoreTimeout is how long play waits for a slow database at start.
	restoreTimeout = 3 * time.Second
)

// checkpoint is what a restarted daemon cannot read back from the server. The
// ledger's part is the turn's rows in service_log. Being stored, its JSON must
// stay readable by later releases.
type checkpoint struct {
	game.Moment
	Unsure bool        `json:"unsure"`
	Tally  state.Tally `json:"tally"`
}

// keepCheckpoint saves the board whenever its checkpointed part changes.
func (d *Daemon) keepCheckpoint(ctx context.Context) error {
	var saved checkpoint
	for {
		changed := d.board.Changed()
		saved = d.saveCheckpoint(saved)
		select {
		case <-changed:
		case <-ctx.Done():
			return ctx.Err()
		}
		select {
		case <-time.After(max(d.settings.Get().Game.Scale(checkpointPeriod), 10*time.Millisecond)):
		case <-ctx.Done():
		}
	}
}

func (d *Daemon) saveCheckpoint(saved checkpoint) checkpoint {
	view := d.board.View()
	current := checkpoint{Moment: view.Moment, Unsure: view.Unsure, Tally: view.Tally}
	current.Tally.Policy = nil
	// A dry run's bids were never sent, and a real run must not take them for done.
	if d.dryRun || view.Round == 0 || reflect.DeepEqual(current, saved) {
		return saved
	}
	encoded, err := json.Marshal(current)
	if err != nil {
		d.log.Error("checkpoint_not_saved", zap.Error(err))
		return current
	}
	d.journal.Add(record.Checkpoint{TeamID: view.Me.ID, Match: view.Match, At: time.Now(), State: encoded})
	return current
}

// restore takes up the team's last checkpoint, or else opens a new match. All
// of it is provisional: the router checks it against the server on connecting.
func (r *router) restore(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, restoreTimeout)
	defer cancel()
	last, err := r.lastCheckpoint(ctx)
	if err != nil {
		if !errors.Is(err, store.ErrNotFound) {
			r.log.Warn("checkpoint_not_read", zap.Error(err))
		}
		r.move(func(p *position) { p.Match = p.newMatch() })
		return
	}
	r.position.Moment, r.position.round, r.position.confirmed = last.Moment, 1, last.Turn
	if last.Unsure {
		r.position.confirmed = max(last.Turn-1, 0) // a guess is at most one ahead
	}
	r.position.told = true
	r.position.doubt()
	r.turn.renew(r.life)
	r.phase.renew(r.turn.ctx)
	r.archive.StartMatch(last.Match)
	r.board.Load(func(v *state.View) { v.Moment, v.Round, v.Unsure = last.Moment, 1, true })
	r.board.Load(func(v *state.View) { v.Tally, v.Me.Menu = last.Tally, last.Tally.Menu })
	if err := r.restoreRecords(ctx, last.Moment); err != nil {
		r.log.Warn("checkpoint_not_read", zap.Error(err))
	}
	r.log.Info("checkpoint_restored", zap.String("match", last.Match))
}

func (r *router) lastCheckpoint(ctx context.Context) (checkpoint, error) {
	var last checkpoint
	if r.dryRun { // which keeps its records in a match of its own
		return last, store.ErrNotFound
	}
	stored, err := r.store.Checkpoint(ctx, r.settings.Get().Game.TeamID)
	if err == nil {
		err = json.Unmarshal(stored.State, &last)
	}
	return last, err
}

func (r *router) restoreRecords(ctx context.Context, at game.Moment) error {
	tickets, ticketsErr := r.store.Tickets(ctx, at.Match, at.Turn)
	for _, ticket := range tickets {
		r.board.Service.Put(r.position.round, ticket)
	}
	intolerances, intolerancesErr := r.store.Intolerances(ctx, at.Match)
	r.crew.Brigata.Send(intolerances)

	summary, err := r.store.Summary(ctx, at.Match, 0)
	if err == nil {
		r.evaluated = summary.Turn == at.Turn
		r.board.Load(func(v *state.View) { v.LastSummary = &summary })
	} else if errors.Is(err, store.ErrNotFound) {
		err = nil
	}
	return errors.Join(ticketsErr, intolerancesErr, err)
}
