package store

import (
	"fmt"
	"slices"
	"strings"
)

// table is how rows are written to one table.
type table struct {
	name   string
	key    []string
	upsert string // takes the key's columns, then the others
}

var (
	matchesTable      = newTable("matches", "match_id", "team_id started_at")
	checkpointsTable  = newTable("checkpoints", "team_id", "match_id saved_at state")
	stepsTable        = newTable("steps", "match_id turn_id id", "phase created_at agent source action is_call arguments outcome detail took_us")
	modelCallsTable   = newTable("model_calls", "match_id turn_id id", "phase created_at agent prompt_tokens completion_tokens took_us error tool_calls reply prompt")
	messagesTable     = newTable("messages", "match_id turn_id id", "phase created_at rival_id rival_name outgoing text route flagged")
	serviceTable      = newTable("service_log", "match_id turn_id number", "customer customer_id meal_id order_text dish intolerance source price state failure ordered_at cooking_at ready_at closed_at")
	intolerancesTable = newTable("known_intolerances", "match_id customer ingredient", "turn_id")
	summariesTable    = newTable("turn_summary", "match_id turn_id", "created_at orders dishes_served dishes_failed revenue costs profit balance rank forecast notes details")
	notesTable        = newTable("agent_notes", "match_id agent note_key", "text last_turn")

	snapshotsTable  = newTable("intel_restaurant_snapshots", "match_id turn_id restaurant_id", "phase read_at name balance reputation is_open inventory kitchen")
	rankingsTable   = newTable("intel_rankings", "match_id turn_id restaurant_id", "rank balance")
	menusTable      = newTable("intel_competitor_menus", "match_id turn_id restaurant_id", "dishes median_price items")
	mealsTable      = newTable("intel_competitor_meals", "match_id turn_id restaurant_id meal_id", "customer_id customer request started_at status served_dish_id")
	trafficTable    = newTable("intel_competitor_traffic", "match_id turn_id restaurant_id", "arrived served")
	bidsTable       = newTable("intel_all_bids", "match_id turn_id bid_id", "restaurant_id ingredient price quantity status")
	ownBidsTable    = newTable("intel_own_bids", "match_id turn_id", "bids")
	benchmarksTable = newTable("intel_price_benchmarks", "match_id turn_id ingredient", "buyers units min_price max_price avg_winning_price")
	entriesTable    = newTable("intel_market_entries", "match_id entry_id", "restaurant_id side ingredient quantity price status inserted_at")
	historyTable    = newTable("market_history", "match_id entry_id status", "turn_id seen_at side ingredient quantity price")
	factsTable      = newTable("intel_blog_facts", "match_id slug number", "turn_id kind subject ingredient factor confidence summary source")
	profilesTable   = newTable("intel_blog_client_profiles", "customer_key", "match_id customer slug archetype speed_preference price_sensitivity quality_expectation rarity_preference cultural_depth summary source")
)

// newTable describes a table in which a row replaces the one with its key.
// That is what makes every write safe to repeat.
func newTable(name, keyColumns, otherColumns string) *table {
	key, others := strings.Fields(keyColumns), strings.Fields(otherColumns)
	updates := make([]string, len(others))
	for i, column := range others {
		updates[i] = column + " = excluded." + column
	}
	return &table{name: name, key: key, upsert: fmt.Sprintf("%s ON CONFLICT (%s) DO UPDATE SET %s",
		insertSQL(name, slices.Concat(key, others), 1), strings.Join(key, ", "), strings.Join(updates, ", "))}
}

// insertSQL is the statement that inserts so many rows.
func insertSQL(table string, columns []string, rows int) string {
	tuples, params := make([]string, rows), make([]string, len(columns))
	for row := range tuples {
		for i := range params {
			params[i] = fmt.Sprintf("$%d", row*len(columns)+i+1)
		}
		tuples[row] = "(" + strings.Join(params, ", ") + ")"
	}
	return fmt.Sprintf("INSERT INTO %s (%s) VALUES %s", table, strings.Join(columns, ", "), strings.Join(tuples, ", "))
}
