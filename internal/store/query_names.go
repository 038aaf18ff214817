package store

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

const (
	maxChoices = 25
	// maxShownName is in characters. A rival may call itself anything.
	maxShownName = 80
	// ingredientTurns is how many auctions back an ingredient's name is looked for.
	ingredientTurns = 100
)

// Named is something that can be asked for by name.
type Named struct {
	ID   int    `json:"id,omitempty"` // ingredients have none
	Name string `json:"name"`
}

// NameError is a name that fits several things, or none.
type NameError struct {
	Kind      string  `json:"kind"`
	Given     string  `json:"given"`
	Ambiguous bool    `json:"ambiguous"`
	Choices   []Named `json:"choices"` // those that fit; or, if none does, some of those there are
}

func newNameError(kind, given string, ambiguous bool, choices []Named) *NameError {
	return &NameError{Kind: kind, Given: given, Ambiguous: ambiguous, Choices: choices[:min(len(choices), maxChoices)]}
}

func (e *NameError) Error() string {
	if e.Ambiguous {
		return fmt.Sprintf("%q fits more than one %s", e.Given, e.Kind)
	}
	return fmt.Sprintf("no %s is known as %q", e.Kind, e.Given)
}

// Restaurant finds a restaurant by its id, its name, or a part of its name that
// fits no other. Otherwise it gives a *NameError.
func (q Query) Restaurant(ctx context.Context, given string) (Named, error) {
	restaurants, err := q.restaurants(ctx)
	if err != nil {
		return Named{}, err
	}
	// A number is always an id, so that a rival cannot pose as another by its name.
	id, err := strconv.Atoi(strings.TrimSpace(given))
	if err != nil {
		return pickByName("restaurant", given, restaurants)
	}
	if i := slices.IndexFunc(restaurants, func(r Named) bool { return r.ID == id }); i >= 0 {
		return restaurants[i], nil
	}
	return Named{}, newNameError("restaurant", given, false, restaurants)
}

func (q Query) restaurants(ctx context.Context) ([]Named, error) {
	sel, err := q.inTurnOrLatest(ctx, snapshots.name, 0)
	if err != nil {
		return nil, err
	}
	return selectEach(ctx, sel.then("ORDER BY restaurant_id"),
		func(r *Named) columns { return columns{{"restaurant_id", &r.ID}, {"name", &r.Name}} },
		func(r Named) Named { return Named{r.ID, Shorten(r.Name, maxShownName)} })
}

func (q Query) ingredient(ctx context.Context, given string) (string, error) {
	latest, err := q.rowsOf(prices.name).number(ctx, "MAX(turn_id)")
	if err != nil {
		return "", err
	}
	sel := q.rowsOf(prices.name).where("turn_id >", latest-ingredientTurns).then("ORDER BY ingredient")
	ingredients, err := selectAll(ctx, sel, func(i *Named) columns { return columns{{"DISTINCT ingredient", &i.Name}} })
	if err != nil {
		return "", err
	}
	found, err := pickByName("ingredient", given, ingredients)
	return found.Name, err
}

func pickByName(kind, given string, all []Named) (Named, error) {
	var whole, partly []Named
	wanted := game.Fold(given)
	for _, candidate := range all {
		if name := game.Fold(candidate.Name); name == wanted {
			whole = append(whole, candidate)
		} else if strings.Contains(name, wanted) {
			partly = append(partly, candidate)
		}
	}
	fits := whole
	if len(fits) == 0 {
		fits = partly
	}
	switch len(fits) {
	case 0:
		return Named{}, newNameError(kind, given, false, all)
	case 1:
		return fits[0], nil
	}
	return Named{}, newNameError(kind, given, true, fits)
}
