package policy

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/strategy"
)

// program is a strategy.Policy in another process, for one turn.
type program struct {
	process *process
	adviser strategy.Policy
	warnf   func(format string, args ...any)
	plan    strategy.Plan
}

// answer is a program's reply. Keys that we do not know are ignored.
type answer map[string]json.RawMessage

// fitProgram asks a program for its plan.
func fitProgram(ctx context.Context, process *process, s strategy.Snapshot, adviser strategy.Policy, warnf func(string, ...any)) (*program, error) {
	p := &program{process, adviser, warnf, strategy.Plan{BidPrices: map[string]int{}, IngredientNeeds: game.Stock{}}}
	process.stderr.newTurn()
	advised := adviser.Plan()
	reply, err := p.ask(ctx, request{Type: "plan", Snapshot: newSnapshot(s), Advice: advice{list(advised.Bids()), list(advised.RecipePool)}}, "bids")
	if err != nil {
		return nil, err
	}
	err = p.eachRow(reply, "bids", "ingredient", []string{"bid", "quantity"}, func(name string, numbers []int) {
		if exact, known := s.Catalogue.Ingredient(name); known {
			name = exact
		}
		// A policy that bids recipe by recipe names an ingredient many times.
		p.plan.BidPrices[name] = max(p.plan.BidPrices[name], numbers[0])
		p.plan.IngredientNeeds[name] += max(numbers[1], 0)
	})
	if err == nil {
		p.plan.RecipePool, err = p.readMenu(reply)
	}
	return p, err
}

func (p *program) Plan() strategy.Plan { return p.plan }

func (p *program) Menu(stock game.Stock) game.Menu {
	reply, err := p.ask(context.Background(), request{Type: "menu", Stock: held(stock), Advice: advice{Menu: list(p.adviser.Menu(stock))}})
	if err != nil {
		panic(programFault{err})
	}
	if menu, given := reply["menu"]; !given || string(menu) == "null" {
		if len(p.plan.RecipePool) == 0 && stock.Units() > 0 {
			p.warnf(`The policy bought stock but listed no dish: neither of its answers has a "menu".`)
		}
		return p.plan.RecipePool
	}
	menu, err := p.readMenu(reply)
	if err != nil {
		panic(programFault{err})
	}
	return menu
}

func (p *program) Forecast(game.Menu, game.Stock) game.Forecast { return game.Forecast{} }

func (p *program) ask(ctx context.Context, question request, required ...string) (answer, error) {
	line, err := json.Marshal(question)
	if err != nil {
		return nil, err
	}
	text, err := p.process.ask(ctx, line)
	if err != nil {
		return nil, err
	}
	var reply answer
	if json.Unmarshal(text, &reply) != nil || reply == nil {
		return nil, notAnAnswer(text, "it is not an object")
	}
	for _, key := range required {
		if reply[key] == nil {
			return nil, notAnAnswer(text, fmt.Sprintf("it has no %q", key))
		}
	}
	return reply, nil
}

func (p *program) readMenu(reply answer) (menu game.Menu, err error) {
	err = p.eachRow(reply, "menu", "name", []string{"price"}, func(name string, numbers []int) {
		menu = append(menu, game.MenuItem{Name: name, Price: numbers[0]})
	})
	return menu, err
}

// eachRow reads the list under key, whose rows each hold a name and some
// numbers. A row that does not is left out, with a warning.
func (p *program) eachRow(reply answer, key, nameKey string, numberKeys []string, use func(name string, numbers []int)) error {
	var rows []json.RawMessage
	if reply[key] != nil && json.Unmarshal(reply[key], &rows) != nil {
		return fmt.Errorf("its %q is not a list: %.100s", key, printable(reply[key]))
	}
	for _, row := range rows {
		if name, numbers, err := readRow(row, nameKey, numberKeys); err != nil {
			p.warnf("The row %.150s of %q was left out: %v.", printable(row), key, err)
		} else {
			use(name, numbers)
		}
	}
	return nil
}

// readRow rounds its numbers, since arithmetic in Python makes floats.
func readRow(text json.RawMessage, nameKey string, numberKeys []string) (name string, numbers []int, _ error) {
	const huge = 1e9 // beyond any limit, and safe to add up
	var row answer
	if json.Unmarshal(text, &row) != nil {
		return "", nil, errors.New("it is not an object")
	}
	if json.Unmarshal(row[nameKey], &name) != nil {
		return "", nil, fmt.Errorf("it needs a name as %q", nameKey)
	}
	for _, key := range numberKeys {
		var number json.Number
		_ = json.Unmarshal(row[key], &number) // what is not a number stays empty, and fails next
		value, err := number.Float64()
		if err != nil {
			return "", nil, fmt.Errorf("it needs a number as %q", key)
		}
		numbers = append(numbers, int(math.Round(max(-huge, min(value, huge)))))
	}
	return name, numbers, nil
}
