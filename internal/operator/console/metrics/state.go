package metrics

import (
	"cmp"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/brigata-di-cucina/cucina/internal/operator/report/live"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
)

// Watch has the metrics follow the journal, and adds those that tell how things stand. Call it once.
func (m *Metrics) Watch(sources live.Sources, monitor *live.Monitor) {
	m.registry.MustRegister(gauges{sources, monitor})
	sources.Journal.Observe(m.observe)
}

// gauges reads its sources at each scrape.
type gauges struct {
	live.Sources
	monitor *live.Monitor
}

// Describe says nothing, so that no source is read before the first scrape.
func (gauges) Describe(chan<- *prometheus.Desc) {}

func (s gauges) Collect(out chan<- prometheus.Metric) {
	status, view, journal, all := s.monitor.Status(), s.Board.View(), s.Journal.Stats(), series{out: out}
	play, profit := view.Play, 0
	if view.LastSummary != nil {
		profit = view.LastSummary.Profit
	}
	all.gauge("cucina_balance", "Our balance, in credits.", float64(status.Balance))
	all.gauge("cucina_turn_profit", "The profit of the last finished turn, without the stipend.", float64(profit))
	all.gauge("cucina_rank", "Our place by balance, from 1; 0 until it is known.", float64(status.Rank))
	all.gauge("cucina_reputation", "Our reputation, from 0 to 100.", float64(status.Reputation))
	all.gauge("cucina_turn", "The id of the turn in play.", float64(status.Turn))
	all.gauge("cucina_connected", "1 while the game's stream is open.", oneIf(status.Connected))
	all.gauge("cucina_heartbeat_age_seconds", "Time since the stream's last sign of life.", time.Since(cmp.Or(status.LastHeartbeat, status.StartedAt)).Seconds())
	all.gauge("cucina_database_up", "0 while writes are failing.", oneIf(journal.Error == ""))
	all.gauge("cucina_records_queued", "Records that wait for the database.", float64(journal.Queued))
	all.counter("cucina_records_lost_total", "Records that will never be written.", journal.Lost)
	all.gauge("cucina_paused", "1 while the operator has paused the restaurant.", oneIf(status.Paused))
	all.gauge("cucina_play_ok", "0 while a step of the turn is failing.", oneIf(play.OK))

	for _, step := range state.PlaySteps {
		series{out: out, labels: prometheus.Labels{"step": string(step)}}.gauge(
			"cucina_play_step_ok", "0 from a step's failure until it next succeeds.", oneIf(status.Paused || !play.Fails(step)))
	}
	for _, part := range status.Health.Parts {
		series{out: out, labels: prometheus.Labels{"part": part.Name}}.gauge("cucina_health_ok", "Each part of /healthz: 1 if it is ok.", oneIf(part.OK))
	}
	for _, health := range s.Health() {
		agent := series{out: out, labels: prometheus.Labels{"agent": health.Name}}
		agent.gauge("cucina_mailbox_depth", "Messages that wait for an agent.", float64(health.Depth))
		agent.gauge("cucina_mailbox_delay_seconds", "How long an agent's latest message waited.", health.Delay.Seconds())
		agent.counter("cucina_mailbox_shed_total", "Chatter dropped from a full mailbox.", health.Shed)
		agent.counter("cucina_restarts_total", "Restarts after a panic or a stall.", health.Restarts)
	}
}

// series sends values that share their labels.
type series struct {
	out    chan<- prometheus.Metric
	labels prometheus.Labels
}

func (s series) gauge(name, help string, value float64) {
	s.out <- prometheus.MustNewConstMetric(prometheus.NewDesc(name, help, nil, s.labels), prometheus.GaugeValue, value)
}

func (s series) counter(name, help string, value int) {
	s.out <- prometheus.MustNewConstMetric(prometheus.NewDesc(name, help, nil, s.labels), prometheus.CounterValue, float64(value))
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}
