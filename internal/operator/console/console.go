// Package console is the daemon's HTTP side: it serves the reports, the
// dashboard and the metrics, and passes on what the operator decides.
package console

import (
	"cmp"
	"encoding/json"
	"net/http"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/operator/chat"
	"github.com/brigata-di-cucina/cucina/internal/operator/console/dashboard"
	"github.com/brigata-di-cucina/cucina/internal/operator/console/metrics"
	"github.com/brigata-di-cucina/cucina/internal/operator/control"
	"github.com/brigata-di-cucina/cucina/internal/operator/notices"
	"github.com/brigata-di-cucina/cucina/internal/operator/proposals"
	"github.com/brigata-di-cucina/cucina/internal/operator/report/live"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/play/actor"
	"github.com/brigata-di-cucina/cucina/internal/play/guard"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/internal/store"
)

// Options is what the console shows. All of it is required, but for the last five.
type Options struct {
	Settings  *config.Live
	Board     *state.Board
	Store     *store.Store
	Journal   *store.Journal
	Guard     *guard.Guard
	Control   *control.Control
	Proposals *proposals.Desk
	Metrics   *metrics.Metrics
	Health    func() []actor.Health
	Scraped   func() time.Time // when the scraper last succeeded

	Faults    map[string]func() error // further parts of health, as in live.Sources
	Transport http.RoundTripper       // for the chat's model; nil for the network
	Log       *zap.Logger
	Version   string
	DryRun    bool
}

// Console is safe for concurrent use.
type Console struct {
	options  Options
	log      *zap.Logger
	monitor  *live.Monitor
	chat     *chat.Session
	notifier *notices.Notifier
	frames   frameCache
	queries  chan struct{} // a slot for each query that may run at once

	announce  sync.Once
	listening chan struct{}
	url       string
}

// New returns a console, which follows the journal from then on.
func New(options Options) *Console {
	c := &Console{
		options:   options,
		log:       cmp.Or(options.Log, zap.NewNop()).Named("console"),
		queries:   make(chan struct{}, maxQueries),
		listening: make(chan struct{}),
	}
	c.monitor = live.New(live.Sources{
		Settings: options.Settings, Board: options.Board, Journal: options.Journal, Guard: options.Guard, Control: options.Control,
		Proposals: c.pendingProposals, Health: options.Health, Scraped: options.Scraped, Faults: options.Faults, Version: options.Version, DryRun: options.DryRun,
	})
	c.chat, c.notifier = c.newChat(), c.newNotifier()
	options.Metrics.Watch(metrics.Sources{Board: options.Board, Health: options.Health, Journal: options.Journal.Stats, Monitor: c.monitor})
	options.Journal.Observe(options.Metrics.Observe)
	return c
}

func (c *Console) routes() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /", dashboard.Handler())
	mux.Handle("GET /metrics", c.options.Metrics.Handler())
	mux.HandleFunc("GET /healthz", c.serveHealth)
	mux.HandleFunc("GET /api/status", c.serveStatus)
	mux.HandleFunc("GET /api/live", c.serveLive)
	mux.HandleFunc("GET /api/approvals", c.serveApprovals)
	mux.HandleFunc("POST /api/approvals/{id}/confirm", c.decide(true))
	mux.HandleFunc("POST /api/approvals/{id}/reject", c.decide(false))
	mux.HandleFunc("GET /api/matches", c.stored(c.readMatches))
	mux.HandleFunc("GET /api/problems", c.stored(readProblems))
	mux.HandleFunc("GET /api/balances", c.stored(readBalances))
	mux.HandleFunc("GET /api/turns", c.stored(readTurns))
	mux.HandleFunc("GET /api/turns/{turn}", c.stored(readTurn))
	mux.HandleFunc("GET /api/turns/{turn}/conversations", c.stored(readConversations))
	mux.HandleFunc("GET /api/turns/{turn}/conversations/{number}", c.stored(readConversation))
	mux.HandleFunc("GET /api/rivals", c.stored(readRivals))
	mux.HandleFunc("GET /api/rivals/{id}", c.stored(readRival))
	mux.HandleFunc("GET /api/announcements", c.stored(readAnnouncements))
	mux.HandleFunc("GET /api/messages", c.stored(readMessages))
	c.routeControl(mux)
	c.routeChat(mux)
	return mux
}

func writeJSON(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // the client may have gone
}
