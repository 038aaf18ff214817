package report

import (
	"context"
	"math"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/store"
)

// ReadRace is every balance as each turn ended. Ours are those of the turns'
// accounts. A reading from the middle of a turn is left out: having paid for its
// stock and sold none, a restaurant would seem to have made a loss.
func ReadRace(ctx context.Context, q store.Query) (store.Balances, error) {
	race, err := q.Balances(ctx)
	if err != nil {
		return race, err
	}
	unsettled, err := q.UnsettledReadings(ctx)
	if err != nil {
		return race, err
	}
	lines, err := q.TurnsBefore(ctx, math.MaxInt32, math.MaxInt32)
	if err != nil {
		return race, err
	}
	ours := map[int]*int{}
	for _, line := range lines {
		ours[line.Turn] = &line.Balance
	}
	for i, turn := range race.Turns {
		midTurn := slices.Contains(unsettled, turn)
		for _, series := range race.Series {
			if series.ID == q.Match.TeamID && ours[turn] != nil {
				series.Balances[i] = ours[turn]
			} else if midTurn {
				series.Balances[i] = nil
			}
		}
	}
	return race, nil
}
