package report

import (
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

// reasons always tells of the result, the plan, the auction and the menu, and
// between them of whatever else made a difference.
func (e evidence) reasons() []string {
	sentences := slices.Concat(
		[]string{e.result()}, e.pauses(), e.failedSteps(), e.limitReasons(), e.menuReason(), e.revision(), e.causes(),
		[]string{e.auction(), e.menuSummary(), e.planSummary()})
	if e.plan != nil {
		sentences = append(sentences, mapped(e.plan.Reasons, func(reason string) string { return "As planned: " + reason })...)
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

// pauses tells when the operator stopped play, and when it went on.
func (e evidence) pauses() []string {
	var sentences []string
	for _, step := range e.steps {
		switch switched := step.Action == record.SettingAction && strings.HasPrefix(step.Detail, "PAUSED: "); {
		case step.Action == record.PausedAction && len(sentences) == 0:
			sentences = append(sentences, "The turn began with the restaurant paused by the operator, which keeps the door closed and places no bids.")
		case switched && step.Phase == game.Stopped: // too late to matter
		case switched && strings.HasSuffix(step.Detail, "on"):
			sentences = append(sentences, sprintf("The operator paused the restaurant in %s, which closed the door to new customers.", step.Phase))
		case switched:
			sentences = append(sentences, sprintf("The operator ended the pause in %s.", step.Phase))
		}
	}
	return sentences
}

// failedSteps names the calls that a turn cannot do without, and that never went through.
func (e evidence) failedSteps() []string {
	var sentences []string
	won, ordered := e.report != nil && e.report.Accounts.AuctionCost > 0, e.report != nil && e.report.Orders > 0
	for _, need := range []struct {
		tool game.Tool
		lack string
		seen bool // what followed shows that a call whose answer was lost went through
	}{
		{game.ToolClosedBid, "No bid is known to have been accepted", won},
		{game.ToolSaveMenu, "No menu is known to have been accepted", false}, // an old menu brings orders too
		{game.ToolSetOpen, "The door is not known to have opened", ordered},
	} {
		if _, done := e.lastStep(string(need.tool), record.Done); done || need.seen {
			continue
		}
		for _, outcome := range []record.Outcome{record.Refused, record.Failed, record.Blocked} {
			if step, found := e.lastStep(string(need.tool), outcome); found {
				sentences = append(sentences, sprintf("%s. The last try was %s: %s", need.lack, outcomeWords[outcome], faultOf(step)))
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

func (e evidence) auction() string {
	if e.report == nil && len(e.bids) > 0 {
		return sprintf("We bid for %s, at a cost of up to %d.", count(len(e.bids), "ingredient"), game.BidCost(e.bids))
	}
	if e.report == nil || len(e.report.Auction) == 0 {
		return "No bids are on record."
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
	if slices.Min(prices) == slices.Max(prices) {
		return sprintf("The menu had %s, priced at %d.", count(len(e.menu), "dish"), prices[0])
	}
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
