package metrics

import (
	"encoding/json"
	"sync"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

// service is what must be remembered of a turn to count its tickets. A ticket
// says when we decided to cook, and only a step says when the game agreed.
type service struct {
	mu       sync.Mutex
	turn     game.Moment
	counted  map[int]bool // by number: a closed ticket may be recorded again
	prepared map[string][]span
}

type span struct{ from, to time.Time }

func (s *service) enter(match string, turn int) {
	if now := (game.Moment{Match: match, Turn: turn}); s.counted == nil || now != s.turn {
		s.turn, s.counted, s.prepared = now, map[int]bool{}, map[string][]span{}
	}
}

func (s *service) called(step record.Step) {
	var call game.PrepareDish
	if step.Action != string(call.Tool()) || step.Outcome != record.Done || json.Unmarshal(step.Arguments, &call) != nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.enter(step.Match, step.Turn)
	s.prepared[call.Dish] = append(s.prepared[call.Dish], span{from: step.At, to: step.At.Add(step.Took)})
}

// closed reports whether a closed ticket is new, and when the game began to
// cook for it, if it did: at the end of the first call made for its dish.
func (s *service) closed(r record.Service) (onStove time.Time, first bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.enter(r.Match, r.Turn)
	first, s.counted[r.Ticket.Number] = !s.counted[r.Ticket.Number], true
	for _, call := range s.prepared[r.Ticket.Dish] {
		if decided := r.Ticket.CookingAt; !decided.IsZero() && !call.from.Before(decided) {
			return call.to, first
		}
	}
	return time.Time{}, first
}
