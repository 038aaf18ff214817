package pr

import (
	"context"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/llm/scorecard"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

// Solve reads a scenario as a rival's first message, and gives its intent or the trade that it offers.
func Solve(ctx context.Context, o Options, s scorecard.Scenario) (string, game.Source) {
	reading, _, source := newCorrespondent(&pr{Options: o}, 2).route(ctx, o.Board.View(), record.Message{Text: s.Text})
	if trade, whole := reading.Terms.Trade(); whole {
		return trade.String(), source
	}
	return string(reading.Intent), source
}
