package daemon_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/arena"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/testkit/rig"
)

func wantOneFlawlessTurnBehind(t *testing.T, q quirk) {
	c := plainGame(1)
	c.Wrap = q.wrap
	rig.Simulate(t, c, func(t *testing.T, r *rig.Rig) { wantFlawless(t, r.Play()[0]) })
}

func TestARedirectWithinTheOriginIsFollowed(t *testing.T) {
	t.Parallel()
	for _, status := range []int{http.StatusMovedPermanently, http.StatusTemporaryRedirect} {
		wantOneFlawlessTurnBehind(t, func(w http.ResponseWriter, r *http.Request, _ http.Handler) bool {
			path, slash := strings.CutSuffix(r.URL.Path, "/")
			if r.URL.Path = path; !slash {
				http.Redirect(w, r, path+"/?"+r.URL.RawQuery, status)
			}
			return !slash
		})
	}
}

func TestARedirectToAnotherOriginGetsNoKey(t *testing.T) {
	t.Parallel()
	c := plainGame(1)
	var elsewhere string
	c.Settings = func(s *config.Settings) { elsewhere, s.BlogURL = s.BlogURL, "" }
	c.BlogSite = http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("the other host was asked for %s", r.URL) })
	c.Wrap = quirk(func(w http.ResponseWriter, r *http.Request, _ http.Handler) bool {
		if r.URL.Path == "/mcp" {
			http.Redirect(w, r, elsewhere+"/mcp", http.StatusTemporaryRedirect)
		}
		return r.URL.Path == "/mcp"
	}).wrap
	rig.Simulate(t, c, func(t *testing.T, r *rig.Rig) {
		if r.Until(1, game.Serving); !strings.Contains(r.Board.View().Play.Detail, "GAME_BASE_URL") {
			t.Errorf("play says: %s", r.Board.View().Play.Detail)
		}
	})
}

// expiring gives out MCP sessions that last 20 seconds. Like the TypeScript SDK's
// servers, it refuses a handshake that carries an old one.
func expiring(status int) quirk {
	var ends sync.Map
	return func(w http.ResponseWriter, r *http.Request, _ http.Handler) bool {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		session := r.Header.Get("Mcp-Session-Id")
		switch end, known := ends.Load(session); {
		case r.URL.Path != "/mcp", known && time.Now().Before(end.(time.Time)):
			return false
		case known:
			http.Error(w, "No valid session ID provided", status)
		case bytes.Contains(body, []byte(`"initialize"`)):
			session = fmt.Sprint(time.Now().UnixNano())
			ends.Store(session, time.Now().Add(20*time.Second))
			w.Header().Set("Mcp-Session-Id", session)
			return false
		default:
			http.Error(w, "Server not initialized", http.StatusBadRequest)
		}
		return true
	}
}

func TestAnExpiredMCPSessionIsRenewed(t *testing.T) {
	t.Parallel()
	wantOneFlawlessTurnBehind(t, expiring(http.StatusNotFound))
	wantOneFlawlessTurnBehind(t, expiring(http.StatusBadRequest))
}

func TestAReplyOfOneHugeRowCostsOnlyThatReply(t *testing.T) {
	t.Parallel()
	var sent atomic.Bool
	wantOneFlawlessTurnBehind(t, func(w http.ResponseWriter, r *http.Request, _ http.Handler) bool {
		huge := r.URL.Path == "/recipes" && !sent.Swap(true)
		if huge {
			fmt.Fprint(w, `[{"name":"Zuppa","ingredients":[`, strings.Repeat("{},", 10<<20), `{}]}]`)
		}
		return huge
	})
}

// statusWatcher tells of the status of a reply.
type statusWatcher struct {
	http.ResponseWriter
	seen func(status int)
}

func (s statusWatcher) Unwrap() http.ResponseWriter { return s.ResponseWriter }
func (s statusWatcher) WriteHeader(status int)      { s.seen(status); s.ResponseWriter.WriteHeader(status) }

func TestAGameSlowerThanGameSpeedSaysIsPlayedGentlyAndTheSettingIsNamed(t *testing.T) {
	t.Parallel()
	var throttled atomic.Int64
	c := plainGame(1)
	c.Arena.Phases = arena.Lengths{game.Speaking: 15 * time.Second, game.ClosedBid: 15 * time.Second, game.Waiting: 15 * time.Second, game.Serving: time.Minute, game.Stopped: time.Second}
	c.Arena.Customers, c.Settings = 10, func(s *config.Settings) { s.Strategy, s.Game.Speed = "classic", 20 }
	c.Wrap = quirk(func(w http.ResponseWriter, r *http.Request, arena http.Handler) bool {
		arena.ServeHTTP(statusWatcher{w, func(status int) {
			if status == http.StatusTooManyRequests {
				throttled.Add(1)
			}
		}}, r)
		return true
	}).wrap
	rig.Simulate(t, c, func(t *testing.T, r *rig.Rig) {
		warnings := func() int { return r.Logs.FilterMessage("reads_slowed").FilterFieldKey("GAME_SPEED").Len() }
		r.Until(1, game.Speaking)
		for start := time.Now(); warnings() == 0 && time.Since(start) < time.Minute; {
			time.Sleep(time.Second)
		}
		before := throttled.Load()
		wantFlawless(t, r.Play()[0])
		if since := throttled.Load() - before; warnings() != 1 || before > 100 || since > 20 {
			t.Errorf("%d warnings, with %d replies of 429 before the first and %d since", warnings(), before, since)
		}
	})
}
