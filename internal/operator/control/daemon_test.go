package control_test

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/arena"
	"github.com/brigata-di-cucina/cucina/internal/arena/server"
	"github.com/brigata-di-cucina/cucina/internal/arena/world"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/operator/control"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/testkit/pgtest"
	"github.com/brigata-di-cucina/cucina/internal/testkit/rig"
)

func smallMatch(turns int) server.Config {
	return server.Config{Setup: arena.Setup{Seed: 1, Seats: 3, Customers: 30, Recipes: world.Recipes(1, 20)}, Turns: turns}
}

func apply(t *testing.T, p *rig.Process, e control.Edit) control.Result {
	t.Helper()
	result, err := p.Daemon.Control().Apply(e, control.Terminal)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestACapForTwoTurnsHoldsThroughARestartAndCostsWhatWasForecast(t *testing.T) {
	t.Parallel()
	rig.Simulate(t, rig.Config{Arena: smallMatch(4), Database: true}, func(t *testing.T, r *rig.Rig) {
		r.Start().AwaitView(func(v state.View) bool { return len(v.Catalogue.Recipes()) > 0 })
		if early, err := r.Daemon.Control().Preview(edit("MAX_PRICE=20")); err != nil || *early.ProfitAfter >= *early.ProfitBefore {
			t.Errorf("before the match, the preview says %v (%v)", early.Sentences(), err)
		}
		r.Until(1, game.Waiting)
		planned := int(math.Round(r.Board.View().Plan.Forecast.Profit()))
		r.Until(1, game.Serving)
		r.AwaitView(func(v state.View) bool { return v.Phase == game.Serving })
		capped := control.Edit{Set: map[string]string{"MAX_PRICE": "20"}, Turns: 2}
		preview, err := r.Daemon.Control().Preview(capped)
		result := apply(t, r.Process, capped)
		if err != nil || *result.ProfitBefore != planned || *result.ProfitAfter > planned/2 || *preview.ProfitAfter != *result.ProfitAfter {
			t.Errorf("the plan expects %d, the preview says %v (%v), and the change %v", planned, preview.Sentences(), err, result.Sentences())
		}
		var dearest []int
		for turn := 2; turn <= 4; turn++ {
			r.Until(turn, game.Serving)
			dearest = append(dearest, slices.Max(r.Board.View().Menu.Prices()))
			if turn == 2 {
				r.Kill()
				r.Start()
			}
		}
		if dearest[0] > 20 || dearest[1] > 20 || dearest[2] <= 20 {
			t.Errorf("the dearest dishes of turns 2 to 4 cost %v", dearest)
		}
	})
}

func TestAPauseStaysWithItsGameAndTheReleasedFileIsTakenOverOnce(t *testing.T) {
	t.Parallel()
	rig.Simulate(t, rig.Config{Arena: smallMatch(1), Database: true}, func(t *testing.T, r *rig.Rig) {
		released := "# Written by `cucina set`.\nMAX_BID=\"9\"\n"
		if err := os.WriteFile(filepath.Join(r.Settings.DataDir, "overrides-1.env"), []byte(released), 0o600); err != nil {
			t.Fatal(err)
		}
		match, practice := r.Settings.Game.BaseURL, "http://practice.test"
		r.Settings.Game.BaseURL = practice
		apply(t, r.Start(), edit("PAUSED=on"))
		r.Kill()

		r.Settings.Game.BaseURL = match
		r.Start().AwaitStream()
		if turns := r.Play(); turns[0].Served == 0 || r.Live.Get().Bounds.MaxBid != 0 {
			t.Errorf("the practice's settings followed us: %+v", r.Live.Get())
		}

		r.Settings.Game.BaseURL = practice
		if got := r.Start().Live.Get(); !got.Paused || got.Bounds.MaxBid != 9 {
			t.Errorf("back in practice, the settings are %+v", got)
		}
	})
}

func TestWhatWasSetReachesAStandbyWithItsOwnFolderThroughAnOutage(t *testing.T) {
	t.Parallel()
	postgres := pgtest.New(t)
	address := postgres.NewDatabase(t)
	r := rig.Loopback(t, rig.Config{Arena: smallMatch(1), Settings: func(s *config.Settings) {
		s.DatabaseURL, s.DataDir = config.Secret(address), t.TempDir()
	}})
	r.Start().AwaitStream()
	apply(t, r.Process, edit("MAX_PRICE=300", "MIN_BID=2"))

	postgres.Stop()
	wantText(t, apply(t, r.Process, edit("PAUSED=on", "MIN_BID")).Warnings, "the database does not answer")
	r.Kill()
	first := r.Start()
	if !first.Live.Get().Paused {
		t.Fatal("a restart while the database was down lost the pause")
	}
	first.AwaitStream()
	postgres.Start(t)

	r.Settings.DataDir = t.TempDir()
	for { // the first daemon tries the database again by itself
		if left, _ := control.LeftSet(t.Context(), r.Settings); left["PAUSED"] != "" {
			break
		}
		time.Sleep(50 * time.Millisecond)
	}
	standby := r.Start()
	first.Kill()
	standby.AwaitStream()
	if got := standby.Board.View().Operator; !got.Paused || got.Bounds.MaxPrice != 300 || got.Bounds.MinBid != 0 {
		t.Errorf("the standby plays by %+v", got)
	}
}

func TestACapCountedInTurnsOutlivesARestartWithNoDatabaseButNotAReset(t *testing.T) {
	t.Parallel()
	noDatabase := func(s *config.Settings) {
		s.DataDir = t.TempDir()
		if err := os.Mkdir(filepath.Join(s.DataDir, store.FileName), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	rig.Simulate(t, rig.Config{Arena: smallMatch(4), Settings: noDatabase}, func(t *testing.T, r *rig.Rig) {
		r.Until(1, game.Waiting)
		apply(t, r.Process, control.Edit{Set: map[string]string{"MAX_PRICE": "20"}, Turns: 9})
		r.Until(2, game.Speaking)
		match := r.Board.Moment().Match
		r.Kill()
		r.Start()
		r.Until(2, game.Serving)
		if view := r.Board.View(); slices.Max(view.Menu.Prices()) > 20 || view.Match == match {
			t.Errorf("in %s, which was %s, the menu is %v", view.Match, match, view.Menu)
		}
		r.Arena.Reset()
		r.Until(3, game.Serving)
		if view := r.Board.View(); view.Turn != 1 || slices.Max(view.Menu.Prices()) <= 20 {
			t.Errorf("in turn %d after the reset, the menu is %v", view.Turn, view.Menu)
		}
	})
}
