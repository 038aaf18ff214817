package intel

import (
	"context"
	"slices"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/wait"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/strategy"
)

// readStandings reads /restaurants before it wakes the other jobs. Theirs are
// routes that keep a history, while this one shows only the present.
func (s *Scraper) readStandings(ctx context.Context) error {
	before := s.Board.View()
	if before.Standby { // the team's requests are rationed, and the daemon that plays needs them
		return nil
	}
	restaurants, err := s.Game.Restaurants(ctx)
	s.historyDue.ring()
	s.marketDue.ring()
	if err != nil {
		return err
	}
	s.noteSuccess()
	reading := record.Standings{Moment: before.Moment, At: time.Now(), Restaurants: slices.Clone(restaurants)}
	if len(restaurants) == 0 || !s.stillIn(ctx, before) {
		return nil
	}
	if turn, _ := s.Archive.turn(before.Match, before.Turn); turn.Restaurants != nil {
		return nil // the turn's end is on file, and a later reading could only be worse
	}
	for i := range reading.Restaurants {
		reading.Restaurants[i].Name = store.CleanText(reading.Restaurants[i].Name)
	}
	s.Journal.Add(reading)
	if reading.Phase == game.Stopped {
		s.Archive.editTurn(reading.Match, reading.Turn, func(turn *strategy.TurnRecord) { turn.Restaurants = reading.Restaurants })
	}
	return nil
}

// stillIn reports whether a reply just received belongs to the turn that the
// board showed before the request. The reply does not say, and one from the
// next turn would pass that turn's stipend off as revenue.
func (s *Scraper) stillIn(ctx context.Context, before state.View) bool {
	if !placed(before) || !before.Connected {
		return false
	}
	if wait.Sleep(ctx, s.lag()) != nil { // the next turn's event may be on its way
		return false
	}
	now := s.Board.View()
	return placed(now) && now.Connected && now.Match == before.Match && now.Turn == before.Turn && now.Round == before.Round
}

// placed reports whether the board knows which turn it is. Nothing is filed
// under a guess.
func placed(view state.View) bool { return view.Match != "" && view.Turn > 0 && !view.Unsure }

// keepOffer files our own bids, once the auction has closed.
func (s *Scraper) keepOffer(view state.View) {
	if !placed(view) || len(view.Bids) == 0 || view.Phase.Before(game.Waiting) {
		return
	}
	if turn, _ := s.Archive.turn(view.Match, view.Turn); slices.Equal(turn.Offered, view.Bids) {
		return
	}
	s.Journal.Add(record.Offer{Match: view.Match, Turn: view.Turn, Bids: view.Bids})
	s.Archive.editTurn(view.Match, view.Turn, func(turn *strategy.TurnRecord) { turn.Offered = view.Bids })
}
