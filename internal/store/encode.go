package store

import (
	"encoding/json"
	"fmt"

	"github.com/brigata-di-cucina/cucina/internal/record"
)

// worth orders changes: the lowest is written first and shed last.
type worth int

const (
	forRecovery  worth = iota // what a restart needs
	forMemory                 // what agents and reports read back
	forPlanning               // the scraper's readings
	forAudit                  // steps
	forDebugging              // prompts and replies
	worths
)

// encode turns a record into rows.
func (s *Store) encode(r record.Record) *change {
	c := &change{}
	switch r := r.(type) {
	case record.Match:
		c.worth = forRecovery
		c.put(matchesTable, r.ID, r.TeamID, micros(r.StartedAt))
	case record.Checkpoint:
		c.worth, c.key = forRecovery, changeKey{table: checkpointsTable, number: r.TeamID}
		c.put(checkpointsTable, r.TeamID, r.Match, micros(r.At), c.json(r.State))
	case record.Service:
		c.putService(r)
	case record.Intolerance:
		c.worth = forRecovery
		c.put(intolerancesTable, r.Match, r.Customer, r.Ingredient, r.Turn)
	case record.Summary:
		c.putSummary(r)
	case record.Note:
		c.worth, c.key = forMemory, changeKey{table: notesTable, match: r.Match, name: string(r.Agent) + " " + r.Key}
		c.put(notesTable, r.Match, string(r.Agent), r.Key, r.Text, r.LastTurn)
	case record.Message:
		// Rivals can send these without end, so they must not crowd out intel.
		c.worth = forAudit
		c.put(messagesTable, r.Match, r.Turn, s.nextID(), string(r.Phase), micros(r.At),
			r.RivalID, r.RivalName, r.Outgoing, r.Text, r.Route, r.Flagged)
	case record.Step:
		c.worth = forAudit
		c.put(stepsTable, r.Match, r.Turn, s.nextID(), string(r.Phase), micros(r.At), string(r.Agent), string(r.Source),
			r.Action, r.IsCall, c.rawJSON(r.Arguments), string(r.Outcome), r.Detail, r.Took.Microseconds())
	case record.ModelCall:
		c.worth = forDebugging
		c.put(modelCallsTable, r.Match, r.Turn, s.nextID(), string(r.Phase), micros(r.At), string(r.Agent),
			r.PromptTokens, r.CompletionTokens, r.Took.Microseconds(), r.Error, c.rawJSON(r.ToolCalls), r.Reply, r.Prompt)
	case record.Standings:
		c.putStandings(r)
	case record.Auction:
		c.putAuction(r)
	case record.Offer:
		c.worth, c.key = forPlanning, changeKey{table: ownBidsTable, match: r.Match, turn: r.Turn}
		c.put(ownBidsTable, r.Match, r.Turn, c.json(r.Bids))
	case record.Meals:
		c.putMeals(r)
	case record.Market:
		c.putMarket(r)
	case record.Fact:
		c.putFact(r)
	case record.Profile:
		c.putProfile(r)
	default:
		c.err = fmt.Errorf("no table holds a %T", r)
	}
	return c
}

// rawJSON keeps a model's arguments even when they are not JSON: as a JSON string.
func (c *change) rawJSON(raw []byte) string {
	if len(raw) == 0 || json.Valid(raw) {
		return string(raw)
	}
	return c.json(string(raw))
}

func (c *change) putService(r record.Service) {
	t := r.Ticket
	c.worth, c.key = forRecovery, changeKey{table: serviceTable, match: r.Match, turn: r.Turn, number: t.Number}
	c.put(serviceTable, r.Match, r.Turn, t.Number, t.Customer, t.CustomerID, t.MealID, t.Order, t.Dish, t.Intolerance,
		string(t.Source), t.Price, string(t.State), string(t.Failure),
		micros(t.OrderedAt), micros(t.CookingAt), micros(t.ReadyAt), micros(t.ClosedAt))
}

func (c *change) putSummary(r record.Summary) {
	s, notes := r.Summary, r.Summary.Markdown
	s.Markdown = ""
	c.worth, c.key = forMemory, changeKey{table: summariesTable, match: r.Match, turn: s.Turn}
	c.put(summariesTable, r.Match, s.Turn, micros(r.At), s.Orders, s.Served, s.Failed,
		s.Revenue, s.Costs, s.Profit, s.Balance, s.Rank, c.json(s.Forecast), notes, c.json(s))
}
