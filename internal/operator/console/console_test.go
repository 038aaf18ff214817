package console_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/operator/report/live"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/play/actor"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/internal/testkit/sample"
	"github.com/brigata-di-cucina/cucina/internal/testkit/storetest"
)

var match = sample.Small("m1")

func TestStatusFollowsTheBoardAndTheLiveFlags(t *testing.T) {
	t.Parallel()
	k := newKitchen(t, nil).open().serve(match)
	settings := k.Settings.Get()
	settings.Flags.Scalping = true
	k.Settings.Set(settings)

	type status struct {
		Turn, Balance, Rank int
		Phase               string
		Connected           bool
		Flags               map[string]bool
	}
	equal(t, fetch[status](k, "/api/status", http.StatusOK), status{
		Turn: 4, Phase: "serving", Balance: 6000 + 800, Rank: 2, Connected: true,
		Flags: map[string]bool{
			"ENABLE_MARKET_BUYING": true, "ENABLE_MARKET_SELLING": false, "ENABLE_SCALPING": true,
			"ENABLE_PROACTIVE_OUTREACH": false, "ENABLE_EMERGENCY_BUY": false,
		},
	})
}

func TestHealthIsDownOnlyWhenTurnsAreAtRisk(t *testing.T) {
	t.Parallel()
	const key = "sk-model-secret"
	for name, c := range map[string]struct {
		spoil        func(*kitchen)
		status, part string
	}{
		"all is well": {func(*kitchen) {}, "ok", ""},
		"no stream":   {func(k *kitchen) { k.Board.Load(func(v *state.View) { v.Connected = false }) }, "down", "stream"},
		"silent stream": {func(k *kitchen) {
			k.Board.Load(func(v *state.View) { v.LastHeartbeat = time.Now().Add(-time.Minute) })
		}, "down", "stream"},
		"stuck agent":   {func(k *kitchen) { k.setAgents(actor.Health{Name: "chef", Running: true, Busy: time.Minute}) }, "down", "chef"},
		"failing model": {func(k *kitchen) { k.Journal.Add(record.ModelCall{Agent: game.Chef, Error: "401 for " + key}) }, "degraded", "model"},
		"unused model": {func(k *kitchen) {
			for _, source := range []game.Source{game.FromFallback, game.FromModel, game.FromFallback, game.FromModel, game.FromFallback} {
				k.Journal.Add(record.Step{Agent: game.Chef, Source: source, Action: "menu_review", Outcome: record.Done})
			}
		}, "degraded", "model"},
		"refused menu":   {refuseTheMenu, "degraded", "play"},
		"failing policy": {func(k *kitchen) { k.Faults["policy"] = func() error { return errors.New("it panicked on " + key) } }, "degraded", "policy"},
		"no database":    {failToWrite, "degraded", "database"},
		"stalled scrape": {func(k *kitchen) { k.scrapeAge.Store(int64(time.Hour)) }, "degraded", "scraper"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			k := newKitchen(t, nil, func(s *config.Settings) { s.LLM.Live, s.LLM.APIKey = true, key }).open().serve(match)
			c.spoil(k)
			code := map[bool]int{true: http.StatusServiceUnavailable, false: http.StatusOK}[c.status == "down"]
			health := fetch[struct {
				Status string
				Parts  []struct {
					Name, Detail string
					OK           bool
				}
			}](k, "/healthz", code)

			var failing []string
			for _, part := range health.Parts {
				if !part.OK {
					failing = append(failing, part.Name)
				}
				if strings.Contains(part.Detail, key) {
					t.Errorf("the key shows in %q", part.Detail)
				}
			}
			equal(t, []string{health.Status, strings.Join(failing, " ")}, []string{c.status, c.part})
		})
	}
}

func refuseTheMenu(k *kitchen) {
	k.Board.Load(func(v *state.View) {
		v.Menu, v.Failures = nil, map[game.Tool]string{game.ToolSaveMenu: "Menu troppo lungo"}
	})
}

func TestPlayNamesTheStepThatFailsInHealthAndMetrics(t *testing.T) {
	t.Parallel()
	k := newKitchen(t, nil).open().serve(match)
	contains(t, k.request(http.MethodGet, "/metrics").body, "\ncucina_play_ok 1\n", `cucina_health_ok{part="play"} 1`)
	refuseTheMenu(k)
	contains(t, k.request(http.MethodGet, "/healthz").body, `"step":"menu"`, "no menu was saved: Menu troppo lungo")
	contains(t, k.request(http.MethodGet, "/metrics").body,
		"\ncucina_play_ok 0\n", `cucina_play_step_ok{step="menu"} 0`, `cucina_play_step_ok{step="bids"} 1`, `cucina_health_ok{part="play"} 0`)
}

func TestARestartKeepsTheAnnouncementsAndEachAgentsLastStep(t *testing.T) {
	t.Parallel()
	s := storetest.New(t)
	match.Write(t, s)
	at := game.Moment{Match: match.ID, Turn: 2}
	check(t, s.Write(t.Context(), record.Message{Moment: at, Text: "Prezzo massimo: 150", Route: record.AnnouncementRoute}))
	k := newKitchen(t, s).serve(match).open()
	k.Journal.Add(record.Message{Moment: k.Board.Moment(), Text: "Pausa pranzo", Route: record.AnnouncementRoute})

	contains(t, fetch[live.Status](k, "/api/status", http.StatusOK).Text(), "- Turn 4: Pausa pranzo\n  - Turn 2: Prezzo massimo: 150")
	agents := fetch[struct {
		Agents []struct{ Last store.Decision }
	}](k, "/api/live", http.StatusOK).Agents
	equal(t, agents[slices.Index(game.Crew, game.PR)].Last.Outcome, record.Blocked)
	equal(t, agents[slices.Index(game.Crew, game.Brigata)].Last.Action, "serve_dish")
	equal(t, agents[slices.Index(game.Crew, game.Maitre)].Last.Detail, "Zuppa dell’Orbita 3")
}

func failToWrite(k *kitchen) {
	k.Journal.Add(record.Match{ID: "m1"})
	ctx, cancel := context.WithCancel(k.t.Context())
	defer cancel()
	go func() { _ = k.Journal.Serve(ctx) }()
	eventually(k.t, "a write fails", func() bool { return k.Journal.Stats().Error != "" })
}

func TestMetricsCountWhatHappened(t *testing.T) {
	t.Parallel()
	k := newKitchen(t, nil).open().serve(match)
	k.setAgents(actor.Health{Name: "chef", Depth: 3, Delay: 250 * time.Millisecond, Restarts: 2})
	for _, ticket := range match.Tickets(4)[1:] {
		k.Journal.Add(record.Step{
			Moment: k.Board.Moment(), At: ticket.CookingAt, Took: 250 * time.Millisecond, Outcome: record.Done,
			Action: "prepare_dish", IsCall: true, Arguments: fmt.Appendf(nil, `{"dish_name":%q}`, ticket.Dish),
		})
	}
	for range 2 { // a ticket may be recorded again
		for _, ticket := range match.Tickets(4) {
			k.Journal.Add(record.Service{Match: "m1", Turn: 4, Ticket: ticket})
		}
	}
	k.Journal.Add(record.Step{Agent: game.Chef, Source: game.FromFallback, Action: "closed_bid", IsCall: true, Outcome: record.Refused})
	k.Journal.Add(record.ModelCall{Agent: game.PR, PromptTokens: 700, CompletionTokens: -1})
	k.Log.Named("maitre").Error("broken")
	k.Log.Named("maitre").Info("fine")

	contains(t, k.request(http.MethodGet, "/metrics").body,
		"\ncucina_balance 6800\n", "\ncucina_rank 2\n", "\ncucina_heartbeat_age_seconds ",
		`cucina_orders_total{outcome="served"} 2`, `cucina_orders_total{outcome="not_understood"} 1`, `cucina_orders_total{outcome="out_of_stock"} 0`,
		`cucina_reaction_seconds_sum{stage="order_to_cooking"} 0.5`, `cucina_reaction_seconds_sum{stage="ready_to_served"} 2`,
		`cucina_mailbox_depth{agent="chef"} 3`, `cucina_mailbox_delay_seconds{agent="chef"} 0.25`, `cucina_restarts_total{agent="chef"} 2`,
		`cucina_errors_total{agent="maitre"} 1`, `cucina_tokens_total{agent="pr",kind="prompt"} 700`,
		`cucina_decisions_total{agent="chef",source="fallback"} 1`, `cucina_tool_calls_total{outcome="refused",tool="closed_bid"} 1`)
}

func TestABusyPortIsOneWarningAndIsTakenOnceFree(t *testing.T) {
	t.Parallel()
	holder, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	k := newKitchen(t, nil, func(s *config.Settings) { s.HTTPAddr = holder.Addr().String() })
	k.start()
	warnings := func() int { return k.logs.FilterMessage("console_unavailable").Len() }
	eventually(t, "a warning", func() bool { return warnings() > 0 })
	check(t, holder.Close())

	equal(t, k.awaitListener().request(http.MethodGet, "/api/status").code, http.StatusOK)
	equal(t, warnings(), 1)
}

func TestWithNoAddressNothingListens(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		k := newKitchen(t, nil, func(s *config.Settings) { s.HTTPAddr = "" })
		k.start()
		ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
		defer cancel()
		if url, err := k.console.URL(ctx); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("it listens on %q", url)
		}
	})
}

func TestTheLiveFrameNeedsNoDatabaseAndStaysSmall(t *testing.T) {
	t.Parallel()
	busy := match
	busy.Orders = 500
	k := newKitchen(t, nil).open().serve(busy)
	at := k.Board.Moment()
	k.Journal.Add(record.Step{Moment: game.Moment{Match: "earlier"}, Agent: game.Brigata, Source: game.FromRules})
	k.Journal.Add(record.Step{Moment: at, Agent: game.Brigata, Source: game.FromRules, Outcome: record.Refused})
	for range 500 {
		k.Journal.Add(record.Step{Moment: at, At: time.Now(), Agent: game.Brigata, Source: game.FromRules, Outcome: record.Done})
	}

	live := fetch[struct {
		Service struct {
			Served, Revenue int
			Lanes           map[string]struct{ Tickets []game.Ticket }
		}
		Plan   struct{ Outcome game.Forecast }
		Agents []struct{ Rules int }
		Steps  []store.Decision
	}](k, "/api/live", http.StatusOK)
	equal(t, live.Plan.Outcome, game.Forecast{Customers: 500, Served: 499, Revenue: 499 * 400, Spend: 250, Waste: 50})
	equal(t, len(live.Service.Lanes["paid"].Tickets), 30)
	equal(t, live.Agents[3].Rules, 501)
	equal(t, len(live.Steps), 26)
	equal(t, live.Steps[25].Outcome, record.Refused) // which the 500 after it did not push out

	contains(t, fetch[struct{ Error string }](k, "/api/turns", http.StatusServiceUnavailable).Error, "the database is not answering")
}

func TestStoredRoutesPageAndRefuseBadParameters(t *testing.T) {
	t.Parallel()
	s := storetest.New(t)
	match.Write(t, s)
	k := newKitchen(t, s).open().serve(match)

	turns := fetch[store.Page[store.TurnLine]](k, "/api/turns?limit=1&offset=1", http.StatusOK)
	equal(t, turns.Items, []store.TurnLine{store.NewTurnLine(match.Summary(2))})
	equal(t, fetch[store.Page[store.Letter]](k, "/api/messages?flagged=true", http.StatusOK).Total, 3)
	for path, code := range map[string]int{
		"/api/turns/2": 200, "/api/turns/9": 404, "/api/turns/two": 400, "/api/turns?offset=-1": 400,
		"/api/messages?limit=99999999999999999999": 400, "/js/": 404, "/nothing": 404,
	} {
		if r := k.request(http.MethodGet, path); r.code != code {
			t.Errorf("%s answered %d, want %d: %s", path, r.code, code, r.body)
		}
	}
}

func TestABrowserKeepsThePagesFilesOnlyUnderTheirVersion(t *testing.T) {
	t.Parallel()
	k := newKitchen(t, nil).open()
	page := k.request(http.MethodGet, "/")
	script := regexp.MustCompile(`src="(v/\w+/js/main.js)"`).FindStringSubmatch(page.body)[1]
	for path, want := range map[string]string{"/": "no-cache", "/" + script: "immutable", "/v/older/js/main.js": "no-cache", "/shared/dom.js": "no-cache"} {
		reply := k.request(http.MethodGet, path)
		equal(t, reply.code, http.StatusOK)
		contains(t, reply.header.Get("Cache-Control"), want)
	}
	equal(t, k.request(http.MethodGet, "/v/older/js/").code, http.StatusNotFound)
}

func TestOnlyThisSiteCanConfirm(t *testing.T) {
	t.Parallel()
	k := newKitchen(t, nil, withApprovals).open().serve(match)
	id, outcome := k.propose(t.Context(), "Buonasera")
	confirm := fmt.Sprintf("/api/approvals/%d/confirm", id)
	contains(t, k.request(http.MethodGet, "/api/approvals").body, "Buonasera")

	equal(t, k.request(http.MethodPost, confirm, "Origin", "https://rival.example").code, http.StatusForbidden)
	equal(t, k.request(http.MethodPost, confirm, "Host", "rival.example", "Origin", "http://rival.example").code, http.StatusForbidden)
	equal(t, k.request(http.MethodGet, confirm).code, http.StatusNotFound)
	equal(t, k.request(http.MethodPost, "/api/approvals/first/confirm").code, http.StatusBadRequest)
	equal(t, len(k.Guard.Pending()), 1)

	equal(t, k.request(http.MethodPost, confirm, "Origin", k.url).code, http.StatusNoContent)
	check(t, <-outcome)
	equal(t, k.request(http.MethodPost, confirm).code, http.StatusConflict)
	equal(t, k.callsMade(), []game.Call{game.SendMessage{RecipientID: 2, Text: "Buonasera"}})
}
