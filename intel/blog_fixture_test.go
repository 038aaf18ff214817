package intel_test

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/agents"
	"github.com/brigata-di-cucina/cucina/intel"
	"github.com/brigata-di-cucina/cucina/internal/arena/blog"
	"github.com/brigata-di-cucina/cucina/internal/arena/world"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/llm"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/internal/testkit/llmtest"
	"github.com/brigata-di-cucina/cucina/internal/testkit/memnet"
	"github.com/brigata-di-cucina/cucina/internal/testkit/storetest"
)

// newsroom is the arena's blog, the real Stagista and a blog reader between
// them. Make it inside a synctest bubble.
type newsroom struct {
	t        *testing.T
	network  *memnet.Network
	site     *blog.Blog
	board    *state.State
	archive  *intel.Archive
	settings config.Settings
	store    *store.Store // down, unless a test replaces it
	reader   *intel.Blog
	stop     func()

	mu        sync.Mutex
	visits    []blogVisit
	overrides map[string]http.HandlerFunc
}

type blogVisit struct {
	path string
	at   time.Time
}

func newNewsroom(t *testing.T, customers ...world.Customer) *newsroom {
	n := &newsroom{
		t: t, network: memnet.New(t), site: blog.New(customers), board: state.New(1), archive: intel.NewArchive(1),
		settings: config.Defaults(), store: storetest.Open(t, store.Options{Dir: "/dev/null/cucina"}),
		overrides: map[string]http.HandlerFunc{},
	}
	n.settings.BlogURL = n.network.Serve("blog", n)
	n.archive.StartMatch("m")
	n.board.Load(func(v *state.View) {
		v.Match, v.Turn = "m", 3
		v.Catalogue = game.NewCatalogue([]game.Recipe{{Name: "Zuppa", Ingredients: game.Stock{"Sale di Luna": 1}}})
	})
	return n
}

func blogSages(count int) []world.Customer {
	customers := make([]world.Customer, count)
	for i := range customers {
		customers[i] = world.Customer{Name: fmt.Sprintf("Ugo D'Àrgo-%d", i), Profile: game.Profile{Archetype: game.Sage}}
	}
	return customers
}

func (n *newsroom) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	n.mu.Lock()
	n.visits = append(n.visits, blogVisit{r.URL.Path, time.Now()})
	override := n.overrides[r.URL.Path]
	n.mu.Unlock()
	if override != nil {
		override(w, r)
		return
	}
	n.site.ServeHTTP(w, r)
}

func (n *newsroom) override(path string, handler http.HandlerFunc) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.overrides[path] = handler
}

func (n *newsroom) visited(prefix string) []blogVisit {
	n.mu.Lock()
	defer n.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(n.visits), func(v blogVisit) bool { return !strings.HasPrefix(v.path, prefix) })
}

func (n *newsroom) Add(record.Record) {}

func (n *newsroom) useModel(script llmtest.Script) *llmtest.Server {
	model := llmtest.New(script)
	n.settings.LLM = llmtest.Settings(n.network.Serve("model", model))
	return model
}

// read starts a new reader, and gives it some time.
func (n *newsroom) read(span time.Duration) {
	settings, transport := config.NewLive(n.settings), n.network.Transport()
	souls, err := agents.LoadSouls("")
	if err != nil {
		n.t.Fatal(err)
	}
	journal := store.NewJournal(n.store, zap.NewNop())
	n.reader = intel.NewBlog(intel.BlogOptions{
		Settings: settings, Transport: transport, Board: n.board.Board, Archive: n.archive, Store: n.store, Journal: journal, Log: zap.NewNop(),
		Extractor: agents.NewStagista(&agents.Kitchen{
			Board: n.board, Souls: souls, Journal: n, Log: zap.NewNop(),
			Model: llm.New(llm.Options{Settings: settings, Transport: transport, Moment: n.board.Moment}),
		}),
	})
	ctx, cancel := context.WithCancel(n.t.Context())
	var serving sync.WaitGroup
	serving.Go(func() { _ = n.reader.Serve(ctx) })
	serving.Go(func() { _ = journal.Serve(ctx) })
	n.stop = func() {
		cancel()
		serving.Wait()
		last, done := context.WithTimeout(context.Background(), time.Second)
		defer done()
		_ = journal.Flush(last) // most tests have no database
	}
	n.t.Cleanup(n.stop)
	time.Sleep(span)
}

func (n *newsroom) nudge(span time.Duration) {
	n.reader.Nudge()
	time.Sleep(span)
}

var blogCrowds = game.Fact{Turn: 3, Kind: game.DemandShift, Subject: game.AboutCustomers, Factor: 5, Confidence: 0.6}
