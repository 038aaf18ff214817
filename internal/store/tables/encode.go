package tables

import (
	"encoding/json"
	"fmt"

	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

// Priority orders changes: the lowest is written first and shed last.
type Priority int

const (
	forRecovery  Priority = iota // what a restart needs
	forMemory                    // what agents and reports read back
	forPlanning                  // the scraper's readings
	forAudit                     // steps
	forDebugging                 // prompts and replies
	// Priorities is how many there are.
	Priorities
)

// Encode turns a record into rows.
func Encode(r record.Record) *Change {
	c := &Change{}
	switch r := r.(type) {
	case record.Match:
		c.Priority = forRecovery
		c.put(Matches, r.ID, r.TeamID, Micros(r.StartedAt))
	case record.Checkpoint:
		c.Priority, c.Key = forRecovery, Key{table: Checkpoints, number: r.TeamID}
		c.put(Checkpoints, r.TeamID, r.Match, Micros(r.At), c.json(r.State))
	case record.Service:
		c.putService(r)
	case record.Intolerance:
		c.Priority = forRecovery
		c.put(Intolerances, r.Match, r.Customer, r.Ingredient, r.Turn)
	case record.Summary:
		c.putSummary(r)
	case record.Note:
		c.Priority, c.Key = forMemory, Key{table: Notes, match: r.Match, name: string(r.Agent) + " " + r.Key}
		c.put(Notes, r.Match, string(r.Agent), r.Key, r.Text, r.LastTurn)
	case record.Message:
		// Rivals can send these without end, so they must not crowd out intel.
		c.Priority = forAudit
		c.put(Messages, r.Match, r.Turn, nextID(), string(r.Phase), Micros(r.At),
			r.RivalID, r.RivalName, r.Outgoing, r.Text, r.Route, r.Flagged)
	case record.Step:
		c.Priority = forAudit
		c.put(Steps, r.Match, r.Turn, nextID(), string(r.Phase), Micros(r.At), string(r.Agent), string(r.Source),
			r.Action, r.IsCall, c.rawJSON(r.Arguments), string(r.Outcome), r.Detail, r.Took.Microseconds())
	case record.ModelCall:
		c.Priority = forDebugging
		c.put(ModelCalls, r.Match, r.Turn, nextID(), string(r.Phase), Micros(r.At), string(r.Agent),
			r.PromptTokens, r.CompletionTokens, r.Took.Microseconds(), r.Error, c.rawJSON(r.ToolCalls), r.Reply, r.Prompt)
	case record.Standings:
		c.putStandings(r)
	case record.Auction:
		c.putAuction(r)
	case record.Offer:
		c.Priority, c.Key = forPlanning, Key{table: OwnBids, match: r.Match, turn: r.Turn}
		c.put(OwnBids, r.Match, r.Turn, c.json(r.Bids))
	case record.Meals:
		c.putMeals(r)
	case record.Market:
		c.putMarket(r)
	case record.Fact:
		c.putFact(r)
	case record.Profile:
		c.putProfile(r)
	default:
		c.Err = fmt.Errorf("no table holds a %T", r)
	}
	return c
}

// EnsureMatch writes a match's row only if it is missing.
func EnsureMatch(m record.Match) *Change {
	c := Encode(m)
	c.Rows[0].SQL = `INSERT INTO matches (match_id, team_id, started_at) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`
	return c
}

// rawJSON keeps a model's arguments even when they are not JSON: as a JSON string.
func (c *Change) rawJSON(raw []byte) string {
	if len(raw) == 0 || json.Valid(raw) {
		return string(raw)
	}
	return c.json(string(raw))
}

func (c *Change) putService(r record.Service) {
	t := r.Ticket
	c.Priority, c.Key = forRecovery, Key{table: Service, match: r.Match, turn: r.Turn, number: t.Number}
	c.put(Service, r.Match, r.Turn, t.Number, t.Customer, t.CustomerID, t.MealID, t.Order, t.Dish, t.Intolerance,
		string(t.Source), t.Price, string(t.State), string(t.Failure),
		Micros(t.OrderedAt), Micros(t.CookingAt), Micros(t.ReadyAt), Micros(t.ClosedAt))
}

func (c *Change) putSummary(r record.Summary) {
	s, notes := r.Summary, r.Summary.Markdown
	s.Markdown = ""
	c.Priority, c.Key = forMemory, Key{table: Summaries, match: r.Match, turn: s.Turn}
	c.put(Summaries, r.Match, s.Turn, Micros(r.At), s.Orders, s.Served, s.Failed,
		s.Revenue, s.Costs, s.Profit, s.Balance, s.Rank, c.json(s.Forecast), notes, c.json(s))
}
