package tournament

import (
	"io"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/platform/table"
)

// WriteCSV writes a row for each world, seed, turn and seat. The rivals' rows are
// of the policy's matches, and a baseline has only those of our seat.
func (s Series) WriteCSV(w io.Writer) error {
	rows := table.Table{Columns: []string{
		"world", "seed", "turn", "seat", "player", "role", "menu_size", "min_price", "median_price", "max_price",
		"customers", "served", "revenue", "spend", "fines", "profit", "balance", "reputation",
	}}
	for _, r := range s.Worlds {
		for match, scores := range r.played[0] {
			seats := slices.Clone(scores)
			for _, baseline := range r.played[1:] {
				seats = append(seats, baseline[match][seat-1])
			}
			for turn := range r.Turns {
				for i, own := range seats {
					t := own.turns[turn]
					rows.Add(r.World, r.Seed+uint64(match), t.Turn, t.ID, own.name, role(i, len(scores)), t.MenuSize, t.prices[0], t.prices[1], t.prices[2],
						t.Orders+t.TurnedAway, t.Served, t.Revenue, t.Spend, t.Fines, t.Profit(), t.Balance, t.Reputation)
				}
			}
		}
	}
	return rows.WriteCSV(w)
}

func role(place, seats int) string {
	switch {
	case place == seat-1:
		return "policy"
	case place < seats:
		return "rival"
	}
	return "baseline"
}
