package report

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/record"
	"github.com/brigata-di-cucina/cucina/internal/store"
)

const (
	// noticeable is the share of the forecast revenue that a cause must move to be named.
	noticeable = 0.05
	// badMiss is the relative error beyond which a forecast with no range of its own was wrong.
	badMiss = 0.3
)

// reasons always tells of the result, the plan, the auction and the menu, and
// between them of whatever else made a difference.
func (e evidence) reasons() []string {
	sentences := slices.Concat([]string{e.result()}, e.failedSteps(), e.limitReasons(), e.revision(), e.causes(), []string{e.auction(), e.menuSummary(), e.planSummary()})
	if e.plan != nil {
		sentences = append(sentences, e.plan.Reasons...)
	}
	return sentences
}

func (e evidence) result() string {
	if e.report == nil {
		return "The turn has no account yet: it is still in play, or the daemon was away when it ended."
	}
	var against []string
	if e.report.Forecast != (game.Forecast{}) {
		against = append(against, sprintf("a forecast of %d", round(e.report.Forecast.Profit())))
	}
	switch recent := e.earlier[:min(len(e.earlier), turnsCompared)]; len(recent) {
	case 0:
	case 1:
		against = append(against, sprintf("%d in the turn before", recent[0].Profit))
	default:
		usual := game.Median(mapped(recent, func(t store.TurnLine) int { return t.Profit }))
		against = append(against, sprintf("a median of %d in the %d turns before", usual, len(recent)))
	}
	result := sprintf("The turn made a profit of %d", e.report.Profit)
	if e.report.Profit < 0 {
		result = sprintf("The turn made a loss of %d", -e.report.Profit)
	}
	if len(against) > 0 {
		result += ", against " + strings.Join(against, " and ")
	}
	return result + "."
}

// failedSteps names the calls that a turn cannot do without, and that never went through.
func (e evidence) failedSteps() []string {
	var sentences []string
	for _, need := range []struct {
		tool game.Tool
		lack string
	}{
		{game.ToolClosedBid, "No bid was accepted"},
		{game.ToolSaveMenu, "No menu was accepted"},
		{game.ToolSetOpen, "The door was never opened"},
	} {
		if _, done := e.lastStep(string(need.tool), record.Done); done {
			continue
		}
		for _, outcome := range []record.Outcome{record.Refused, record.Failed, record.Blocked} {
			if step, found := e.lastStep(string(need.tool), outcome); found {
				sentences = append(sentences, sprintf("%s. The last try was %s: %s", need.lack, outcomeWords[outcome], sentence(step.Detail)))
				break
			}
		}
	}
	if e.report != nil && e.report.Orders == 0 && !e.open() {
		sentences = append(sentences, "Nobody could order, because the restaurant was closed.")
	}
	return sentences
}

var outcomeWords = map[record.Outcome]string{
	record.Refused: "refused by the server", record.Failed: "left without a clear answer", record.Blocked: "blocked by the guard",
}

// open reports whether the turn's last call to the door opened it.
func (e evidence) open() bool {
	step, _ := e.lastStep(string(game.ToolSetOpen), record.Done)
	call, _ := decode[game.SetOpen](step)
	return call.Open
}

// revision tells of a forecast that had moved far from the plan's before service began.
func (e evidence) revision() []string {
	if e.plan == nil || e.report == nil {
		return nil
	}
	planned, final := e.plan.Forecast, e.report.Forecast
	if final == (game.Forecast{}) || math.Abs(final.Profit()-planned.Profit()) <= 2*noticeable*planned.Revenue {
		return nil
	}
	return []string{sprintf("The plan expected a profit of %d from %s. For the stock that we won and the menu that we saved, that became %d from %d.",
		round(planned.Profit()), count(round(planned.Customers), "customer"), round(final.Profit()), round(final.Customers))}
}

// cause is one part of the gap between the forecast profit and the real one.
type cause struct {
	credits float64
	what    string
}

// causes splits that gap into parts that add up to it, and names the large
// ones, largest first. Each of the first three holds the factors after it at
// their forecast: revenue is customers, times the share served, times the price.
func (e evidence) causes() []string {
	if e.report == nil || e.report.Forecast.Served <= 0 || e.report.Forecast.Customers <= 0 {
		return nil
	}
	f, o, accounts := e.report.Forecast, OutcomeOf(e.report.Summary), e.report.Accounts
	price, share := f.Revenue/f.Served, f.Served/f.Customers
	parts := []cause{
		{(o.Customers - f.Customers) * share * price, e.customersCause(f, o)},
		{(o.Served - o.Customers*share) * price, e.serviceCause(share)},
		{o.Revenue - o.Served*price, sprintf("A dish sold for %d on average, where the forecast had %d", meanPrice(e.report), round(price))},
		{f.Spend - o.Spend, sprintf("The auction cost %d, where the forecast had %d", round(o.Spend), round(f.Spend))},
		{float64(accounts.MarketRevenue - accounts.MarketCost - accounts.Fees), sprintf(
			"On the market we sold for %d and paid %d", accounts.MarketRevenue, accounts.MarketCost+accounts.Fees)},
	}
	slices.SortStableFunc(parts, func(a, b cause) int { return cmp.Compare(math.Abs(b.credits), math.Abs(a.credits)) })
	var sentences []string
	for _, part := range parts {
		if size := math.Abs(part.credits); size >= max(noticeable*f.Revenue, 1) {
			verb := map[bool]string{true: "cost", false: "gained"}[part.credits < 0]
			sentences = append(sentences, sprintf("%s. That %s about %d.", part.what, verb, round(size)))
		}
	}
	if len(sentences) == 0 {
		return []string{"The forecast held: customers, service, prices and costs were each close to it."}
	}
	return sentences
}

func (e evidence) customersCause(f, o game.Forecast) string {
	what := sprintf("%s came, where the forecast had %d", count(e.report.Orders, "customer"), round(f.Customers))
	low, high := f.Customers*(1-badMiss), f.Customers*(1+badMiss)
	if e.plan != nil && e.plan.Belief != nil && e.plan.Forecast.Customers > 0 {
		scale := f.Customers / e.plan.Forecast.Customers // the range was drawn for the planned menu, not the final one
		low, high = e.plan.Belief.Customers[0]*scale, e.plan.Belief.Customers[1]*scale
		what += sprintf(" (80%% range %d to %d)", round(low), round(high))
	}
	switch {
	case !e.open() && o.Customers == 0:
	case o.Customers < math.Round(low):
		return "The forecast was too high: " + what
	case o.Customers > math.Round(high):
		return "The forecast was too low: " + what
	}
	return what
}

func (e evidence) serviceCause(share float64) string {
	what := sprintf("We served %d of %s, where the forecast had %d%%", e.report.Served, count(e.report.Orders, "order"), round(100*share))
	if lost := losses(e.report.Failures); len(lost) > 0 {
		what += sprintf(", and lost %d because %s", lost[0].Orders, lost[0].Why)
	}
	return what
}

func meanPrice(r *store.Report) int { return r.Accounts.DishRevenue / max(r.Served, 1) }

func (e evidence) auction() string {
	if e.report == nil && len(e.bids) > 0 {
		return sprintf("We bid for %s, at a cost of up to %d.", count(len(e.bids), "ingredient"), game.BidCost(e.bids))
	}
	if e.report == nil || len(e.report.Auction) == 0 {
		return "No bids were placed."
	}
	wanted, won, short := 0, 0, 0
	for _, line := range e.report.Auction {
		wanted, won = wanted+line.Wanted, won+line.Won
		if line.Won < line.Wanted {
			short++
		}
	}
	text := sprintf("At the auction we won %d of %s for %d", won, count(wanted, "unit"), e.report.Accounts.AuctionCost)
	if short > 0 {
		text += sprintf(", falling short on %s", count(short, "ingredient"))
	}
	left := e.report.Waste.Units()
	return text + sprintf(", and %s %s left over.", count(left, "unit"), english.PluralWord(left, "was", "were"))
}

func (e evidence) menuSummary() string {
	if len(e.menu) == 0 {
		return "No menu is on record."
	}
	prices := e.menu.Prices()
	return sprintf("The menu had %s, priced from %d to %d, with a median of %d.",
		count(len(e.menu), "dish"), slices.Min(prices), slices.Max(prices), game.Median(prices))
}

func (e evidence) planSummary() string {
	step, planned := e.lastStep(record.PlanAction, record.Done)
	switch {
	case !planned:
		return "No plan is on record for this turn."
	case e.plan == nil:
		return "The plan was stored in one line, without its reasons or limits: " + sentence(step.Detail)
	}
	text := sprintf("The policy %s planned %s from %s, with a budget of %d", e.plan.Policy,
		count(len(e.plan.RecipePool), "dish"), count(e.plan.IngredientNeeds.Units(), "unit"), e.plan.MaxAuctionBudget)
	if e.plan.ForecastBy != "" {
		text += ", and " + e.plan.ForecastBy + " made its forecast"
	}
	return text + "."
}

// sentence shortens others' words, and ends them with one full stop.
func sentence(text string) string {
	return strings.TrimRight(store.Shorten(strings.TrimSpace(text), 300), ".") + "."
}

// turnName keeps a turn's number from being marked off in thousands.
func turnName(turn int) string { return "Turn " + strconv.Itoa(turn) }
