package guard

import (
	"bytes"
	"errors"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

var schemas = compileSchemas()

func compileSchemas() map[game.Tool]*jsonschema.Schema {
	compiler := jsonschema.NewCompiler()
	compiled := map[game.Tool]*jsonschema.Schema{}
	for _, tool := range game.Tools {
		url := "urn:tool:" + string(tool)
		document, err := jsonschema.UnmarshalJSON(bytes.NewReader(tool.Schema().JSON()))
		if err = errors.Join(err, compiler.AddResource(url, document)); err != nil {
			panic(err) // the schemas are constants
		}
		compiled[tool] = compiler.MustCompile(url)
	}
	return compiled
}

func (p proposal) checkSchema() *Blocked {
	arguments, err := jsonschema.UnmarshalJSON(bytes.NewReader(p.arguments))
	if err == nil {
		err = schemas[p.Call.Tool()].Validate(arguments)
	}
	if err == nil {
		return nil
	}
	// The first cause is enough, and a 280-dish menu can have 280 of them.
	if invalid, ok := errors.AsType[*jsonschema.ValidationError](err); ok && len(invalid.Causes) > 0 {
		for len(invalid.Causes) > 0 {
			invalid = invalid.Causes[0]
		}
		err = invalid
	}
	return p.block(RuleSchema, "%.200s", strings.Join(strings.Fields(err.Error()), " "))
}
