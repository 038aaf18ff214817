// Package tracing exports what the agents do as OpenTelemetry traces, in the
// GenAI conventions, to where the standard OTEL_* variables say. Until Start has
// found an endpoint there, every span is the zero Span, which costs nothing.
package tracing

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/go-logr/logr"
	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/sdk/resource"
	sdk "go.opentelemetry.io/otel/sdk/trace"
	semconv "go.opentelemetry.io/otel/semconv/v1.41.0"
	"go.opentelemetry.io/otel/trace"
	"go.uber.org/zap"
)

// flushTimeout is how long the last spans may delay an exit, unless the
// collector is already known to be away.
const flushTimeout = 500 * time.Millisecond

// Options says who is tracing.
type Options struct {
	Version string
	TeamID  int
	Redact  func(string) string // hides keys; all text passes through it
	Log     *zap.Logger
}

// session is tracing while it is on.
type session struct {
	tracer  trace.Tracer
	redact  func(string) string
	content bool // prompts, replies and tools' arguments are exported too
}

var current atomic.Pointer[session]

// Start turns tracing on for the process, if the environment asks for it. A
// mistake there is logged, and leaves it off: it is no reason not to play. Stop
// sends the last spans.
func Start(o Options) (stop func()) {
	log := o.Log.Named("tracing")
	host, err := collectorHost()
	if err != nil {
		log.Warn("tracing_off", zap.Error(err))
	}
	if host == "" {
		return func() {}
	}
	// The SDK's own log would quote a malformed header, which is usually a key.
	otel.SetLogger(logr.Discard())
	otel.SetErrorHandler(otel.ErrorHandlerFunc(func(error) {})) // the exporter reports for itself
	var options []otlptracehttp.Option
	if endpoint() == "" {
		options = append(options, otlptracehttp.WithInsecure()) // the standard's default is http, and this exporter's is https
	}
	client, err := otlptracehttp.New(context.Background(), options...)
	if err != nil {
		log.Warn("tracing_off", zap.Error(err))
		return func() {}
	}
	// Later sources win. A malformed variable costs only its own attributes.
	service, _ := resource.New(context.Background(),
		resource.WithAttributes(semconv.ServiceName("cucina"), semconv.ServiceVersion(o.Version), attribute.Int("cucina.team_id", o.TeamID)),
		resource.WithTelemetrySDK(), resource.WithFromEnv())
	exporter := &exporter{SpanExporter: client, log: log}
	provider := sdk.NewTracerProvider(sdk.WithBatcher(exporter), sdk.WithResource(service))
	s := &session{tracer: provider.Tracer("cucina", trace.WithSchemaURL(semconv.SchemaURL)), redact: o.Redact, content: wantsContent()}
	current.Store(s)
	log.Info("tracing_on", zap.String("collector", host), zap.Bool("prompts", s.content))

	return func() {
		current.CompareAndSwap(s, nil)
		ctx, cancel := context.WithTimeout(context.Background(), flushTimeout)
		defer cancel()
		if exporter.away() {
			cancel()
		}
		_ = provider.Shutdown(ctx) // the exporter has logged any failure
	}
}

func variable(name string) string { return strings.ToLower(strings.TrimSpace(os.Getenv(name))) }

func endpoint() string {
	return cmp.Or(variable("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT"), variable("OTEL_EXPORTER_OTLP_ENDPOINT"))
}

// collectorHost returns "" unless traces are asked for, and can be sent.
func collectorHost() (string, error) {
	exporters := variable("OTEL_TRACES_EXPORTER")
	switch {
	case variable("OTEL_SDK_DISABLED") == "true" || exporters == "none" || exporters+endpoint() == "":
		return "", nil
	case exporters != "" && !strings.Contains(exporters, "otlp"):
		return "", fmt.Errorf("OTEL_TRACES_EXPORTER is %q, and only otlp is supported", exporters)
	case cmp.Or(variable("OTEL_EXPORTER_OTLP_TRACES_PROTOCOL"), variable("OTEL_EXPORTER_OTLP_PROTOCOL")) == "grpc":
		return "", errors.New("traces go over HTTP: set OTEL_EXPORTER_OTLP_PROTOCOL to http/protobuf, and name the collector's HTTP port, usually 4318")
	}
	address, err := url.Parse(cmp.Or(endpoint(), "http://localhost:4318"))
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return "", errors.New("OTEL_EXPORTER_OTLP_ENDPOINT must be an address such as http://localhost:4318")
	}
	return address.Host, nil
}

// wantsContent reads the variable of OpenTelemetry's own GenAI instrumentations.
func wantsContent() bool {
	return slices.Contains([]string{"true", "span_only", "span_and_event"}, variable("OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"))
}

// exporter logs an outage once as it starts and once as it ends, and knows when
// waiting for the collector is in vain.
type exporter struct {
	sdk.SpanExporter
	log     *zap.Logger
	failing atomic.Bool
	sending atomic.Pointer[time.Time] // when the export under way began
}

func (e *exporter) ExportSpans(ctx context.Context, spans []sdk.ReadOnlySpan) error {
	e.sending.Store(new(time.Now()))
	defer e.sending.Store(nil)
	err := e.SpanExporter.ExportSpans(ctx, spans)
	switch wasFailing := e.failing.Swap(err != nil); {
	case err != nil && !wasFailing:
		e.log.Warn("traces_not_exported", zap.String("error", withoutCredentials(err.Error())))
	case err == nil && wasFailing:
		e.log.Info("traces_exported_again")
	}
	return err
}

func (e *exporter) away() bool {
	since := e.sending.Load()
	return e.failing.Load() || since != nil && time.Since(*since) > flushTimeout
}

// withoutCredentials hides the values of the export's headers, since a collector
// may quote the key that it rejects.
func withoutCredentials(text string) string {
	const shortestKey = 8
	headers := os.Getenv("OTEL_EXPORTER_OTLP_HEADERS") + "," + os.Getenv("OTEL_EXPORTER_OTLP_TRACES_HEADERS")
	for header := range strings.SplitSeq(headers, ",") {
		_, value, _ := strings.Cut(header, "=")
		value, _ = url.PathUnescape(value)
		for word := range strings.FieldsSeq(value) {
			if len(word) >= shortestKey {
				text = strings.ReplaceAll(text, word, "***")
			}
		}
	}
	return text
}
