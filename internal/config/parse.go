package config

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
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

func parseChoice(choices ...string) func(string) (string, error) {
	return func(text string) (string, error) {
		text = strings.ToLower(text)
		if slices.Contains(choices, text) {
			return text, nil
		}
		fix := "write one of " + strings.Join(choices, ", ")
		if near := nearest(text, choices); near != "" {
			fix = "did you mean " + near + "? Otherwise " + fix
		}
		return "", errors.New(fix)
	}
}

func parseMode(text string) (string, error) {
	on, err := parseSwitch(text)
	switch {
	case err != nil:
		return parseChoice("auto", "live", "off")(text)
	case on:
		return "live", nil
	}
	return "off", nil
}

func parseLevel(text string) (string, error) {
	if strings.EqualFold(text, "warning") {
		return "warn", nil
	}
	return parseChoice("debug", "info", "warn", "error")(text)
}

func parseFormat(text string) (string, error) {
	if strings.EqualFold(text, "text") {
		return "console", nil
	}
	return parseChoice("auto", "json", "console")(text)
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

func parsePath(text string) (string, error) {
	if strings.HasPrefix(text, "$") || strings.Contains(text, "${") {
		return "", errors.New("variables are not expanded; write the full path, or start it with ~/")
	}
	if text == "~" || strings.HasPrefix(text, "~/") {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", errors.New("there is no home folder for ~ to stand for; write the full path")
		}
		text = filepath.Join(home, text[1:])
	}
	return parseText(text)
}
