package control

import (
	"context"
	"maps"
	"time"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/platform/wait"
)

const shareEvery = 2 * time.Second

// Restore puts in force what was set in earlier runs of this game, or through the
// daemon that was playing until now. Call it before play begins.
func (c *Control) Restore() {
	c.restoreFiles()
	_ = c.share(context.Background()) // Serve tries again
	c.matchUnknown.Store(c.options.Match().Match == "")
}

func (c *Control) restoreFiles() {
	saved, problems := readFiles(c.options.Loaded.Settings)
	LogProblems(c.log, "setting_doubtful", problems)
	c.update(viaRestore, func(s *state) bool {
		s.schedule, s.unread = s.schedule.merge(saved), problems
		return len(saved) > 0
	})
}

// Advance begins and ends the changes that are counted in turns. Call it when
// the game moves on.
func (c *Control) Advance() {
	c.update(viaSchedule, func(s *state) bool {
		match := c.options.Match()
		first, now, before := match.firstOpen(), placeOf(match.Moment), s.schedule
		if first == (place{}) {
			return false
		}
		// Without its checkpoint, as when the database is down, a restarted daemon
		// gives the match a new id. A turn within a change's own shows it to be the
		// same match, unless it is turn 1, where a new one would be too.
		rejoined := c.matchUnknown.Swap(false) && match.Turn > 1
		s.schedule = before.rewritten(func(o *override) bool {
			if o.countFrom(first); c.options.DryRun {
				return true // a rehearsal leaves the real match's changes alone
			}
			if rejoined && o.Turns > 0 && first.turn >= o.FirstTurn {
				o.Match = now.match
			}
			return !o.ended(now)
		})
		return !s.schedule.same(before)
	})
}

// update lets edit change the schedule, and puts in force what then holds. If
// edit returns true, the schedule is saved.
func (c *Control) update(via Via, edit func(*state) bool) {
	c.editing.Lock()
	defer c.editing.Unlock()
	before := c.current()
	next := before
	mustSave := edit(&next)
	if next.overrides = next.schedule.at(placeOf(c.options.Match().Moment)); maps.Equal(next.overrides, before.overrides) {
		c.replace(next)
	} else {
		next.inForce, next.ignored = next.base.WithUsable(next.overrides)
		c.commit(next, via, func() { LogProblems(c.log, "setting_doubtful", next.ignored) })
	}
	if mustSave {
		c.save()
	}
}

// save writes the data folder's copy, and leaves the database's for share. The
// caller holds c.editing.
func (c *Control) save() {
	next := c.current()
	next.unsaved, next.unshared = writeFile(next.base.Settings, next.schedule), true
	c.replace(next)
	if next.unsaved != nil {
		c.log.Warn("setting_not_saved", zap.Error(next.unsaved))
	}
}

// share brings our schedule and the database's into line with each other.
func (c *Control) share(ctx context.Context) error {
	db, id := c.options.Database, c.options.Loaded.Game.ID()
	if db == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, databasePatience)
	defer cancel()
	stored, err := readDatabase(ctx, db, id)
	var ours schedule
	c.update(viaRestore, func(s *state) bool {
		merged := s.schedule.merge(stored)
		learnt := !merged.same(s.schedule)
		s.schedule, ours = merged, merged
		return learnt
	})
	if err == nil {
		err = writeDatabase(ctx, db, id, ours, stored)
	}
	c.update(viaRestore, func(s *state) bool {
		s.unshared = err != nil || !ours.same(s.schedule)
		return false
	})
	return err
}

// Serve keeps the database's copy current until ctx ends: it tries again after a
// failure, and while another daemon plays it follows that one's changes.
func (c *Control) Serve(ctx context.Context) error {
	for stoodBy := false; wait.Sleep(ctx, shareEvery) == nil; {
		standby := c.options.Match().Standby
		if c.current().unshared || standby || stoodBy {
			_ = c.share(ctx) // a failure leaves the state unshared
		}
		stoodBy = standby
	}
	return ctx.Err()
}
