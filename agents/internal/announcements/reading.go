package announcements

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/llm"
	"github.com/brigata-di-cucina/cucina/internal/llm/grounding"
)

const (
	maxRulesRead = 12 // from one announcement
	maxValue     = 1_000_000
	maxWordBytes = 300
	furthestTurn = 1000 // from the announcement's
)

// reading is the work on one announcement, whose text has had others' words masked.
type reading struct {
	game.Announcement
	catalogue *game.Catalogue
	known     game.Rules // from earlier announcements
}

// ask returns the model's rules that pass the checks, and what was wrong with the others.
func (r reading) ask(ctx context.Context, model *llm.Client, soul string) (rules game.Rules, faults, err error) {
	var answer struct {
		Rules []game.Rule `json:"rules"`
	}
	if err := model.JSON(ctx, game.Stagista, soul, r.prompt(), &answer); err != nil {
		return nil, nil, err
	} else if answer.Rules == nil {
		return nil, nil, fmt.Errorf(`%w: it has no "rules"`, llm.ErrBadReply)
	}
	for _, said := range answer.Rules[:min(len(answer.Rules), maxRulesRead)] {
		rule, fault := r.check(said)
		if faults = errors.Join(faults, fault); fault == nil && !repeats(slices.Concat(r.known, rules), rule) {
			rules = append(rules, rule)
		}
	}
	return rules, faults, nil
}

func (r reading) prompt() string {
	var prompt strings.Builder
	fmt.Fprintf(&prompt, "It is turn %d, so the next turn is %d.\n", r.Turn, r.Turn+1)
	for _, rule := range r.known {
		fmt.Fprintf(&prompt, "Announced earlier: %s.\n", strings.Replace(rule.String(), rule.Setting(), rule.Limit, 1))
	}
	return prompt.String() + "Read this announcement into JSON.\n" + llm.Quote(r.Text)
}

// check holds a rule of the model's to the announcement, and keeps only its bounded fields.
func (r reading) check(said game.Rule) (game.Rule, error) {
	rule := game.Rule{
		Limit: strings.ToLower(said.Limit), Lifted: said.Lifted, Words: llm.Clip(strings.TrimSpace(said.Words), maxWordBytes),
		FirstTurn: max(said.FirstTurn, r.Turn, 1), LastTurn: said.LastTurn,
	}
	switch {
	case !slices.Contains(game.RuleLimits(), rule.Limit):
		return rule, fmt.Errorf("%.40q is not a limit", said.Limit)
	case !grounding.Quotes(r.Text, said.Words):
		return rule, fmt.Errorf("the announcement does not say %.80q", said.Words)
	case rule.LastTurn < 0 || rule.Over(rule.FirstTurn) || max(rule.FirstTurn, rule.LastTurn) > r.Turn+furthestTurn:
		return rule, fmt.Errorf("no rule can run from turn %d to turn %d", said.FirstTurn, said.LastTurn)
	}
	if said.Fine > 0 && statesNumber(r.Text, said.Fine) {
		rule.Fine = said.Fine
	}
	stated := false
	switch rule.Limit {
	case game.DishBan:
		recipe, _ := r.catalogue.Dish(said.Name)
		rule.Name, stated = recipe.Name, grounding.Quotes(r.Text, recipe.Name)
	case game.IngredientBan:
		name, known := r.catalogue.Ingredient(said.Name)
		rule.Name, stated = name, known && grounding.Quotes(r.Text, name)
	default:
		if !rule.Lifted {
			rule.Value, stated = said.Value, said.Value > 0 && said.Value <= maxValue && statesNumber(said.Words, said.Value)
		}
	}
	// "The ban goes on until turn 9" names nothing, and rests on the earlier rule.
	earlier := slices.ContainsFunc(r.known, func(old game.Rule) bool {
		return old.SameLimit(rule) && (rule.Lifted || !old.Lifted && old.Value == rule.Value)
	})
	switch {
	case rule.Lifted && !earlier:
		return rule, fmt.Errorf("there is no %s to lift", rule.Limit)
	case !stated && !earlier:
		return rule, fmt.Errorf("the announcement gives no %s of %.80q", rule.Limit, cmp.Or(said.Name, strconv.Itoa(said.Value)))
	}
	return rule, nil
}

// repeats reports whether a rule is only a reminder of the latest one on its limit.
// A reminder must not bring back what the operator has rejected or unset.
func repeats(known game.Rules, rule game.Rule) bool {
	for _, old := range slices.Backward(known) {
		if old.SameLimit(rule) {
			return old.Value == rule.Value && old.Lifted == rule.Lifted && old.LastTurn == rule.LastTurn && old.FirstTurn <= rule.FirstTurn
		}
	}
	return false
}

// statesNumber reports whether a text holds a value. It may be one off, since "under 200" allows 199.
func statesNumber(text string, value int) bool {
	return slices.ContainsFunc(grounding.Numbers(text), func(n float64) bool { return math.Abs(math.Abs(n)-float64(value)) <= 1 })
}
