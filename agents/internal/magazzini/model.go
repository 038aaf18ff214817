package magazzini

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/agents/internal/magazzini/trading"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/play/guard"
)

// modelPatience is above the slowest recorded answer of the default model, 7.8 s,
// and leaves time to trade in the shortest recorded waiting phase, 15 s.
const modelPatience = 10 * time.Second

// consult lets the model decline deals that the engine values as gains. It can
// add none and change none, sees only numbers and catalogue names, and is asked
// once a turn. Like the Chef's edits, its refusals may give up MAX_EDIT_LOSS of the
// expected revenue and no more.
func (s *shift) consult(ctx context.Context, deals []trading.Deal) {
	deals = deals[:min(len(deals), maxDeals)]
	source := game.FromModel
	declined, err := s.askModel(ctx, deals)
	if err != nil {
		source = game.FromFallback
		s.Log.Debug("deals_not_reviewed", zap.Error(err))
	}
	s.sources = map[game.Trade]game.Source{}
	allowance := s.Settings.Get().Limits.EditLoss * s.Board.View().Forecast.Revenue
	for i, deal := range deals {
		s.sources[deal.Trades[0]] = source
		switch {
		case !slices.Contains(declined, i+1):
		case !mayBeDeclined(deal) || deal.Gain > allowance:
			s.sources[deal.Trades[0]] = game.FromFallback
		default:
			allowance -= deal.Gain
			s.markTried(deal)
			s.Decided("deal_declined", source, deal.String())
		}
	}
}

// mayBeDeclined is false for a sale, which stakes only stock that would perish.
func mayBeDeclined(deal trading.Deal) bool { return deal.Purpose != guard.Selling }

func (s *shift) askModel(ctx context.Context, deals []trading.Deal) (declined []int, err error) {
	ctx, cancel := context.WithTimeout(ctx, s.ModelPatience(modelPatience))
	defer cancel()

	view := s.Board.View()
	var question strings.Builder
	fmt.Fprintf(&question, "Our balance is %d, and we expect %.0f customers.\n", view.Me.Balance, view.Forecast.Customers)
	for i, deal := range deals {
		fmt.Fprintf(&question, "%d. %s (we hold %d)\n", i+1, deal, view.Me.Inventory[deal.Trades[0].Ingredient])
	}
	var answer struct {
		Decline []int `json:"decline"`
	}
	if err := s.Model.JSON(ctx, s.Name, s.Soul(), question.String()+"Answer in JSON.", &answer); err != nil {
		return nil, err
	}
	if answer.Decline == nil {
		return nil, errors.New(`the answer has no "decline" list`)
	}
	return answer.Decline, nil
}
