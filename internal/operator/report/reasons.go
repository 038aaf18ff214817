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

const (
	fewestReasons, mostReasons = 3, 6
	// noticeable is the share of the larger profit that a cause must move to be named.
	noticeable = 0.05
)

// reasons is the result, then its causes by size, and then what there is room for.
func (e evidence) reasons(a Account, rivals []string) []string {
	named := a.named()
	reasons := append([]string{e.result(a)}, mapped(named, func(c Cause) string { return c.Text })...)
	rest := 0
	for _, cause := range a.Causes[len(named):] {
		rest += cause.Credits
	}
	if len(named) > 0 && rest != 0 {
		reasons = append(reasons, sprintf("Smaller causes come to %s of %d in all.", map[bool]string{true: "a gain", false: "a cost"}[rest > 0], abs(rest)))
	}
	reasons = append(reasons, e.untold(named)...)
	if slices.ContainsFunc(named, func(c Cause) bool { return c.Credits < 0 && (c.Kind == ByCustomers || c.Kind == ByTrial) }) {
		reasons = append(reasons, rivals[:min(len(rivals), 1)]...)
	}
	facts := e.facts()
	reasons = append(reasons, facts[:max(fewestReasons-len(reasons), 0)]...)
	return reasons[:min(len(reasons), mostReasons)]
}

// named is the causes that get a sentence, which leaves room for the result and for the rest.
func (a Account) named() []Cause {
	n := 0
	for n < min(len(a.Causes), mostReasons-2) && float64(abs(a.Causes[n].Credits)) >= noticeable*float64(max(abs(a.From), abs(a.To))) {
		n++
	}
	return a.Causes[:n]
}

func (e evidence) result(a Account) string {
	var text string
	switch forecast := e.forecast(); {
	case e.missed != nil:
		return "The turn has no account, because the daemon was down when it ended."
	case e.report == nil:
		text = sprintf("The turn has no account yet, and its plan expects a profit of %d", a.To)
		if e.plan != nil && e.plan.Belief != nil && e.plan.Belief.Profit != [2]float64{} {
			text += sprintf(" (80%% range %d to %d)", round(e.plan.Belief.Profit[0]), round(e.plan.Belief.Profit[1]))
		}
	case forecast == game.Forecast{}:
		text = "The turn made " + profitOrLoss(a.To)
	default:
		text = sprintf("The turn made %s (the forecast was %d)", profitOrLoss(a.To), round(forecast.Profit()))
	}
	gap := sprintf("%d %s than", abs(a.To-a.From), map[bool]string{true: "less", false: "more"}[a.To < a.From])
	switch {
	case a.FromTurn != 0:
		text += sprintf(", which is %s the %d of %s", gap, a.From, turnName(a.FromTurn))
	case a.From != round(e.forecast().Profit()):
		text += sprintf(", which is %s the %d that the plan began with", gap, a.From)
	}
	return text + "."
}

func profitOrLoss(profit int) string {
	if profit < 0 {
		return sprintf("a loss of %d", -profit)
	}
	return sprintf("a profit of %d", profit)
}

// untold is what the operator should know of even if no cost can be put on it.
func (e evidence) untold(named []Cause) (sentences []string) {
	told := func(kind Kind, limit string) bool {
		return slices.ContainsFunc(named, func(c Cause) bool { return c.Kind == kind && c.Limit == limit })
	}
	if stop := e.stoppage(); stop != nil && !told(stop.kind, "") {
		sentences = append(sentences, stop.clause+".")
	} else if pause := e.pauseClause(); stop == nil && pause != "" {
		sentences = append(sentences, pause+".")
	}
	if step, _ := e.lastStep(record.PlanAction, record.Done); step.Source == game.FromFallback && e.plan != nil {
		sentences = append(sentences, sprintf("The chosen policy failed, so %s made the plan.", e.plan.Policy))
	}
	for _, limit := range e.binding {
		if limit.clause != limit.limit && !told(ByLimit, limit.limit) {
			sentences = append(sentences, limit.clause+".")
		}
	}
	if choice := e.menuChoice(); choice != nil && !told(ByModel, "") {
		sentences = append(sentences, sprintf("The Chef's model decided the menu, with a forecast profit of %d, where the engine's menu had %d.",
			round(choice.Model.Forecast.Profit()), round(choice.Engine.Forecast.Profit())))
	}
	return sentences
}

// facts tells of the auction, the menu and the plan, in a sentence each.
func (e evidence) facts() []string { return []string{e.auction(), e.menuSummary(), e.planSummary()} }

func (e evidence) auction() string {
	if e.report == nil && len(e.bids) > 0 {
		return sprintf("We bid for %s, at a cost of up to %d.", count(len(e.bids), "ingredient"), game.BidCost(e.bids))
	}
	if e.report == nil || len(e.report.Auction) == 0 {
		return "No bids are on record."
	}
	wanted, won := unitsBidFor(e.report.Auction)
	left := e.report.Waste.Units()
	return sprintf("At the auction we won %d of %s for %d, and %s %s left over.",
		won, count(wanted, "unit"), e.report.Accounts.AuctionCost, count(left, "unit"), english.PluralWord(left, "was", "were"))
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
func turnName(turn int) string { return "turn " + strconv.Itoa(turn) }
