package report

import (
	"context"
	"math"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/store"
)

// missedTurn is a turn that ended while the daemon was down, and so has no account.
type missedTurn struct {
	turn int
	// unsure means that the game may only have skipped this number. The next
	// finished turn's balance will tell.
	unsure bool
}

// MissedTurns lists the turns that ended while the daemon was down, oldest first.
func MissedTurns(ctx context.Context, q store.Query) ([]int, error) {
	missed, err := missedTurns(ctx, q)
	turns := []int{}
	for _, m := range missed {
		if !m.unsure {
			turns = append(turns, m.turn)
		}
	}
	return turns, err
}

func missedTurns(ctx context.Context, q store.Query) (missed []missedTurn, err error) {
	lines, err := q.TurnsBefore(ctx, math.MaxInt32, math.MaxInt32)
	if err != nil {
		return nil, err
	}
	last := store.TurnLine{Balance: game.OpeningBalance}
	for _, line := range slices.Backward(lines) {
		first, err := firstMissed(ctx, q, last, line.Turn)
		if err != nil {
			return nil, err
		}
		for turn := first; turn < line.Turn; turn++ {
			missed = append(missed, missedTurn{turn: turn})
		}
		last = line
	}
	overview, err := q.Overview(ctx)
	for turn := max(last.Turn+1, overview.Turn-turnsSearched); turn < overview.Turn; turn++ {
		missed = append(missed, missedTurn{turn: turn, unsure: true})
	}
	return missed, err
}

// firstMissed is the first turn missed between two finished ones, or else next.
// The game can skip a turn's number, so the turns are counted by their stipends.
func firstMissed(ctx context.Context, q store.Query, last store.TurnLine, next int) (int, error) {
	if next == last.Turn+1 {
		return next, nil
	}
	begun, err := q.Steps(ctx, last.Turn+1)
	if err != nil || len(begun) > 0 { // that turn may have spent its stipend
		return last.Turn + 1, err
	}
	report, err := q.Report(ctx, next)
	stipends := (report.Accounts.Opening - last.Balance) / game.Stipend
	return max(next-max(stipends-1, 0), last.Turn+1), err
}
