package store

import (
	"context"
	"fmt"

	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

// The tables of our own play. To add a column, add it here and, with a default,
// in a migration: writing, reading, export and import all follow this list.
var (
	matches = declare("matches", 1, forRecovery, func(m *Match) columns {
		return columns{
			{"match_id", &m.ID}, {"team_id", &m.TeamID}, {"started_at", asTime(&m.StartedAt)},
			{"imported_at", asTime(&m.ImportedAt)}, {"origin", &m.Origin}, {"setup", asJSON(&m.Setup)},
		}
	})
	checkpoints = declare("checkpoints", 2, forRecovery, func(c *record.Checkpoint) columns {
		return columns{{"game_id", &c.Game}, {"team_id", &c.TeamID}, {"match_id", &c.Match}, {"saved_at", asTime(&c.At)}, {"state", asJSON(&c.State)}}
	})
	tickets = declare("service_log", 3, forRecovery, func(s *record.Service) columns {
		t := &s.Ticket
		return columns{
			{"match_id", &s.Match}, {"turn_id", &s.Turn}, {"number", &t.Number},
			{"customer", &t.Customer}, {"customer_id", &t.CustomerID}, {"meal_id", &t.MealID}, {"order_text", &t.Order}, {"dish", &t.Dish},
			{"intolerance", &t.Intolerance}, {"source", &t.Source}, {"price", &t.Price}, {"state", &t.State}, {"failure", &t.Failure},
			{"ordered_at", asTime(&t.OrderedAt)}, {"cooking_at", asTime(&t.CookingAt)}, {"ready_at", asTime(&t.ReadyAt)}, {"closed_at", asTime(&t.ClosedAt)},
		}
	})
	intolerances = declare("known_intolerances", 4, forRecovery, func(i *record.Intolerance) columns {
		return columns{{"match_id", &i.Match}, {"customer", &i.Customer}, {"ingredient", &i.Ingredient}, {"customer_id", &i.CustomerID}, {"turn_id", &i.Turn}}
	})
	summaries = declare("turn_summary", 2, forMemory, func(r *summaryRow) columns {
		s := &r.Summary.Summary
		return columns{
			{"match_id", &r.Match}, {"turn_id", &s.Turn}, {"created_at", asTime(&r.At)},
			{"orders", &s.Orders}, {"dishes_served", &s.Served}, {"dishes_failed", &s.Failed},
			{"revenue", &s.Revenue}, {"costs", &s.Costs}, {"profit", &s.Profit}, {"balance", &s.Balance}, {"rank", &s.Rank},
			{"forecast", asJSON(&s.Forecast)}, {"notes", &r.markdown}, {"details", asJSON(s)},
		}
	})
	notes = declare("agent_notes", 3, forMemory, func(n *record.Note) columns {
		return columns{{"match_id", &n.Match}, {"agent", &n.Agent}, {"note_key", &n.Key}, {"text", &n.Text}, {"last_turn", &n.LastTurn}}
	})
	steps = declare("steps", 3, forAudit, func(s *record.Step) columns {
		return columns{
			{"match_id", &s.Match}, {"turn_id", &s.Turn}, {"id", serial}, {"phase", &s.Phase}, {"created_at", asTime(&s.At)},
			{"agent", &s.Agent}, {"source", &s.Source}, {"action", &s.Action}, {"is_call", &s.IsCall}, {"arguments", asArguments(&s.Arguments)},
			{"outcome", &s.Outcome}, {"detail", &s.Detail}, {"took_us", asDuration(&s.Took)},
		}
	})
	messages = declare("messages", 3, forAudit, func(m *record.Message) columns {
		return columns{
			{"match_id", &m.Match}, {"turn_id", &m.Turn}, {"id", serial}, {"phase", &m.Phase}, {"created_at", asTime(&m.At)},
			{"rival_id", &m.RivalID}, {"rival_name", &m.RivalName}, {"outgoing", &m.Outgoing}, {"text", &m.Text}, {"route", &m.Route}, {"flagged", &m.Flagged},
		}
	})
	modelCalls = declare("model_calls", 3, forDebugging, func(c *record.ModelCall) columns {
		return columns{
			{"match_id", &c.Match}, {"turn_id", &c.Turn}, {"id", serial}, {"phase", &c.Phase}, {"created_at", asTime(&c.At)}, {"agent", &c.Agent},
			{"prompt_tokens", &c.PromptTokens}, {"completion_tokens", &c.CompletionTokens}, {"took_us", asDuration(&c.Took)}, {"error", &c.Error},
			{"tool_calls", asArguments(&c.ToolCalls)}, {"reply", &c.Reply}, {"prompt", &c.Prompt}, {"model", &c.Model},
		}
	})
)

// summaryRow holds a summary's Markdown apart, so that its JSON does not repeat it.
type summaryRow struct {
	record.Summary
	markdown string
}

// encode turns a record into rows.
func encode(r record.Record) *change {
	c := &change{}
	c.put(r)
	return c
}

func (c *change) put(r record.Record) {
	switch r := r.(type) {
	case record.Match:
		matches.put(c, Match{ID: r.ID, TeamID: r.TeamID, StartedAt: r.StartedAt, Setup: r.Setup})
	case record.Checkpoint:
		c.putCheckpoint(r)
	case record.Service:
		tickets.put(c, r)
	case record.Intolerance:
		intolerances.put(c, r)
	case record.Summary:
		row := summaryRow{r, r.Summary.Markdown}
		row.Summary.Summary.Markdown = ""
		summaries.put(c, row)
	case record.Note:
		notes.put(c, r)
	case record.Message:
		messages.put(c, r)
	case record.Step:
		steps.put(c, r)
	case record.ModelCall:
		modelCalls.put(c, r)
	case record.Standings:
		c.putStandings(r)
	case record.Auction:
		c.putAuction(r)
	case record.Offer:
		ownBids.put(c, r)
	case record.Meals:
		c.putMeals(r)
	case record.Market:
		c.putMarket(r)
	case record.Fact:
		facts.put(c, r)
	case record.Profile:
		profiles.put(c, r)
	case record.BlogPost:
		c.putBlogPost(r)
	default:
		c.err = fmt.Errorf("no table holds a %T", r)
	}
}

// putCheckpoint also adds the match's own row if it is missing, as after a database has
// been replaced. Without that row no report would find the match.
func (c *change) putCheckpoint(r record.Checkpoint) {
	checkpoints.put(c, r)
	key := c.Key // a game's checkpoint makes any earlier one needless, whatever its match
	matches.put(c, Match{ID: r.Match, TeamID: r.TeamID, StartedAt: r.At})
	c.Key, c.Rows[len(c.Rows)-1].SQL = key, insertSQL(matches.name, matches.names, 1)+" ON CONFLICT DO NOTHING"
}

// Write stores records now, in one transaction. Whoever must not wait for the
// database uses a Journal instead.
func (s *Store) Write(ctx context.Context, records ...record.Record) error {
	changes := make([]*change, len(records))
	for i, r := range records {
		changes[i] = encode(r)
	}
	return s.apply(ctx, changes...)
}
