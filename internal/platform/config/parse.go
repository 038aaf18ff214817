package config

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// Each parser's error says what to write instead, and never repeats the text,
// which may be a secret.

func parseSwitch(text string) (bool, error) {
	switch strings.ToLower(text) {
	case "on", "yes", "true", "1":
		return true, nil
	case "off", "no", "false", "0":
		return false, nil
	}
	return false, errors.New("write on or off (yes/no, true/false and 1/0 work too)")
}

// ParseChoice returns a parser of one of the choices, in any letter case.
func ParseChoice[T ~string](choices ...T) func(string) (T, error) {
	return func(text string) (T, error) {
		chosen := T(strings.ToLower(text))
		if slices.Contains(choices, chosen) {
			return chosen, nil
		}
		fix := "write one of " + strings.ReplaceAll(strings.Trim(fmt.Sprint(choices), "[]"), " ", ", ")
		if near := nearest(chosen, choices); near != "" {
			fix = fmt.Sprintf("did you mean %s? Otherwise %s", near, fix)
		}
		return "", errors.New(fix)
	}
}

func parseMode(text string) (string, error) {
	on, err := parseSwitch(text)
	switch {
	case err != nil:
		return ParseChoice("auto", "live", "off")(text)
	case on:
		return "live", nil
	}
	return "off", nil
}

func parseLevel(text string) (string, error) {
	if strings.EqualFold(text, "warning") {
		return "warn", nil
	}
	return ParseChoice("debug", "info", "warn", "error")(text)
}

func parseFormat(text string) (string, error) {
	if strings.EqualFold(text, "text") {
		return "console", nil
	}
	return ParseChoice("auto", "json", "console")(text)
}

func parseInt(least, most int) func(string) (int, error) {
	return func(text string) (int, error) {
		n, err := strconv.Atoi(text)
		if err != nil || n < least || n > most {
			return 0, fmt.Errorf("write a whole number from %d to %d, in digits only", least, most)
		}
		return n, nil
	}
}

const (
	// none and auto are how people write the zero value of some settings.
	none = "none"
	auto = "auto"

	maxBound = 1_000_000
)

// parseBound refuses 0, which could mean either no bound or nothing at all.
func parseBound(most int) func(string) (int, error) {
	return func(text string) (int, error) {
		n, err := parseInt(1, most)(text)
		if err != nil {
			return 0, fmt.Errorf("%w, or none for no bound", err)
		}
		return n, nil
	}
}

// parseNames splits at semicolons, since some names hold commas.
func parseNames(text string) ([]string, error) {
	var names []string
	seen := map[string]bool{"": true}
	for part := range strings.SplitSeq(text, ";") {
		name, err := parseText(strings.Join(strings.Fields(unquote(part)), " "))
		if err != nil {
			return nil, err
		}
		if folded := game.Fold(name); !seen[folded] {
			names, seen[folded] = append(names, name), true
		}
	}
	return names, nil
}

// authority is whether the Chef's model decides, in CHEF_AUTHORITY's words.
type authority bool

func (a authority) String() string { return map[authority]string{true: "decide", false: "edit"}[a] }

func parseAuthority(text string) (authority, error) {
	choice, err := ParseChoice("edit", "decide")(text)
	return choice == "decide", err
}

func parseTemperature(text string) (*float64, error) {
	temperature, err := parseNumber(0, 2)(text)
	return &temperature, err
}

// decimal leaves out what ParseFloat would also take: NaN, Inf and hexadecimal.
var decimal = regexp.MustCompile(`^\+?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`)

func parseNumber(least, most float64) func(string) (float64, error) {
	return func(text string) (float64, error) {
		n, err := strconv.ParseFloat(text, 64)
		if err != nil || !decimal.MatchString(text) || n < least || n > most {
			return 0, fmt.Errorf("write a number from %g to %.0f, with a point for decimals", least, most)
		}
		return n, nil
	}
}

func parseShare(text string) (float64, error) {
	whole := 1.0
	if percent, ok := strings.CutSuffix(text, "%"); ok {
		text, whole = strings.TrimSpace(percent), 100
	}
	n, err := parseNumber(0, whole)(text)
	if err != nil {
		return 0, errors.New("write a share from 0 to 1, such as 0.2 or 20%")
	}
	return n / whole, nil
}

func parseDuration(least time.Duration) func(string) (time.Duration, error) {
	return func(text string) (time.Duration, error) {
		d, err := time.ParseDuration(strings.ToLower(strings.ReplaceAll(text, " ", "")))
		if err != nil {
			return 0, errors.New("write a duration with its unit, such as 30s or 5m")
		}
		if d < least {
			return 0, fmt.Errorf("write a duration of %s or more", least)
		}
		return d, nil
	}
}

func parseText(text string) (string, error) {
	if !utf8.ValidString(text) || strings.ContainsAny(text, "\uFFFD") {
		return "", errors.New("it is not UTF-8 text; save the file as UTF-8")
	}
	if strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return "", errors.New("it holds an invisible character; type it again")
	}
	return text, nil
}

// parseKey takes what can travel in an HTTP header.
func parseKey(text string) (Secret, error) {
	if strings.ContainsFunc(text, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return "", errors.New("it holds a space, an accent or an invisible character; paste the key alone")
	}
	return Secret(text), nil
}

func parseAgentModel(text string) (string, error) {
	if on, err := parseSwitch(text); strings.EqualFold(text, none) || (err == nil && !on) {
		return ModelOff, nil
	} else if err == nil {
		return "", nil
	}
	return parseText(text)
}
