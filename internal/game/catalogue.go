package game

import (
	"slices"
	"strings"
)

// Catalogue is the game's recipes, indexed. It never changes once built, so
// goroutines may share it.
type Catalogue struct {
	recipes     []Recipe
	ingredients []string

	byName           map[string]int
	byFoldedName     map[string][]int
	byIngredients    map[string][]int
	foldedIngredient map[string]string
}

// NewCatalogue indexes recipes, keeping their order.
func NewCatalogue(recipes []Recipe) *Catalogue {
	c := &Catalogue{
		recipes:          recipes,
		byName:           map[string]int{},
		byFoldedName:     map[string][]int{},
		byIngredients:    map[string][]int{},
		foldedIngredient: map[string]string{},
	}
	all := Stock{}
	for i, recipe := range recipes {
		name, set := Fold(recipe.Name), setKey(recipe.Ingredients.Names())
		c.byName[recipe.Name] = i
		c.byFoldedName[name] = append(c.byFoldedName[name], i)
		c.byIngredients[set] = append(c.byIngredients[set], i)
		all.Add(recipe.Ingredients, 1)
	}
	c.ingredients = all.Names()
	for _, name := range c.ingredients {
		c.foldedIngredient[Fold(name)] = name
	}
	return c
}

// Recipes lists every recipe in the server's order. Do not modify it.
func (c *Catalogue) Recipes() []Recipe { return c.recipes }

// Ingredients lists every ingredient, sorted. Do not modify it.
func (c *Catalogue) Ingredients() []string { return c.ingredients }

// Recipe finds a recipe by its exact name.
func (c *Catalogue) Recipe(name string) (Recipe, bool) {
	i, ok := c.byName[name]
	if !ok {
		return Recipe{}, false
	}
	return c.recipes[i], true
}

// DishID is a recipe's position from 1, as a meal's servedDishId gives it,
// or 0 for an unknown name.
func (c *Catalogue) DishID(name string) int {
	if i, ok := c.byName[name]; ok {
		return i + 1
	}
	return 0
}

// Dish finds a recipe by name: exactly, or else folded, if just one fits.
func (c *Catalogue) Dish(name string) (Recipe, bool) {
	if recipe, ok := c.Recipe(name); ok {
		return recipe, true
	}
	return c.only(c.byFoldedName[Fold(name)])
}

// RecipesOn lists the recipes of a menu's dishes, in its order, leaving out unknown names.
func (c *Catalogue) RecipesOn(menu Menu) (recipes []Recipe) {
	for _, item := range menu {
		if recipe, ok := c.Dish(item.Name); ok {
			recipes = append(recipes, recipe)
		}
	}
	return recipes
}

// HasIngredient reports whether name is exactly an ingredient's name.
func (c *Catalogue) HasIngredient(name string) bool {
	_, found := slices.BinarySearch(c.ingredients, name)
	return found
}

// Ingredient returns the catalogue's spelling of an ingredient's name.
func (c *Catalogue) Ingredient(name string) (string, bool) {
	if c.HasIngredient(name) {
		return name, true
	}
	exact, ok := c.foldedIngredient[Fold(name)]
	return exact, ok
}

func (c *Catalogue) only(positions []int) (Recipe, bool) {
	if len(positions) != 1 {
		return Recipe{}, false
	}
	return c.recipes[positions[0]], true
}

func setKey(sortedNames []string) string { return strings.Join(sortedNames, "\x00") }
