package daemon

import (
	"context"
	"encoding/json"
	"errors"
	"reflect"
	"time"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/platform/wait"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

const (
	checkpointPeriod = 50 * time.Millisecond
	// restoreTimeout is how long play waits for a slow database at start.
	restoreTimeout = 3 * time.Second
	archiveRetry   = 10 * time.Second
)

// keepCheckpoint saves the board whenever its checkpointed part changes.
func (d *Daemon) keepCheckpoint(ctx context.Context) error {
	var saved state.Checkpoint
	for {
		changed := d.board.Changed()
		saved = d.saveCheckpoint(saved)
		select {
		case <-changed:
		case <-ctx.Done():
			return ctx.Err()
		}
		_ = wait.Sleep(ctx, max(d.settings.Get().Game.Scale(checkpointPeriod), 10*time.Millisecond)) // the last change is saved even if ctx ends
	}
}

func (d *Daemon) saveCheckpoint(saved state.Checkpoint) state.Checkpoint {
	view := d.board.View()
	current := view.Checkpoint()
	// A dry run's bids were never sent, and a real run must not take them for done.
	// A daemon that does not play must not write over the checkpoint of one that does.
	if d.dryRun || !view.Playing || d.pulse.stopped() || reflect.DeepEqual(current, saved) {
		return saved
	}
	encoded, err := json.Marshal(current)
	if err != nil {
		d.log.Error("checkpoint_not_saved", zap.Error(err))
		return current
	}
	d.journal.Add(record.Checkpoint{Game: d.settings.Get().Game.ID(), TeamID: view.Me.ID, Match: view.Match, At: time.Now(), State: encoded})
	return current
}

// restore takes up the game's last checkpoint. A dry run keeps its records in a
// match of its own.
func (d *Daemon) restore(ctx context.Context) {
	if d.dryRun {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, restoreTimeout)
	defer cancel()
	log := d.root.Named("router")
	if err := d.board.Restore(ctx, d.store, d.settings.Get().Game.ID()); err != nil && !errors.Is(err, store.ErrNotFound) {
		log.Warn("checkpoint_not_read", zap.Error(err))
	}
	if match := d.board.Moment().Match; match != "" {
		log.Info("checkpoint_restored", zap.String("match", match))
	}
}

// keepArchive gives each match its stored intel and its warm start, as soon as the
// tables answer. The Patron plans again when they arrive.
func (d *Daemon) keepArchive(ctx context.Context) error {
	for warmStart := d.settings.Get().WarmStart; ; {
		match := d.board.Moment().Match
		switch err := d.archive.Load(ctx, d.store, match, warmStart); {
		case errors.Is(err, store.ErrNotFound):
			d.log.Warn("warm_start_skipped", zap.Error(err))
		case err != nil:
			if err := wait.Sleep(ctx, archiveRetry); err != nil {
				return err
			}
			continue
		case warmStart != "":
			d.log.Info("warm_started", zap.String("match", warmStart))
		}
		if !d.board.Await(ctx, func(v state.View) bool { return v.Match != match }) {
			return ctx.Err()
		}
	}
}
