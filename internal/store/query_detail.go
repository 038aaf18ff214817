package store

import (
	"context"
	"errors"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

// Steps returns a turn's steps with their whole texts, in the order they were
// taken. It leaves out the cooking and serving that went well, which tickets tell.
func (q Query) Steps(ctx context.Context, turn int) ([]record.Step, error) {
	return stepsIn(ctx, q.rowsOf(steps.name).where("turn_id =", turn).and("(outcome <> 'done' OR action NOT IN ('prepare_dish', 'serve_dish'))"))
}

// StepsOf returns those of a turn's steps that have one action.
func (q Query) StepsOf(ctx context.Context, turn int, action string) ([]record.Step, error) {
	return stepsIn(ctx, q.rowsOf(steps.name).where("turn_id =", turn).where("action =", action))
}

// LastStep returns the match's latest step with an action, or ErrNotFound.
func (q Query) LastStep(ctx context.Context, action string) (record.Step, error) {
	return selectOne(ctx, q.rowsOf(steps.name).where("action =", action).then("ORDER BY turn_id DESC, id DESC LIMIT 1"), steps.columns)
}

// ModelSteps returns the steps that came from the model, or stood in for it, in
// a turn and its neighbours: an answer can come after its turn has ended.
func (q Query) ModelSteps(ctx context.Context, turn int) ([]record.Step, error) {
	return stepsIn(ctx, q.rowsOf(steps.name).where("turn_id >=", turn-2).where("turn_id <=", turn+2).and("source IN ('model', 'fallback')"))
}

func stepsIn(ctx context.Context, sel *selection) ([]record.Step, error) {
	return selectAll(ctx, sel.then("ORDER BY id"), steps.columns)
}

// LastModelTurn is the latest turn in which an agent, or any for "", asked the
// model. It is 0 if there is none.
func (q Query) LastModelTurn(ctx context.Context, agent game.Agent) (int, error) {
	return whereSet(q.rowsOf(modelCalls.name), "agent =", agent).number(ctx, "MAX(turn_id)")
}

// ModelCalls returns a turn's requests to the model, in the order they were made.
func (q Query) ModelCalls(ctx context.Context, turn int) ([]record.ModelCall, error) {
	return selectAll(ctx, q.rowsOf(modelCalls.name).where("turn_id =", turn).then("ORDER BY created_at, id"), modelCalls.columns)
}

// Tickets returns all of a turn's tickets, in order of arrival.
func (q Query) Tickets(ctx context.Context, turn int) ([]game.Ticket, error) {
	return q.s.Tickets(ctx, q.Match.ID, turn)
}

// TurnsBefore lists up to most finished turns that came before a turn, latest first.
func (q Query) TurnsBefore(ctx context.Context, turn, most int) ([]TurnLine, error) {
	return selectAll(ctx, q.rowsOf(summaries.name).where("turn_id <", turn).then("ORDER BY turn_id DESC LIMIT %d", most), (*TurnLine).columns)
}

// LastAnswers lists the operator's latest message to each rival, with only its RivalID and its time.
func (q Query) LastAnswers(ctx context.Context) ([]Letter, error) {
	sel := q.rowsOf(messages.name).where("route =", record.OperatorRoute).then("GROUP BY rival_id")
	return selectAll(ctx, sel, func(l *Letter) columns { return columns{{"rival_id", &l.RivalID}, {"MAX(created_at)", asTime(&l.At)}} })
}

// WholeMenu returns a restaurant's menu as it was last read in a turn. It is
// empty if it was not read.
func (q Query) WholeMenu(ctx context.Context, restaurantID, turn int) (game.Menu, error) {
	row, err := selectOne(ctx, q.rowsOf(menus.name).where("turn_id =", turn).where("restaurant_id =", restaurantID), menus.columns)
	if errors.Is(err, ErrNotFound) {
		err = nil
	}
	return row.Menu, err
}

// UnsettledReadings lists the turns whose standings were last read before the turn ended.
func (q Query) UnsettledReadings(ctx context.Context) ([]int, error) {
	return selectAll(ctx, q.rowsOf(snapshots.name).where("restaurant_id =", q.Match.TeamID).where("phase <>", game.Stopped), only[int]("turn_id"))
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
	sel, err := q.inTurnOrLatest(ctx, allBids.name, 0)
	if err != nil {
		return 0, nil, err
	}
	all, err = selectAll(ctx, sel.where("status =", game.BidBought).then("ORDER BY price * quantity DESC, ingredient"), func(p *Purchase) columns {
		return columns{{"restaurant_id", &p.RestaurantID}, {"ingredient", &p.Ingredient}, {"quantity", &p.Units}, {"price * quantity", &p.Paid}, {"price", &p.HighestBid}}
	})
	return sel.turn, all, err
}

// OwnBids returns what we bid in a turn, whether or not it won.
func (q Query) OwnBids(ctx context.Context, turn int) ([]game.Bid, error) {
	offer, err := selectOne(ctx, q.rowsOf(ownBids.name).where("turn_id =", turn), ownBids.columns)
	if errors.Is(err, ErrNotFound) {
		err = nil
	}
	return offer.Bids, err
}

// Announcements lists what the organisers announced up to the end of a turn, or
// in the whole match for turn 0, latest first.
func (q Query) Announcements(ctx context.Context, turn int, paging Paging) (Page[Letter], error) {
	return letters(ctx, whereSet(q.rowsOf(messages.name).where("route =", record.AnnouncementRoute), "turn_id <=", turn), paging)
}
