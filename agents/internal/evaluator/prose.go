package evaluator

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/play/tally"
)

// sections are the report's six, in order. Each is a paragraph, which a model
// may reword, and then tables, which only code writes. A paragraph holds
// figures and no names, so no outsider's text reaches the model.
var sections = []struct {
	title     string
	paragraph func(game.Summary) string
	details   func(*page, game.Summary)
}{
	{"Balance", balanceParagraph, (*page).balance},
	{"Dishes", dishesParagraph, (*page).dishes},
	{"Customers", customersParagraph, only(tally.CustomersTable)},
	{"Auction", auctionParagraph, only(tally.AuctionTable)},
	{"Waste", wasteParagraph, only(tally.WasteTable)},
	{"Intolerances", intolerancesParagraph, only(tally.IntolerancesTable)},
}

func prose(s game.Summary) []string {
	paragraphs := make([]string, len(sections))
	for i, section := range sections {
		paragraphs[i] = section.paragraph(s)
	}
	return paragraphs
}

func balanceParagraph(s game.Summary) string {
	return fmt.Sprintf("Revenue was %d and costs were %d, for a profit of %d. The balance closed at %d.", s.Revenue, s.Costs, s.Profit, s.Balance)
}

func dishesParagraph(s game.Summary) string {
	return fmt.Sprintf("Customers ordered %s, which brought in %d, and passed over %d on the menu.",
		english.Plural(len(s.Dishes), "different dish", "different dishes"), s.Accounts.DishRevenue, len(s.NeverOrdered))
}

func customersParagraph(s game.Summary) string {
	text := fmt.Sprintf("Of %s, we served %d and failed %d", english.Plural(s.Orders, "order", "orders"), s.Served, s.Failed)
	var reasons []string
	for _, failure := range slices.Sorted(maps.Keys(s.Failures)) {
		reasons = append(reasons, fmt.Sprintf("%s: %d", strings.ReplaceAll(string(failure), "_", " "), s.Failures[failure]))
	}
	if len(reasons) > 0 {
		text += " (" + strings.Join(reasons, ", ") + ")"
	}
	return text + "."
}

func auctionParagraph(s game.Summary) string {
	if len(s.Auction) == 0 {
		return "We placed no bids."
	}
	wanted, won := 0, 0
	for _, line := range s.Auction {
		wanted, won = wanted+line.Wanted, won+line.Won
	}
	return fmt.Sprintf("We bid for %s of %s, won %d and paid %d.",
		english.Plural(wanted, "unit", "units"), english.Plural(len(s.Auction), "ingredient", "ingredients"), won, s.Accounts.AuctionCost)
}

func wasteParagraph(s game.Summary) string {
	if s.Waste.Units() == 0 {
		return "Nothing was left over."
	}
	return fmt.Sprintf("We were left with %s of %s.",
		english.Plural(s.Waste.Units(), "unit", "units"), english.Plural(len(s.Waste), "ingredient", "ingredients"))
}

func intolerancesParagraph(s game.Summary) string {
	if len(s.Intolerances) == 0 {
		return "No order came with an intolerance."
	}
	declined := 0
	for _, event := range s.Intolerances {
		if event.Declined {
			declined++
		}
	}
	return fmt.Sprintf("We noted %s, and declined %s as a result.",
		english.Plural(len(s.Intolerances), "intolerance", "intolerances"), english.Plural(declined, "order", "orders"))
}
