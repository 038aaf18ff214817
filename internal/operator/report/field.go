package report

import (
	"context"
	"maps"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/store"
)

// rivalsShifts says how the rivals fared since the reference turn, if fewer customers came
// to us than were forecast. These are facts, not proven causes.
func (e evidence) rivalsShifts(ctx context.Context, q store.Query) ([]string, error) {
	if e.report == nil || e.reference == nil || !e.open() || float64(e.report.Orders) >= e.report.Forecast.Customers {
		return nil, nil
	}
	before, err := standingsByID(ctx, q, e.reference.turn)
	if err != nil {
		return nil, err
	}
	now, err := standingsByID(ctx, q, e.turn)
	return field{q.Match.TeamID, e.reference.turn, before, now}.shifts(), err
}

// field is every restaurant in a turn and in an earlier one.
type field struct {
	us, earlierTurn int
	before, now     map[int]store.Standing
}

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
	if was, is := f.before[gainer], f.now[gainer]; mostGained > 0 {
		sentences = append(sentences, sprintf("%q gained the most customers since %s, from %d to %d: its menu had %s, and before that %s.",
			store.Shorten(is.Name, 60), turnName(f.earlierTurn), *was.Customers, *is.Customers, menuInBrief(is), menuInBrief(was)))
	}
	if before+now > 0 {
		sentences = append(sentences, sprintf("The rivals had %s in all, against %d in %s.", count(now, "customer"), before, turnName(f.earlierTurn)))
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
