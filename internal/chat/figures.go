package chat

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

var (
	// written is a figure in prose, perhaps with its thousands marked off.
	written = regexp.MustCompile(`\d{1,3}(?:[,\x{a0}\x{202f}]\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?`)
	// token is a string or a number in JSON. A figure inside a string is someone's claim, and proves nothing.
	token = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\d+(?:\.\d+)?`)
)

// unverified lists the figures of an answer that are neither in the question nor
// in a result. Signs are ignored, since prose says "lost 300" for -300.
func unverified(answer, question string, queries []Query) []string {
	known := map[float64]bool{game.Stipend: true}
	for _, figure := range written.FindAllString(question, -1) {
		known[value(figure)] = true
	}
	for _, query := range queries {
		for _, found := range token.FindAllString(string(query.Result), -1) {
			if n, err := strconv.ParseFloat(found, 64); err == nil {
				known[n], known[math.Round(n)] = true, true
			}
		}
	}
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
