package gameapi

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/transform"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/game/loose"
)

// What a recipe is taken to have when the server does not say: the middle of the real ones.
const (
	usualCookingMs = 9000
	usualPrestige  = 60
)

type wireRecipe struct {
	Name              string `also:"dishName,dish"`
	PreparationTimeMs string `also:"prepTimeMs,cookingTimeMs"` // it may name another unit
	Ingredients       any
	Prestige          *int
}

// readRecipe reads one row. Without guess, a row that lacks its cooking time or
// its prestige is an error too.
func readRecipe(row wireRecipe, guess bool) (game.Recipe, error) {
	recipe := game.Recipe{
		Name: row.Name, Ingredients: readStock(row.Ingredients, 1),
		PreparationTimeMs: loose.As[int](row.PreparationTimeMs), Prestige: max(*cmp.Or(row.Prestige, new(usualPrestige)), 1),
	}
	if length, err := time.ParseDuration(strings.ReplaceAll(row.PreparationTimeMs, " ", "")); err == nil {
		recipe.PreparationTimeMs = int(length.Milliseconds())
	}
	switch {
	case loose.Empty(row.Name):
		return recipe, errors.New(`it has no "name"`)
	case len(recipe.Ingredients) == 0:
		return recipe, errors.New(`it has no "ingredients" with a quantity above 0`)
	case recipe.PreparationTimeMs <= 0 && !guess:
		return recipe, errors.New(`it needs a "preparationTimeMs" above 0`)
	case (row.Prestige == nil || *row.Prestige <= 0) && !guess:
		return recipe, errors.New(`it needs a "prestige" above 0`)
	case recipe.PreparationTimeMs <= 0:
		recipe.PreparationTimeMs = usualCookingMs
	}
	return recipe, nil
}

func recipeList(guess bool) list[game.Recipe, string] {
	// Names that differ only in case or spacing are one dish if their ingredients agree.
	spellings := map[string]string{}
	return list[game.Recipe, string]{
		kind: "recipes", fields: []string{"ingredients"},
		read: decoded(func(row wireRecipe) (game.Recipe, error) { return readRecipe(row, guess) }),
		key: func(r game.Recipe) string {
			dish := game.Fold(fmt.Sprint(r.Name, " ", r.Ingredients))
			spellings[dish] = cmp.Or(spellings[dish], r.Name)
			return spellings[dish]
		},
	}
}

// Recipes reads the catalogue, in the order that gives dishes their ids.
func (c *Client) Recipes(ctx context.Context) (recipes []game.Recipe, err error) {
	firstGap := 0
	err = c.get(ctx, "recipes", "/recipes", func(body io.Reader) (err error) {
		recipes, err = recipeList(true).decode(body, func(position int, row []byte, problem error) {
			firstGap = cmp.Or(firstGap, position)
			c.warnOnce("/recipes", problem, row)
		})
		if err == nil && len(recipes) == 0 {
			return errors.New("the list is empty")
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	c.learnt.recipes.Store(game.NewCatalogue(recipes))
	c.learnt.firstGap.Store(int64(firstGap))
	return recipes, nil
}

// ReadRecipes reads a saved reply of GET /recipes, in any form that the client
// would take from a server. The file's owner can mend it, so a row that the client
// would drop or complete with a guess is an error here.
func ReadRecipes(file io.Reader) ([]game.Recipe, error) {
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(file, game.AsUTF8()), maxValueBytes+1))
	switch {
	case err != nil:
		return nil, err
	case len(data) > maxValueBytes:
		return nil, fmt.Errorf("the file is longer than %d MiB", maxValueBytes>>20)
	case !utf8.Valid(data) || bytes.ContainsRune(data, 0):
		return nil, errors.New("the text is not UTF-8: save the file as UTF-8")
	}
	_, err = loose.Parse(data)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := 1 + bytes.Count(data[:min(syntax.Offset, int64(len(data)))], []byte("\n"))
		return nil, fmt.Errorf("line %d is not valid JSON: %w", line, err)
	} else if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, loose.ErrTooManyValues) {
		return nil, fmt.Errorf("the file is not valid JSON: %w", err)
	}
	var first error
	recipes, err := recipeList(false).decode(bytes.NewReader(data), func(position int, row []byte, problem error) {
		first = cmp.Or(first, fmt.Errorf("recipe %d (%.80q): %w", position, loose.As[wireRecipe](string(row)).Name, problem))
	})
	if first == nil && len(recipes) == 0 {
		return nil, errors.New("it holds no recipes: expected a JSON list of them, as GET /recipes gives")
	}
	return recipes, cmp.Or(first, err)
}
