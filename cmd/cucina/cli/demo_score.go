package cli

import (
	"fmt"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/arena/rules"
)

// demoScore is what `demo --json` prints. The figures are the arena's, not the
// daemon's own account of itself.
type demoScore struct {
	World     string `json:"world"`
	Seed      uint64 `json:"seed"`
	Turns     int    `json:"turns"`
	Orders    int    `json:"orders"`
	Coverable int    `json:"coverable"` // safe orders that the stock covered
	Served    int    `json:"served"`
	Wrong     int    `json:"wrong"`   // wrong or harmful dishes
	Refused   int    `json:"refused"` // tool calls
	Balance   int    `json:"balance"`
	Rank      int    `json:"rank"`
}

// turnEnded takes every seat's tally, richest first.
func (d *demo) turnEnded(standings []rules.Tally) {
	own := standings[slices.IndexFunc(standings, func(t rules.Tally) bool { return t.ID == demoSeat.ID })]
	s := &d.score
	s.Turns++
	s.Orders += own.Orders
	s.Coverable += own.Coverable
	s.Served += own.Served
	s.Wrong += own.Wrong + own.Harmful
	s.Refused += own.Refused
	s.Balance = own.Balance
	s.Rank = 1 + slices.IndexFunc(standings, func(t rules.Tally) bool { return t.Balance == own.Balance })
	if s.Turns == 1 {
		fmt.Fprintln(d.out)
	}
	fmt.Fprintf(d.out, "turn %2d  menu %3d  served %3d of %3d  spent %5d  took %6d  balance %7d  rank %2d of %d\n",
		own.Turn, own.MenuSize, own.Served, own.Orders, own.Spend, own.Revenue, own.Balance, s.Rank, len(standings))
}
