package server

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// idle is how long Play sleeps when nothing is due. Whatever changes that wakes it.
const idle = time.Hour

// Play runs the turns. It returns nil once the last one's stopped phase is
// over, or the error of ctx. Then the streams end, and the routes go on answering.
func (s *Server) Play(ctx context.Context) error {
	defer s.locked(func(time.Time) {
		s.over = true
		for _, c := range s.clients {
			c.finalAudit = new(s.auditOf(c)) // leaves out the calls that a client makes once its stream has ended
			c.drop(closed)
		}
		s.match.Close()
	})
	for s.hasTurnsLeft() {
		if err := s.awaitStart(ctx); err != nil {
			return err
		}
		if s.resetIfDue() {
			if err := s.awaitPhaseEnd(ctx); err != nil {
				return err
			}
		}
		for _, phase := range game.Phases {
			s.begin(phase)
			if err := s.awaitPhaseEnd(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *Server) hasTurnsLeft() (left bool) {
	s.locked(func(time.Time) { left = s.config.Turns == 0 || s.game.Round() < s.config.Turns })
	return left
}

// awaitStart returns once every client has connected or Start was called, unless the game is paused.
func (s *Server) awaitStart(ctx context.Context) error {
	var reported []string
	for {
		var missing []string
		var started bool
		s.locked(func(time.Time) {
			missing = s.missing()
			s.started = s.started || len(missing) == 0 && !s.game.Paused()
			started = s.started
		})
		if started {
			return nil
		}
		if s.config.OnWaiting != nil && len(missing) > 0 && !slices.Equal(missing, reported) {
			s.config.OnWaiting(missing)
		}
		reported = missing
		select {
		case <-s.wake:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// missing names the clients that the match is waiting for.
func (s *Server) missing() (names []string) {
	for _, c := range s.clients {
		if s.config.WaitForClients && !s.started && !s.over && c.stream == nil {
			names = append(names, c.Title())
		}
	}
	return names
}

func (s *Server) begin(phase game.Phase) {
	var turn int
	var rivalFault error
	s.locked(func(now time.Time) {
		if phase == game.Speaking {
			s.auditTurn()
		}
		s.match.Begin(phase, now)
		s.planStrikes(now)
		s.publish(s.match.News())
		// Saving comes before the events go out, so that no client hears of a turn that a crash could undo.
		if phase == game.Speaking || phase == game.Stopped {
			s.save()
		}
		if phase == game.Stopped {
			s.dispatch() // send the stopped event before the next turn's differences can change it
			s.drawDifferences(now)
			rivalFault = s.match.Err()
		}
		turn = s.game.Turn()
		s.startClock()
		s.sendNextPhaseEarly(s.began.Add(s.game.Length(phase)))
	})
	if s.config.OnPhase != nil {
		s.config.OnPhase(turn, phase)
	}
	if s.config.OnTurn != nil && phase == game.Stopped {
		s.config.OnTurn(s.Standings())
	}
	if rivalFault != nil {
		s.warn(fmt.Errorf("a rival sat out the turn: %w", rivalFault))
	}
}

func (s *Server) warn(warnings ...error) {
	for _, warning := range warnings {
		if s.config.OnWarning != nil {
			s.config.OnWarning(warning)
		}
	}
}

// startClock times a phase from this moment, so that the rivals' thinking does not come out of the clients' time.
func (s *Server) startClock() {
	s.began = time.Now()
	for _, c := range s.clients {
		c.done = false
	}
}

// awaitPhaseEnd wakes the game whenever something is due in it, until the phase is over.
func (s *Server) awaitPhaseEnd(ctx context.Context) error {
	timer := time.NewTimer(idle)
	defer timer.Stop()
	for {
		var next time.Time
		var ended bool
		var laggards []error
		s.locked(func(now time.Time) {
			s.tasks.Run(now)
			end := s.phaseEnd()
			if s.game.Paused() {
				end = now.Add(idle)
			}
			if ended = !now.Before(end); ended {
				laggards = s.giveUpOnLaggards()
			}
			next = s.tasks.Soonest(s.game.NextDue(end))
		})
		if ended {
			s.warn(laggards...)
			return ctx.Err()
		}
		timer.Reset(time.Until(next))
		select {
		case <-timer.C:
		case <-s.wake:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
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
		s.save()
		s.startClock()
		if s.reset == MissedReset {
			s.game.Events()
		}
		s.reset = ""
	})
	return done
}

// Close stops the processes of the rivals that have one.
func (s *Server) Close() { s.locked(func(time.Time) { s.match.Close() }) }
