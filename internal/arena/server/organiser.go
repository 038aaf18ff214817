package server

import (
	"errors"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/arena"
	"github.com/brigata-di-cucina/cucina/internal/arena/blog"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

// The organiser's controls have no HTTP route, so teams cannot reach them.

// Start begins the match without the clients that are missing.
func (s *Server) Start() error {
	return s.organise(func() error {
		if s.started {
			return errors.New("the match has already started")
		}
		s.started = true
		s.game.Pause(false)
		return nil
	})
}

// Pause stops the clock: phases, arrivals, patience and cooking. Calls are still taken.
func (s *Server) Pause() error { return s.setPaused(true, "the match is already paused") }

// Resume starts the clock again.
func (s *Server) Resume() error { return s.setPaused(false, "the match is not paused") }

func (s *Server) setPaused(paused bool, already string) error {
	return s.organise(func() error {
		if s.game.Paused() == paused {
			return errors.New(already)
		}
		s.game.Pause(paused)
		return nil
	})
}

// Announce sends every connected client a message from the server.
func (s *Server) Announce(text string) error {
	return s.organise(func() error {
		s.game.Announce(text)
		return nil
	})
}

func (s *Server) organise(change func() error) (err error) {
	s.locked(func(time.Time) {
		if s.over {
			err = errors.New("the match is over")
		} else if err = change(); err == nil {
			s.save()
		}
	})
	signal(s.wake)
	return err
}

// Saved is what a match goes on from after a crash: its last finished turn.
type Saved struct {
	arena.Saved
	Paused bool `json:"paused"`
}

// Saved returns a match that is between turns.
func (s *Server) Saved() (saved Saved) {
	s.locked(func(time.Time) { saved = s.saved() })
	return saved
}

// OnSave has save called as each turn starts and stops, and as the organiser
// acts. Call it before Play. The game waits for save, which must not call the Server.
func (s *Server) OnSave(save func(Saved)) {
	s.locked(func(time.Time) { s.onSave, s.finished = save, s.match.Save() })
}

func (s *Server) save() {
	if s.onSave != nil {
		s.onSave(s.saved())
	}
}

// saved is the last finished turn, with what has been said since. A match that has
// not finished a turn has nothing to keep, and starts afresh.
func (s *Server) saved() Saved {
	if s.game.Phase() == game.Stopped {
		s.finished = s.match.Save()
		return Saved{s.finished, s.game.Paused()}
	}
	saved := Saved{s.finished, s.game.Paused()}
	if len(saved.Game.Balances) > 0 {
		saved.Game = saved.Game.Skipping(s.game.Turn())
		saved.Game.Announcements = s.game.Announcements()
	}
	return saved
}

func (s *Server) restore(saved Saved) error {
	if err := s.match.Restore(saved.Saved); err != nil {
		return err
	}
	s.game.Pause(saved.Paused)
	for round := range s.game.Round() {
		s.publish(blog.News(s.match.World, round+2))
	}
	return nil
}

func (s *Server) publish(stories []blog.Story) {
	for _, story := range stories {
		s.blog.Publish(story.Title, story.Paragraphs...)
	}
}
