package live

import (
	"cmp"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/internal/store"
)

// view is the board with one balance of ours. The server gives it in two
// replies, which are read at different times.
func (m *Monitor) view() state.View {
	view := m.sources.Board.View()
	ours := slices.IndexFunc(view.Restaurants, func(r game.Restaurant) bool { return r.ID == view.Me.ID })
	if unread := view.Me.Name == "" && view.Me.Balance == 0; unread && ours >= 0 {
		view.Me = view.Restaurants[ours]
		return view
	}
	view.Me.Balance = m.sources.Board.Balance()
	if ours >= 0 {
		view.Restaurants = slices.Clone(view.Restaurants)
		if beforeStipend(view, view.Restaurants[ours].Balance) {
			for i := range view.Restaurants {
				view.Restaurants[i].Balance += game.Stipend
			}
		}
		view.Restaurants[ours].Balance = view.Me.Balance
	}
	return view
}

// beforeStipend reports whether our balance has this turn's stipend, and the
// standings do not. They are read as a turn ends, and next after the auction, so
// in between we would seem a stipend further ahead than we are.
func beforeStipend(view state.View, oursInStandings int) bool {
	closing := game.OpeningBalance
	if view.LastSummary != nil {
		closing = view.LastSummary.Balance
	}
	return (view.Phase == game.Speaking || view.Phase == game.ClosedBid) && oursInStandings == closing && view.Me.Balance != closing
}

type standing struct {
	ID      int    `json:"id"`
	Name    string `json:"name"`
	Rank    int    `json:"rank"`
	Balance int    `json:"balance"`
}

func newStandings(view state.View) []standing {
	var standings []standing
	for _, r := range view.Restaurants {
		standings = append(standings, standing{ID: r.ID, Name: store.Shorten(r.Name, maxText), Rank: game.Rank(view.Restaurants, r.ID), Balance: r.Balance})
	}
	slices.SortFunc(standings, func(a, b standing) int { return cmp.Or(a.Rank-b.Rank, a.ID-b.ID) })
	return standings
}
