package intel

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/thejerf/suture/v4"
	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/game/gameapi"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/platform/wait"
	"github.com/brigata-di-cucina/cucina/internal/play/actor"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

// ScraperOptions is what a Scraper works with. All of it is required.
type ScraperOptions struct {
	Game     *state.Reader
	Board    *state.Board
	Archive  *Archive
	Store    *store.Store
	Journal  record.Sink
	Settings *config.Live
	Log      *zap.Logger
}

// Scraper copies the game's public routes into the Archive and the intel
// tables. It runs three jobs side by side, so that a slow or failing route
// holds up no other, and never the reading at a turn's end.
type Scraper struct {
	ScraperOptions

	standingsDue, historyDue, marketDue bell
	lastSuccess                         atomic.Pointer[time.Time]
	historyReadIn                       atomic.Value // the game.Moment in which the latest whole reading began
}

// NewScraper returns a Scraper that starts work in Serve.
func NewScraper(opts ScraperOptions) *Scraper {
	opts.Log = opts.Log.Named("scraper")
	return &Scraper{ScraperOptions: opts, standingsDue: make(bell, 1), historyDue: make(bell, 1), marketDue: make(bell, 1)}
}

// Nudge asks for a scrape now. Call it once the board shows the new phase. It
// never blocks.
func (s *Scraper) Nudge() {
	s.keepOffer(s.Board.View()) // now, since the next turn wipes the board
	s.standingsDue.ring()
}

// LastSuccess is when a route last answered, or zero if none has.
func (s *Scraper) LastSuccess() time.Time {
	if at := s.lastSuccess.Load(); at != nil {
		return *at
	}
	return time.Time{}
}

// HasRead reports whether the Archive has all that the routes show of a turn that has stopped.
func (s *Scraper) HasRead(stopped game.Moment) bool {
	turn, _ := s.Archive.turn(stopped.Match, stopped.Turn)
	return turn.Restaurants != nil && s.historyReadIn.Load() == stopped
}

func (s *Scraper) noteSuccess() { s.lastSuccess.Store(new(time.Now())) }

// Serve scrapes at once, then every INTEL_INTERVAL and at each Nudge, until
// ctx ends.
func (s *Scraper) Serve(ctx context.Context) error {
	ctx = gameapi.Background(ctx)
	history, market := &historyJob{Scraper: s}, &marketJob{Scraper: s}
	stopped := actor.Supervise(ctx, s.Log,
		s.job("standings", s.standingsDue, s.readStandings), s.job("history", s.historyDue, history.run), s.job("market", s.marketDue, market.run))
	defer func() { <-stopped }()
	for {
		s.Nudge()
		if err := wait.Sleep(ctx, s.Settings.Get().IntelInterval); err != nil {
			return err
		}
	}
}

// job runs some work whenever it is due, and again, ever less often, while it fails.
func (s *Scraper) job(name string, due bell, work func(context.Context) error) suture.Service {
	return actor.Service(name, func(ctx context.Context) error {
		pause := backoff.NewExponentialBackOff()
		pause.InitialInterval, pause.Multiplier, pause.MaxInterval = s.lag(), 2, s.Settings.Get().IntelInterval
		for retry := (<-chan time.Time)(nil); ; {
			select {
			case <-due:
				pause.Reset()
			case <-retry:
			case <-ctx.Done():
				return ctx.Err()
			}
			err := work(ctx)
			if err == nil || ctx.Err() != nil {
				retry = nil
				continue
			}
			if retry == nil { // else it is the same trouble as last time
				s.Log.Warn("scrape_failed", zap.String("job", name), zap.Error(err))
			}
			retry = time.After(pause.NextBackOff())
		}
	})
}

// lag is how long an event may take to reach the board.
func (s *Scraper) lag() time.Duration {
	return min(s.Settings.Get().Game.Scale(2*time.Second), 200*time.Millisecond)
}

// bell wakes a job. Rings that come while it works count as one.
type bell chan struct{}

func (b bell) ring() {
	select {
	case b <- struct{}{}:
	default:
	}
}
