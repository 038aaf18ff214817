// Package live reports on the running daemon: its status, its health and the
// turn in play. All of it comes from memory, so it works while the database is
// down, and nothing that plays ever waits for it.
package live

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/operator/control"
	"github.com/brigata-di-cucina/cucina/internal/operator/proposals"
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
	Proposals *proposals.Desk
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
	sources Sources
	started time.Time

	mu       sync.Mutex
	activity activity
	model    modelUse
}

// New returns a monitor, which follows the journal from then on.
func New(sources Sources) *Monitor {
	m := &Monitor{sources: sources, started: time.Now()}
	sources.Journal.Observe(m.observe)
	return m
}

// view is the board with one balance of ours. The server gives it in two
// replies, which are read at different times.
func (m *Monitor) view() state.View {
	view := m.sources.Board.View()
	ours := slices.IndexFunc(view.Restaurants, func(r game.Restaurant) bool { return r.ID == view.Me.ID })
	if unread := view.Me.Name == "" && view.Me.Balance == 0; unread && ours >= 0 {
		view.Me = view.Restaurants[ours]
		return view
	}
	if view.Me.Balance = m.sources.Board.Balance(); ours < 0 {
		return view
	}
	view.Restaurants = slices.Clone(view.Restaurants)
	// The standings are read as a turn ends, and next after the auction. In between, only
	// our balance has the new stipend, and we would seem that much further ahead.
	closing := cmp.Or(view.LastSummary, &game.Summary{Balance: game.OpeningBalance}).Balance
	if (view.Phase == game.Speaking || view.Phase == game.ClosedBid) && view.Restaurants[ours].Balance == closing && view.Me.Balance != closing {
		for i := range view.Restaurants {
			view.Restaurants[i].Balance += game.Stipend
		}
	}
	view.Restaurants[ours].Balance = view.Me.Balance
	return view
}
