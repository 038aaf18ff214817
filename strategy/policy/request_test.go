package policy_test

import (
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/brigata-di-cucina/cucina/strategy"
)

const schemaFile = "../../docs/policy.schema.json"

// fill gives every exported field under v a value of its own, and lists them.
func fill(v reflect.Value, markers *[]string) {
	next := func() int {
		*markers = append(*markers, strconv.Itoa(70000+len(*markers)))
		return 70000 + len(*markers) - 1
	}
	switch v.Kind() {
	case reflect.Int:
		v.SetInt(int64(next()))
	case reflect.Uint64:
		v.SetUint(uint64(next()))
	case reflect.Float64:
		v.SetFloat(float64(next()))
	case reflect.String:
		v.SetString(strconv.Itoa(next()))
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(v.Index(0), markers)
	case reflect.Map:
		key, value := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
		fill(key, markers)
		fill(value, markers)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(key, value)
	case reflect.Struct:
		if v.Type() != reflect.TypeFor[time.Time]() {
			for _, field := range v.Fields() {
				fill(field, markers)
			}
		}
	}
}

// requests returns the lines that a program reads for a plan and a menu.
func requests(t *testing.T, s strategy.Snapshot, stock strategy.Stock) []string {
	t.Helper()
	name, folder := shellPolicy(t, "tee requests | { "+sellsSoup+"; }")
	runner, _ := newRunner(t)
	fitted, err := runner.FitStrict(t.Context(), name, s, deadline)
	if err == nil {
		fitted.Menu(stock)
		err = fitted.Err()
	}
	if err != nil {
		t.Fatal(err)
	}
	runner.Close()
	return slices.Collect(strings.Lines(read(t, folder, "requests")))
}

// validate checks a line against a part of the schema, and returns both.
func validate(t *testing.T, part, line string) (*jsonschema.Schema, any) {
	t.Helper()
	schema, err := jsonschema.NewCompiler().Compile(schemaFile + part)
	if err != nil {
		t.Fatal(err)
	}
	value, err := jsonschema.UnmarshalJSON(strings.NewReader(line))
	if err == nil {
		err = schema.Validate(value)
	}
	if err != nil {
		t.Fatal(err)
	}
	return schema, value
}

// sameKeys checks that each object has just the keys that the schema describes.
func sameKeys(t *testing.T, path string, schema *jsonschema.Schema, value any) {
	for schema.Ref != nil {
		schema = schema.Ref
	}
	switch value := value.(type) {
	case []any:
		if len(value) > 0 || !strings.Contains(path, ".advice") { // nothing can be planned from the markers
			sameKeys(t, path+"[0]", schema.Items2020, value[0])
		}
	case map[string]any:
		each, isMap := schema.AdditionalProperties.(*jsonschema.Schema)
		if sent, described := slices.Sorted(maps.Keys(value)), slices.Sorted(maps.Keys(schema.Properties)); !isMap && !slices.Equal(sent, described) {
			t.Fatalf("%s has %v, and the schema %v", path, sent, described)
		}
		for key, member := range value {
			if !isMap {
				each = schema.Properties[key]
			}
			sameKeys(t, path+"."+key, each, member)
		}
	}
}

func TestAProgramGetsAllThatAGoPolicyDoesAsTheSchemaSays(t *testing.T) {
	t.Parallel()
	var s strategy.Snapshot
	var recipes []strategy.Recipe
	var markers []string
	for field, value := range reflect.ValueOf(&s).Elem().Fields() {
		if field.Name != "Proposal" { // that is the Chef's, for adaptive alone
			fill(value, &markers)
		}
	}
	fill(reflect.ValueOf(&recipes).Elem(), &markers)
	s.Catalogue = strategy.NewCatalogue(recipes)
	// The game has no dearer prices, so these markers would not arrive.
	markers = slices.DeleteFunc(markers, func(m string) bool {
		return m == strconv.Itoa(s.Limits.MinPrice) || m == strconv.Itoa(s.Limits.MaxPrice) || m == strconv.Itoa(s.Limits.PriceStep)
	})
	s.Limits.MinPrice, s.Limits.MaxPrice, s.Limits.PriceStep = 18, 333, 9

	lines := requests(t, s, soupStock)
	for _, marker := range append(markers, `"min_price":18`, `"max_price":333`, `"price_step":9`) {
		if !strings.Contains(lines[0], marker) {
			t.Errorf("%s is not sent of %+v", marker, s)
		}
	}
	for i, part := range []string{"planRequest", "menuRequest"} {
		schema, value := validate(t, "#/$defs/"+part, lines[i])
		sameKeys(t, part, schema, value)
	}
	validate(t, "#/$defs/planAnswer", soupPlan)
	validate(t, "#/$defs/menuAnswer", "{}")
}

func TestWhatIsEmptyIsNeverNull(t *testing.T) {
	t.Parallel()
	s := turn(3)
	s.History = []strategy.TurnRecord{{Turn: 1}, {Turn: 2, Restaurants: []strategy.Restaurant{{ID: 1}}, Meals: map[int][]strategy.Meal{1: nil}}}
	for _, line := range requests(t, s, nil) {
		validate(t, "", line)
	}
}
