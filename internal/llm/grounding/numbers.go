package grounding

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

var (
	// figure has a sign, whole digits that may be grouped in thousands, and decimals.
	figure     = regexp.MustCompile(`(-?)([1-9]\d{0,2}(?:[.,']\d{3}| 0\d\d)+\b|\d+)(?:[.,](\d+))?`)
	thinSpaces = strings.NewReplacer("\u00a0", "'", "\u2009", "'", "\u202f", "'")
	groupMarks = strings.NewReplacer(".", "", ",", "", "'", "", " ", "")
)

// Figures returns the numbers that a text writes in digits, in the English or the Italian way.
func Figures(text string) (figures []float64) {
	for _, part := range figure.FindAllStringSubmatch(game.Fold(thinSpaces.Replace(text)), -1) {
		value, _ := strconv.ParseFloat(part[1]+groupMarks.Replace(part[2])+"."+part[3], 64) // it matched figure
		figures = append(figures, value)
	}
	return figures
}

// numerals are what numbers are spelt with. "Vent" and its like are as in "ventotto".
var numerals = map[string]int{
	"un": 1, "uno": 1, "una": 1, "due": 2, "tre": 3, "quattro": 4, "cinque": 5, "sei": 6, "sette": 7, "otto": 8, "nove": 9, "dieci": 10,
	"undici": 11, "dodici": 12, "tredici": 13, "quattordici": 14, "quindici": 15, "sedici": 16, "diciassette": 17, "diciotto": 18, "diciannove": 19,
	"venti": 20, "trenta": 30, "quaranta": 40, "cinquanta": 50, "sessanta": 60, "settanta": 70, "ottanta": 80, "novanta": 90,
	"vent": 20, "trent": 30, "quarant": 40, "cinquant": 50, "sessant": 60, "settant": 70, "ottant": 80, "novant": 90,
	"cento": 100, "cent": 100, "mille": 1000, "mila": 1000, "decina": 10, "dozzina": 12, "centinaio": 100, "migliaio": 1000,

	"one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9, "ten": 10,
	"eleven": 11, "twelve": 12, "thirteen": 13, "fourteen": 14, "fifteen": 15, "sixteen": 16, "seventeen": 17, "eighteen": 18, "nineteen": 19,
	"twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "seventy": 70, "eighty": 80, "ninety": 90,
	"hundred": 100, "thousand": 1000, "dozen": 12,
}

// Spelt returns the number that a folded word spells, such as "duecentocinquanta", or 0.
func Spelt(word string) int { return total(numeralsOf(word)) }

// numeralsOf splits a word into numerals, and is nil if it has anything else.
func numeralsOf(word string) []int {
	const longest = len("quattordici")
	if value, ok := numerals[word]; ok {
		return []int{value}
	}
	for end := min(len(word)-1, longest); end > 0; end-- {
		if value, ok := numerals[word[:end]]; ok {
			if rest := numeralsOf(word[end:]); rest != nil {
				return append([]int{value}, rest...)
			}
		}
	}
	return nil
}

func total(parts []int) int {
	thousands, rest := 0, 0
	for _, part := range parts {
		switch part {
		case 1000:
			thousands, rest = max(rest, 1)*part, 0
		case 100:
			rest = max(rest, 1) * part
		default:
			rest += part
		}
	}
	return thousands + rest
}

// Numbers returns a text's figures, and then the numbers that it spells in Italian or English.
// Words in a row, as in "two hundred and fifty", count both together and each alone.
func Numbers(text string) []float64 {
	numbers := Figures(text)
	var run []int
	for _, word := range Words(text) {
		if digits, err := strconv.Atoi(word); err == nil { // 5 mila
			run = []int{digits}
		} else if parts := numeralsOf(word); parts != nil {
			run = append(run, parts...)
			numbers = append(numbers, float64(total(parts)), float64(total(run)))
		} else if word != "and" {
			run = nil
		}
	}
	return numbers
}
