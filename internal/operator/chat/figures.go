package chat

import (
	"encoding/json"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/brigata-di-cucina/cucina/internal/llm/grounding"
	"github.com/brigata-di-cucina/cucina/strategy"
)

// token is a string or a number in JSON. A figure inside a string is someone's claim, and proves nothing.
var token = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\d+(?:\.\d+)?`)

// figures are those that a conversation has had from the operator or from a
// result. Signs are ignored, since prose says "lost 300" for -300.
type figures map[float64]bool

func (known figures) addProse(text string) {
	for _, figure := range grounding.Figures(text) {
		known[math.Abs(figure)] = true
	}
}

func (known figures) addResult(result json.RawMessage) {
	for _, found := range token.FindAllString(string(result), -1) {
		if n, err := strconv.ParseFloat(found, 64); err == nil {
			known[n], known[math.Round(n)] = true, true
		}
	}
	var ours struct { // these strings are our own words
		strategy.Answer
		Reasons []string
	}
	if json.Unmarshal(result, &ours) == nil {
		known.addProse(strings.Join(append(ours.Reasons, ours.Planned.Menu, ours.Changed.Menu), "; "))
	}
}

// unverified lists the figures of an answer that are not among them.
func (known figures) unverified(answer string) []string {
	unknown := []string{}
	for _, figure := range grounding.Figures(answer) {
		if written := humanize.Commaf(math.Abs(figure)); !known[math.Abs(figure)] && !slices.Contains(unknown, written) {
			unknown = append(unknown, written)
		}
	}
	return unknown
}
