package game

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// AsUTF8 undoes what Windows editors and shells do to a saved file: it drops a
// byte order mark, and converts the UTF-16 that one announces.
func AsUTF8() transform.Transformer { return unicode.BOMOverride(transform.Nop) }

// ParseRecipes reads a saved reply of GET /recipes.
func ParseRecipes(data []byte) ([]Recipe, error) {
	data, _, err := transform.Bytes(AsUTF8(), data)
	if err != nil {
		return nil, err
	}
	if !utf8.Valid(data) || bytes.ContainsRune(data, 0) {
		return nil, errors.New("the text is not UTF-8: save the file as UTF-8")
	}
	var recipes []Recipe
	if err := json.Unmarshal(data, &recipes); err != nil {
		return nil, explainJSON(data, err)
	}
	if len(recipes) == 0 {
		return nil, errors.New("the list of recipes is empty")
	}
	seen := map[string]bool{}
	for i, recipe := range recipes {
		if problem := recipe.problem(seen[recipe.Name]); problem != "" {
			return nil, fmt.Errorf("recipe %d (%q) %s", i+1, recipe.Name, problem)
		}
		seen[recipe.Name] = true
	}
	return recipes, nil
}

func (r Recipe) problem(nameTaken bool) string {
	switch {
	case strings.TrimSpace(r.Name) == "":
		return `has no "name"`
	case nameTaken:
		return "has the name of an earlier one"
	case r.PreparationTimeMs <= 0:
		return `needs a "preparationTimeMs" above 0`
	case r.Prestige <= 0:
		return `needs a "prestige" above 0`
	case len(r.Ingredients) == 0:
		return `has no "ingredients"`
	case len(r.Ingredients.Names()) < len(r.Ingredients):
		return "has an ingredient whose quantity is not above 0"
	}
	return ""
}

// explainJSON adds the line, and says what was expected in the file's terms.
func explainJSON(data []byte, err error) error {
	line := func(offset int64) int { return 1 + bytes.Count(data[:offset], []byte("\n")) }
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d is not valid JSON: %w", line(syntax.Offset), err)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if wrong.Field == "" {
			return errors.New("expected a JSON list of recipes, as GET /recipes gives")
		}
		return fmt.Errorf("line %d: %q cannot be this %s", line(wrong.Offset), wrong.Field, wrong.Value)
	}
	return err
}
