package rules

import (
	"cmp"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// Pace sets the game against the clock.
type Pace struct {
	Speed  float64                      // everything takes 1/Speed of the real game's time
	Phases map[game.Phase]time.Duration // lengths by the clock, in place of the rules' own
	// Lockstep makes the result independent of how long clients take. Only their
	// cooking follows the clock. All else stands still, and jumps ahead at fixed
	// points: through the arrivals as serving begins, and to each phase's end.
	// A client's customers wait until serving is over.
	Lockstep bool
}

// Scale turns a time in the real game into one on the clock.
func (p Pace) Scale(d time.Duration) time.Duration { return time.Duration(float64(d) / p.Speed) }

// Length is how long a phase of the turn in play lasts, by the clock.
func (g *Game) Length(phase game.Phase) time.Duration {
	return cmp.Or(g.setup.Pace.Phases[phase], g.setup.Pace.Scale(g.terms.lengths[phase]))
}

// arrivals is how long customers keep coming: half of serving, as in the real game.
func (g *Game) arrivals() time.Duration { return g.Length(game.Serving) / 2 }

// Advance moves the game's clock on to now. Customers arrive and give up, and
// dishes become ready, each at its own time however late the call.
func (g *Game) Advance(now time.Time) {
	passed := now.Sub(g.now)
	if g.paused {
		g.stoves.postpone(passed)
		g.postponeDishes(passed)
	}
	if g.paused || g.setup.Pace.Lockstep {
		g.agenda.postpone(passed)
	}
	g.agenda.Run(now)
	g.stoves.Run(now)
	g.now = now
}

func (g *Game) postponeDishes(by time.Duration) {
	for _, r := range g.restaurants {
		for _, p := range r.kitchen {
			if !p.Ready {
				p.Complete = p.Complete.Add(by)
			}
		}
	}
}

// Pause stops the game's clock, or starts it again. Calls are taken either way.
func (g *Game) Pause(paused bool) { g.paused = paused }

// Paused reports whether the game's clock is stopped.
func (g *Game) Paused() bool { return g.paused }

// NextDue is when Advance next has something to do, or latest if that comes first.
func (g *Game) NextDue(latest time.Time) time.Time {
	switch {
	case g.paused:
		return latest
	case g.setup.Pace.Lockstep:
		return g.stoves.Soonest(latest)
	}
	return g.agenda.Soonest(latest)
}

// After calls do once a time of the real game has passed, unless the turn has stopped by then.
func (g *Game) After(delay time.Duration, do func(now time.Time)) {
	g.after(&g.agenda, g.setup.Pace.Scale(delay), func() { do(g.now) })
}

func (g *Game) after(agenda *Agenda, delay time.Duration, do func()) {
	agenda.Add(g.now.Add(delay), func(at time.Time) {
		g.now = at
		do()
	})
}

// jump plays the next stretch of a game in lockstep at once.
func (g *Game) jump(stretch time.Duration) {
	if now := g.now; g.setup.Pace.Lockstep {
		g.agenda.postpone(-stretch)
		g.agenda.Run(now)
		g.now = now
	}
}

func (g *Game) jumpThroughArrivals() { g.jump(g.arrivals()) }

func (g *Game) jumpToPhaseEnd() {
	if g.phase == game.Serving {
		g.jump(g.Length(g.phase) - g.arrivals())
	} else {
		g.jump(g.Length(g.phase))
	}
}
