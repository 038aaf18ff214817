package state

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// PlayStep is one of the results that a turn needs.
type PlayStep string

// The steps.
const (
	StepBids    PlayStep = "bids"
	StepMenu    PlayStep = "menu"
	StepDoor    PlayStep = "door"
	StepService PlayStep = "service"
)

// PlaySteps lists the steps in the order of a turn.
var PlaySteps = [...]PlayStep{StepBids, StepMenu, StepDoor, StepService}

// fewOrders is how many orders it takes before their loss, or their absence, is
// more than chance.
const fewOrders = 3

// Play judges results. A step fails once its time has passed without it, and
// goes on failing until it succeeds, in that turn or a later one.
type Play struct {
	OK          bool
	Step        PlayStep  // the first that fails
	Detail      string    // what is missing, and the server's last words
	LastSuccess time.Time // when a customer was last served
	// Unsellable means that the server took no menu, or would not open the door,
	// in a whole turn, and has not done both since.
	Unsellable bool

	faults  [len(PlaySteps)]string
	served  int
	excused bool // the operator paused during this round
}

// Fails reports whether a step is failing.
func (p Play) Fails(step PlayStep) bool { return p.faults[slices.Index(PlaySteps[:], step)] != "" }

// serviceCount sums up the round's tickets.
type serviceCount struct {
	orders, served int
	lost           int // of those that we had the stock for and could safely serve
}

func (c *serviceCount) add(ticket game.Ticket, times int) {
	c.orders += times
	switch {
	case ticket.State == game.TicketServed:
		c.served += times
	case ticket.State == game.TicketFailed && ticket.Failure != game.OutOfStock && ticket.Failure != game.Intolerant:
		c.lost += times
	}
}

// result is how a step stands in this round. With neither field set, it is too
// early to tell.
type result struct {
	done  bool
	fault string
}

func (p *Play) judge(v *View, count serviceCount) {
	if count.served > p.served {
		p.LastSuccess = time.Now()
	}
	p.served, p.excused = count.served, p.excused || v.Operator.Paused
	results := [...]result{judgeBids(v), judgeMenu(v), judgeDoor(v), judgeService(v, count)}
	for i, r := range results {
		if r.done {
			p.faults[i] = ""
		} else if r.fault != "" && !p.excused {
			p.faults[i] = r.fault
		}
	}
	menu, door := results[1], results[2]
	if menu.done && door.done {
		p.Unsellable = false
	} else if menu.fault != "" && v.Failures[game.ToolSaveMenu] != "" || door.fault != "" && v.Failures[game.ToolSetOpen] != "" {
		p.Unsellable = true
	}

	p.OK, p.Step, p.Detail = true, "", "no step of a turn has failed"
	if v.Operator.Paused {
		p.Detail = "paused by the operator"
	} else if i := slices.IndexFunc(p.faults[:], func(fault string) bool { return fault != "" }); i >= 0 {
		p.OK, p.Step, p.Detail = false, PlaySteps[i], p.faults[i]
	}
}

func judgeBids(v *View) result {
	switch {
	case v.NothingToCook && v.Bids != nil:
		return failed(v, "the auction gave nothing that can be cooked")
	case v.Bids != nil, v.Won.Units() > 0: // stock shows a bid whose reply was lost
		return result{done: true}
	case v.Phase != game.Waiting && v.Phase != game.Serving:
		return result{}
	case v.Plan == nil:
		return failed(v, "no plan was made before the auction")
	}
	return failed(v, "no bid was accepted", game.ToolClosedBid)
}

func judgeMenu(v *View) result {
	if v.Menu == nil && v.Phase == game.Serving {
		return failed(v, "no menu was saved", game.ToolSaveMenu)
	}
	return result{done: v.Menu != nil}
}

func judgeDoor(v *View) result {
	open := v.Opened || v.Me.Open && v.Plan != nil
	if !open && v.Phase == game.Serving {
		return failed(v, "the door was not opened", game.ToolSetOpen)
	}
	return result{done: open}
}

func judgeService(v *View, count serviceCount) result {
	over := v.Phase == game.Stopped
	switch {
	case count.lost > count.served && (over || count.lost >= fewOrders), over && count.orders > 0 && count.served == 0:
		return failed(v, fmt.Sprintf("%d of %d orders were served", count.served, count.orders), game.ToolServeDish, game.ToolPrepareDish)
	case over && count.orders == 0 && v.Opened && v.Forecast.Customers >= fewOrders:
		return failed(v, fmt.Sprintf("no order came, where %.0f were expected", v.Forecast.Customers))
	}
	return result{done: count.served > 0}
}

// failed words a fault, with the latest failure of the tools behind it.
func failed(v *View, what string, tools ...game.Tool) result {
	fault, words := fmt.Sprintf("in turn %d, %s", v.Turn, what), ""
	for _, tool := range tools {
		words = cmp.Or(words, v.Failures[tool])
	}
	if words != "" {
		fault += fmt.Sprintf(": %.300s", words)
	}
	return result{fault: fault}
}
