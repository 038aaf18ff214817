package brigata

import (
	"context"
	"errors"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/tracing"
)

// span is an order's trace, which starts when the service first acts on the order.
func (s *service) span(ticket game.Ticket) tracing.Span {
	span, started := s.spans[ticket.Number]
	if !started {
		_, span = tracing.Order(s.ctx, s.moment)
		s.spans[ticket.Number] = span
	}
	return span
}

// within is the context of work done for an order.
func (s *service) within(ticket game.Ticket) context.Context { return s.span(ticket).Within(s.ctx) }

// trace ends an order's trace if its ticket has closed, and returns the trace's log field.
func (s *service) trace(ticket game.Ticket) zap.Field {
	span := s.span(ticket)
	if ticket.State.Closed() {
		span.Set("customer", ticket.Customer)
		span.Set("dish", ticket.Dish)
		var failure error
		if ticket.State == game.TicketFailed {
			failure = errors.New(string(ticket.Failure))
		}
		span.End(failure)
	}
	return span.Field()
}
