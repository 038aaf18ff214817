package report

import (
	"context"
	"maps"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/store"
)

// field is every restaurant in a turn and in the one before it. It tells where
// customers who did not come to us may have gone.
type field struct {
	us          int
	before, now map[int]store.Standing
}

// readField is empty unless fewer customers came than were forecast.
func (e evidence) readField(ctx context.Context, q store.Query) (f field, err error) {
	if e.report == nil || len(e.earlier) == 0 || !e.open() || float64(e.report.Orders) >= e.report.Forecast.Customers {
		return f, nil
	}
	f.us = q.Match.TeamID
	if f.before, err = standingsByID(ctx, q, e.earlier[0].Turn); err != nil {
		return f, err
	}
	f.now, err = standingsByID(ctx, q, e.turn)
	return f, err
}

// shifts says what changed since the turn before. These are facts, not proven causes.
func (f field) shifts() []string {
	var sentences []string
	var before, now, mostGained, gainer int
	for _, id := range slices.Sorted(maps.Keys(f.now)) {
		was, is := f.before[id].Customers, f.now[id].Customers
		if id == f.us || was == nil || is == nil {
			continue
		}
		if before, now = before+*was, now+*is; *is-*was > mostGained {
			mostGained, gainer = *is-*was, id
		}
	}
	if before+now > 0 {
		sentences = append(sentences, sprintf("The rivals had %s in all, against %d in the turn before.", count(now, "customer"), before))
	}
	if was, is := f.before[gainer], f.now[gainer]; mostGained > 0 {
		sentences = append(sentences, sprintf("%q gained the most, from %d to %d: its menu had %s, and before that %s.",
			store.Shorten(is.Name, 60), *was.Customers, *is.Customers, menuInBrief(is), menuInBrief(was)))
	}
	if was, is := f.before[f.us], f.now[f.us]; is.Us && is.Reputation < was.Reputation {
		sentences = append(sentences, sprintf("Our reputation fell from %d to %d.", was.Reputation, is.Reputation))
	}
	return sentences
}

func menuInBrief(s store.Standing) string {
	if s.Dishes == 0 {
		return "no dishes"
	}
	return sprintf("%s at a median of %d", count(s.Dishes, "dish"), s.MedianPrice)
}
