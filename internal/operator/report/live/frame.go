package live

import (
	"cmp"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/operator/report"
	"github.com/brigata-di-cucina/cucina/internal/play/guard"
	"github.com/brigata-di-cucina/cucina/internal/play/tally"
	"github.com/brigata-di-cucina/cucina/internal/store"
)

const (
	ticketsPerLane = 30
	// maxText is in characters. It keeps a frame small whatever others write.
	maxText = 300
)

// Frame is all that the dashboard shows of the present. Its figures are taken
// from one view of the board, so they agree with each other.
type Frame struct {
	Status    Status           `json:"status"`
	Approvals []guard.Approval `json:"approvals,omitempty"`
	Standings []standing       `json:"standings,omitempty"`
	LastTurn  *store.TurnLine  `json:"last_turn,omitempty"`

	Service        service            `json:"service"`
	Plan           *plan              `json:"plan,omitempty"`
	Auction        []game.AuctionLine `json:"auction,omitempty"`
	AuctionSettled bool               `json:"auction_settled"`
	Menu           []game.DishLine    `json:"menu,omitempty"`
	MenuFinal      bool               `json:"menu_final"`

	Agents   []agentLog       `json:"agents"`
	Steps    []store.Decision `json:"steps,omitempty"`    // the latest, in no order
	Messages []report.Message `json:"messages,omitempty"` // likewise
}

type standing struct {
	store.Named
	Rank    int `json:"rank"`
	Balance int `json:"balance"`
}

type plan struct {
	Policy   string        `json:"policy"`
	Budget   int           `json:"budget"`
	Forecast game.Forecast `json:"forecast"`
	Outcome  game.Forecast `json:"outcome"` // so far
	Edits    []game.Edit   `json:"edits,omitempty"`
	Reasons  []string      `json:"reasons,omitempty"`
}

type service struct {
	store.TurnLine
	Lanes map[string]lane `json:"lanes"`
}

// lane holds the latest of the tickets that have come equally far.
type lane struct {
	Count   int           `json:"count"`
	Tickets []game.Ticket `json:"tickets"`
}

// Frame returns the present.
func (m *Monitor) Frame() Frame {
	view, tickets := m.view(), m.sources.Board.Tickets()
	f := Frame{Status: m.status(view), Approvals: m.sources.Guard.Pending(), AuctionSettled: view.Won != nil, MenuFinal: view.MenuFinal}
	counted := tally.FromBoard(view, tickets).Count()
	if last := view.LastSummary; last != nil {
		// The turn's account has asked the server, so it overrules our own count.
		if f.LastTurn = new(store.NewTurnLine(*last)); last.Turn == view.Turn && view.Phase == game.Stopped {
			counted, f.AuctionSettled = *last, true
		}
	}
	f.Service, f.Auction, f.Menu = service{store.NewTurnLine(counted), lanes(tickets)}, tally.ShortestFirst(counted.Auction), tally.MenuLines(view.Menu, counted)
	if f.Service.Revenue = counted.Accounts.DishRevenue; view.Plan != nil {
		f.Plan = &plan{
			Policy: view.Plan.Policy, Budget: view.Plan.MaxAuctionBudget, Edits: view.Edits, Reasons: view.Plan.Reasons,
			Forecast: cmp.Or(view.Forecast, view.Plan.Forecast), Outcome: tally.Outcome(counted),
		}
	}
	for _, r := range view.Restaurants {
		f.Standings = append(f.Standings, standing{store.Named{ID: r.ID, Name: store.Shorten(r.Name, maxText)}, game.Rank(view.Restaurants, r.ID), r.Balance})
	}
	slices.SortFunc(f.Standings, func(a, b standing) int { return cmp.Or(a.Rank-b.Rank, a.ID-b.ID) })
	m.addActivity(&f, view.Match)
	return f
}

func (m *Monitor) addActivity(f *Frame, match string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	a := m.in(match)
	for _, name := range game.Crew {
		agent := a.agent(name)
		f.Agents, f.Steps = append(f.Agents, *agent), append(append(f.Steps, agent.done...), agent.problems...)
	}
	for _, letter := range slices.Concat(a.ordinary, a.flagged) {
		f.Messages = append(f.Messages, report.NewMessage(letter))
	}
}

var laneNames = map[game.TicketState]string{
	game.TicketCooking: "cooking", game.TicketReady: "ready", game.TicketServing: "ready", game.TicketServed: "paid", game.TicketFailed: "lost",
}

func lanes(tickets []game.Ticket) map[string]lane {
	all := map[string]lane{}
	for _, ticket := range slices.Backward(tickets) {
		name := cmp.Or(laneNames[ticket.State], "ordered")
		l := all[name]
		if l.Count++; l.Count <= ticketsPerLane {
			ticket.Customer, ticket.Order = store.Shorten(ticket.Customer, maxText), store.Shorten(ticket.Order, maxText)
			l.Tickets = append(l.Tickets, ticket)
		}
		all[name] = l
	}
	return all
}
