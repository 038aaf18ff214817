package maitre

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/brigata"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/llm"
	"github.com/brigata-di-cucina/cucina/internal/platform/tracing"
)

const (
	// shortlistLength is the most dishes that are shown with their ingredients.
	shortlistLength = 8
	// modelPatience leaves time to cook for a customer who waits a minute.
	modelPatience = 20 * time.Second
	textBytes     = 1000
)

// modelAnswer is the JSON that soul.md asks for.
type modelAnswer struct {
	Dish         string   `json:"dish"`
	Intolerances []string `json:"intolerances"`
}

// readByModel lets the model choose from a shortlist. It can add to the
// intolerances that the rules found, and cannot take any away.
func (m maitre) readByModel(ctx context.Context, ticket game.Ticket, reading brigata.Reading) brigata.Reading {
	view := m.Board.View()
	shortlist := candidates(view.Catalogue, view.Me.Menu, ticket.Order)
	ctx, cancel := context.WithTimeout(ctx, max(m.ModelPatience(modelPatience), time.Second))
	defer cancel()
	var answer modelAnswer
	err := m.Model.JSON(ctx, game.Maitre, m.Soul(), m.prompt(ticket, shortlist), &answer)
	if err == nil {
		reading, err = answer.checked(view.Catalogue, shortlist, ticket.Order, reading)
	}
	if err != nil {
		m.Log.Warn("order_not_read", zap.String("order", ticket.Order), zap.Error(err), tracing.Field(ctx))
		reading.Source = game.FromFallback
	}
	return reading
}

// candidates is the dishes of the menu whose words are most like the order's. It
// is the whole menu if that is short, or if the order shares no word with any
// dish, as when it is in another language.
func candidates(catalogue *game.Catalogue, menu game.Menu, text string) []game.Recipe {
	offMenu := func(recipe game.Recipe) bool { return len(menu) > 0 && menu.Price(recipe.Name) == 0 }
	likely, all := slices.DeleteFunc(catalogue.Shortlist(text), offMenu), slices.DeleteFunc(slices.Clone(catalogue.Recipes()), offMenu)
	if len(likely) == 0 || len(all) <= shortlistLength {
		return all
	}
	return likely[:min(len(likely), shortlistLength)]
}

func (m maitre) prompt(ticket game.Ticket, shortlist []game.Recipe) string {
	var prompt strings.Builder
	prompt.WriteString("Dishes it may be:\n")
	for _, recipe := range shortlist {
		prompt.WriteString("- " + recipe.Name)
		if len(shortlist) <= shortlistLength {
			fmt.Fprintf(&prompt, " [%s]", strings.Join(recipe.Ingredients.Names(), ", "))
		}
		prompt.WriteString("\n")
	}
	if profile, ok := m.Intel.Profile(ticket.Customer); ok {
		encoded, _ := json.Marshal(profile) // it holds only strings
		fmt.Fprintf(&prompt, "\nThe customer's profile: %s\n", encoded)
	}
	fmt.Fprintf(&prompt, "\nThe order:\n%s", llm.Quote(llm.Clip(ticket.Order, textBytes)))
	return prompt.String()
}

func (a modelAnswer) checked(catalogue *game.Catalogue, shortlist []game.Recipe, text string, reading brigata.Reading) (brigata.Reading, error) {
	dish, _, _ := strings.Cut(a.Dish, " [") // a model may copy the list's whole line
	recipe, _ := catalogue.Dish(dish)
	doubtful := false
	for _, said := range a.Intolerances {
		for _, name := range ingredientsMeant(catalogue, recipe, said) {
			switch {
			case slices.Contains(reading.Intolerances, name):
			case bearsOut(text, recipe, name):
				reading.Intolerances = append(reading.Intolerances, name)
			case recipe.Ingredients[name] > 0:
				doubtful = true
			}
		}
	}
	switch {
	case a.Dish == "":
	case !slices.ContainsFunc(shortlist, func(listed game.Recipe) bool { return listed.Name == recipe.Name }):
		return reading, errors.New("the model chose a dish that was not on the shortlist")
	case doubtful:
		return reading, errors.New("the model names an intolerance to the dish that the order does not bear out")
	case game.MentionsIntolerance(text) && len(reading.Intolerances) == 0 && !a.quotes(text):
		return reading, errors.New("the order speaks of an intolerance, and nobody could tell to what")
	}
	reading.Dish, reading.Source = recipe.Name, game.FromModel
	return reading, nil
}

// bearsOut reports whether an order gives ground for an intolerance. One is
// remembered for the match, so a model's invention would cost later orders too.
func bearsOut(text string, dish game.Recipe, ingredient string) bool {
	const shortestWord = 4
	return game.MentionsIntolerance(text) || slices.ContainsFunc(strings.Fields(game.Fold(ingredient)), func(word string) bool {
		return len(word) >= shortestWord && strings.Contains(game.Fold(text), word) && !strings.Contains(game.Fold(dish.Name), word)
	})
}

// quotes reports whether one of the model's intolerances is in the customer's own
// words. That accounts for an intolerance to something that no recipe has.
func (a modelAnswer) quotes(text string) bool {
	return slices.ContainsFunc(a.Intolerances, func(said string) bool {
		return game.Fold(said) != "" && strings.Contains(game.Fold(text), game.Fold(said))
	})
}

// ingredientsMeant lists every ingredient that the model's words could name, since
// it may repeat the customer's: a misspelt name, or "salt" for one of the dish's salts.
func ingredientsMeant(catalogue *game.Catalogue, dish game.Recipe, said string) []string {
	if name, ok := catalogue.Ingredient(said); ok {
		return []string{name}
	}
	names := catalogue.IngredientsNear(said)
	for _, name := range dish.Ingredients.Names() {
		if strings.Contains(" "+game.Fold(name)+" ", " "+game.Fold(said)+" ") {
			names = append(names, name)
		}
	}
	return names
}
