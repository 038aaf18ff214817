package console

import (
	"encoding/json"
	"net/http"
	"sync"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/console/access"
	"github.com/brigata-di-cucina/cucina/internal/guard"
	"github.com/brigata-di-cucina/cucina/internal/store"
)

// frameLife is how long one frame answers every viewer, so that many cost the
// kitchen no more than one.
const frameLife = 200 * time.Millisecond

// frame is all that the dashboard shows of the present.
type frame struct {
	Status    status           `json:"status"`
	Health    health           `json:"health"`
	Approvals []guard.Approval `json:"approvals,omitempty"`
	LastTurn  *store.TurnLine  `json:"last_turn,omitempty"`
	turnInPlay
	recent
}

func (c *Console) frame() frame {
	view := c.options.Board.View()
	f := frame{
		Status:     c.status(view),
		Health:     c.health(view),
		Approvals:  c.options.Guard.Pending(),
		turnInPlay: newTurnInPlay(view, c.options.Board.Tickets()),
		recent:     c.activity.recent(view.Match),
	}
	if view.LastSummary != nil {
		f.LastTurn = new(store.NewTurnLine(*view.LastSummary))
	}
	return f
}

func (c *Console) serveLive(w http.ResponseWriter, _ *http.Request) {
	encoded, err := c.frames.get(c.frame)
	if err != nil {
		access.Refuse(w, http.StatusInternalServerError, err.Error())
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(encoded) // the client may have gone
}

type frameCache struct {
	mu      sync.Mutex
	expires time.Time
	encoded []byte
	err     error
}

func (cache *frameCache) get(build func() frame) ([]byte, error) {
	cache.mu.Lock()
	defer cache.mu.Unlock()
	if time.Now().After(cache.expires) {
		cache.encoded, cache.err = json.Marshal(build())
		cache.expires = time.Now().Add(frameLife)
	}
	return cache.encoded, cache.err
}
