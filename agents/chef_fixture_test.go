package agents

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

	"github.com/brigata-di-cucina/cucina/internal/actor"
	"github.com/brigata-di-cucina/cucina/internal/arena"
	"github.com/brigata-di-cucina/cucina/internal/arena/server"
	"github.com/brigata-di-cucina/cucina/internal/arena/world"
	"github.com/brigata-di-cucina/cucina/internal/config"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/gameapi"
	"github.com/brigata-di-cucina/cucina/internal/guard"
	"github.com/brigata-di-cucina/cucina/internal/llm"
	"github.com/brigata-di-cucina/cucina/internal/record"
	"github.com/brigata-di-cucina/cucina/internal/state"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/testkit/llmtest"
	"github.com/brigata-di-cucina/cucina/internal/testkit/memnet"
	"github.com/brigata-di-cucina/cucina/internal/testkit/storetest"
	"github.com/brigata-di-cucina/cucina/strategy"
)

// chefBench is the Chef alone at the real arena, with the test for a Patron.
type chefBench struct {
	*Kitchen
	t        *testing.T
	arena    *server.Server
	model    *llmtest.Server
	crew     *Crew
	phases   chan game.Moment
	endPhase context.CancelFunc
	orders   directive
	hidden   atomic.Bool  // the stock does not show yet
	lost     atomic.Int64 // credits that are missing from the balance shown meanwhile

	mu      sync.Mutex
	records []record.Record
	ready   []int // the dishes of each menuReady
}

// atChefBench runs a test on a virtual clock. A nil script means no model.
func atChefBench(t *testing.T, script llmtest.Script, test func(*testing.T, *chefBench)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		b := &chefBench{t: t, phases: make(chan game.Moment, 100), endPhase: func() {}}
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

func (b *chefBench) furnish(settings *config.Live, transport http.RoundTripper) {
	client, whiteboard := gameapi.New(gameapi.Options{Game: settings.Get().Game, Transport: transport, Log: zap.NewNop()}), state.New(1)
	souls, _ := LoadSouls("")
	b.Kitchen = &Kitchen{
		Settings: settings, Board: whiteboard, Game: state.NewReader(client, whiteboard), Souls: souls, Journal: b, Log: zap.NewNop(),
		Store: storetest.Open(b.t, store.Options{Dir: "/dev/null/down"}),
		Guard: guard.New(guard.Options{Board: whiteboard.Board, Calls: whiteboard.Calls, Settings: settings, Game: client, Journal: b, Log: zap.NewNop()}),
		Model: llm.New(llm.Options{Settings: settings, Transport: transport, Moment: whiteboard.Moment}),
	}
	whiteboard.Load(func(v *state.View) { v.Catalogue = b.arena.Catalogue() })
}

// hire starts a Chef that remembers nothing, as after a restart.
func (b *chefBench) hire() {
	b.crew = NewCrew(b.Kitchen)
	b.crew.Patron = actor.New("patron", func(*actor.Actor) actor.Handler { return b })
	for _, a := range []*actor.Actor{b.crew.Chef, b.crew.Patron} {
		go a.Serve(b.t.Context()) //nolint:errcheck // it ends with the test
	}
}

func (b *chefBench) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if b.hidden.Load() && strings.HasPrefix(r.URL.Path, "/restaurant/") {
		fmt.Fprintf(w, `{"id":"1","balance":%d,"inventory":{}}`, 2000-b.lost.Load())
		return
	}
	b.arena.ServeHTTP(w, r)
}

func (b *chefBench) Handle(_ context.Context, message any) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if ready, ok := message.(menuReady); ok {
		b.ready = append(b.ready, ready.dishes)
	}
}

func (b *chefBench) Add(r record.Record) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.records = append(b.records, r)
}

// reach waits for a phase to begin, planning any turn that begins on the way.
func (b *chefBench) reach(phase game.Phase) {
	for {
		moment := <-b.phases
		b.endPhase()
		b.Board.Load(func(v *state.View) { v.Moment, v.Round = moment, moment.Turn })
		if moment.Phase == game.Speaking {
			b.plan()
		}
		if moment.Phase == phase {
			return
		}
	}
}

func (b *chefBench) plan() {
	me, err := b.Game.Me(b.t.Context())
	policy, _ := strategy.Fit("classic", strategy.Snapshot{Self: 1, Balance: me.Balance, MaxAuctionShare: 0.2, Catalogue: b.arena.Catalogue()})
	if err != nil {
		b.t.Fatal(err)
	}
	b.Board.Load(func(v *state.View) { v.Policy, v.Plan, v.Opening = policy, new(policy.Plan()), &me.Balance })
}

// direct tells the Chef of a phase, and gives it a moment.
func (b *chefBench) direct(phase game.Phase) {
	b.endPhase()
	b.Board.Load(func(v *state.View) { v.Phase = phase })
	ctx, cancel := context.WithCancel(b.t.Context())
	b.orders, b.endPhase = directive{ctx: ctx, view: b.Board.View(), notes: "Turn 0: quiet."}, cancel
	b.tell(b.orders)
}

func (b *chefBench) tell(message any) {
	b.crew.Chef.Send(message)
	time.Sleep(900 * time.Millisecond)
	synctest.Wait()
}

func (b *chefBench) play(phases ...game.Phase) {
	for _, phase := range phases {
		b.reach(phase)
		b.direct(phase)
	}
}

// calls lists the calls of one kind that reached the game.
func chefCalls[C game.Call](b *chefBench) (calls []C) {
	for _, audited := range b.arena.Audit(1).Calls {
		if call, ok := audited.Call.(C); ok {
			calls = append(calls, call)
		}
	}
	return calls
}

// story is the Chef's steps, as "action source outcome".
func (b *chefBench) story() (steps []string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, r := range b.records {
		if step, ok := r.(record.Step); ok {
			steps = append(steps, step.Action+" "+string(step.Source)+" "+string(step.Outcome))
		}
	}
	return steps
}

func (b *chefBench) announced() []int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.ready)
}

func (b *chefBench) allowLoss(share float64) {
	settings := b.Settings.Get()
	settings.Limits.EditLoss = share
	b.Settings.Set(settings)
}

// chefScript answers each phase with the given arguments, or in words.
func chefScript(analysis, bidEdits, menuEdits string) llmtest.Script {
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
