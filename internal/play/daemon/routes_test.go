package daemon_test

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/testkit/rig"
)

func failing(route string, status int) quirk {
	return func(w http.ResponseWriter, r *http.Request, _ http.Handler) bool {
		fails := strings.HasPrefix(r.URL.Path, route)
		if fails {
			w.WriteHeader(status)
		}
		return fails
	}
}

func crashOnALongMenu(w http.ResponseWriter, r *http.Request, _ http.Handler) bool {
	body, _ := io.ReadAll(r.Body)
	r.Body = io.NopCloser(bytes.NewReader(body))
	long := bytes.Count(body, []byte(`"price"`)) > 3
	if long {
		w.WriteHeader(http.StatusInternalServerError)
	}
	return long
}

// replaying ends each stream after a while, and begins the next with all that it has ever sent.
func replaying() quirk {
	var mu sync.Mutex
	var history string
	return func(w http.ResponseWriter, r *http.Request, arena http.Handler) bool {
		if !strings.HasPrefix(r.URL.Path, "/events/") {
			return false
		}
		ctx, cancel := context.WithTimeout(r.Context(), 47*time.Second)
		defer cancel()
		rewritten(func(text string) string {
			mu.Lock()
			defer mu.Unlock()
			if strings.HasPrefix(text, "data: connected") {
				return text + history
			}
			history += text
			return text
		})(arena).ServeHTTP(w, r.WithContext(ctx))
		return true
	}
}

func TestAServerWithABrokenRouteIsPlayedInFull(t *testing.T) {
	t.Parallel()
	for name, broken := range inThisRun(map[string]quirk{
		"no stream":             failing("/events/", http.StatusInternalServerError),
		"a stream that replays": replaying(),
		"no route of our own":   failing("/restaurant/", http.StatusNotFound),
		"a limit that crashes":  crashOnALongMenu,
	}, "a stream that replays", "no route of our own") {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			wantPlayedInFullBehind(t, broken.wrap)
		})
	}
}

func TestAStreamThatAnotherDaemonHoldsIsNotPlayedWithout(t *testing.T) {
	t.Parallel()
	config := quietGame(1, 1)
	config.Wrap = failing("/events/", http.StatusConflict).wrap
	rig.Simulate(t, config, func(t *testing.T, r *rig.Rig) {
		r.Start()
		if r.Play(); len(r.Audit().Calls) > 0 {
			t.Errorf("calls made: %v", r.Audit().Calls)
		}
	})
}
