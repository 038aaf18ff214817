package router

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// Each case is what the router learns, and then where it thinks it is: the
// match, the round, the turn and the phase, with a ? if it would ask the server.
func TestPosition(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ learns, want string }{
		"a plain turn":              {"start 5, closed_bid, waiting", "m1 r1 t5 waiting"},
		"ids skip":                  {"start 7, stopped, start 9", "m1 r2 t9 speaking"},
		"speaking is announced":     {"start 5, speaking", "m1 r1 t5 speaking"},
		"a start comes again":       {"start 5, waiting, start 5", "m1 r1 t5 waiting"},
		"it comes again much later": {"start 5, stopped, start 5", "m1 r1 t5 stopped"},
		"an old phase comes again":  {"start 5, serving, waiting", "m1 r1 t5 serving?"},
		"the start is missed":       {"start 5, stopped, closed_bid", "m1 r2 t6 closed_bid?"},
		"and ids skipped meanwhile": {"start 5, stopped, closed_bid, turn 7", "m1 r2 t7 closed_bid"},
		"the start is empty":        {"start 5, stopped, start 0, turn 6", "m1 r2 t6 speaking"},
		"a new database":            {"gap, probe serving, turn 80", "m1 r1 t80 serving"},
		"a short gap":               {"start 5, serving, gap, probe serving, turn 5", "m1 r1 t5 serving"},
		"a gap of one whole turn":   {"start 5, serving, gap, probe serving, turn 6", "m1 r2 t6 serving"},
		"a gap over a turn's end":   {"start 5, serving, gap, probe closed_bid, turn 6", "m1 r2 t6 closed_bid"},
		"a reset":                   {"start 5, stopped, reset, reset, start 1", "m2 r4 t1 speaking"},
		"a reset is missed":         {"start 5, stopped, start 1", "m2 r2 t1 speaking"},
		"so is the start after it":  {"start 5, stopped, closed_bid, about 1", "m2 r3 t1 closed_bid"},
		"missed after turn 1":       {"start 1, stopped, gap, start 1", "m2 r2 t1 speaking"},
		"and its start too":         {"start 1, stopped, closed_bid, about 1, waiting, turn 1", "m2 r3 t1 waiting"},
		"an estimate is rechecked":  {"gap, probe closed_bid, about 2, waiting", "m1 r1 t2 waiting?"},
		"a skip is not a reset":     {"start 3, gap, probe closed_bid, about 2, waiting, turn 3", "m1 r1 t3 waiting"},
	} {
		p := &position{match: 1}
		for step := range strings.SplitSeq(c.learns, ", ") {
			p.learn(step)
		}
		got := fmt.Sprintf("m%d r%d t%d %s", p.match, p.round, p.turn, p.phase)
		if p.unsure() {
			got += "?"
		}
		if got != c.want {
			t.Errorf("%s: %s: got %q, want %q", name, c.learns, got, c.want)
		}
	}
}

func (p *position) learn(step string) {
	verb, argument, _ := strings.Cut(step, " ")
	turn, _ := strconv.Atoi(argument)
	switch verb {
	case "start":
		p.started(turn)
	case "reset":
		p.reset()
	case "gap":
		p.doubt()
	case "probe":
		p.moveTo(game.Phase(argument))
	case "turn":
		p.located(turn)
	case "about":
		p.estimated(turn)
	default:
		p.entered(game.Phase(verb))
	}
}
