// Package metrics is the daemon's Prometheus metrics. No label ever holds text
// from outside, so the number of series is bounded.
package metrics

import (
	"cmp"
	"net/http"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"go.uber.org/zap/zapcore"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

// Metrics counts what happens. It is safe for concurrent use, and never blocks for long.
type Metrics struct {
	registry *prometheus.Registry

	orders, decisions, calls, modelCalls, tokens, errors, warnings *prometheus.CounterVec
	reaction, modelTime                                            *prometheus.HistogramVec

	service service
}

// New returns metrics with a registry of their own.
func New() *Metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return promauto.With(registry).NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	histogram := func(name, help string, shortest float64, labels ...string) *prometheus.HistogramVec {
		buckets := prometheus.ExponentialBuckets(shortest, 2, 13)
		return promauto.With(registry).NewHistogramVec(prometheus.HistogramOpts{Name: name, Help: help, Buckets: buckets}, labels)
	}
	m := &Metrics{
		registry:   registry,
		orders:     counter("cucina_orders_total", "Orders closed: served, or the reason why not.", "outcome"),
		decisions:  counter("cucina_decisions_total", "Agents' steps, by who decided.", "agent", "source"),
		calls:      counter("cucina_tool_calls_total", "Calls of the game's tools, by how they ended.", "tool", "outcome"),
		modelCalls: counter("cucina_model_calls_total", "Requests to the language model.", "agent", "outcome"),
		tokens:     counter("cucina_tokens_total", "Tokens used by the language model.", "agent", "kind"),
		errors:     counter("cucina_errors_total", "Log lines at level error.", "agent"),
		warnings:   counter("cucina_warnings_total", "Log lines at level warn.", "agent"),
		reaction:   histogram("cucina_reaction_seconds", "From an order, or a ready dish, until the game accepted our call.", 0.001, "stage"),
		modelTime:  histogram("cucina_model_seconds", "How long the language model took.", 0.025),
	}
	m.startAtZero()
	return m
}

const (
	orderToCooking = "order_to_cooking"
	readyToServed  = "ready_to_served"
)

// startAtZero shows the main series before their first event, which a rate would otherwise miss.
func (m *Metrics) startAtZero() {
	m.orders.WithLabelValues(string(game.TicketServed))
	for _, failure := range []game.Failure{game.NotUnderstood, game.Intolerant, game.OutOfStock, game.CustomerLeft, game.ServiceEnded, game.CallRefused} {
		m.orders.WithLabelValues(string(failure))
	}
	m.reaction.WithLabelValues(orderToCooking)
	m.reaction.WithLabelValues(readyToServed)
	for _, agent := range game.Crew {
		m.errors.WithLabelValues(string(agent))
		m.tokens.WithLabelValues(string(agent), "prompt")
		m.tokens.WithLabelValues(string(agent), "completion")
		for _, source := range []game.Source{game.FromRules, game.FromModel, game.FromFallback} {
			m.decisions.WithLabelValues(string(agent), string(source))
		}
	}
}

// Handler serves the metrics.
func (m *Metrics) Handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{MaxRequestsInFlight: 4, Timeout: 5 * time.Second})
}

// CountLog counts warnings and errors by the logger's name. Give it to zap.Hooks.
func (m *Metrics) CountLog(entry zapcore.Entry) error {
	agent := cmp.Or(entry.LoggerName[strings.LastIndexByte(entry.LoggerName, '.')+1:], "daemon")
	switch {
	case entry.Level >= zapcore.ErrorLevel:
		m.errors.WithLabelValues(agent).Inc()
	case entry.Level == zapcore.WarnLevel:
		m.warnings.WithLabelValues(agent).Inc()
	}
	return nil
}

func (m *Metrics) observe(r record.Record) {
	switch r := r.(type) {
	case record.Step:
		m.decisions.WithLabelValues(string(r.Agent), string(r.Source)).Inc()
		if r.IsCall {
			m.calls.WithLabelValues(r.Action, string(r.Outcome)).Inc()
			m.service.called(r)
		}
	case record.ModelCall:
		m.observeModel(r)
	case record.Service:
		if !r.Ticket.State.Closed() {
			return
		}
		if onStove, first := m.service.closed(r); first {
			m.observeTicket(r.Ticket, onStove)
		}
	}
}

func (m *Metrics) observeModel(call record.ModelCall) {
	outcome := record.Done
	if call.Error != "" {
		outcome = record.Failed
	}
	m.modelCalls.WithLabelValues(string(call.Agent), string(outcome)).Inc()
	m.modelTime.WithLabelValues().Observe(call.Took.Seconds())
	// The counts are the model server's word, and a counter panics on a negative one.
	m.tokens.WithLabelValues(string(call.Agent), "prompt").Add(float64(max(call.PromptTokens, 0)))
	m.tokens.WithLabelValues(string(call.Agent), "completion").Add(float64(max(call.CompletionTokens, 0)))
}

func (m *Metrics) observeTicket(ticket game.Ticket, onStove time.Time) {
	if ticket.Source == game.FromRules { // such a reading leaves no step
		m.decisions.WithLabelValues(string(game.Maitre), string(ticket.Source)).Inc()
	}
	m.observeReaction(orderToCooking, ticket.OrderedAt, onStove)
	if ticket.State != game.TicketServed {
		m.orders.WithLabelValues(string(ticket.Failure)).Inc()
		return
	}
	m.orders.WithLabelValues(string(ticket.State)).Inc()
	m.observeReaction(readyToServed, ticket.ReadyAt, ticket.ClosedAt)
}

func (m *Metrics) observeReaction(stage string, from, to time.Time) {
	if !from.IsZero() && !to.Before(from) {
		m.reaction.WithLabelValues(stage).Observe(to.Sub(from).Seconds())
	}
}
