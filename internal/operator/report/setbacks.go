package report

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/game/gameapi"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

const (
	// nearlyAll is the share of a limit on spending from which the bids count as held by it.
	nearlyAll = 0.9
	// heavyShare is the share of a turn's forecast profit from which a limit's cost is a setback.
	heavyShare = 0.1
)

// limit is a limit that a turn ran up against.
type limit struct {
	*influence
	cost float64 // by the plan's forecasts with and without it; 0 if the plan does not say
}

// shared reports whether another turn ran up against the limit too, so that it explains no gap between them.
func (l limit) shared(other *played) bool {
	return other != nil && slices.ContainsFunc(other.binding, func(theirs limit) bool { return theirs.fact == l.fact })
}

// misjudged is the part that a bound can spoil although the plan knew of it: a plan
// may expect customers at a forced price, or stock for a capped bid.
var misjudged = map[string][]Kind{
	"min_price": {ByCustomers}, "max_menu_size": {ByCustomers}, "max_price": {ByPrice},
	"max_bid": {ByStock}, "max_quantity": {ByService}, "max_spend": {ByService}, "max_cooking": {ByService},
}

// bindingLimits lists the limits that the plan put a price on, or that show in the bids, the menu or the service.
func (p *played) bindingLimits(earlier []store.TurnLine) (binding []limit) {
	if p.plan == nil {
		return nil
	}
	all := p.limits.Merge(p.plan.Limits)
	for _, priced := range p.plan.LimitCosts { // it may have been lifted since
		all = all.Merge(priced.Limits)
	}
	for _, bound := range game.Bounds {
		if alone, value := (game.Limits{Sources: all.Sources}), *bound.Of(&all); value > 0 {
			*bound.Of(&alone) = value
			effect, heavy := p.effectOf(bound.Name, value)
			binding = append(binding, p.newLimit(bound.Name, alone, effect, heavy))
		}
	}
	if bans := (game.Limits{Sources: all.Sources, BannedDishes: all.BannedDishes, BannedIngredients: all.BannedIngredients}); !bans.IsZero() {
		spoilt := p.cameAfterAuction(bans) && p.forecast().Revenue < nearlyAll*p.plan.Forecast.Revenue
		binding = append(binding, p.newLimit("bans", bans, pick(spoilt, "it came when the stock had been bought", ""), spoilt))
	}
	// The budget counts if the bids took most of it, and it was less than an earlier turn had spent.
	budget := p.plan.MaxAuctionBudget
	if budget != all.MaxSpend && (len(p.bids) == 0 || 2*game.BidCost(p.bids) >= budget) &&
		slices.ContainsFunc(earlier, func(l store.TurnLine) bool { return nearlyAll*float64(l.Costs) > float64(budget) }) {
		binding = append(binding, limit{influence: &influence{
			kind: ByLimit, fact: "The bids may take only MAX_AUCTION_SHARE of the balance", figures: sprintf("it left a budget of %d", budget), over: []Kind{ByPlan},
		}})
	}
	return slices.DeleteFunc(binding, func(l limit) bool { return l.figures == "" && l.cost < 1 && l.over == nil })
}

// newLimit takes one limit alone. It is heavy if it held most of the dishes, bids or orders.
func (p *played) newLimit(name string, alone game.Limits, effect string, heavy bool) limit {
	rules := alone.Describe()
	l := limit{influence: &influence{kind: ByLimit, figures: effect, fact: strings.TrimSuffix(rules[0], ".")}}
	if len(rules) > 1 {
		l.fact += ", with " + count(len(rules)-1, "other name")
	}
	for _, priced := range p.plan.LimitCosts {
		if priced.Limits.Equal(alone) && p.plan.Unlimited != nil && p.plan.Unlimited.Profit() > p.plan.Forecast.Profit() {
			l.cost = max(priced.Cost, pick(heavy, 1.0, 0)) // two limits that overlap may each cost nothing alone
		}
	}
	switch l.over = pick(heavy, misjudged[name], nil); {
	case !heavy || name == "max_cooking":
	case p.cameAfterAuction(alone) && l.cost == 0: // it replaced the plan's menu, and only the last forecast knew of it
		l.over, l.gains = append([]Kind{ByStock}, pick(differs(p.plan.Forecast, p.forecast()), l.over, nil)...), true
	case p.plan.Unlimited == nil: // plans of older releases do not say what their limits cost, so the reference turn must show it
		l.over = append([]Kind{ByPlan}, l.over...)
	case !differs(*p.plan.Unlimited, p.forecast()):
		l.over = nil
	}
	return l
}

func (p *played) cameAfterAuction(alone game.Limits) bool {
	return p.bids != nil && !p.bidUnder.Merge(alone).Equal(p.bidUnder)
}

// effectOf says how a bound showed in the turn, or nothing if it did not.
func (p *played) effectOf(bound string, value int) (effect string, heavy bool) {
	held := func(values []int, noun string) (string, bool) {
		all := len(values)
		n := len(slices.DeleteFunc(values, func(v int) bool { return v != value }))
		return pick(n > 0, sprintf("it held %d of %s", n, count(all, noun)), ""), n > 0 && 2*n >= all
	}
	switch {
	case bound == "max_price" && value >= game.MaxPrice, strings.HasPrefix(bound, "min_") && value <= 1:
		// These are the game's own rules, under which every turn is played.
	case bound == "min_price", bound == "max_price":
		return held(p.menu.Prices(), "dish")
	case bound == "min_bid", bound == "max_bid":
		return held(mapped(p.bids, func(b game.Bid) int { return b.Price }), "bid")
	case bound == "max_quantity":
		return held(mapped(p.bids, func(b game.Bid) int { return b.Quantity }), "bid")
	case bound == "max_menu_size" && len(p.menu) >= value:
		return "it cut the menu short", true
	case bound == "max_bid_rows" && len(p.bids) >= value, bound == "max_spend" && float64(game.BidCost(p.bids)) >= nearlyAll*float64(value):
		return "it cut the bids short", true
	case bound == "max_cooking" && p.report != nil:
		late := p.report.Failures[game.CustomerLeft] + p.report.Failures[game.ServiceEnded]
		return pick(late > 0, "it made orders queue", ""), late > 0 && 2*late >= p.report.Failed
	}
	return "", false
}

// differs reports whether two forecasts are far apart in price or in sales. If the plan with a
// limit or a trial is much like the plan without it, a forecast that misses is not their doing.
func differs(a, b game.Forecast) bool {
	return math.Abs(meanPrice(a)-meanPrice(b)) > newPrice*meanPrice(a) || math.Abs(a.Served-b.Served) > newPrice*a.Served
}

// trial is nil unless the plan made one.
func (p *played) trial() *influence {
	belief := p.belief()
	if belief.Experiment == "" {
		return nil
	}
	trial := &influence{kind: ByTrial, fact: "As a trial, the plan tried something new", over: []Kind{ByCustomers, ByPrice}, gains: true}
	if belief.Usual != nil { // older plans have none, and describe their trial with a cost that did not hold
		trial.fact = "As a trial, the plan tried " + strings.TrimSuffix(sentence(belief.Experiment), ".")
		trial.over = pick(differs(*belief.Usual, p.plan.Forecast) && !differs(p.plan.Forecast, p.forecast()), trial.over, nil)
	}
	return trial
}

// stoppage is what kept the turn from being played in full, if anything did.
func (p *played) stoppage() *influence {
	const down = "The daemon was down or cut off from the game "
	if p.missed {
		return &influence{kind: ByOutage, fact: down + pick(p.bids != nil, "as the turn ended", "for the whole turn"), over: []Kind{ByOutage}}
	}
	if p.report == nil {
		return nil
	}
	stop := func(kind Kind, fact string) *influence {
		by := &influence{kind: kind, fact: fact, over: []Kind{ByPlan, ByStock, ByCustomers, ByService, ByPrice, ByAuction}}
		if p.plan != nil {
			by.over, by.figures = by.over[1:], sprintf("we served %d, where the plan had expected %s and a profit of %d",
				p.report.Served, about(p.plan.Forecast.Served), round(p.plan.Forecast.Profit()))
		}
		return by
	}
	// A call whose answer was lost may have gone through, which the auction's cost or an order would show.
	noBid, closed := p.bids == nil && p.report.Accounts.AuctionCost == 0, !p.open() && p.report.Orders == 0
	switch pause, bid, menu, door := p.pause(), p.failedCall(game.ToolClosedBid), p.failedCall(game.ToolSaveMenu), p.failedCall(game.ToolSetOpen); {
	case pause != "" && (noBid || !p.open()):
		return stop(ByPause, pause)
	case noBid && bid != "":
		return stop(ByFailedCall, "No bid is known to have been accepted"+bid)
	case noBid && (p.plan == nil || len(p.plan.Bids()) > 0):
		return stop(ByOutage, "The daemon was down, cut off from the game or too late for the auction")
	case menu != "" && p.lastDone(string(game.ToolSaveMenu)).Action == "":
		return stop(ByFailedCall, "No menu is known to have been accepted"+menu)
	case closed && door != "" && p.forecast().Served > 0:
		return stop(ByFailedCall, "The door is not known to have opened"+door)
	case closed && p.forecast().Served > 0 && p.lastDone(string(game.ToolSetOpen)).Action == "":
		return stop(ByOutage, down+"when the door was to open")
	case 2*p.report.Failures[game.NeverSeen] > p.report.Failed:
		return &influence{kind: ByOutage, fact: down + "during service", over: []Kind{ByService}}
	}
	return nil
}

// open reports whether the turn's last call to the door opened it.
func (p *played) open() bool {
	call, _ := decode[game.SetOpen](p.lastDone(string(game.ToolSetOpen)))
	return call.Open
}

// pausing matches the detail of the step that sets PAUSED on.
var pausing = regexp.MustCompile(`^PAUSED: .* -> on\b`)

// pause tells when the operator stopped play, or is empty.
func (p *played) pause() string {
	for _, step := range p.steps {
		switch {
		case step.Action == record.PausedAction:
			return "The turn began with the restaurant paused by the operator"
		case step.Action == record.SettingAction && step.Phase != game.Stopped && pausing.MatchString(step.Detail):
			return sprintf("The operator paused the restaurant in the %s phase", step.Phase)
		}
	}
	return ""
}

var outcomeWords = map[record.Outcome]string{
	record.Refused: "refused by the server", record.Failed: "left without a clear answer", record.Blocked: "blocked by the guard",
}

// failedCall tells of the last call to a tool that did not go through, in brackets, or is empty.
func (p *played) failedCall(tool game.Tool) string {
	for _, step := range slices.Backward(p.steps) {
		if step.Action == string(tool) && step.Outcome != record.Done && !mistimed(step) {
			return sprintf(" (the last try was %s: %s)", outcomeWords[step.Outcome], strings.TrimSuffix(faultOf(step), "."))
		}
	}
	return ""
}

// mistimed reports whether a call failed only for the phase that it was made in, as calls do while the daemon finds its place again.
func mistimed(step record.Step) bool {
	return step.Outcome != record.Failed && (&gameapi.Refusal{Text: step.Detail}).WrongPhase()
}

// faultOf is why a step failed, without the tool's name that a call's error starts with.
func faultOf(step record.Step) string {
	start, reason, found := strings.Cut(step.Detail, ": ")
	return sentence(pick(found && strings.HasPrefix(start, step.Action+" "), reason, step.Detail))
}
