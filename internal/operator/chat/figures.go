package chat

import (
	"encoding/json"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	// written is a figure in prose, perhaps with its thousands marked off.
	written = regexp.MustCompile(`\d{1,3}(?:[,\x{a0}\x{202f}]\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?`)
	// token is a string or a number in JSON. A figure inside a string is someone's claim, and proves nothing.
	token = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\d+(?:\.\d+)?`)
)

// figures are those that a conversation has had from the operator or from a
// result. Signs are ignored, since prose says "lost 300" for -300.
type figures map[float64]bool

func (known figures) addProse(text string) {
	for _, figure := range written.FindAllString(text, -1) {
		known[value(figure)] = true
	}
}

func (known figures) addResult(result json.RawMessage) {
	for _, found := range token.FindAllString(string(result), -1) {
		if n, err := strconv.ParseFloat(found, 64); err == nil {
			known[n], known[math.Round(n)] = true, true
		}
	}
	var explanation struct{ Reasons []string } // these strings are our own sentences
	if json.Unmarshal(result, &explanation) == nil {
		known.addProse(strings.Join(explanation.Reasons, " "))
	}
}

// unverified lists the figures of an answer that are not among them.
func (known figures) unverified(answer string) []string {
	unknown := []string{}
	for _, figure := range written.FindAllString(answer, -1) {
		if !known[value(figure)] && !slices.Contains(unknown, figure) {
			unknown = append(unknown, figure)
		}
	}
	return unknown
}

func value(figure string) float64 {
	n, _ := strconv.ParseFloat(strings.NewReplacer(",", "", "\u00a0", "", "\u202f", "").Replace(figure), 64) // it matched written
	return n
}
