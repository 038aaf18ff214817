package daemon_test

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/testkit/rig"
)

// stopwatch stands in front of the arena, and pairs each event of a dish with
// the next call that answers it.
type stopwatch struct {
	catalogue *game.Catalogue
	roundTrip time.Duration

	mu              sync.Mutex
	waiting         map[prompt][]time.Time
	toCook, toServe []time.Duration
}

type prompt struct {
	tool game.Tool
	dish string
}

func (s *stopwatch) wrap(arena http.Handler) http.Handler {
	s.waiting = map[prompt][]time.Time{}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, "/events/") {
			arena.ServeHTTP(watchedStream{w, s}, r)
			return
		}
		if s.roundTrip > 0 {
			time.Sleep(s.roundTrip) // all of it on the way in, which is the worst case
		}
		if r.URL.Path == "/mcp" && r.Header.Get("X-Api-Key") == rig.Team.Key {
			body, _ := io.ReadAll(r.Body)
			s.called(body, time.Now())
			r.Body = io.NopCloser(bytes.NewReader(body))
		}
		arena.ServeHTTP(w, r)
	})
}

func (s *stopwatch) called(body []byte, at time.Time) {
	var request struct {
		Params struct {
			Name      game.Tool
			Arguments game.PrepareDish
		}
	}
	_ = json.Unmarshal(body, &request)
	key := prompt{request.Params.Name, request.Params.Arguments.Dish}
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.waiting[key]) == 0 {
		return
	}
	took := at.Sub(s.waiting[key][0])
	if s.waiting[key] = s.waiting[key][1:]; key.tool == game.ToolPrepareDish {
		s.toCook = append(s.toCook, took)
	} else {
		s.toServe = append(s.toServe, took)
	}
}

type watchedStream struct {
	http.ResponseWriter
	watch *stopwatch
}

func (w watchedStream) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func (w watchedStream) Write(line []byte) (int, error) {
	var event struct {
		Data struct{ OrderText, Dish string }
	}
	_ = json.Unmarshal(line, &event)
	key := prompt{game.ToolServeDish, event.Data.Dish}
	if event.Data.OrderText != "" {
		key = prompt{game.ToolPrepareDish, w.watch.catalogue.ReadOrder(event.Data.OrderText).Dish}
	}
	w.watch.mu.Lock()
	w.watch.waiting[key] = append(w.watch.waiting[key], time.Now())
	w.watch.mu.Unlock()
	return w.ResponseWriter.Write(line)
}
