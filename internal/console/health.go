package console

import (
	"cmp"
	"fmt"
	"net/http"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/actor"
	"github.com/brigata-di-cucina/cucina/internal/config"
	"github.com/brigata-di-cucina/cucina/internal/state"
	"github.com/brigata-di-cucina/cucina/internal/store"
)

const (
	// maxSilence is three heartbeats, after which the stream is reopened.
	maxSilence = 45 * time.Second
	// missedScrapes is how many of the scraper's periods may pass with no success.
	missedScrapes = 3
)

// health is the answer of /healthz.
type health struct {
	Status string `json:"status"` // ok; degraded, when play goes on; or down
	Parts  []part `json:"parts"`
}

type part struct {
	Name        string    `json:"name"`
	OK          bool      `json:"ok"`
	Essential   bool      `json:"essential"` // turns are lost without it
	LastSuccess time.Time `json:"last_success,omitzero"`
	Detail      string    `json:"detail"`
}

func (c *Console) serveHealth(w http.ResponseWriter, _ *http.Request) {
	health, code := c.health(c.options.Board.View()), http.StatusOK
	if health.Status == "down" {
		code = http.StatusServiceUnavailable
	}
	writeJSON(w, code, health)
}

func (c *Console) health(view state.View) health {
	settings := c.options.Settings.Get()
	parts := []part{streamPart(view), databasePart(c.options.Journal.Stats()), c.scraperPart(settings)}
	if settings.LLM.Live {
		parts = append(parts, modelPart(c.activity.modelUse()))
	}
	for _, agent := range c.options.Health() {
		parts = append(parts, agentPart(agent))
	}
	status := "ok"
	for i, p := range parts {
		if p.OK {
			continue
		}
		parts[i].Detail = settings.Redactor().Replace(p.Detail)
		if p.Essential {
			status = "down"
		} else if status == "ok" {
			status = "degraded"
		}
	}
	return health{Status: status, Parts: parts}
}

func streamPart(view state.View) part {
	p := part{Name: "stream", Essential: true, LastSuccess: view.LastHeartbeat, Detail: "not connected to the game"}
	if view.Connected {
		p.OK, p.Detail = time.Since(view.LastHeartbeat) <= maxSilence, lastDone("heard", view.LastHeartbeat)
	}
	return p
}

func databasePart(stats store.JournalStats) part {
	p := part{Name: "database", OK: stats.Error == "", LastSuccess: stats.LastWrite, Detail: lastDone("written", stats.LastWrite)}
	if !p.OK {
		p.Detail = fmt.Sprintf("%d records are waiting: %s", stats.Queued, stats.Error)
	}
	if stats.Lost > 0 {
		p.Detail += fmt.Sprintf("; %d records lost", stats.Lost)
	}
	return p
}

func (c *Console) scraperPart(settings config.Settings) part {
	last := c.options.Scraped()
	patience := max(missedScrapes*settings.IntelInterval, time.Minute)
	return part{Name: "scraper", OK: time.Since(cmp.Or(last, c.started)) <= patience, LastSuccess: last, Detail: lastDone("scraped", last)}
}

func modelPart(use modelUse) part {
	return part{Name: "model", OK: use.failure == "", LastSuccess: use.answeredAt, Detail: cmp.Or(use.failure, lastDone("answered", use.answeredAt))}
}

// agentPart asks for no recent work: an agent with no mail has nothing to do.
func agentPart(agent actor.Health) part {
	p := part{Name: agent.Name, OK: agent.Progressing(), Essential: true, LastSuccess: agent.LastWork, Detail: lastDone("handled", agent.LastWork)}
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
