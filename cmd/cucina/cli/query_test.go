package cli

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/testkit/llmtest"
	"github.com/brigata-di-cucina/cucina/internal/testkit/sample"
	"github.com/brigata-di-cucina/cucina/internal/testkit/storetest"
)

// TestQueryScripts runs testdata/query/*.txtar against two sample matches in
// $PLAYED, which is held open as a daemon would hold it, and a model at $MODEL.
func TestQueryScripts(t *testing.T) {
	t.Parallel()
	played := storetest.Dir(t)
	s := storetest.Open(t, store.Options{Dir: played})
	sample.Small("spring-1").Write(t, s)
	sample.Small("spring-2").Write(t, s)
	model := llmtest.New(scriptedAnalyst).Start(t)

	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join("testdata", "query"),
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, "HOME="+env.WorkDir, "GORACE=atexit_sleep_ms=0", "PLAYED="+played, "MODEL="+model.BaseURL)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": scriptExits},
	})
}

func scriptedAnalyst(r llmtest.Request) llmtest.Reply {
	switch question := r.Messages[1].Content; {
	case strings.Contains(question, "broken"):
		return llmtest.Fail(401)
	case strings.Contains(question, "Luna") && r.AfterTool():
		return llmtest.Say("Two restaurants have that name.")
	case strings.Contains(question, "Luna"):
		return llmtest.Call("menu", `{"restaurant":"Luna"}`)
	case r.AfterTool():
		return llmtest.Say("It took 200 and spent 250, or 125%.\x1b[2J")
	}
	plan := llmtest.Call("report", `{"turn":1}`)
	plan.Text = "I will read the turn's report."
	return plan
}
