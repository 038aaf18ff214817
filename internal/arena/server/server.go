// Package server puts a match behind the real game's protocol: the event
// stream, the REST routes and the MCP tools. It takes time only from package
// time, so it also runs on the virtual clock of testing/synctest.
//
// A test can strike with Server.Inject, put a Difference in force with Differ,
// act for any seat with Do, send an order in free wording with WalkIn, and read
// every call and each turn's counts from Audit.
package server

import (
	"context"
	"net"
	"net/http"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/brigata-di-cucina/cucina/internal/arena"
	"github.com/brigata-di-cucina/cucina/internal/arena/blog"
	"github.com/brigata-di-cucina/cucina/internal/arena/dice"
	"github.com/brigata-di-cucina/cucina/internal/arena/rules"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

// Server is the game's http.Handler. Nothing happens until Play is called.
type Server struct {
	config  Config
	pace    rules.Pace
	routes  *http.ServeMux
	blog    *blog.Blog
	clients []*client
	wake    chan struct{} // tells Play that something may be due sooner

	mu    sync.Mutex
	match *arena.Match
	game  *rules.Game
	tasks rules.Agenda
	calm  bool
	reset Fault // Reset or MissedReset, when one is to follow this turn

	started, over bool
	began         time.Time   // the phase in play, moved on by any pause
	lastSeen      time.Time   // when locked last ran
	finished      arena.Saved // as the last turn stopped
	onSave        func(Saved)
}

// client is an outside seat. The server's mutex guards all but its id, key and limiter.
type client struct {
	Client
	limiter    *rate.Limiter
	stream     *stream // nil when none is open
	faults     activeFaults
	audit      Audit
	finalAudit *Audit // once the match is over

	inStep bool // a game in lockstep waits for the client up to its limit
	done   bool // with the phase in play

	differences []*inForce
	sentEarly   []game.Event // announced early, and so not when they happen
}

// New seats the clients and the rivals.
func New(config Config) (*Server, error) {
	if err := config.validate(); err != nil {
		return nil, err
	}
	s := &Server{config: config, pace: config.pace(), wake: make(chan struct{}, 1)}
	limit := rate.Limit(usualRateLimit * s.pace.Speed)
	if config.NoRateLimit {
		limit = rate.Inf
	}
	var guests []arena.Guest
	for _, c := range config.Clients {
		guests = append(guests, arena.Guest{ID: c.ID, Name: c.Name})
		s.clients = append(s.clients, &client{
			Client: c, limiter: rate.NewLimiter(limit, usualRateLimit),
			faults: activeFaults{dice: dice.For(config.Seed, "trouble", c.ID), until: map[Fault]time.Time{}},
		})
	}
	match, err := arena.NewPacedMatch(config.Setup, s.pace, guests...)
	if err != nil {
		return nil, err
	}
	s.match, s.game, s.blog = match, match.Game, blog.New(match.World.Customers)
	if config.Resume != nil {
		if err := s.restore(*config.Resume); err != nil {
			return nil, err
		}
	}
	s.routes = s.route()
	for _, difference := range config.Differences {
		s.Differ(difference)
	}
	s.drawDifferences(time.Now())
	return s, nil
}

// ServeHTTP answers the game's routes.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if s.config.Lockstep != nil {
		w.Header().Set(lockstepHeader, "/lockstep")
	}
	s.routes.ServeHTTP(w, r)
}

// Blog is the match's blog, which belongs on a host of its own.
func (s *Server) Blog() *blog.Blog { return s.blog }

// Catalogue is the match's recipes.
func (s *Server) Catalogue() *game.Catalogue { return s.match.World.Catalogue }

// Serve answers on a listener until ctx ends. Open streams then end cleanly, and
// a connection that is still there a second later is cut.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second, BaseContext: func(net.Listener) context.Context { return ctx }}
	defer server.Close()
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	_ = server.Shutdown(grace) // Close deals with what is left
	return nil
}

// locked runs do on a game that has caught up with the clock, and passes on
// the events that come of it. Nothing in do may block.
func (s *Server) locked(do func(now time.Time)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := time.Now()
	if s.game.Paused() {
		s.began = s.began.Add(now.Sub(s.lastSeen))
	}
	s.lastSeen = now
	s.game.Advance(now)
	s.dispatch()
	do(now)
	s.dispatch()
}

func (s *Server) client(id int) *client {
	for _, c := range s.clients {
		if c.ID == id {
			return c
		}
	}
	return nil
}

// signal wakes whoever waits on a channel of capacity 1, and never blocks.
func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
