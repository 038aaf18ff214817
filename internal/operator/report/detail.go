package report

import (
	"context"
	"slices"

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
	Lost        store.Page[game.Ticket]    `json:"lost"`
	Problems    store.Page[store.Decision] `json:"problems"`
	Trades      []store.Decision           `json:"trades"` // the entries that we posted or took

	// These are the nearest finished turns, or 0.
	Previous int `json:"previous_turn"`
	Next     int `json:"next_turn"`
}

// ReadDetail gathers a turn. Turn 0 is the last finished one.
func ReadDetail(ctx context.Context, q store.Query, turn int) (Detail, error) {
	e, err := newReader(q).explained(ctx, turn)
	if err != nil {
		return Detail{}, err
	}
	tickets, err := q.Tickets(ctx, e.turn)
	if err != nil {
		return Detail{}, err
	}
	explanation, err := e.explain(ctx, q)
	if err != nil {
		return Detail{}, err
	}
	var counted game.Summary
	if e.report != nil {
		counted = e.report.Summary
	} else {
		counted = tally.Turn{Catalogue: game.NewCatalogue(nil), Bids: e.bids, Menu: e.menu, Tickets: tickets}.Count()
	}
	d := Detail{Explanation: explanation, Report: e.report, Tickets: tickets, Auction: tally.ShortestFirst(counted.Auction), Menu: tally.MenuLines(e.menu, counted)}
	page := store.Paging{Limit: store.MaxPageSize}
	d.Lost = store.PageOf(slices.DeleteFunc(slices.Clone(tickets), func(t game.Ticket) bool { return t.State != game.TicketFailed }), page)
	for _, step := range e.steps {
		if tool := game.Tool(step.Action); step.Outcome == record.Done && (tool == game.ToolCreateEntry || tool == game.ToolTakeEntry) {
			d.Trades = append(d.Trades, store.NewDecision(step))
		}
	}
	problems := slices.DeleteFunc(e.steps, func(step record.Step) bool { return step.Outcome == record.Done })
	d.Problems = store.PageOf(mapped(problems, store.NewDecision), page)
	if len(e.earlier) > 0 {
		d.Previous = e.earlier[0].Turn
	}
	d.Next, err = q.TurnAfter(ctx, e.turn)
	return d, err
}
