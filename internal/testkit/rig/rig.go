// Package rig plays the real daemon against the real arena over real HTTP: on
// a virtual clock and in-memory connections, or in real time on loopback.
package rig

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/brigata-di-cucina/cucina/internal/arena/rules"
	"github.com/brigata-di-cucina/cucina/internal/arena/server"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/game/gameapi"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/testkit/llmtest"
	"github.com/brigata-di-cucina/cucina/internal/testkit/memnet"
	"github.com/brigata-di-cucina/cucina/internal/testkit/storetest"
)

// Team is the daemon's seat.
var Team = server.Client{ID: 1, Key: "rig-key-4f9a1c77", Name: "Cucina"}

// Config describes a rig. Its zero value is one turn of the full game.
type Config struct {
	// Arena's Clients are seated besides Team, for the test to play as.
	Arena    server.Config
	Settings func(*config.Settings)
	Model    http.Handler // an OpenAI-compatible server, if the daemon is to have one
	Blog     bool         // give the daemon the arena's blog
	BlogSite http.Handler // or this one, where the arena's 700 bios would be a waste
	// Database gives the daemon a SQLite file. Without one it plays from memory,
	// which is much quicker under the race detector.
	Database bool
	// Wrap stands between the daemon and the game.
	Wrap   func(game http.Handler) http.Handler
	Record io.Writer
	DryRun bool
}

// Rig is an arena and the daemon that plays in it. Nothing runs until asked.
type Rig struct {
	*Process // the latest daemon
	Arena    *server.Server
	Settings config.Settings // what the next daemon starts with
	DryRun   bool            // likewise

	t          testing.TB
	config     Config
	serve      func(host string, handler http.Handler) string
	transport  func() http.RoundTripper
	started    []*Process
	begin, end func()
	ended      chan struct{}

	mu      sync.Mutex
	serving *server.Server // Arena, for other goroutines than the test's
	round   int
	phase   game.Phase
	entered chan struct{} // closed as the next phase begins
}

// Simulate runs a test with a rig on a virtual clock.
func Simulate(t *testing.T, c Config, test func(t *testing.T, r *Rig)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		network := memnet.New(t)
		test(t, build(t, c, network.Serve, func() http.RoundTripper { return network.Transport() }))
	})
}

// Loopback returns a rig on real sockets and the real clock.
func Loopback(t testing.TB, c Config) *Rig {
	t.Helper()
	serve := func(_ string, handler http.Handler) string {
		host := httptest.NewServer(handler)
		t.Cleanup(func() {
			host.CloseClientConnections()
			host.Close()
		})
		return host.URL
	}
	return build(t, c, serve, func() http.RoundTripper {
		transport := &http.Transport{MaxIdleConnsPerHost: 128}
		t.Cleanup(transport.CloseIdleConnections)
		return transport
	})
}

func build(t testing.TB, c Config, serve func(string, http.Handler) string, transport func() http.RoundTripper) *Rig {
	r := &Rig{DryRun: c.DryRun, t: t, config: c, serve: serve, transport: transport, entered: make(chan struct{})}
	r.openArena(c.Arena)
	s := config.Defaults()
	s.Game.BaseURL, s.Game.TeamID, s.Game.APIKey = r.Host("game"), Team.ID, config.Secret(Team.Key)
	s.Game.Speed, s.HTTPAddr, s.DataDir = cmp.Or(c.Arena.Speed, 1), "", "/dev/null/no-database"
	if c.Database {
		s.DataDir = storetest.Dir(t)
	}
	if c.Model != nil {
		s.LLM = llmtest.Settings(serve("model", c.Model))
	}
	if c.Blog {
		s.BlogURL = serve("blog", http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) { r.arena().Blog().ServeHTTP(w, request) }))
	}
	if c.BlogSite != nil {
		s.BlogURL = serve("blog", c.BlogSite)
	}
	if c.Settings != nil {
		c.Settings(&s)
	}
	r.Settings = s
	return r
}

// Host serves the game at one more address, and returns it.
func (r *Rig) Host(name string) string {
	var handler http.Handler = http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) { r.arena().ServeHTTP(w, request) })
	if r.config.Wrap != nil {
		handler = r.config.Wrap(handler)
	}
	return r.serve(name, handler)
}

func (r *Rig) arena() *server.Server {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.serving
}

// ReplaceArena ends the match, and puts a new arena that has not begun at the same
// addresses, as restarting the server does. Turns are counted from 1 again.
func (r *Rig) ReplaceArena(c server.Config) {
	r.begin()
	r.end()
	r.openArena(c)
}

func (r *Rig) openArena(c server.Config) {
	onPhase := c.OnPhase
	c.Clients = slices.Concat([]server.Client{Team}, c.Clients)
	c.Turns, c.Audit = cmp.Or(c.Turns, 1), true
	c.OnPhase = func(turn int, phase game.Phase) {
		r.enter(phase)
		if onPhase != nil {
			onPhase(turn, phase)
		}
	}
	var err error
	if r.Arena, err = server.New(c); err != nil {
		r.t.Fatal(err)
	}
	r.mu.Lock()
	r.serving, r.round, r.phase = r.Arena, 0, ""
	r.mu.Unlock()
	ctx, cancel := context.WithCancel(context.Background())
	arena, ended := r.Arena, make(chan struct{})
	r.ended, r.end = ended, func() {
		cancel()
		<-ended
	}
	r.begin = sync.OnceFunc(func() {
		go func() {
			defer close(ended)
			_ = arena.Play(ctx) // it fails only when cancelled
		}()
		r.t.Cleanup(r.end)
	})
}

func (r *Rig) enter(phase game.Phase) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.phase = phase; phase == game.Speaking {
		r.round++
	}
	close(r.entered)
	r.entered = make(chan struct{})
}

// Begin starts the match, with or without a daemon.
func (r *Rig) Begin() { r.begin() }

// Until plays on to the start of a phase, in the given turn counted from 1. If
// no daemon was started yet, it starts one first.
func (r *Rig) Until(round int, phase game.Phase) {
	r.t.Helper()
	r.startIfNew()
	r.Await(round, phase)
}

// Await is Until, but starts no daemon.
func (r *Rig) Await(round int, phase game.Phase) {
	r.t.Helper()
	r.begin()
	for {
		r.mu.Lock()
		reached, entered := r.round > round || r.round == round && !r.phase.Before(phase), r.entered
		r.mu.Unlock()
		if reached {
			return
		}
		select {
		case <-entered:
		case <-r.ended:
			r.t.Fatalf("the match ended before %s of turn %d", phase, round)
		}
	}
}

// Play plays the match to its end, stops the daemon, and returns its turns.
func (r *Rig) Play() []rules.Tally {
	r.t.Helper()
	r.startIfNew()
	r.begin()
	<-r.ended
	if err := r.Stop(); err != nil {
		r.t.Errorf("the daemon ended with: %v", err)
	}
	return r.Audit().Turns
}

func (r *Rig) startIfNew() {
	r.t.Helper()
	if r.Process == nil {
		r.Start().AwaitStream()
	}
}

// Audit is what the arena saw the daemon do.
func (r *Rig) Audit() server.Audit { return r.Arena.Audit(Team.ID) }

// Tally is our turn in play, as the arena counts it.
func (r *Rig) Tally() rules.Tally {
	seats := r.Arena.Standings()
	return seats[slices.IndexFunc(seats, func(seat rules.Tally) bool { return seat.ID == Team.ID })]
}

// Calls lists the daemon's calls to one tool.
func (r *Rig) Calls(tool game.Tool) []server.AuditedCall {
	return slices.DeleteFunc(slices.Clone(r.Audit().Calls), func(c server.AuditedCall) bool { return c.Tool != tool })
}

// ClientFor returns a game client with which the test can play a seat.
func (r *Rig) ClientFor(seat server.Client) *gameapi.Client {
	settings := r.Settings.Game
	settings.TeamID, settings.APIKey = seat.ID, config.Secret(seat.Key)
	return gameapi.New(gameapi.Options{Game: settings, Transport: r.transport()})
}
