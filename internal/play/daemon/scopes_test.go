package daemon_test

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/arena/blog"
	"github.com/brigata-di-cucina/cucina/internal/arena/server"
	"github.com/brigata-di-cucina/cucina/internal/arena/world"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/operator/control"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/internal/testkit/rig"
	"github.com/brigata-di-cucina/cucina/internal/testkit/storetest"
)

// gameChange is one way in which the game changes under a daemon.
type gameChange struct {
	round     int // of the first game, with phase: when it ends
	phase     game.Phase
	firstTurn int // the second game's
	otherSeed bool
	otherHost bool
	down      bool // the daemon is stopped meanwhile
	noGameID  bool // its checkpoint is as a release left it
}

func everyGameChange() map[string]gameChange {
	all := map[string]gameChange{}
	for round := 1; round <= 2; round++ {
		for _, phase := range game.Phases {
			for _, firstTurn := range []int{1, 2, 3, 40} {
				for _, c := range []gameChange{{}, {otherSeed: true}, {down: true}, {down: true, otherSeed: true}, {down: true, otherHost: true}, {down: true, noGameID: true}} {
					c.round, c.phase, c.firstTurn = round, phase, firstTurn
					if round > 1 || phase != game.Speaking || c.otherSeed || c.otherHost { // else the two games are alike in all that we have seen
						all[fmt.Sprintf("%+v", c)] = c
					}
				}
			}
		}
	}
	return all
}

func TestAnotherGameIsANewMatchWithNothingCarriedOver(t *testing.T) {
	t.Parallel()
	var quick []string
	for _, c := range []gameChange{
		{round: 1, phase: game.ClosedBid, firstTurn: 1, down: true},
		{round: 1, phase: game.Stopped, firstTurn: 2, down: true, otherHost: true},
		{round: 1, phase: game.Speaking, firstTurn: 1, otherSeed: true},
		{round: 2, phase: game.Serving, firstTurn: 1, otherSeed: true},
		{round: 1, phase: game.Waiting, firstTurn: 40},
		{round: 1, phase: game.Stopped, firstTurn: 2, down: true, noGameID: true},
	} {
		quick = append(quick, fmt.Sprintf("%+v", c))
	}
	for name, change := range inThisRun(everyGameChange(), quick...) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			first := plainGame(change.round, server.Limit{Limits: game.Limits{MaxPrice: 60}})
			first.Database, first.Arena.Seats, first.Arena.Customers = change.down, 3, 30
			rig.Simulate(t, first, func(t *testing.T, r *rig.Rig) { playGameChange(t, r, first.Arena, change) })
		})
	}
}

func playGameChange(t *testing.T, r *rig.Rig, next server.Config, change gameChange) {
	r.Until(change.round, change.phase)
	time.Sleep(10 * time.Second)
	before, balances := r.Board.Moment().Match, map[int]int{}
	for _, turn := range append(r.Audit().Turns, r.Tally()) {
		balances[turn.Turn] = turn.Balance
	}
	if change.down {
		r.Kill()
	}
	if change.noGameID {
		forgetTheGame(t, r)
	}
	if next.Turns, next.FirstTurn, next.Differences, next.WaitForClients = 1, change.firstTurn, nil, true; change.otherSeed {
		next.Seed, next.Recipes = 9, world.Recipes(9, 20)
	}
	if r.ReplaceArena(next); change.otherHost {
		r.Settings.Game.BaseURL = r.Host("other")
	}
	if change.down {
		r.Start()
	}
	turn := r.Play()[0]
	wantFlawless(t, turn)
	view := r.Board.View()
	if view.Match == before || !view.Limits.IsZero() || slices.Max(view.Menu.Prices()) <= 60 || len(view.Snapshot.History) > 0 || turn.Refused > 1 {
		t.Errorf("match %s followed %s, with the limits %v and %d turns of history: %+v", view.Match, before, view.Limits.Describe(), len(view.Snapshot.History), turn)
	}
	for _, match := range rig.Records[record.Match](r.Process) {
		if match.ID != before && match.ID != view.Match {
			t.Errorf("match %s is neither game's", match.ID)
		}
	}
	for _, s := range rig.Records[record.Summary](r.Process) {
		if want := map[string]int{before: balances[s.Summary.Turn], view.Match: turn.Balance}[s.Match]; s.Summary.Balance != want {
			t.Errorf("turn %d of %s has a balance of %d, want %d", s.Summary.Turn, s.Match, s.Summary.Balance, want)
		}
	}
}

// forgetTheGame leaves the checkpoint as a release would have written it.
func forgetTheGame(t *testing.T, r *rig.Rig) {
	t.Helper()
	db := storetest.SQL(t, store.Options{Dir: r.Settings.DataDir})
	if _, err := db.Exec(`UPDATE checkpoints SET game_id = '', state = json_remove(state, '$.marks')`); err != nil {
		t.Fatal(err)
	}
}

func TestTheSameMatchIsResumedWithItsHistory(t *testing.T) {
	t.Parallel()
	for name, meanwhile := range inThisRun(map[string]func(*testing.T, *rig.Rig){
		"nothing":                func(*testing.T, *rig.Rig) {},
		"a release's checkpoint": forgetTheGame,
		"practice on another server": func(t *testing.T, r *rig.Rig) {
			settings := r.Settings
			r.Settings.Game.BaseURL = r.Host("practice")
			r.Start().AwaitStream()
			time.Sleep(5 * time.Second)
			r.Kill()
			r.Settings = settings
		},
	}, "a release's checkpoint", "practice on another server") {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := plainGame(2)
			c.Database = true
			rig.Simulate(t, c, func(t *testing.T, r *rig.Rig) {
				r.Until(1, game.Stopped)
				time.Sleep(10 * time.Second)
				match := r.Board.Moment().Match
				r.Kill()
				meanwhile(t, r)
				r.Await(2, game.Speaking)
				r.Start()
				r.Await(2, game.ClosedBid)
				if view := r.Board.View(); view.Match != match || len(view.Snapshot.History) != 1 {
					t.Errorf("match %s followed %s, and its plan rests on %d turns", view.Match, match, len(view.Snapshot.History))
				}
				wantFlawless(t, r.Play()[1])
			})
		})
	}
}

func TestThePlanIsMadeAgainWhenTheHistoryArrives(t *testing.T) {
	t.Parallel()
	rig.Simulate(t, plainGame(2), func(t *testing.T, r *rig.Rig) {
		r.Until(2, game.Speaking)
		r.Kill()
		r.Start() // with no database, so the history must be scraped
		r.Await(2, game.ClosedBid)
		plans := steps(r, record.PlanAction)
		if history := r.Board.View().Snapshot.History; len(history) != 1 || history[0].Bids == nil || history[0].Meals == nil || len(plans) > 4 {
			t.Errorf("after %d plans, the last rests on %+v", len(plans), history)
		}
		wantFlawless(t, r.Play()[1])
	})
}

func TestAPauseInPracticeDoesNotFollowUsToAnotherServer(t *testing.T) {
	t.Parallel()
	c := plainGame(1)
	c.Database = true
	rig.Simulate(t, c, func(t *testing.T, r *rig.Rig) {
		r.Until(1, game.Waiting)
		if _, err := r.Daemon.Control().Apply(control.Edit{Set: map[string]string{"PAUSED": "on"}}, control.Page); err != nil {
			t.Fatal(err)
		}
		r.Kill()
		r.ReplaceArena(c.Arena)
		r.Settings.Game.BaseURL = r.Host("contest")
		r.Start().AwaitStream()
		wantFlawless(t, r.Play()[0])
	})
}

func TestARestartDuringAPauseLeavesTheDoorClosed(t *testing.T) {
	t.Parallel()
	c := plainGame(1)
	c.Settings, c.Arena.Seats = func(s *config.Settings) { s.Paused = true }, 3
	rig.Simulate(t, c, func(t *testing.T, r *rig.Rig) {
		for _, phase := range game.Phases[1:] {
			r.Until(1, phase)
			time.Sleep(15 * time.Second)
			r.Kill()
			r.Start()
			if time.Sleep(5 * time.Second); phase != game.Serving && r.Board.Moment().Phase != phase {
				t.Errorf("%s was taken for %s", phase, r.Board.Moment().Phase)
			}
		}
		for _, call := range r.Calls(game.ToolSetOpen) {
			if call.Call != (game.SetOpen{}) {
				t.Errorf("the door was opened at %s", call.At)
			}
		}
	})
}

func TestAPausedDaemonThatIsRestartedServesThoseWhoWait(t *testing.T) {
	t.Parallel()
	rig.Simulate(t, busyGame(1), func(t *testing.T, r *rig.Rig) {
		r.Until(1, game.Serving)
		time.Sleep(11 * time.Second)
		r.Kill()
		r.Settings.Paused = true
		r.Start()
		wantFlawless(t, r.Play()[0])
	})
}

func TestATurnWhoseAuctionLeftNoTraceIsNotTakenForTheLast(t *testing.T) {
	t.Parallel()
	c := plainGame(2)
	c.Database = true
	rig.Simulate(t, c, func(t *testing.T, r *rig.Rig) {
		r.Until(1, game.Stopped)
		time.Sleep(10 * time.Second)
		match := r.Board.Moment().Match
		r.Kill()
		r.Await(2, game.Serving)
		r.Start()
		time.Sleep(10 * time.Second)
		if got, want := r.Board.Moment(), (game.Moment{Match: match, Turn: 2, Phase: game.Serving}); got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	})
}

func TestAnotherGamesBlogReplacesTheProfiles(t *testing.T) {
	t.Parallel()
	siteOf := func(names ...string) *blog.Blog {
		var customers []world.Customer
		for _, name := range names {
			customers = append(customers, world.Customer{Name: name, Profile: game.Profile{Archetype: game.Sage}})
		}
		return blog.New(customers)
	}
	var site atomic.Pointer[blog.Blog]
	site.Store(siteOf("Ada Quill", "Ugo Moro"))
	c := plainGame(2)
	c.Database, c.BlogSite = true, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { site.Load().ServeHTTP(w, r) })
	rig.Simulate(t, c, func(t *testing.T, r *rig.Rig) {
		r.Until(1, game.Waiting)
		r.Kill()
		site.Store(siteOf("Ada Quill", "Nina Vela"))
		r.ReplaceArena(c.Arena)
		r.Start().AwaitStream()
		r.Until(2, game.ClosedBid)
		if names := slices.Sorted(maps.Keys(r.Board.View().Snapshot.Profiles)); !slices.Equal(names, []string{"ada quill", "nina vela"}) {
			t.Errorf("the plan rests on the profiles of %q", names)
		}
	})
}

func TestAProxys404AtStartIsWaitedOut(t *testing.T) {
	t.Parallel()
	var up atomic.Bool
	c := plainGame(1)
	c.Wrap = quirk(func(w http.ResponseWriter, r *http.Request, _ http.Handler) bool {
		if !up.Load() {
			http.NotFound(w, r)
		}
		return !up.Load()
	}).wrap
	rig.Simulate(t, c, func(t *testing.T, r *rig.Rig) {
		r.Start()
		time.Sleep(20 * time.Second)
		up.Store(true)
		r.AwaitStream()
		wantFlawless(t, r.Play()[0])
		if said := r.Logs.FilterMessage("stream_down").All(); !strings.Contains(fmt.Sprint(said[0].ContextMap()), "waits for the game") {
			t.Errorf("it said %v", said[0].ContextMap())
		}
	})
}
