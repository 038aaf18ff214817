package evaluator

import (
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/internal/play/tally"
)

// evidence is all that is known of a finished turn.
type evidence struct {
	tally.Turn
	View state.View // the board as the turn ended

	// Each of these is nil if it could not be read.
	Closing     *reading
	Restaurants []game.Restaurant
}

// reading is our balance, and when it was read.
type reading struct {
	Balance int
	timing  timing
}

// timing says what a balance holds besides the finished turn.
type timing int

// The timings of a reading.
const (
	inTime       timing = iota // nothing
	maybeStipend               // the next turn began at about the same time
	withStipend                // the next turn's stipend
	tooLate                    // later turns' money too
)

// account accounts for a turn, and words it by the template.
func account(e evidence) game.Summary {
	s := e.Count()
	s.Turn, s.Forecast, s.Edits, s.Source = e.View.Turn, e.View.Forecast, e.View.Edits, game.FromRules
	reconcile(&s, e)
	s.Rank = rank(e, s.Balance)
	s.Markdown = render(s, prose(s))
	return s
}

func reconcile(s *game.Summary, e evidence) {
	opening, opened := openingBalance(e.View)
	expected := opening + s.Profit
	closing, closed := closingBalance(e.Closing, expected, opened)
	switch {
	case opened && closed:
		s.Accounts.Unexplained, s.Accounts.Checked = closing-expected, true
	case opened:
		closing = expected
		s.Caveats = append(s.Caveats, "The closing balance was not read in time, so it is worked out from the opening one.")
	case closed:
		opening = closing - s.Profit
		s.Caveats = append(s.Caveats, "The opening balance was not read, so it is worked out from the closing one.")
	default:
		opening, closing = e.View.Me.Balance-s.Profit, e.View.Me.Balance
		s.Caveats = append(s.Caveats, "Neither balance was read in time, so the last one seen stands for the closing one.")
	}
	s.Accounts.Opening, s.Balance = opening, closing
}

func openingBalance(view state.View) (int, bool) {
	if view.Opening != nil {
		return *view.Opening, true
	}
	if last := view.LastSummary; last != nil && last.Turn == view.Turn-1 && last.Accounts.Checked {
		return last.Balance + game.Stipend, true
	}
	return 0, false
}

// closingBalance takes later stipends off a reading. After a restart the turn may be
// only a guess, so there can be more of them than the board knew.
func closingBalance(read *reading, expected int, known bool) (int, bool) {
	switch {
	case read == nil || read.timing == tooLate:
		return 0, false
	case read.timing != inTime && known && read.Balance > expected && (read.Balance-expected)%game.Stipend == 0:
		return expected, true
	case read.timing == withStipend:
		return read.Balance - game.Stipend, true
	}
	return read.Balance, true
}

func rank(e evidence, balance int) int {
	if e.Restaurants != nil {
		return game.Rank(e.Restaurants, e.View.Me.ID)
	}
	standings := slices.Clone(e.View.Restaurants)
	for i := range standings {
		if standings[i].ID == e.View.Me.ID {
			standings[i].Balance = balance
		}
	}
	return game.Rank(standings, e.View.Me.ID)
}
