package control_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/operator/control"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

const key = "the-team-key"

// night is a Control with a real env file and data folder.
type night struct {
	*control.Control
	t       *testing.T
	dir     string
	live    *config.Live
	match   control.Match
	logs    *observer.ObservedLogs
	records []record.Record
	sent    []game.SendMessage
	refusal error
}

func newNight(t *testing.T, lines ...string) *night {
	t.Helper()
	n := &night{t: t, dir: t.TempDir(), match: control.Match{
		Moment: game.Moment{Match: "m", Turn: 3, Phase: game.Speaking}, Sure: true,
		Catalogue: game.NewCatalogue([]game.Recipe{
			{Name: "Pasta, Stelle e Fagioli", Ingredients: game.Stock{"Fagioli Lunari": 1, "Sale": 1}},
			{Name: "Caffè dell'Abisso", Ingredients: game.Stock{"Carne di Drago": 1, "Sale": 1}},
		}),
		Restaurants: []game.Restaurant{{ID: 1, Name: "Ours"}, {ID: 7, Name: "Da Rivale"}},
	}}
	n.write(lines...)
	n.restart()
	return n
}

func (n *night) Add(r record.Record) { n.records = append(n.records, r) }

func (n *night) write(lines ...string) {
	content := fmt.Sprintf("%s\nTEAM_ID=1\nTEAM_API_KEY=%s\nDATA_DIR=%s\n", strings.Join(lines, "\n"), key, filepath.Join(n.dir, "data"))
	n.must(os.WriteFile(filepath.Join(n.dir, "env"), []byte(content), 0o600))
}

func (n *night) restart() {
	loaded, err := config.Load(config.Source{EnvFile: filepath.Join(n.dir, "env"), Service: true, Strategy: control.CheckStrategy})
	n.must(err)
	core, logs := observer.New(zap.InfoLevel)
	n.live, n.logs = config.NewLive(loaded.Settings), logs
	n.Control = control.New(control.Options{
		Settings: n.live, Loaded: loaded, Journal: n, Log: zap.New(core),
		Match: func() control.Match { return n.match },
		Send: func(_ context.Context, call game.SendMessage) error {
			n.sent = append(n.sent, call)
			return n.refusal
		},
	})
}

func (n *night) must(err error) {
	n.t.Helper()
	if err != nil {
		n.t.Fatal(err)
	}
}

// edit reads NAME=VALUE as a set, and NAME as an unset.
func edit(words ...string) control.Edit {
	e := control.Edit{Set: map[string]string{}}
	for _, word := range words {
		if name, value, set := strings.Cut(word, "="); set {
			e.Set[name] = value
		} else {
			e.Unset = append(e.Unset, word)
		}
	}
	return e
}

func (n *night) apply(words ...string) []string {
	n.t.Helper()
	result, err := n.Apply(edit(words...), control.Terminal)
	n.must(err)
	return result.Sentences()
}

func wantText(t *testing.T, got any, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(fmt.Sprint(got), phrase) {
			t.Errorf("no %q in: %v", phrase, got)
		}
	}
}

func TestAChangeIsPreviewedAppliedKeptAndUndone(t *testing.T) {
	n := newNight(t, "MAX_PRICE=900")
	words := []string{" max-price =300", "BANNED_DISHES= caffe dell’abisso ;PASTA,  STELLE e fagioli", "paused=YES"}
	preview, err := n.Preview(edit(words...))
	if err != nil || n.live.Get().Paused || len(n.records) > 0 {
		t.Fatalf("the preview failed (%v), or changed something", err)
	}
	if diff := cmp.Diff(preview.Sentences(), n.apply(words...)); diff != "" {
		t.Error(diff)
	}
	wantText(t, preview.Sentences(), "MAX_PRICE: 900 -> 300 (source: set). It takes hold now", "no dish to sell")
	wantText(t, n.records, "MAX_PRICE: 900 -> 300")
	wantText(t, n.logs.FilterMessage("setting_changed").All()[1].ContextMap(), "from:900", "to:300", "via:terminal")

	want := game.Limits{MaxPrice: 300, BannedDishes: []string{"Caffè dell'Abisso", "Pasta, Stelle e Fagioli"}, Sources: map[string]game.LimitSource{
		"max_price": game.FromOperator, "Caffè dell'Abisso": game.FromOperator, "Pasta, Stelle e Fagioli": game.FromOperator,
	}}
	for range 2 {
		if diff := cmp.Diff(want, n.live.Get().Bounds); diff != "" || !n.live.Get().Paused {
			t.Errorf("paused is %t, and the bounds differ: %s", n.live.Get().Paused, diff)
		}
		wantText(t, n.Settings(), "{MAX_PRICE 300 set ")
		n.restart()
	}

	wantText(t, n.apply("MAX_PRICE", "BANNED_DISHES=", "PAUSED", "MIN_BID"), "300 -> 900", "env:1", "MIN_BID was not changed by `set`")
	n.restart()
	if got := n.live.Get(); got.Paused || got.Bounds.MaxPrice != 900 || got.Bounds.BannedDishes != nil {
		t.Errorf("not undone: %+v", got)
	}
}

func TestABadEditChangesNothingAndSaysWhy(t *testing.T) {
	n := newNight(t, "MIN_PRICE=100", "MAX_BID=5")
	n.apply("MAX_BID=50", "MIN_BID=10")
	before := n.live.Get()
	for word, want := range map[string]string{
		"MAX_PRICE=cheap":                        "whole number",
		"MAX_PRICE=":                             "give it a value",
		"MAX_PRICE=99":                           "100 is above MAX_PRICE, which is 99",
		"MAX_BID":                                "10 is above MAX_BID, which is 5",
		"MAX_PRIZE=1":                            "did you mean MAX_PRICE?",
		"paused=off":                             "named twice",
		"BANNED_DISHES=abisso":                   "nearest are Caffè dell'Abisso;",
		"BANNED_INGREDIENTS=Sale;Carne di Draco": "nearest are Carne di Drago;",
		"BANNED_INGREDIENTS=draco":               "nearest are Carne di Drago;",
		"BANNED_INGREDIENTS=Sale, Drago":         "separated by ;",
		"STRATEGY=classik":                       "did you mean classic?",
		"STRATEGY=exec:/bin/true":                "only be named in the env file",
		`STRATEGY= "EXEC:/bin/true"`:             "only be named in the env file",
		"SOULS_DIR=/tmp":                         "names a folder",
		"REGOLO_BASE_URL=http://127.0.0.1:9":     "not a live setting",
		"HTTPS_PROXY=http://127.0.0.1:9":         "not a live setting",
		"TEAM_API_KEY=" + key:                    "not a live setting",
		"LLM_MODEL=" + key:                       "one of our keys",
		"LLM_MODEL=m\nSTRATEGY=exec:/bin/true":   "invisible character",
		"LLM_MODE=live":                          "no model to use",
	} {
		_, err := n.Apply(edit("PAUSED=on", word), control.Page)
		if _, bad := errors.AsType[*config.Error](err); !bad || strings.Contains(err.Error(), key) {
			t.Errorf("%s: got %v", word, err)
		}
		wantText(t, err, want)
	}
	for range 2 {
		if diff := cmp.Diff(before, n.live.Get()); diff != "" {
			t.Error(diff)
		}
		n.restart()
	}
}

func TestEverySettingThatIsListedCanBeSetToWhatItShows(t *testing.T) {
	n := newNight(t, `LLM_MODEL='a "quoted" \ #name'`, "LLM_TEMPERATURE=0.3")
	before := n.live.Get()
	for _, setting := range n.Settings() {
		wantText(t, n.apply(setting.Name+"="+setting.Value), setting.Name+" stays")
	}
	n.write()
	n.restart()
	if diff := cmp.Diff(before, n.live.Get()); diff != "" || n.Fault() != nil {
		t.Error(diff, n.Fault())
	}
}

func TestAChangeSaysWhenItTakesHold(t *testing.T) {
	for _, test := range []struct {
		phase      game.Phase
		word, want string
	}{
		{game.ClosedBid, "MAX_BID=9", "this turn is planned again"},
		{game.Waiting, "MAX_BID=9", "next turn"},
		{game.Waiting, "MAX_PRICE=9", "this turn's menu"},
		{game.Serving, "MAX_PRICE=9", "no new menu during service"},
		{game.Stopped, "STRATEGY=classic", "the next turn is planned"},
		{game.Serving, "PAUSED=on", "now: the door closes"},
		{game.ClosedBid, "PAUSED=on", "shrinks to one unit"},
		{game.Stopped, "ENABLE_SCALPING=on", "takes hold now."},
	} {
		n := newNight(t)
		n.match.Phase = test.phase
		result, err := n.Preview(edit(test.word))
		n.must(err)
		wantText(t, result.Sentences(), test.want)
	}
}

func TestABanSetBeforeTheRecipesAreReadIsCheckedLater(t *testing.T) {
	n := newNight(t)
	recipes := n.match.Catalogue
	n.match.Catalogue = game.NewCatalogue(nil)
	wantText(t, n.apply("BANNED_INGREDIENTS=Sael"), "unchecked")
	n.must(n.Fault())
	n.match.Catalogue = recipes
	wantText(t, n.Fault(), `no ingredient named "Sael"; the nearest are Sale`)
	n.apply("PAUSED=on") // the old slip does not stand in its way
	n.apply("BANNED_INGREDIENTS")
	n.must(n.Fault())
}

func TestAReloadKeepsWhatWasSetAndCannotContradictIt(t *testing.T) {
	n := newNight(t)
	n.apply("MAX_PRICE=300")
	for line, want := range map[string]string{"MIN_PRICE=400": "above MAX_PRICE, which is 300 (set)", "BANNED_DISHES=Pizza": `no dish named "Pizza"`} {
		n.write(line, "PAUSED=on")
		_, err := n.Reload()
		wantText(t, err, want)
		wantText(t, n.Fault(), "last good settings", want)
		if n.live.Get().Paused {
			t.Error("part of a refused edit took hold")
		}
	}

	n.write("MAX_PRICE=500", "MAX_BID=9", "HTTP_ADDR=off", "https_proxy=http://me:hunter2@127.0.0.1:9")
	result, err := n.Reload()
	n.must(errors.Join(err, n.Fault()))
	wantText(t, result.Sentences(), "MAX_BID: none -> 9", "HTTP_ADDR: 127.0.0.1:8790 ->", "it stays 300", "cucina unset MAX_PRICE")
	wantText(t, n.apply("MAX_PRICE"), "300 -> 500")
}

func TestNoFaultInTheSavedOverridesStopsPlay(t *testing.T) {
	n := newNight(t, "MIN_PRICE=400")
	n.must(os.Mkdir(filepath.Join(n.dir, "data"), 0o700))
	saved := "\ufeffPAUSED = on\r\nMAX_PRICE=300\r\nMAX_BID=lots\r\nSTRATEGY=exec:/bin/true\r\nGAME_BASE_URL=http://127.0.0.1:9\r\ntorn"
	n.must(os.WriteFile(filepath.Join(n.dir, "data", "overrides-1.env"), []byte(saved), 0o600))
	n.restart()
	if got := n.live.Get(); !got.Paused || got.Bounds.MaxPrice != 0 || got.Strategy != "adaptive" || got.Game.BaseURL != "" {
		t.Errorf("in force: %+v", got)
	}
	wantText(t, n.Fault(), "above MAX_PRICE", "MAX_BID", "STRATEGY", "GAME_BASE_URL", ".env:6")
}

func TestAPauseHoldsEvenIfItCannotBeSaved(t *testing.T) {
	n := newNight(t)
	n.must(os.WriteFile(n.live.Get().DataDir, nil, 0o600))
	wantText(t, n.apply("PAUSED=on"), "will not survive a restart")
	wantText(t, n.Fault(), "will not survive a restart")
	if !n.live.Get().Paused {
		t.Error("not paused")
	}
}

func TestChangesMadeAtOnceAreAllKept(t *testing.T) {
	n := newNight(t)
	var editors sync.WaitGroup
	for _, word := range []string{"MAX_PRICE=1", "MAX_BID=2", "MAX_MENU_SIZE=3"} {
		editors.Go(func() { _, _ = n.Apply(edit(word), control.Page); n.Settings() })
	}
	editors.Wait()
	n.restart()
	if got := n.live.Get().Bounds; got.MaxPrice != 1 || got.MaxBid != 2 || got.MaxMenuSize != 3 {
		t.Errorf("got %+v", got)
	}
}

func TestSayStoresOnlyWhatWasSent(t *testing.T) {
	n := newNight(t)
	for want, message := range map[string]control.Message{
		"empty": {7, " \n"}, "at most 1000": {7, strings.Repeat("è", 1001)}, "our own": {1, "hi"}, "no restaurant 8": {8, "hi"},
	} {
		_, err := n.Say(t.Context(), message, control.Chat)
		wantText(t, err, want)
	}
	say := func() error {
		_, err := n.Say(t.Context(), control.Message{Rival: 7, Text: " No deal. "}, control.Chat)
		return err
	}
	n.match.Phase = game.Stopped
	wantText(t, say(), "between turns")
	n.match.Phase, n.refusal = game.Serving, errors.New("blocked")
	wantText(t, say(), "blocked")
	if len(n.sent) != 1 || len(n.records) > 0 {
		t.Fatalf("sent %v, and stored %v", n.sent, n.records)
	}

	n.refusal = nil
	n.must(say())
	if line := n.records[0].(record.Message); !line.Outgoing || line.Route != record.OperatorRoute || line.RivalName != "Da Rivale" || line.Text != "No deal." {
		t.Errorf("stored %+v", line)
	}
}
