package server

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/arena/rules"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

// Play runs the turns. It returns nil once the last one's stopped phase is
// over, or the error of ctx. Then the streams end, and the routes go on answering.
func (s *Server) Play(ctx context.Context) error {
	defer s.locked(func(time.Time) {
		for _, c := range s.clients {
			c.finalAudit = new(s.auditOf(c)) // what a client does about its stream's end is no part of the match
			c.drop(closed)
		}
		s.match.Close()
	})
	if err := s.awaitClients(ctx); err != nil {
		return err
	}
	for played := 0; s.config.Turns == 0 || played < s.config.Turns; played++ {
		if s.resetIfDue() {
			if err := s.runUntil(ctx, time.Now().Add(s.game.Length(game.Stopped))); err != nil {
				return err
			}
		}
		for _, phase := range game.Phases {
			if err := s.runUntil(ctx, s.begin(phase)); err != nil {
				return err
			}
		}
	}
	return nil
}

// Standings is every seat's tally for the current turn so far, richest first.
func (s *Server) Standings() []rules.Tally {
	var standings []rules.Tally
	s.locked(func(time.Time) { standings = s.game.Tallies() })
	slices.SortStableFunc(standings, func(a, b rules.Tally) int { return cmp.Compare(b.Balance, a.Balance) })
	return standings
}

func (s *Server) awaitClients(ctx context.Context) error {
	for s.config.WaitForClients {
		var absent bool
		s.locked(func(time.Time) {
			absent = slices.ContainsFunc(s.clients, func(c *client) bool { return c.stream == nil })
		})
		if !absent {
			break
		}
		select {
		case <-s.wake:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// begin starts a phase and says when it is to end.
func (s *Server) begin(phase game.Phase) (end time.Time) {
	var turn int
	s.locked(func(now time.Time) {
		if phase == game.Speaking {
			s.auditTurn()
		}
		s.match.Begin(phase, now)
		s.planStrikes(now)
		for _, story := range s.match.News() {
			s.blog.Publish(story.Title, story.Paragraphs...)
		}
		if phase == game.Stopped {
			s.dispatch() // this turn's last event keeps this turn's differences
			s.drawDifferences(now)
		}
		// The rivals' thinking must not come out of the clients' time.
		turn, end = s.game.Turn(), time.Now().Add(s.game.Length(phase))
		s.foretellNextPhase(end)
	})
	if s.config.OnPhase != nil {
		s.config.OnPhase(turn, phase)
	}
	if s.config.OnTurn != nil && phase == game.Stopped {
		s.config.OnTurn(s.Standings())
	}
	return end
}

// runUntil wakes the game whenever something is due in it, until end.
func (s *Server) runUntil(ctx context.Context, end time.Time) error {
	timer := time.NewTimer(time.Until(end))
	defer timer.Stop()
	for time.Now().Before(end) {
		next := end
		s.locked(func(now time.Time) {
			s.doWhatIsDue(now)
			if due, ok := s.game.NextDue(); ok && due.Before(next) {
				next = due
			}
			if len(s.tasks) > 0 && s.tasks[0].at.Before(next) {
				next = s.tasks[0].at
			}
		})
		timer.Reset(time.Until(next))
		select {
		case <-timer.C:
		case <-s.wake:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return ctx.Err()
}

// Do makes a tool call for any seat, as when a test plays a rival's part.
func (s *Server) Do(id int, call game.Call) (reply string, err error) {
	s.locked(func(now time.Time) { reply, err = s.game.Do(id, call, now) })
	signal(s.wake)
	return reply, err
}

// WalkIn sends an open restaurant a customer who wants a dish of its menu, and
// asks for it in words of the caller's choosing.
func (s *Server) WalkIn(id int, dish, request string) (err error) {
	s.locked(func(time.Time) { err = s.game.WalkIn(id, dish, request) })
	return err
}

// Reset starts the match again once the current turn is over, with a
// game_reset event.
func (s *Server) Reset() { s.locked(func(time.Time) { s.reset = Reset }) }

func (s *Server) resetIfDue() (done bool) {
	s.locked(func(time.Time) {
		if done = s.reset != ""; !done {
			return
		}
		s.auditTurn()
		s.match.Reset()
		if s.reset == MissedReset {
			s.game.Events()
		}
		s.reset = ""
	})
	return done
}
