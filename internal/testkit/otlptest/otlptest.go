// Package otlptest is a collector for tests: it takes OTLP over HTTP on
// loopback, and decodes it with OpenTelemetry's own protobuf types.
package otlptest

import (
	"encoding/hex"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"sync"
	"testing"

	collector "go.opentelemetry.io/proto/otlp/collector/trace/v1"
	common "go.opentelemetry.io/proto/otlp/common/v1"
	"google.golang.org/protobuf/proto"
)

// Span is a span that arrived. Its Attributes include those of its resource.
type Span struct {
	Name, Trace, ID, Parent string
	Error                   string
	Attributes              map[string]string
}

// Collector keeps what it is sent.
type Collector struct {
	URL string

	mu     sync.Mutex
	spans  []Span
	bodies []byte
}

// New starts a Collector, which stops with the test.
func New(t testing.TB) *Collector {
	c := &Collector{}
	routes := http.NewServeMux()
	routes.HandleFunc("POST /v1/traces", func(w http.ResponseWriter, r *http.Request) {
		var request collector.ExportTraceServiceRequest
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return // the sender gave up
		}
		if err := proto.Unmarshal(body, &request); err != nil {
			t.Errorf("the export is not OTLP: %v", err)
		}
		c.keep(&request, body)
		w.Header().Set("Content-Type", "application/x-protobuf")
	})
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	c.URL = server.URL
	return c
}

// Spans returns those that have arrived.
func (c *Collector) Spans() []Span {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.spans)
}

// Everything returns every byte that has arrived, to search for what must not be there.
func (c *Collector) Everything() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return string(c.bodies)
}

func (c *Collector) keep(request *collector.ExportTraceServiceRequest, body []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.bodies = append(c.bodies, body...)
	for _, resource := range request.GetResourceSpans() {
		for _, scope := range resource.GetScopeSpans() {
			for _, span := range scope.GetSpans() {
				c.spans = append(c.spans, Span{
					Name: span.GetName(), Error: span.GetStatus().GetMessage(),
					Trace: hex.EncodeToString(span.GetTraceId()), ID: hex.EncodeToString(span.GetSpanId()), Parent: hex.EncodeToString(span.GetParentSpanId()),
					Attributes: asText(slices.Concat(resource.GetResource().GetAttributes(), span.GetAttributes())),
				})
			}
		}
	}
}

func asText(attributes []*common.KeyValue) map[string]string {
	texts := map[string]string{}
	for _, attribute := range attributes {
		texts[attribute.GetKey()] = attribute.GetValue().GetStringValue()
		switch value := attribute.GetValue().GetValue().(type) {
		case *common.AnyValue_IntValue:
			texts[attribute.GetKey()] = strconv.FormatInt(value.IntValue, 10)
		case *common.AnyValue_DoubleValue:
			texts[attribute.GetKey()] = strconv.FormatFloat(value.DoubleValue, 'g', -1, 64)
		case *common.AnyValue_ArrayValue:
			for _, item := range value.ArrayValue.GetValues() {
				texts[attribute.GetKey()] += item.GetStringValue()
			}
		}
	}
	return texts
}
