package tracing

import (
	"context"
	"errors"
	"strings"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	semconv "go.opentelemetry.io/otel/semconv/v1.41.0"
	"go.opentelemetry.io/otel/trace"
	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// maxTextBytes keeps a batch of spans within what collectors accept.
const maxTextBytes = 16 << 10

// Span is a piece of work under way. The zero Span does nothing, and so does
// one that has ended.
type Span struct {
	span    trace.Span
	session *session
}

// Agent starts the trace of an agent's task, such as the Chef's turn.
func Agent(ctx context.Context, agent game.Agent, at game.Moment) (context.Context, Span) {
	s := current.Load()
	if s == nil {
		return ctx, Span{}
	}
	return s.start(ctx, "invoke_agent "+string(agent), trace.WithNewRoot(),
		trace.WithAttributes(semconv.GenAIOperationNameInvokeAgent, semconv.GenAIProviderNameOpenAI), about(agent, at))
}

// Order starts the trace of a customer's order, from its arrival to its end.
func Order(ctx context.Context, at game.Moment) (context.Context, Span) {
	s := current.Load()
	if s == nil {
		return ctx, Span{}
	}
	return s.start(ctx, "order", trace.WithNewRoot(), about(game.Brigata, at))
}

// Stage starts a part of the work in ctx, such as one of the Chef's phases.
func Stage(ctx context.Context, name string) (context.Context, Span) {
	s := current.Load()
	if s == nil {
		return ctx, Span{}
	}
	return s.start(ctx, name)
}

func (s *session) start(ctx context.Context, name string, options ...trace.SpanStartOption) (context.Context, Span) {
	ctx, span := s.tracer.Start(ctx, s.text(name), options...)
	return ctx, Span{span: span, session: s}
}

func about(agent game.Agent, at game.Moment) trace.SpanStartOption {
	return trace.WithAttributes(semconv.GenAIAgentName(string(agent)),
		attribute.String("cucina.match", at.Match), attribute.Int("cucina.turn", at.Turn), attribute.String("cucina.phase", string(at.Phase)))
}

// text makes anybody's text fit to export. One invalid byte would fail its whole batch.
func (s *session) text(text string) string {
	text = s.redact(text)
	return strings.ToValidUTF8(text[:min(len(text), maxTextBytes)], "\uFFFD")
}

// Within returns ctx with this span as the parent of those started from it. It
// carries a trace from one message of an agent to the next.
func (s Span) Within(ctx context.Context) context.Context {
	if s.span == nil {
		return ctx
	}
	return trace.ContextWithSpan(ctx, s.span)
}

// Set adds the attribute cucina.NAME, unless the value is empty.
func (s Span) Set(name, value string) {
	if s.span != nil && value != "" {
		s.span.SetAttributes(attribute.String("cucina."+name, s.session.text(value)))
	}
}

// End ends the span, as a failure unless err is nil.
func (s Span) End(err error) {
	if s.span == nil {
		return
	}
	if err != nil {
		s.fail(err, err.Error())
	}
	s.span.End()
}

// typedError is an error that names its kind for the attribute error.type.
type typedError interface {
	error
	ErrorType() string
}

func (s Span) fail(err error, description string) {
	kind := semconv.ErrorTypeOther
	if typed, ok := errors.AsType[typedError](err); ok {
		kind = semconv.ErrorTypeKey.String(typed.ErrorType())
	} else if errors.Is(err, context.Canceled) {
		kind = semconv.ErrorTypeKey.String("cancelled")
	} else if errors.Is(err, context.DeadlineExceeded) {
		kind = semconv.ErrorTypeKey.String("timeout")
	}
	s.span.SetAttributes(kind)
	s.span.SetStatus(codes.Error, s.session.text(description))
}

// Field is the log field trace_id of the work in ctx. Outside a trace it logs nothing.
func Field(ctx context.Context) zap.Field { return idField(trace.SpanContextFromContext(ctx)) }

// Field is the log field trace_id of the span. For the zero Span it logs nothing.
func (s Span) Field() zap.Field {
	if s.span == nil {
		return zap.Skip()
	}
	return idField(s.span.SpanContext())
}

func idField(span trace.SpanContext) zap.Field {
	if !span.IsValid() {
		return zap.Skip()
	}
	return zap.String("trace_id", span.TraceID().String())
}
