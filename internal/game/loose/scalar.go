package loose

import (
	"encoding/json"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cast"
)

func notA(wanted string, value any) error { return fmt.Errorf("%.40s is not %s", JSON(value), wanted) }

func toText(value any) (string, error) {
	switch value := value.(type) {
	case map[string]any:
		if name, ok := Field(value, "name", "text", "message"); ok {
			return toText(name)
		}
	case []any:
	default:
		return Text(value), nil
	}
	return "", notA("text", value)
}

// writtenAmount is a number with its thousands set apart, a currency or a unit.
var writtenAmount = regexp.MustCompile(`^\pS?\s*(-?[1-9]\d{0,2}(?:[, _]\d{3})+|[-+]?\d+)(?:[.,](\d{1,2}))?\s*(?:\pS|%|\pL{2,})?$`)

// parseAmount reads a number that may be quoted or carry a currency or a unit,
// such as "1,250.00", "40 credits" or "2.5%".
func parseAmount(value any) (float64, error) {
	var text string
	switch value := value.(type) {
	case json.Number:
		text = string(value)
	case map[string]any:
		if inner, ok := Field(value, "id", "value", "amount"); ok {
			return parseAmount(inner)
		}
	default:
		text = strings.TrimSpace(Text(value))
	}
	number, err := strconv.ParseFloat(text, 64)
	if err != nil {
		if parts := writtenAmount.FindStringSubmatch(text); parts != nil {
			number, err = strconv.ParseFloat(strings.NewReplacer(",", "", " ", "", "_", "").Replace(parts[1])+"."+parts[2], 64)
		}
	}
	if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
		return 0, notA("a number", value)
	}
	return number, nil
}

func parseInteger(value any) (int, error) {
	number, err := parseAmount(value)
	if math.Abs(number) >= 1<<53 {
		return 0, notA("a number of a usable size", value)
	}
	return int(math.Round(number)), err
}

func parseBool(value any) (bool, error) {
	if truth, ok := value.(bool); ok {
		return truth, nil
	}
	switch Keyword(Text(value)) {
	case "true", "t", "yes", "y", "on", "open", "si", "sì":
		return true, nil
	case "false", "f", "no", "n", "off", "closed":
		return false, nil
	}
	number, err := parseAmount(value)
	if err != nil {
		return false, notA("true or false", value)
	}
	return number != 0, nil
}

// parseTime reads a date in any common layout, or seconds or milliseconds since
// 1970. A date that names no zone is in UTC.
func parseTime(value any) (any, error) {
	const firstMillisecond = 1e11 // 1973 in milliseconds, and the year 5138 in seconds
	text := Text(value)
	switch number, err := strconv.ParseFloat(text, 64); {
	case Empty(value), err == nil && !(number > 0):
		return nil, nil
	case err == nil && number >= firstMillisecond:
		return time.UnixMilli(int64(number)).UTC(), nil
	case err == nil:
		return time.UnixMilli(int64(number * 1000)).UTC(), nil
	}
	date, err := cast.ToTimeE(text)
	if err != nil {
		return nil, notA("a time", value)
	}
	return date.UTC(), nil
}
