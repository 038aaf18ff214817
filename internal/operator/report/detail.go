package report

import (
	"context"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/play/tally"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

// Detail is a whole turn, finished or not.
type Detail struct {
	Explanation Explanation                `json:"explanation"`
	Report      *store.Report              `json:"report"` // nil until the turn has finished
	Auction     []game.AuctionLine         `json:"auction"`
	Menu        []game.DishLine            `json:"menu"`
	Tickets     []game.Ticket              `json:"tickets"`
	Problems    store.Page[store.Decision] `json:"problems"`
	Trades      []store.Decision           `json:"trades"` // the entries that we posted or took

	// These are the nearest finished turns, or 0.
	Previous int `json:"previous_turn"`
	Next     int `json:"next_turn"`
}

// ReadDetail gathers a turn. Turn 0 is the last finished one.
func ReadDetail(ctx context.Context, q store.Query, turn int) (d Detail, err error) {
	r, err := newReader(ctx, q)
	if err != nil {
		return d, err
	}
	if d.Explanation, err = r.explain(ctx, turn); err != nil {
		return d, err
	}
	p := r.turns[d.Explanation.Turn]
	d.Tickets, err = q.Tickets(ctx, p.turn)
	counted := tally.Turn{Catalogue: game.NewCatalogue(nil), Bids: p.bids, Menu: p.menu, Tickets: d.Tickets}.Count()
	if d.Report = p.report; p.report != nil {
		counted = p.report.Summary
	}
	var problems []store.Decision
	for _, step := range p.steps {
		if tool := game.Tool(step.Action); step.Outcome != record.Done {
			problems = append(problems, store.NewDecision(step))
		} else if tool == game.ToolCreateEntry || tool == game.ToolTakeEntry {
			d.Trades = append(d.Trades, store.NewDecision(step))
		}
	}
	d.Auction, d.Menu, d.Problems = tally.ShortestFirst(counted.Auction), tally.MenuLines(p.menu, counted), store.PageOf(problems, store.Paging{Limit: store.MaxPageSize})
	for _, line := range r.finished {
		d.Previous, d.Next = max(d.Previous, pick(line.Turn < p.turn, line.Turn, 0)), pick(line.Turn > p.turn, line.Turn, d.Next)
	}
	return d, err
}
