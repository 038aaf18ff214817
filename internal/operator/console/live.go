package console

import (
	"context"
	"encoding/json"
	"net/http"
	"sync"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/operator/console/access"
	"github.com/brigata-di-cucina/cucina/internal/operator/proposals"
	"github.com/brigata-di-cucina/cucina/internal/operator/report/live"
)

// frameLife is how long one frame answers every viewer, so that many cost the
// kitchen no more than one.
const frameLife = 200 * time.Millisecond

func (c *Console) serveStatus(w http.ResponseWriter, _ *http.Request) {
	writeJSON(w, http.StatusOK, c.monitor.Status())
}

func (c *Console) serveHealth(w http.ResponseWriter, _ *http.Request) {
	health, code := c.monitor.Health(), http.StatusOK
	if health.Status == live.Down {
		code = http.StatusServiceUnavailable
	}
	writeJSON(w, code, health)
}

func (c *Console) serveLive(w http.ResponseWriter, _ *http.Request) {
	encoded, err := c.frames.get(c.monitor.Frame)
	if err != nil {
		access.Refuse(w, http.StatusInternalServerError, err.Error())
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(encoded) // the client may have gone
}

func (c *Console) pendingProposals() (pending int) {
	all, _ := c.options.Proposals.List(context.Background()) // only a remote desk can fail
	for _, proposal := range all {
		if proposal.State == proposals.Pending {
			pending++
		}
	}
	return pending
}

type frameCache struct {
	mu      sync.Mutex
	expires time.Time
	encoded []byte
	err     error
}

func (cache *frameCache) get(build func() live.Frame) ([]byte, error) {
	cache.mu.Lock()
	defer cache.mu.Unlock()
	if time.Now().After(cache.expires) {
		cache.encoded, cache.err = json.Marshal(build())
		cache.expires = time.Now().Add(frameLife)
	}
	return cache.encoded, cache.err
}
