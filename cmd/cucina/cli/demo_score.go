package cli

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize/english"

	"github.com/brigata-di-cucina/cucina/internal/arena/rules"
	"github.com/brigata-di-cucina/cucina/internal/platform/table"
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
	// StandIns is the turns in which the policy failed, and another played for it.
	StandIns []int `json:"stand_in_turns,omitempty"`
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
	note := ""
	if fault := d.restaurant.PolicyFault(); fault != nil {
		s.StandIns, d.policyFault, note = append(s.StandIns, own.Turn), cmp.Or(d.policyFault, fault), "  (stand-in)"
	}
	fmt.Fprintf(d.out, "turn %2d  menu %3d  served %3d of %3d  spent %5d  took %6d  balance %7d  rank %2d of %d%s\n",
		own.Turn, own.MenuSize, own.Served, own.Orders, own.Spend, own.Revenue, own.Balance, s.Rank, len(standings), note)
}

// printStandIns keeps a stand-in's balance from passing for the policy's.
func (d *demo) printStandIns() {
	if d.policyFault != nil {
		fmt.Fprintf(d.out, "\nThis is not the policy's own result: a stand-in played %d of %s. The first fault:\n%s\n",
			len(d.score.StandIns), english.Plural(d.score.Turns, "turn", ""), table.Lines(d.policyFault.Error()))
	}
}
