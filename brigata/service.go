package brigata

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/game/gameapi"
	"github.com/brigata-di-cucina/cucina/internal/platform/tracing"
	"github.com/brigata-di-cucina/cucina/internal/play/guard"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

// service gives one turn's ledger its clock and its calls. Every call runs in
// a goroutine of its own, so that none waits for another.
type service struct {
	*brigata
	ctx    context.Context
	cancel context.CancelFunc
	ledger *ledger
	moment game.Moment
	round  int
	spans  map[int]tracing.Span // by ticket

	alarm                        *time.Timer
	readingMeals, readingKitchen bool
	trades                       int // how many the ledger has allowed for
	soldOut                      bool
}

func (b *brigata) newService(phase Phase) *service {
	view := b.Board.View()
	s := &service{brigata: b, moment: phase.View.Moment, round: phase.View.Round, trades: len(view.Trades) + view.Withdrawn}
	s.spans = map[int]tracing.Span{}
	s.ledger = newLedger(view.Catalogue, view.Me.Menu, view.Me.Inventory, newTiming(b.Settings.Get().Game.Scale))
	for _, known := range view.Intolerances {
		name := game.Fold(known.Customer)
		s.ledger.avoid[name] = append(s.ledger.avoid[name], intolerance{ingredient: known.Ingredient, customerID: known.CustomerID})
	}
	s.ledger.habits = b.habits
	s.alarm = time.AfterFunc(time.Hour, func() { s.report(func(*ledger) {}) })
	s.ctx, s.cancel = context.WithCancel(b.self.Within(phase.Ctx))
	context.AfterFunc(s.ctx, func() { s.alarm.Stop() })
	return s
}

// report brings the result of work done for this service back to its ledger.
func (s *service) report(apply func(*ledger)) {
	s.self.Post(func() {
		if s.service == s {
			s.step(apply)
			s.checkDrained()
		}
	})
}

// step tells the ledger one thing, and does whatever follows from it.
func (s *service) step(apply func(*ledger)) {
	l, view := s.ledger, s.Board.View()
	l.tick(time.Now())
	l.turn, l.kitchenIsSmall = s.moment.Turn, view.Limits.MaxCooking > 0
	l.catalogue, l.canShop, l.draining = view.Catalogue, s.Settings.Get().Flags.EmergencyBuy, s.drained != nil
	if trades := len(view.Trades) + view.Withdrawn; trades != s.trades {
		s.trades = trades
		l.markStockStale()
	}
	apply(l)
	if s.ctx.Err() != nil { // the phase is over, and the router is about to say so
		return
	}
	s.perform(l.advance())
	s.readWhatIsDue()
	if !s.soldOut && l.soldOut() {
		s.soldOut = true
		s.SoldOut(SoldOut{s.ctx})
	}
}

func (s *service) end() {
	s.cancel()
	s.ledger.tick(time.Now())
	s.perform(s.ledger.end())
	s.habits = s.ledger.habits
}

// perform makes the calls first, so that no customer waits for records and logs.
func (s *service) perform(effects []effect) {
	for _, effect := range effects {
		switch e := effect.(type) {
		case cook:
			s.call(e.ticket, game.PrepareDish{Dish: e.ticket.Dish}, func(l *ledger, result outcome) { l.cooked(e.ticket.Dish, result) })
		case serve:
			call := game.ServeDish{Dish: e.ticket.Dish, CustomerID: e.ticket.CustomerID}
			s.call(e.ticket, call, func(l *ledger, result outcome) { l.served(e.ticket.Number, result) })
		}
	}
	for _, effect := range effects {
		switch e := effect.(type) {
		case ask:
			s.Ask(Question{s.within(e.ticket), e.ticket, func(reading Reading) {
				s.report(func(l *ledger) { l.understood(e.ticket.Number, reading) })
			}})
		case shop:
			s.Shop(Shortage{s.within(e.ticket), e.ticket, e.missing, func() {
				s.report(func(l *ledger) { l.shopped(e.ticket.Number) })
			}})
		case changed:
			s.publish(e.ticket)
		case cookAccepted:
			s.Guard.NoteCooking(s.round, e.cooking, e.refusedWith)
		case learned:
			known := record.Intolerance{
				Match: s.moment.Match, Turn: s.moment.Turn, Customer: e.ticket.Customer, CustomerID: e.ticket.CustomerID, Ingredient: e.ingredient,
			}
			s.Intolerances.InMatch(known.Match, func(all *[]record.Intolerance) { *all = append(*all, known) })
			s.Journal.Add(known)
		}
	}
}

func (s *service) call(ticket game.Ticket, call game.Call, then func(*ledger, outcome)) {
	ctx := s.within(ticket)
	s.self.Go(func() {
		_, err := s.Guard.Do(ctx, guard.Request{Agent: game.Brigata, Source: game.FromRules, Call: call})
		s.report(func(l *ledger) { then(l, outcomeOf(err)) })
	})
}

func outcomeOf(err error) outcome {
	if refusal, ok := errors.AsType[*gameapi.Refusal](err); ok {
		return outcome{refusal: cmp.Or(refusal.Text, "refused")}
	}
	if _, ok := errors.AsType[*guard.Blocked](err); ok {
		return outcome{refusal: "blocked"}
	}
	return outcome{done: err == nil, throttled: gameapi.StatusCode(err) == http.StatusTooManyRequests}
}

func (s *service) publish(ticket game.Ticket) {
	s.Tickets.Put(s.round, ticket)
	if s.moment.Turn > 0 {
		s.Journal.Add(record.Service{Match: s.moment.Match, Turn: s.moment.Turn, Ticket: ticket})
	}
	trace := s.trace(ticket)
	switch ticket.State {
	case game.TicketServed:
		s.Log.Info("order_served", zap.String("customer", ticket.Customer), zap.String("dish", ticket.Dish),
			zap.Int("price", ticket.Price), zap.Duration("waited", ticket.ClosedAt.Sub(ticket.OrderedAt)), trace)
	case game.TicketFailed:
		s.Log.Info("order_failed", zap.String("customer", ticket.Customer), zap.String("dish", ticket.Dish),
			zap.String("reason", string(ticket.Failure)), trace)
	}
}

// readWhatIsDue starts the readings that the ledger wants now, and sets the
// alarm for the first that it wants later.
func (s *service) readWhatIsDue() {
	l := s.ledger
	next := l.now.Add(l.timing.sweep)
	startWhenDue := func(due time.Time, read func()) {
		if !due.After(l.now) {
			read()
		} else if due.Before(next) {
			next = due
		}
	}
	// Meals are filed by turn, and mean little without the recipes.
	if !s.readingMeals && s.moment.Turn > 0 && len(l.catalogue.Recipes()) > 0 {
		startWhenDue(l.mealsDue(), s.readMeals)
	}
	if due, needed := l.kitchenDue(); needed && !s.readingKitchen {
		startWhenDue(due, s.readKitchen)
	}
	if due, paused := l.retryDue(); paused && due.Before(next) {
		next = due
	}
	l.wakeAt = next
	s.alarm.Reset(next.Sub(l.now))
}

func (s *service) readMeals() {
	s.readingMeals = true
	began, turn, team := s.ledger.beginReading(), s.moment.Turn, s.Settings.Get().Game.TeamID
	s.self.Go(func() {
		meals, err := s.Game.Meals(s.ctx, turn, team)
		// A server that ignores turn_id lists earlier turns' customers too.
		meals = slices.DeleteFunc(slices.Clone(meals), func(m game.Meal) bool { return m.Turn != turn && m.Status != game.MealWaiting })
		s.report(func(l *ledger) {
			s.readingMeals = false
			if err != nil {
				s.readFailed(&l.meals, err)
			} else if turn == s.moment.Turn {
				l.mealsRead(meals, began)
			}
		})
	})
}

func (s *service) readKitchen() {
	s.readingKitchen = true
	began := s.ledger.beginReading()
	s.self.Go(func() {
		me, err := s.Game.Me(s.ctx)
		s.report(func(l *ledger) {
			s.readingKitchen = false
			if err != nil {
				s.readFailed(&l.kitchen, err)
			} else {
				l.kitchenRead(me, began)
			}
		})
	})
}

func (s *service) readFailed(r *readings, err error) {
	if r.retry.failures == 0 && s.ctx.Err() == nil {
		s.Log.Warn("read_failed", zap.Error(err))
	}
	s.ledger.readingFailed(r)
}
