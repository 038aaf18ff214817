package intel

import (
	"context"
	"errors"
)

// Cycle returns one whole scrape as a function, for benchmarks, which cannot
// use the virtual clock to tell when the jobs have finished.
func (s *Scraper) Cycle() func(context.Context) error {
	history, market := &historyJob{Scraper: s}, &marketJob{Scraper: s}
	return func(ctx context.Context) error {
		s.Nudge()
		return errors.Join(s.readStandings(ctx), history.run(ctx), market.run(ctx))
	}
}

// TurnsHeld is how many of the match's turns are in memory.
func (a *Archive) TurnsHeld() int {
	a.mu.RLock()
	defer a.mu.RUnlock()
	return len(a.turns)
}
