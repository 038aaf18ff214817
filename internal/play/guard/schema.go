package guard

import (
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/game/loose"
)

var validators = func() map[game.Tool]func([]byte) error {
	validators := map[game.Tool]func([]byte) error{}
	for _, tool := range game.Tools {
		validators[tool] = loose.Validator(tool.Schema())
	}
	return validators
}()

func (p proposal) checkSchema() *Blocked {
	if err := validators[p.Call.Tool()](p.arguments); err != nil {
		return p.block(RuleSchema, "%.200v", err)
	}
	return nil
}
