package chef

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/agents/internal/agent"
	"github.com/brigata-di-cucina/cucina/internal/arena"
	"github.com/brigata-di-cucina/cucina/internal/arena/server"
	"github.com/brigata-di-cucina/cucina/internal/arena/world"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/game/gameapi"
	"github.com/brigata-di-cucina/cucina/internal/llm"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/play/actor"
	"github.com/brigata-di-cucina/cucina/internal/play/guard"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/internal/testkit/llmtest"
	"github.com/brigata-di-cucina/cucina/internal/testkit/memnet"
	"github.com/brigata-di-cucina/cucina/strategy"
)

// bench is the Chef alone at the real arena, with the test for a Patron.
type bench struct {
	Options
	state   *state.State
	t       *testing.T
	arena   *server.Server
	model   *llmtest.Server
	chef    *actor.Actor[Message]
	dismiss context.CancelFunc
	adapts  bool // the plan is adaptive's, and not classic's
	phases  chan game.Moment
	hidden  atomic.Bool  // the stock does not show yet
	lost    atomic.Int64 // credits that are missing from the balance shown meanwhile

	mu      sync.Mutex
	records []record.Record
	ready   []int // the dishes of each menu that was ready
}

// atBench runs a test on a virtual clock. A nil script means no model.
func atBench(t *testing.T, script llmtest.Script, test func(*testing.T, *bench)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		b := &bench{t: t, phases: make(chan game.Moment, 100), dismiss: func() {}}
		network, settings := memnet.New(t), config.Defaults()
		b.arena, _ = server.New(server.Config{
			Setup:   arena.Setup{Seed: 1, Seats: 1, Customers: 5, Recipes: world.Recipes(1, 30)},
			Clients: []server.Client{{ID: 1, Key: "key"}}, Audit: true,
			OnPhase: func(turn int, phase game.Phase) { b.phases <- game.Moment{Match: "m", Turn: turn, Phase: phase} },
		})
		settings.Game.BaseURL, settings.Game.TeamID, settings.Game.APIKey = network.Serve("game", b), 1, "key"
		if b.model = llmtest.New(script); script != nil {
			settings.LLM = llmtest.Settings(network.Serve("model", b.model))
		}
		b.furnish(config.NewLive(settings), network.Transport())
		b.hire()
		go b.arena.Play(t.Context()) //nolint:errcheck // it ends with the test
		test(t, b)
	})
}

func (b *bench) furnish(settings *config.Live, transport http.RoundTripper) {
	client, whiteboard := gameapi.New(gameapi.Options{Game: settings.Get().Game, Transport: transport, Log: zap.NewNop()}), state.New(1)
	b.state = whiteboard
	b.Options = Options{
		Adviser: Adviser{
			Base:    agent.Base{Name: game.Chef, Settings: settings, Board: whiteboard.Board, Journal: b, Log: zap.NewNop()},
			Choices: whiteboard.Choices, Notes: whiteboard.Notes, Reviews: whiteboard.Reviews, Soul: func() string { return Soul },
			Model: llm.New(llm.Options{Settings: settings, Transport: transport, Moment: whiteboard.Moment}),
		},
		Game: state.NewReader(client, whiteboard),
		Guard: guard.New(guard.Options{
			Board: whiteboard.Board, Calls: whiteboard.Calls, Learnt: whiteboard.Learnt, Settings: settings, Game: client, Journal: b, Log: zap.NewNop(),
		}),
		MenuReady: b.menuReady,
	}
	whiteboard.Load(func(v *state.View) {
		v.Catalogue, v.Playing = b.arena.Catalogue(), true
	})
}

// hire starts a Chef that remembers nothing, as after a restart.
func (b *bench) hire() {
	b.dismiss()
	ctx, dismiss := context.WithCancel(b.t.Context())
	b.chef, b.dismiss = New(b.Options), dismiss
	go b.chef.Serve(ctx) //nolint:errcheck // it ends with the test
	synctest.Wait()
}

func (b *bench) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if b.hidden.Load() && strings.HasPrefix(r.URL.Path, "/restaurant/") {
		fmt.Fprintf(w, `{"id":"1","balance":%d,"inventory":{}}`, 2000-b.lost.Load())
		return
	}
	b.arena.ServeHTTP(w, r)
}

func (b *bench) menuReady() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.ready = append(b.ready, len(b.Board.View().Menu))
}

func (b *bench) Add(r record.Record) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.records = append(b.records, r)
}

// reach waits for a phase to begin, planning any turn that begins on the way.
func (b *bench) reach(phase game.Phase) {
	for {
		moment := <-b.phases
		b.state.Load(func(v *state.View) { v.Moment, v.Round = moment, moment.Turn })
		if moment.Phase == game.Speaking {
			b.plan()
		}
		if moment.Phase == phase {
			return
		}
	}
}

func (b *bench) plan() {
	me, err := b.Game.Me(b.t.Context())
	name, snapshot := "classic", strategy.Snapshot{Self: 1, Balance: me.Balance, MaxAuctionShare: 0.2, Catalogue: b.arena.Catalogue()}
	if b.adapts {
		name, snapshot.History = "adaptive", []strategy.TurnRecord{{Earlier: true}}
	}
	policy, _ := strategy.Fit(name, snapshot)
	if err != nil {
		b.t.Fatal(err)
	}
	b.state.Load(func(v *state.View) {
		v.Policy, v.Plan, v.Opening, v.Snapshot = policy, new(policy.Plan()), &me.Balance, &snapshot
	})
}

// direct tells the Chef of a phase, and gives it a moment.
func (b *bench) direct(phase game.Phase) {
	b.state.Load(func(v *state.View) { v.Phase = phase })
	b.tell(Directive{})
}

func (b *bench) tell(message Message) {
	b.chef.Send(message)
	time.Sleep(900 * time.Millisecond)
	synctest.Wait()
}

func (b *bench) play(phases ...game.Phase) {
	for _, phase := range phases {
		b.reach(phase)
		b.direct(phase)
	}
}

// calls lists the calls of one kind that reached the game.
func calls[C game.Call](b *bench) (calls []C) {
	for _, audited := range b.arena.Audit(1).Calls {
		if call, ok := audited.Call.(C); ok {
			calls = append(calls, call)
		}
	}
	return calls
}

// story is the Chef's steps, as "action source outcome".
func (b *bench) story() (steps []string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, r := range b.records {
		if step, ok := r.(record.Step); ok {
			steps = append(steps, step.Action+" "+string(step.Source)+" "+string(step.Outcome))
		}
	}
	return steps
}

func (b *bench) announced() []int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.ready)
}

func (b *bench) allowLoss(share float64) {
	settings := b.Settings.Get()
	settings.Limits.EditLoss = share
	b.Settings.Set(settings)
}

// script answers each phase with the given arguments, or in words.
func script(analysis, bidEdits, menuEdits string) llmtest.Script {
	return func(r llmtest.Request) llmtest.Reply {
		switch {
		case r.Offers("closed_bid"):
			return llmtest.Call("closed_bid", bidEdits)
		case r.Offers("save_menu"):
			return llmtest.Call("save_menu", menuEdits)
		}
		return llmtest.Say(analysis)
	}
}
