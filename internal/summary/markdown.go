package summary

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

func render(s game.Summary, paragraphs []string) string {
	var p page
	p.block("# Turn %d", s.Turn)
	for i, section := range sections {
		p.block("## %s", section.title)
		p.block("%s", plain(paragraphs[i]))
		section.tables(&p, s)
	}
	return strings.TrimSpace(p.String()) + "\n"
}

func (p *page) balance(s game.Summary) {
	a := s.Accounts
	rows := []row{
		{"Opening balance, with the stipend", a.Opening},
		{"Dishes", a.DishRevenue}, {"Market sales", a.MarketRevenue},
		{"Auction", -a.AuctionCost}, {"Market buys", -a.MarketCost}, {"Market fees", -a.Fees},
	}
	if a.Unexplained != 0 {
		rows = append(rows, row{"Unexplained", a.Unexplained})
	}
	p.table(row{"Item", "Credits"}, append(rows, row{"Closing balance", s.Balance}))
	switch {
	case !a.Checked:
		p.block("These figures could not be checked against the balance.")
	case a.Unexplained != 0:
		p.block("**The balance differs from these figures by %+d.**", a.Unexplained)
	default:
		p.block("These figures match the balance to the credit.")
	}
	for _, caveat := range s.Caveats {
		p.block("%s", caveat)
	}
	if f := s.Forecast; f != (game.Forecast{}) {
		p.table(row{"Plan", "Forecast", "Outcome"}, []row{
			{"Customers", f.Customers, s.Orders}, {"Served", f.Served, s.Served},
			{"Dish revenue", f.Revenue, a.DishRevenue}, {"Auction spend", f.Spend, a.AuctionCost},
			{"Units wasted", f.Waste, s.Waste.Units()},
		})
	}
	p.table(row{"The Chef's edit", "Expected profit before", "After"}, rowsOf(s.Edits, func(e game.Edit) row {
		return row{e.Description, e.Before.Profit(), e.After.Profit()}
	}))
}

func (p *page) dishes(s game.Summary) {
	p.table(row{"Dish", "Price", "Orders", "Served", "Failed", "Revenue"}, rowsOf(s.Dishes, func(d game.DishLine) row {
		return row{d.Dish, d.Price, d.Orders, d.Served, d.Failed, d.Revenue}
	}))
	// A long menu leaves a couple of hundred dishes unordered. The summary's data has them all.
	const shown = 12
	names := strings.Join(s.NeverOrdered[:min(len(s.NeverOrdered), shown)], "; ")
	if more := len(s.NeverOrdered) - shown; more > 0 {
		names += fmt.Sprintf("; and %d more", more)
	}
	if names != "" {
		p.block("Never ordered: %s.", plain(names))
	}
}

func (p *page) customers(s game.Summary) {
	p.table(row{"Archetype", "Arrived", "Served", "Failed"}, rowsOf(s.Customers, func(c game.CustomerLine) row {
		return row{cmp.Or(string(c.Archetype), "No profile"), c.Arrived, c.Served, c.Failed}
	}))
}

func (p *page) auction(s game.Summary) {
	p.table(row{"Ingredient", "Bid", "Wanted", "Won", "Paid", "Result"}, rowsOf(s.Auction, func(a game.AuctionLine) row {
		result := "won"
		if a.Won == 0 {
			result = "lost"
		} else if a.Won < a.Wanted {
			result = "partly won"
		}
		return row{a.Ingredient, a.Bid, a.Wanted, a.Won, a.Paid, result}
	}))
}

func (p *page) waste(s game.Summary) {
	p.table(row{"Ingredient", "Units"}, rowsOf(s.Waste.Names(), func(name string) row { return row{name, s.Waste[name]} }))
}

func (p *page) intolerances(s game.Summary) {
	p.table(row{"Customer", "Intolerant to", "Dish", "Outcome"}, rowsOf(s.Intolerances, func(e game.IntoleranceEvent) row {
		outcome := "no clash"
		if e.Declined {
			outcome = "declined"
		}
		return row{e.Customer, e.Ingredient, e.Dish, outcome}
	}))
}

type page struct{ strings.Builder }

// row is a table's cells: strings, ints and floats.
type row []any

func rowsOf[T any](items []T, convert func(T) row) []row {
	rows := make([]row, len(items))
	for i, item := range items {
		rows[i] = convert(item)
	}
	return rows
}

func (p *page) block(format string, args ...any) { fmt.Fprintf(p, format+"\n\n", args...) }

// table writes nothing when there are no rows.
func (p *page) table(header row, rows []row) {
	if len(rows) == 0 {
		return
	}
	p.row(header)
	for _, cell := range rows[0] {
		if _, text := cell.(string); text {
			p.WriteString("|---")
		} else {
			p.WriteString("|--:")
		}
	}
	p.WriteString("|\n")
	for _, r := range rows {
		p.row(r)
	}
	p.WriteString("\n")
}

func (p *page) row(cells row) {
	for _, cell := range cells {
		switch cell := cell.(type) {
		case string:
			fmt.Fprintf(p, "| %s ", plain(fmt.Sprintf("%.300s", cell)))
		case float64:
			fmt.Fprintf(p, "| %.0f ", cell)
		default:
			fmt.Fprintf(p, "| %d ", cell)
		}
	}
	p.WriteString("|\n")
}

var markup = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "<", `\<`, ">", `\>`,
	"#", `\#`, "|", `\|`, "~", `\~`, "&", `\&`, "://", `\://`, "www.", `www\.`,
)

// plain makes text that Markdown shows as it is, on one line, and that cannot
// move a terminal's cursor.
func plain(text string) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsGraphic(r) })
	return markup.Replace(strings.Join(words, " "))
}
