package store

import (
	"context"
	"encoding/json"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

// Steps returns a turn's steps with their whole texts, in the order they were
// taken. It leaves out the cooking and serving that went well, which tickets tell.
func (q Query) Steps(ctx context.Context, turn int) ([]record.Step, error) {
	sel := q.rowsOf("steps").inTurn(turn).only("(outcome <> 'done' OR action NOT IN ('prepare_dish', 'serve_dish'))")
	return q.steps(ctx, sel)
}

// StepsOf returns those of a turn's steps that have one action.
func (q Query) StepsOf(ctx context.Context, turn int, action string) ([]record.Step, error) {
	return q.steps(ctx, q.rowsOf("steps").inTurn(turn).where("action =", action))
}

func (q Query) steps(ctx context.Context, sel *selection) ([]record.Step, error) {
	const columns = "match_id, turn_id, phase, created_at, agent, source, action, is_call, arguments, outcome, detail"
	return selectAll(ctx, q.s, func(s *record.Step) []any {
		arguments := scanner(func(column any) error {
			text, _ := column.(string)
			s.Arguments = json.RawMessage(text)
			return nil
		})
		return []any{&s.Match, &s.Turn, &s.Phase, asTime(&s.At), &s.Agent, &s.Source, &s.Action, &s.IsCall, arguments, &s.Outcome, &s.Detail}
	}, sel.selecting(columns)+" ORDER BY id", sel.args...)
}

// Tickets returns all of a turn's tickets, in order of arrival.
func (q Query) Tickets(ctx context.Context, turn int) ([]game.Ticket, error) {
	return q.s.Tickets(ctx, q.Match.ID, turn)
}

// TurnsBefore lists up to most finished turns that came before a turn, latest first.
func (q Query) TurnsBefore(ctx context.Context, turn, most int) ([]TurnLine, error) {
	return selectAll(ctx, q.s, func(t *TurnLine) []any { return append(t.fields(), &t.Turn, &t.Balance, &t.Rank) },
		`SELECT orders, dishes_served, dishes_failed, revenue, costs, profit, turn_id, balance, rank FROM turn_summary
			WHERE match_id = $1 AND turn_id < $2 ORDER BY turn_id DESC LIMIT $3`, q.Match.ID, turn, most)
}

// TurnAfter returns the first finished turn that came after a turn, or 0.
func (q Query) TurnAfter(ctx context.Context, turn int) (int, error) {
	sel := q.rowsOf("turn_summary").where("turn_id >", turn)
	return selectOne(ctx, q.s, itself[int], sel.selecting("COALESCE(MIN(turn_id), 0)"), sel.args...)
}

// LastAnswers lists the operator's latest message to each rival, with only its RivalID and its time.
func (q Query) LastAnswers(ctx context.Context) ([]Letter, error) {
	sel := q.rowsOf("messages").where("route =", record.OperatorRoute)
	return selectAll(ctx, q.s, func(l *Letter) []any { return []any{&l.RivalID, asTime(&l.At)} },
		sel.selecting("rival_id, MAX(created_at)")+" GROUP BY rival_id", sel.args...)
}

// WholeMenu returns a restaurant's menu as it was last read in a turn. It is
// empty if it was not read.
func (q Query) WholeMenu(ctx context.Context, restaurantID, turn int) (game.Menu, error) {
	sel := q.rowsOf("intel_competitor_menus").inTurn(turn).where("restaurant_id =", restaurantID)
	menus, err := selectAll(ctx, q.s, func(m *game.Menu) []any { return []any{asJSON(m)} }, sel.selecting("items"), sel.args...)
	if len(menus) == 0 {
		return nil, err
	}
	return menus[0], nil
}

// UnsettledReadings lists the turns whose standings were last read before the turn ended.
func (q Query) UnsettledReadings(ctx context.Context) ([]int, error) {
	sel := q.rowsOf("intel_restaurant_snapshots").where("restaurant_id =", q.Match.TeamID).where("phase <>", string(game.Stopped))
	return selectAll(ctx, q.s, itself[int], sel.selecting("turn_id"), sel.args...)
}

// Purchase is what a restaurant won at one auction, of one ingredient or of all.
type Purchase struct {
	RestaurantID int    `json:"-"`
	Ingredient   string `json:"ingredient,omitempty"`
	Units        int    `json:"units"`
	Paid         int    `json:"paid"`
	HighestBid   int    `json:"highest_bid"` // for a unit
}

// Purchases returns the latest auction on record, and what each restaurant won
// in it. The server does not show the bids that lost.
func (q Query) Purchases(ctx context.Context) (turn int, all []Purchase, err error) {
	if turn, err = q.turnOrLatest(ctx, 0, "intel_all_bids"); err != nil {
		return 0, nil, err
	}
	sel := q.rowsOf("intel_all_bids").inTurn(turn).where("status =", string(game.BidBought))
	all, err = selectAll(ctx, q.s, func(p *Purchase) []any {
		return []any{&p.RestaurantID, &p.Ingredient, &p.Units, &p.Paid, &p.HighestBid}
	},
		sel.selecting("restaurant_id, ingredient, quantity, price * quantity, price")+" ORDER BY price * quantity DESC, ingredient", sel.args...)
	return turn, all, err
}

// Announcements lists what the organisers announced up to the end of a turn, or
// in the whole match for turn 0, latest first.
func (q Query) Announcements(ctx context.Context, turn int, paging Paging) (Page[Letter], error) {
	sel := q.rowsOf("messages").where("route =", record.AnnouncementRoute)
	if turn != 0 {
		sel.where("turn_id <=", turn)
	}
	return q.letters(ctx, sel, paging)
}
