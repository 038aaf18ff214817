// Package tables turns records into the rows that hold them. It does no I/O.
package tables

import (
	"fmt"
	"slices"
	"strings"
)

// Table is how rows are written to one table.
type Table struct {
	Name   string
	Key    []string
	upsert string // takes the key's columns, then the others
}

// The tables. The schema in migrations has their columns' types.
var (
	Matches      = newTable("matches", "match_id", "team_id started_at")
	Checkpoints  = newTable("checkpoints", "team_id", "match_id saved_at state")
	Steps        = newTable("steps", "match_id turn_id id", "phase created_at agent source action is_call arguments outcome detail took_us")
	ModelCalls   = newTable("model_calls", "match_id turn_id id", "phase created_at agent prompt_tokens completion_tokens took_us error tool_calls reply prompt")
	Messages     = newTable("messages", "match_id turn_id id", "phase created_at rival_id rival_name outgoing text route flagged")
	Service      = newTable("service_log", "match_id turn_id number", "customer customer_id meal_id order_text dish intolerance source price state failure ordered_at cooking_at ready_at closed_at")
	Intolerances = newTable("known_intolerances", "match_id customer ingredient", "turn_id")
	Summaries    = newTable("turn_summary", "match_id turn_id", "created_at orders dishes_served dishes_failed revenue costs profit balance rank forecast notes details")
	Notes        = newTable("agent_notes", "match_id agent note_key", "text last_turn")

	Snapshots  = newTable("intel_restaurant_snapshots", "match_id turn_id restaurant_id", "phase read_at name balance reputation is_open inventory kitchen")
	Rankings   = newTable("intel_rankings", "match_id turn_id restaurant_id", "rank balance")
	Menus      = newTable("intel_competitor_menus", "match_id turn_id restaurant_id", "dishes median_price items")
	Meals      = newTable("intel_competitor_meals", "match_id turn_id restaurant_id meal_id", "customer_id customer request started_at status served_dish_id")
	Traffic    = newTable("intel_competitor_traffic", "match_id turn_id restaurant_id", "arrived served")
	Bids       = newTable("intel_all_bids", "match_id turn_id bid_id", "restaurant_id ingredient price quantity status")
	OwnBids    = newTable("intel_own_bids", "match_id turn_id", "bids")
	Benchmarks = newTable("intel_price_benchmarks", "match_id turn_id ingredient", "buyers units min_price max_price avg_winning_price")
	Entries    = newTable("intel_market_entries", "match_id entry_id", "restaurant_id side ingredient quantity price status inserted_at")
	History    = newTable("market_history", "match_id entry_id status", "turn_id seen_at side ingredient quantity price")
	Facts      = newTable("intel_blog_facts", "match_id slug number", "turn_id kind subject ingredient factor confidence summary source")
	Profiles   = newTable("intel_blog_client_profiles", "customer_key", "match_id customer slug archetype speed_preference price_sensitivity quality_expectation rarity_preference cultural_depth summary source")
	BlogPages  = newTable("intel_blog_pages", "slug", "kind match_id turn_id title text fetched_at attempts next_attempt_at last_error processed")
)

// newTable describes a table in which a row replaces the one with its key.
// That is what makes every write safe to repeat.
func newTable(name, keyColumns, otherColumns string) *Table {
	key, others := strings.Fields(keyColumns), strings.Fields(otherColumns)
	updates := make([]string, len(others))
	for i, column := range others {
		updates[i] = column + " = excluded." + column
	}
	return &Table{Name: name, Key: key, upsert: fmt.Sprintf("%s ON CONFLICT (%s) DO UPDATE SET %s",
		InsertSQL(name, slices.Concat(key, others), 1), strings.Join(key, ", "), strings.Join(updates, ", "))}
}

// InsertSQL is the statement that inserts so many rows.
func InsertSQL(table string, columns []string, rows int) string {
	tuples, params := make([]string, rows), make([]string, len(columns))
	for row := range tuples {
		for i := range params {
			params[i] = fmt.Sprintf("$%d", row*len(columns)+i+1)
		}
		tuples[row] = "(" + strings.Join(params, ", ") + ")"
	}
	return fmt.Sprintf("INSERT INTO %s (%s) VALUES %s", table, strings.Join(columns, ", "), strings.Join(tuples, ", "))
}
