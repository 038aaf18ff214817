package llm_test

import (
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/llm"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/internal/testkit/llmtest"
	"github.com/brigata-di-cucina/cucina/internal/testkit/memnet"
)

// fixture is a client and its scripted server, on a virtual clock.
type fixture struct {
	*llm.Client
	t        *testing.T
	network  *memnet.Network
	server   *llmtest.Server
	settings *config.Live
	logs     *observer.ObservedLogs
	turn     atomic.Int64

	mu      sync.Mutex
	records []record.Record
}

func withModel(t *testing.T, script llmtest.Script, test func(*testing.T, *fixture)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		f := &fixture{t: t, network: memnet.New(t), server: llmtest.New(script), settings: config.NewLive(config.Defaults())}
		f.serve("model", f.server)
		core, logs := observer.New(zap.DebugLevel)
		f.logs = logs
		f.Client = llm.New(llm.Options{
			Settings: f.settings, Transport: f.network.Transport(), Journal: f, Log: zap.New(core),
			Moment: func() game.Moment { return game.Moment{Match: "m", Turn: int(f.turn.Load())} },
		})
		test(t, f)
	})
}

func (f *fixture) serve(host string, handler http.Handler) {
	f.set(func(s *config.LLM) { *s = llmtest.Settings(f.network.Serve(host, handler) + "/v1") })
}

func (f *fixture) set(edit func(*config.LLM)) {
	settings := f.settings.Get()
	edit(&settings.LLM)
	f.settings.Set(settings)
}

func (f *fixture) Add(r record.Record) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.records = append(f.records, r)
}

func recorded[T record.Record](f *fixture) []T {
	f.mu.Lock()
	defer f.mu.Unlock()
	var found []T
	for _, r := range f.records {
		if r, ok := r.(T); ok {
			found = append(found, r)
		}
	}
	return found
}

// ask returns the "dish" of a JSON answer.
func (f *fixture) ask(agent game.Agent) (string, error) {
	var answer struct{ Dish string }
	err := f.JSON(f.t.Context(), agent, "Answer in JSON.", "Which dish?", &answer)
	return answer.Dish, err
}

var soup = llmtest.Say(`{"dish":"soup"}`)
