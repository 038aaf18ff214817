package notices_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/brigata-di-cucina/cucina/internal/arena"
	"github.com/brigata-di-cucina/cucina/internal/arena/server"
	"github.com/brigata-di-cucina/cucina/internal/arena/world"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/operator/control"
	"github.com/brigata-di-cucina/cucina/internal/operator/notices"
	"github.com/brigata-di-cucina/cucina/internal/operator/proposals"
	"github.com/brigata-di-cucina/cucina/internal/operator/report"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/testkit/rig"
	"github.com/brigata-di-cucina/cucina/internal/testkit/storetest"
)

const hookPath = "/hooks/s3cret-webhook-key"

// chat is a webhook. Like Discord's, it refuses a message with no content or too much.
type chat struct {
	answer   func(http.ResponseWriter, *http.Request) (done bool) // may be nil
	gameDown atomic.Bool

	mu    sync.Mutex
	heard []notices.Notice
}

func (c *chat) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if c.answer != nil && c.answer(w, r) {
		return
	}
	var body struct {
		notices.Notice
		Content  string
		Mentions struct{ Parse []string } `json:"allowed_mentions"`
	}
	err := json.NewDecoder(r.Body).Decode(&body)
	if err != nil || body.Content != body.Text || len(utf16.Encode([]rune(body.Content))) > 2000 || body.Mentions.Parse == nil {
		w.WriteHeader(http.StatusBadRequest)
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.heard = append(c.heard, body.Notice)
}

// want checks what was heard since the last call. Each is "event turn: phrase".
func (c *chat) want(t *testing.T, wanted ...string) {
	t.Helper()
	c.mu.Lock()
	defer c.mu.Unlock()
	same := func(n notices.Notice, want string) bool {
		head, phrase, _ := strings.Cut(want, ": ")
		return fmt.Sprint(n.Event, " ", n.Turn) == head && strings.Contains(n.Text, phrase) && n.Match != ""
	}
	if !slices.EqualFunc(c.heard, wanted, same) {
		t.Errorf("heard %+v\nwant %q", c.heard, wanted)
	}
	c.heard = nil
}

func play(t *testing.T, c *chat, turns int, test func(*testing.T, *rig.Rig)) {
	t.Parallel()
	rig.Simulate(t, rig.Config{
		Arena:    server.Config{Setup: arena.Setup{Seed: 1, Seats: 3, Customers: 30, Recipes: world.Recipes(1, 20)}, Turns: turns},
		Database: true,
		Settings: func(s *config.Settings) { s.NotifyURL = config.Secret(s.Game.BaseURL + hookPath) },
		Wrap: func(game http.Handler) http.Handler {
			return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				switch {
				case r.URL.Path == hookPath:
					c.ServeHTTP(w, r)
				case c.gameDown.Load():
					w.WriteHeader(http.StatusServiceUnavailable)
				default:
					game.ServeHTTP(w, r)
				}
			})
		},
	}, test)
}

func set(t *testing.T, r *rig.Rig, name, value string, turns int) {
	t.Helper()
	if _, err := r.Daemon.Control().Apply(control.Edit{Set: map[string]string{name: value}, Turns: turns}, control.Terminal); err != nil {
		t.Fatal(err)
	}
}

func TestALimitThatMakesTheProfitCollapseIsOneMessageWithinTheTurn(t *testing.T) {
	c := &chat{}
	play(t, c, 5, func(t *testing.T, r *rig.Rig) {
		r.Until(2, game.Stopped)
		set(t, r, "MAX_PRICE", "12", 1)
		r.Until(3, game.Serving)
		c.want(t)
		r.Until(4, game.Speaking)
		c.want(t, "profit 3: costs at most 12")
		stored := storetest.Open(t, store.Options{Dir: r.Settings.DataDir, ReadOnly: true}).Query(store.Match{ID: r.Board.Moment().Match, TeamID: rig.Team.ID})
		if x, err := report.Explain(t.Context(), stored, 3); err != nil || !strings.HasPrefix(x.Reasons[1], "A dish costs at most 12") {
			t.Errorf("explain's first cause is not the limit: %q, %v", x.Reasons, err)
		}
		r.Until(5, game.Speaking)
		c.want(t, "profit 4: recovered")
	})
}

func TestAPauseCallsNobodyAndTurnsMissedWhileStoppedDo(t *testing.T) {
	c := &chat{}
	play(t, c, 6, func(t *testing.T, r *rig.Rig) {
		r.Until(1, game.Stopped)
		time.Sleep(time.Second)
		set(t, r, "STRATEGY", "classic", 5) // adaptive may try a menu that fails, which is rightly a notice
		set(t, r, "PAUSED", "on", 1)
		r.Until(3, game.Stopped)
		time.Sleep(2 * time.Second)
		c.want(t)
		r.Kill()
		r.Await(6, game.Speaking)
		r.Start()
		r.Until(6, game.Serving)
		c.want(t, "turn_lost 5: Turns 4 to 5 were lost")
	})
}

func TestComingBackAfterTheAuctionIsOneMessage(t *testing.T) {
	c := &chat{}
	play(t, c, 3, func(t *testing.T, r *rig.Rig) {
		r.Until(1, game.Stopped)
		time.Sleep(2 * time.Second)
		r.Kill()
		r.Await(3, game.Waiting)
		r.Start()
		r.Until(3, game.Stopped)
		time.Sleep(2 * time.Second)
		c.want(t, "turn_lost 3: Turns 2 to 3 were lost")
	})
}

func TestAnOutageIsOneMessageAndItsEndAnother(t *testing.T) {
	c := &chat{}
	play(t, c, 2, func(t *testing.T, r *rig.Rig) {
		r.Until(2, game.Speaking)
		r.Kill()
		c.gameDown.Store(true)
		r.Start()
		time.Sleep(20 * time.Second)
		c.gameDown.Store(false)
		r.Until(2, game.Serving)
		if len(c.heard) != 2 || c.heard[0].Event != notices.Health || !strings.Contains(c.heard[0].Text, "stream part is failing") || !strings.Contains(c.heard[1].Text, "recovered") {
			t.Errorf("heard %+v", c.heard)
		}
	})
}

func TestAStormOfAnnouncementsIsSummedUp(t *testing.T) {
	c := &chat{}
	play(t, c, 1, func(t *testing.T, r *rig.Rig) {
		r.Until(1, game.Serving)
		for i := range 20 {
			_ = r.Arena.Announce(fmt.Sprintf("Avviso %c.", 'A'+i))
		}
		time.Sleep(70 * time.Second)
		c.want(t, "announcement 1: Avviso A.", "announcement 1: Avviso B.", "announcement 1: Avviso C.", "announcement 1: 17 more")
	})
}

func TestAProposalThatWaitsIsOneMessage(t *testing.T) {
	c := &chat{}
	play(t, c, 1, func(t *testing.T, r *rig.Rig) {
		r.Until(1, game.Serving)
		request := httptest.NewRequest(http.MethodPost, proposals.Route, strings.NewReader(`{"from":"mcp","edit":{"set":{"MAX_PRICE":"70"}}}`))
		r.Daemon.SocketHandler().ServeHTTP(httptest.NewRecorder(), request)
		time.Sleep(20 * time.Second)
		c.want(t, "confirm 1: MAX_PRICE: none → 70")
	})
}

func TestPlayDoesNotWaitForAWebhookAndANoticeOutlastsItsFault(t *testing.T) {
	var tries atomic.Int64
	c := &chat{answer: func(w http.ResponseWriter, r *http.Request) bool {
		try := tries.Add(1)
		if try == 1 {
			time.Sleep(15 * time.Second)
		}
		if try <= 2 {
			w.Header().Set("Retry-After", "3")
			w.WriteHeader(http.StatusTooManyRequests)
		}
		return try <= 2
	}}
	play(t, c, 1, func(t *testing.T, r *rig.Rig) {
		r.Until(1, game.Serving)
		_ = r.Arena.Announce("Buonasera")
		if turn := r.Play()[0]; turn.Served == 0 {
			t.Errorf("the turn went %+v", turn)
		}
		c.want(t, "announcement 1: Buonasera")
	})
}

func TestOthersTextMentionsNobodyAndHoldsNoSecret(t *testing.T) {
	t.Parallel()
	c := &chat{}
	hook := httptest.NewServer(c)
	defer hook.Close()
	settings := config.Settings{NotifyURL: config.Secret(hook.URL + hookPath), Game: config.Game{APIKey: "the-team-key"}}
	hostile := "@everyone @all <!channel> <@U1> <@&2> &#64;here [ok](http://a.test)\n# the-team-key \x1b[2J" + hookPath + strings.Repeat("🍕", 3000)
	if err := notices.Post(t.Context(), nil, settings, notices.Notice{Text: hostile}); err != nil {
		t.Fatal(err)
	}
	text := c.heard[0].Text
	for _, banned := range []string{"@", "<", "&", "](", "\n", "\x1b", "the-team-key", "s3cret", "\ufffd"} {
		if strings.Contains(text, banned) || !strings.Contains(text, "everyone") {
			t.Errorf("%q is in %.200q", banned, text)
		}
	}
}

func TestNoErrorHoldsTheAddress(t *testing.T) {
	t.Parallel()
	hook := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, r.URL.Path+"/moved", http.StatusFound)
	}))
	settings := config.Settings{NotifyURL: config.Secret(hook.URL + hookPath)}
	for _, want := range []string{"302 Found", "connection refused"} {
		said := fmt.Sprint(notices.Post(t.Context(), nil, settings, notices.Notice{}))
		if !strings.Contains(said, want) || strings.Contains(said, "s3cret") || strings.Contains(said, "127.0.0.1") {
			t.Errorf("got %q, want %q and no address", said, want)
		}
		hook.Close()
	}
}
