package control

import (
	"maps"
	"slices"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
)

// override is a value that was set, and when it holds. It is stored as JSON.
type override struct {
	Value string `json:"value"`
	Via   Via    `json:"via"`
	// Turns is 0 for a value that holds until it is unset. Any other holds only in
	// Match, from FirstTurn. Both are empty until a match is under way.
	Turns     int    `json:"turns,omitempty"`
	Match     string `json:"match,omitempty"`
	FirstTurn int    `json:"first_turn,omitempty"`
}

// place is a turn of a match.
type place struct {
	match string
	turn  int
}

// placeOf takes the break after a turn for the next one, so that a change is in
// force before its first turn is planned.
func placeOf(moment game.Moment) place {
	if moment.Phase == game.Stopped {
		moment.Turn++
	}
	return place{moment.Match, moment.Turn}
}

// firstOpen is the first turn whose menu can still change. It is zero until the
// game has said where it stands.
func (m Match) firstOpen() place {
	switch {
	case !m.Sure || m.Match == "" || m.Turn == 0:
		return place{}
	case m.Phase == game.Serving || m.Phase == game.Stopped:
		return place{m.Match, m.Turn + 1}
	}
	return place{m.Match, m.Turn}
}

func (o override) lastTurn() int { return o.FirstTurn + o.Turns - 1 }

// countFrom starts the count of turns, unless it has started.
func (o *override) countFrom(first place) {
	if o.Turns > 0 && o.Match == "" {
		o.Match, o.FirstTurn = first.match, first.turn
	}
}

func (o override) holds(at place) bool {
	return o.Match == "" || o.Match == at.match && o.FirstTurn <= at.turn && at.turn <= o.lastTurn()
}

func (o override) ended(at place) bool {
	return o.Match != "" && at.match != "" && (o.Match != at.match || at.turn > o.lastTurn())
}

// entry is one setting's overrides, of which the last that holds is in force.
// One that is empty is kept, so that an older copy cannot bring back what was unset.
type entry struct {
	// Revision is the time of the last change, in microseconds. Of two copies, the
	// one with the higher revision counts.
	Revision  int64      `json:"revision"`
	Overrides []override `json:"overrides"`
}

// schedule is all that was set, by setting. It is copied, never changed.
type schedule map[string]entry

// at returns the values that hold in a turn.
func (s schedule) at(turn place) config.Overrides {
	values := config.Overrides{}
	for name, e := range s {
		for _, o := range e.Overrides {
			if o.holds(turn) {
				values[name] = o.Value
			}
		}
	}
	return values
}

// remaining lists a setting's overrides that hold, or are yet to.
func (s schedule) remaining(name string, now place) []override {
	return slices.DeleteFunc(slices.Clone(s[name].Overrides), func(o override) bool { return o.ended(now) })
}

// with replaces a setting's overrides.
func (s schedule) with(name string, overrides []override) schedule {
	return s.merge(schedule{name: {max(time.Now().UnixMicro(), s[name].Revision+1), overrides}})
}

// merge takes the newer of two copies of each entry.
func (s schedule) merge(other schedule) schedule {
	merged := schedule{}
	maps.Copy(merged, s)
	for name, e := range other {
		if e.Revision > merged[name].Revision {
			merged[name] = e
		}
	}
	return merged
}

func (s schedule) same(other schedule) bool {
	return maps.EqualFunc(s, other, func(a, b entry) bool { return a.Revision == b.Revision })
}

// rewritten passes each override through edit, which may change it, or drop it by returning false.
func (s schedule) rewritten(edit func(*override) (keep bool)) schedule {
	for name, e := range s {
		var kept []override
		for _, o := range e.Overrides {
			if edit(&o) {
				kept = append(kept, o)
			}
		}
		if !slices.Equal(kept, e.Overrides) {
			s = s.with(name, kept)
		}
	}
	return s
}

// turningPoints lists now, and the later turns in which something begins or ends.
func (s schedule) turningPoints(now place) []place {
	points := []place{now}
	for name := range s {
		for _, o := range s.remaining(name, now) {
			if o.Match != "" {
				points = append(points, place{o.Match, max(o.FirstTurn, now.turn)}, place{o.Match, o.lastTurn() + 1})
			}
		}
	}
	return points
}
