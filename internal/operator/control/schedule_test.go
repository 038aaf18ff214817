package control_test

import (
	"errors"
	"testing"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/operator/control"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
)

func (n *night) applyFor(turns int, words ...string) []string {
	n.t.Helper()
	e := edit(words...)
	e.Turns = turns
	result, err := n.Apply(e, control.Terminal)
	n.must(err)
	return result.Sentences()
}

func (n *night) wantCapIn(match string, turn int, phase game.Phase, want int) {
	n.t.Helper()
	n.match.Moment = game.Moment{Match: match, Turn: turn, Phase: phase}
	if n.Advance(); n.live.Get().Bounds.MaxPrice != want {
		n.t.Errorf("in %s of turn %d of %s the cap is %d, want %d", phase, turn, match, n.live.Get().Bounds.MaxPrice, want)
	}
}

func TestTurnsAreCountedFromTheFirstWhoseMenuCanStillChange(t *testing.T) {
	for phase, first := range map[game.Phase]int{game.Speaking: 3, game.ClosedBid: 3, game.Waiting: 3, game.Serving: 4, game.Stopped: 4} {
		n := newNight(t, "MAX_PRICE=900")
		n.match.Phase = phase
		wantText(t, n.applyFor(2, "MAX_PRICE=400"), "900 -> 400", control.Timed{Turns: 2, FirstTurn: first, LastTurn: first + 1}.When())
		if phase == game.Serving {
			n.wantCapIn("m", 3, phase, 900)
		}
		n.wantCapIn("m", first, game.Waiting, 400)
		n.restart()
		n.wantCapIn("m", first+1, game.Serving, 400)
		n.wantCapIn("m", first+2, game.Speaking, 900)
	}
}

func TestWhenAChangeEndsTheValueBeneathItHoldsAgain(t *testing.T) {
	n := newNight(t)
	n.apply("MAX_PRICE=500")
	n.applyFor(3, "MAX_PRICE=300")
	n.applyFor(1, "MAX_PRICE=400")
	for i, want := range []int{400, 300, 300, 500} {
		n.wantCapIn("m", 3+i, game.Serving, want)
	}
	n.applyFor(5, "MAX_PRICE=200")
	wantText(t, n.Settings(), "[{200 5 7 11 terminal}]")
	wantText(t, n.apply("MAX_PRICE"), "500 -> none", "It ends the change to 200 in turns 7 to 11")
	n.wantCapIn("m", 7, game.Speaking, 0)
}

func TestAChangeCountedInTurnsStaysInItsMatch(t *testing.T) {
	n := newNight(t)
	n.apply("MAX_BID=9")
	n.applyFor(5, "MAX_PRICE=400")
	for turn := range 6 {
		n.wantCapIn("next", turn, game.Speaking, 0)
	}
	if n.live.Get().Bounds.MaxBid != 9 {
		t.Error("a change with no end did not outlive the match")
	}
}

func TestTurnsAreNotCountedUntilTheGameHasBeenHeard(t *testing.T) {
	n := newNight(t)
	n.match.Sure = false // the moment is an old checkpoint's
	wantText(t, n.applyFor(2, "MAX_PRICE=400"), "the first 2 turns played")
	n.match.Sure = true
	for i, want := range []int{400, 400, 0} {
		n.wantCapIn("next", 1+i, game.Speaking, want)
	}
}

func TestAnEditThatWouldGoWrongInALaterTurnIsRefused(t *testing.T) {
	n := newNight(t, "MAX_PRICE=200")
	n.applyFor(2, "MAX_PRICE=900")
	for want, e := range map[string]control.Edit{
		"300 is above MAX_PRICE": edit("MIN_PRICE=300"),
		"from 1 to":              {Set: map[string]string{"PAUSED": "on"}, Turns: -1},
		"whole number":           {Set: map[string]string{"MAX_BID": "x"}, Turns: 1},
		"what is unset":          {Unset: []string{"MAX_PRICE"}, Turns: 1},
	} {
		_, err := n.Apply(e, control.Page)
		if _, bad := errors.AsType[*config.Error](err); !bad {
			t.Errorf("%+v: got %v", e, err)
		}
		wantText(t, err, want)
	}
}
