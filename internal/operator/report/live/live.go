// Package live reports on the running daemon: its status, its health and the
// turn in play. All of it comes from memory, so it works while the database is
// down, and nothing that plays ever waits for it.
package live

import (
	"time"

	"github.com/brigata-di-cucina/cucina/internal/operator/control"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/play/actor"
	"github.com/brigata-di-cucina/cucina/internal/play/guard"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/internal/store"
)

// Sources are what a Monitor reads.
type Sources struct {
	Settings  *config.Live
	Board     *state.Board
	Journal   *store.Journal
	Guard     *guard.Guard
	Control   *control.Control
	Proposals func() int // how many wait for Confirm
	Health    func() []actor.Health
	Scraped   func() time.Time // when the scraper last succeeded
	// Faults names further parts of health, each with a check that is nil when all
	// is well. A check may also add to a part that is there already.
	Faults  map[string]func() error
	Version string
	DryRun  bool
}

// Monitor is safe for concurrent use.
type Monitor struct {
	sources  Sources
	started  time.Time
	activity activity
}

// New returns a monitor, which follows the journal from then on.
func New(sources Sources) *Monitor {
	m := &Monitor{sources: sources, started: time.Now()}
	sources.Journal.Observe(m.activity.observe)
	return m
}

// Frame is all that the dashboard shows of the present. Its figures are taken
// from one view of the board, so they agree with each other.
type Frame struct {
	Status    Status           `json:"status"`
	Health    Health           `json:"health"`
	Approvals []guard.Approval `json:"approvals,omitempty"`
	Standings []standing       `json:"standings,omitempty"`
	LastTurn  *store.TurnLine  `json:"last_turn,omitempty"`
	turnInPlay
	recent
}

// Frame returns the present.
func (m *Monitor) Frame() Frame {
	view := m.view()
	f := Frame{
		Status: m.status(view), Approvals: m.sources.Guard.Pending(), Standings: newStandings(view),
		turnInPlay: newTurnInPlay(view, m.sources.Board.Tickets()), recent: m.activity.recent(view.Match),
	}
	if f.Health = f.Status.Health; view.LastSummary != nil {
		f.LastTurn = new(store.NewTurnLine(*view.LastSummary))
	}
	return f
}
