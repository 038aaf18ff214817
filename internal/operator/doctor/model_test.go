package doctor_test

import (
	"testing"

	"github.com/brigata-di-cucina/cucina/internal/operator/doctor"
	"github.com/brigata-di-cucina/cucina/internal/testkit/llmtest"
)

func TestWhatTheModelsServerCannotDoIsNamed(t *testing.T) {
	t.Parallel()
	report := examine(t, model(t, func(request llmtest.Request) llmtest.Reply {
		if len(request.Tools) > 0 {
			return llmtest.Reply{Status: 400, Body: `{"error":{"message":"this model does not support tools"}}`}
		}
		return llmtest.Say(`{"ready": true, "times": 2}`)
	}))
	want(t, report, "model json", doctor.OK, "takes requests as they are")
	want(t, report, "model tools", doctor.OK, "called a tool", "as plain JSON")
}
