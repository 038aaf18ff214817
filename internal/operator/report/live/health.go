package live

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/play/actor"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/internal/store"
)

const (
	// maxSilence is three heartbeats, after which the stream is reopened.
	maxSilence = 45 * time.Second
	// missedScrapes is how many of the scraper's periods may pass with no success.
	missedScrapes = 3
)

// Down is the Status of a Health that cannot play at all.
const Down = "down"

// Health is the answer of /healthz.
type Health struct {
	Status string `json:"status"` // ok; degraded, when the daemon runs on; or down
	Parts  []Part `json:"parts"`
}

// Part is the health of one part.
type Part struct {
	Name        string    `json:"name"`
	OK          bool      `json:"ok"`
	Essential   bool      `json:"essential"` // nothing can be played without it
	LastSuccess time.Time `json:"last_success,omitzero"`
	Step        string    `json:"step,omitempty"` // of play, the one that fails
	Detail      string    `json:"detail"`
}

// Health judges each part.
func (m *Monitor) Health() Health { return m.health(m.sources.Board.View()) }

func (m *Monitor) health(view state.View) Health {
	settings := m.sources.Settings.Get()
	m.mu.Lock()
	profit, model := m.in(view.Match).profits.part(), m.model.part()
	m.mu.Unlock()
	parts := []Part{streamPart(view), playPart(view.Play), profit, databasePart(m.sources.Journal.Stats()), m.scraperPart(settings)}
	if settings.LLM.Live {
		parts = append(parts, model)
	}
	parts = m.addFaults(parts)
	for _, agent := range m.sources.Health() {
		parts = append(parts, agentPart(agent))
	}
	status := "ok"
	for i, p := range parts {
		if p.OK {
			continue
		}
		parts[i].Detail = settings.Redactor().Replace(p.Detail)
		if p.Essential {
			status = Down
		} else if status == "ok" {
			status = "degraded"
		}
	}
	return Health{Status: status, Parts: parts}
}

func (m *Monitor) addFaults(parts []Part) []Part {
	for _, name := range slices.Sorted(maps.Keys(m.sources.Faults)) {
		i := slices.IndexFunc(parts, func(p Part) bool { return p.Name == name })
		if i < 0 {
			i, parts = len(parts), append(parts, Part{Name: name, OK: true, Detail: "no fault"})
		}
		if err := m.sources.Faults[name](); err != nil && parts[i].OK {
			parts[i].OK, parts[i].Detail = false, err.Error()
		}
	}
	return parts
}

// playPart is not essential, since restarting the daemon would not mend it.
func playPart(play state.Play) Part {
	return Part{Name: "play", OK: play.OK, LastSuccess: play.LastSuccess, Step: string(play.Step), Detail: when(!play.OK, string(play.Step)+": ") + play.Detail}
}

func streamPart(view state.View) Part {
	p := Part{Name: "stream", Essential: true, LastSuccess: view.LastHeartbeat, Detail: "not connected to the game"}
	if view.Connected {
		p.OK, p.Detail = time.Since(view.LastHeartbeat) <= maxSilence, lastDone("heard", view.LastHeartbeat)
	}
	return p
}

func databasePart(stats store.JournalStats) Part {
	p := Part{Name: "database", OK: stats.Error == "", LastSuccess: stats.LastWrite, Detail: lastDone("written", stats.LastWrite)}
	if !p.OK {
		p.Detail = fmt.Sprintf("%d records are waiting: %s", stats.Queued, stats.Error)
	}
	if stats.Lost > 0 {
		p.OK, p.Detail = false, p.Detail+fmt.Sprintf("; %d records lost", stats.Lost)
	}
	return p
}

func (m *Monitor) scraperPart(settings config.Settings) Part {
	last := m.sources.Scraped()
	patience := max(missedScrapes*settings.IntelInterval, time.Minute)
	return Part{Name: "scraper", OK: time.Since(cmp.Or(last, m.started)) <= patience, LastSuccess: last, Detail: lastDone("scraped", last)}
}

// agentPart asks for no recent work: an agent with no mail has nothing to do.
func agentPart(agent actor.Health) Part {
	p := Part{Name: agent.Name, OK: agent.Progressing(), Essential: true, LastSuccess: agent.LastWork, Detail: lastDone("handled", agent.LastWork)}
	switch {
	case !agent.Running:
		p.Detail = "not running"
	case !p.OK:
		p.Detail = fmt.Sprintf("stuck on one message for %s, with %d waiting", agent.Busy.Round(time.Second), agent.Depth)
	}
	if agent.Restarts > 0 {
		p.Detail += fmt.Sprintf("; restarts: %d", agent.Restarts)
	}
	return p
}

func lastDone(what string, at time.Time) string {
	if at.IsZero() {
		return "nothing " + what + " yet"
	}
	return fmt.Sprintf("%s %s ago", what, time.Since(at).Round(time.Second))
}
