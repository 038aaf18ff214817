// Package console is the daemon's HTTP side: it serves the reports, the
// dashboard and the metrics, and passes on what the operator decides.
package console

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/operator/chat"
	"github.com/brigata-di-cucina/cucina/internal/operator/console/access"
	"github.com/brigata-di-cucina/cucina/internal/operator/console/dashboard"
	"github.com/brigata-di-cucina/cucina/internal/operator/console/metrics"
	"github.com/brigata-di-cucina/cucina/internal/operator/control"
	"github.com/brigata-di-cucina/cucina/internal/operator/notices"
	"github.com/brigata-di-cucina/cucina/internal/operator/proposals"
	"github.com/brigata-di-cucina/cucina/internal/operator/report/live"
	"github.com/brigata-di-cucina/cucina/internal/operator/report/toolbox"
	"github.com/brigata-di-cucina/cucina/internal/store"
)

// frameLife is how long one frame answers every viewer, so that many cost the kitchen no more than one.
const frameLife = 200 * time.Millisecond

// Options is what the console shows.
type Options struct {
	live.Sources
	Store     *store.Store
	Metrics   *metrics.Metrics
	Transport http.RoundTripper // for the chat's model and for notices; nil for the network
	Log       *zap.Logger
}

// Console is safe for concurrent use.
type Console struct {
	options  Options
	log      *zap.Logger
	monitor  *live.Monitor
	chat     *chat.Session
	notifier *notices.Notifier
	// querying has one slot, which leaves a processor and most of the store's connections to those who play.
	querying chan struct{}

	framing sync.Mutex
	frame   live.Frame
	framed  time.Time

	announce  sync.Once
	listening chan struct{}
	url       string
}

// New returns a console, which follows the journal from then on.
func New(o Options) *Console {
	c := &Console{options: o, log: o.Log.Named("console"), monitor: live.New(o.Sources), querying: make(chan struct{}, 1), listening: make(chan struct{})}
	now := toolbox.Now(func(context.Context) (live.Status, error) { return c.monitor.Status(), nil })
	c.chat = chat.New(chat.Options{Settings: o.Settings, Transport: o.Transport, Tools: append(toolbox.New(o.Store, ""), now), Desk: o.Proposals})
	if o.Settings.Get().NotifyURL != "" {
		c.notifier = notices.New(notices.Options{
			Settings: o.Settings, Board: o.Board, Health: c.monitor.Health, Waiting: c.waiting, Transport: o.Transport, Log: c.log,
		})
		o.Faults[notices.HealthPart] = c.notifier.Fault
		o.Journal.Observe(c.notifier.Observe)
	}
	o.Metrics.Watch(o.Sources, c.monitor)
	return c
}

// Notifier is nil when there is no NOTIFY_URL.
func (c *Console) Notifier() *notices.Notifier { return c.notifier }

// waiting describes what waits for Confirm. It leaves out the chat's proposals, which the operator is looking at.
func (c *Console) waiting() map[string]string {
	waiting := map[string]string{}
	for _, call := range c.options.Guard.Pending() {
		waiting[fmt.Sprint("call ", call.ID)] = call.Preview.Description
	}
	for _, p := range c.options.Proposals.Waiting() {
		if p.From != proposals.FromChat {
			waiting[fmt.Sprint("proposal ", p.ID)] = strings.Join(p.Preview, " ")
		}
	}
	return waiting
}

func (c *Console) routes() *http.ServeMux {
	mux := http.NewServeMux()
	mux.Handle("GET /", dashboard.Handler())
	mux.Handle("GET /metrics", c.options.Metrics.Handler())
	mux.HandleFunc("GET /healthz", c.serveHealth)
	mux.Handle("GET /api/status", answer(c.monitor.Status))
	mux.Handle("GET /api/live", answer(c.latestFrame))
	c.routeStored(mux)
	c.routeControl(mux)
	return mux
}

// SocketHandler serves the console's routes on the daemon's socket. They need no
// token there, since only the daemon's own user can open it.
func (c *Console) SocketHandler() http.Handler {
	mux := c.routes()
	mux.Handle("GET "+control.LinkRoute, answer(func() control.Link {
		select {
		case <-c.listening:
			return control.Link{URL: c.url}
		default:
			return control.Link{}
		}
	}))
	return mux
}

func (c *Console) serveHealth(w http.ResponseWriter, _ *http.Request) {
	health, code := c.monitor.Health(), http.StatusOK
	if health.Status == live.Down {
		code = http.StatusServiceUnavailable
	}
	access.WriteJSON(w, code, health)
}

func (c *Console) latestFrame() live.Frame {
	c.framing.Lock()
	defer c.framing.Unlock()
	if time.Since(c.framed) > frameLife {
		c.frame, c.framed = c.monitor.Frame(), time.Now()
	}
	return c.frame
}

// answer serves a value from memory as JSON.
func answer[T any](get func() T) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { access.WriteJSON(w, http.StatusOK, get()) }
}
