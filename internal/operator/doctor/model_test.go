package doctor_test

import (
	"strings"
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

func TestAKeyRefusedWithA400IsNamedAsTheCause(t *testing.T) {
	t.Parallel()
	refusal := llmtest.Reply{Status: 400, Body: `[{"error":{"code":400,"message":"API key not valid. Please pass a valid API key.","status":"INVALID_ARGUMENT"}}]`}
	want(t, examine(t, model(t, llmtest.Sequence(refusal))), "model json", doctor.Failed, "API key not valid", "correct LLM_API_KEY")
}

func TestEachAgentsOwnModelIsTried(t *testing.T) {
	t.Parallel()
	report := examine(t, "LLM_MODEL_PR=gone", "LLM_MODEL_CHEF=off", "LLM_MODEL_CHAT=off", model(t, func(request llmtest.Request) llmtest.Reply {
		if strings.Contains(request.Body, `"gone"`) {
			return llmtest.Fail(404)
		}
		return llmtest.Say(`{"ready": true}`)
	}))
	want(t, report, "model json", doctor.Failed, "gone", "404")
	want(t, report, "model tools", doctor.Skipped)
}
