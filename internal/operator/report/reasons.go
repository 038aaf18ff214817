package report

import (
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

const (
	fewestReasons, mostReasons = 3, 6
	// A cause is named if it reaches these shares of the turn's profit, and of the one that it is compared with.
	shareOfProfit, shareOfReference = 0.03, 0.01
)

// reasons is the result, then its causes by size, and then what there is room for.
func (p *played) reasons(a Account, result string, rivals []string) []string {
	outside := p.outsideProfit()
	least, room, rest := max(shareOfProfit*float64(abs(a.To)), shareOfReference*float64(abs(a.From))), mostReasons-pick(outside.Credits == 0, 2, 3), 0
	var named []Cause
	for i, cause := range a.Causes {
		if i < room && float64(abs(cause.Credits)) >= least {
			named = append(named, cause)
		} else {
			rest += cause.Credits
		}
	}
	if outside.Credits != 0 {
		named = append(named, outside)
		slices.SortStableFunc(named, bySize)
	}
	reasons := append([]string{result}, mapped(named, func(c Cause) string { return c.Text })...)
	if rest != 0 {
		reasons = append(reasons, sprintf("%s causes come to %s of %d in all.", pick(len(named) > 0, "Smaller", "Nothing stands out: small"), pick(rest > 0, "a gain", "a cost"), abs(rest)))
	}
	reasons = append(reasons, p.untold(named)...)
	if slices.ContainsFunc(named, func(c Cause) bool { return c.Credits < 0 && (c.Kind == ByCustomers || c.Kind == ByTrial) }) {
		reasons = append(reasons, firstOf(rivals, 1)...)
	}
	return firstOf(append(reasons, firstOf(p.facts(), max(fewestReasons-len(reasons), 0))...), mostReasons)
}

// result sets the profit against the account's first figure.
func (r reader) result(p *played, a Account) string {
	var text string
	interval := p.belief().Profit
	within := pick(interval != [2]float64{} && !differs(p.plan.Forecast, p.forecast()), sprintf(", with an 80%% range of %d to %d", round(interval[0]), round(interval[1])), "")
	switch forecast := p.forecast(); {
	case p.missed:
		return "The turn has no account, because the daemon was down when it ended" + pick(p.turn > r.overview.LastTurn && p.bids == nil, ", unless the game skipped its number.", ".")
	case p.report == nil:
		text = sprintf("The turn has no account yet, and its plan expects a profit of %d%s", a.To, within)
	default:
		text = "The turn made " + profitOrLoss(a.To) + pick(forecast != game.Forecast{}, sprintf(" (the forecast was %d%s)", round(forecast.Profit()), pick(p.trial() != nil && p.stoppage() == nil, within, "")), "")
	}
	gap := sprintf(", which is %d %s than", abs(a.To-a.From), pick(a.To < a.From, "less", "more"))
	switch {
	case a.FromTurn != 0:
		text += sprintf("%s the %d of %s", gap, a.From, turnName(a.FromTurn)) + pick(a.FromTurn != r.before(p.turn)[0].Turn, " (the turns since had setbacks)", "")
	case a.From != round(p.forecast().Profit()):
		text += sprintf("%s the %d that the plan could expect at first", gap, a.From)
	}
	return text + "."
}

func profitOrLoss(profit int) string {
	return sprintf("a %s of %d", pick(profit < 0, "loss", "profit"), abs(profit))
}

// untold is what the operator should know of although it is no named cause.
func (p *played) untold(named []Cause) (sentences []string) {
	tell := func(kind Kind, limit, sentence string) {
		if !slices.ContainsFunc(named, func(c Cause) bool { return c.Kind == kind && c.Limit == limit }) {
			sentences = append(sentences, sentence+".")
		}
	}
	if stop := p.stoppage(); stop != nil {
		tell(stop.kind, "", stop.fact)
	} else if pause := p.pause(); pause != "" {
		tell(ByPause, "", pause)
	}
	if p.lastDone(record.PlanAction).Source == game.FromFallback && p.plan != nil {
		sentences = append(sentences, sprintf("The chosen policy failed, so %s made the plan.", p.plan.Policy))
	}
	for _, limit := range p.binding {
		tell(ByLimit, limit.fact, limit.fact+pick(limit.figures != "", "; "+limit.figures, "")+
			pick(limit.cost > 1, sprintf("; without it the plan would expect %d more", round(limit.cost)), ""))
	}
	if trial := p.trial(); trial != nil {
		tell(ByTrial, "", trial.fact)
	}
	if choice := p.menuChoice(); choice != nil {
		tell(ByModel, "", sprintf("The Chef's model decided the menu, with a forecast profit of %d, where the engine's menu had %d",
			round(choice.Model.Forecast.Profit()), round(choice.Engine.Forecast.Profit())))
	}
	return sentences
}

// facts tells of the auction and the menu, in a sentence each.
func (p *played) facts() []string {
	auction, menu := "No bids are on record.", "No menu is on record."
	if wanted, won := p.unitsBidFor(); wanted > 0 {
		auction = sprintf("At the auction we won %d of %s for %d, and had %d left over.", won, count(wanted, "unit"), p.report.Accounts.AuctionCost, p.report.Waste.Units())
	} else if len(p.bids) > 0 {
		auction = sprintf("We bid for %s, at a cost of up to %d.", count(len(p.bids), "ingredient"), game.BidCost(p.bids))
	}
	if prices := p.menu.Prices(); len(prices) > 0 {
		least, most := slices.Min(prices), slices.Max(prices)
		menu = sprintf("The menu had %s, priced %s.", count(len(prices), "dish"),
			pick(least == most, sprintf("at %d", least), sprintf("from %d to %d, with a median of %d", least, most, game.Median(prices))))
	}
	return []string{auction, menu}
}
