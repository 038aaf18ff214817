package news

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/brigata-di-cucina/cucina/internal/llm/grounding"
)

// size is how much a figure says that something moves. One field is set.
type size struct {
	level float64 // to this many times what it was: al 40%, raddoppia
	times float64 // so many times more, or fewer
	share float64 // by this share, up or down: del 40%
}

// factor is the size in a direction, or 0 if the two disagree.
func (s size) factor(sign int) float64 {
	factor := s.level
	switch {
	case s.share > 0:
		factor = max(1+float64(sign)*s.share, LeastFactor)
	case s.times > 1 && sign < 0:
		factor = 1 / s.times
	case s.times > 0:
		factor = s.times
	}
	if factor == 0 || direction(factor) != sign {
		return 0
	}
	return min(max(factor, LeastFactor), MostFactor)
}

func direction(factor float64) int { return cmp.Compare(factor, 1) }

var (
	// parts are what follows the number in a fraction.
	parts = map[string]float64{
		"%": 100, "percento": 100, "percent": 100, "terzo": 3, "terzi": 3, "third": 3, "thirds": 3,
		"quarto": 4, "quarti": 4, "quarter": 4, "quarters": 4, "quinto": 5, "fifth": 5, "decimo": 10, "tenth": 10,
	}
	multiples = map[string]float64{
		"doppi[oaei]": 2, "twice": 2, "tripl[oa]": 3, "quadrupl[oa]": 4, "quintupl[oa]": 5, "decupl[oa]": 10,
	}
	multiplyingVerbs = map[string]float64{
		"raddoppi*": 2, "raddopper*": 2, "duplic*": 2, "doubl*": 2, "triplic*": 3, "tripl[ei]*": 3, "quadrupl[ei]*": 4,
		"quintupl[ei]*": 5, "sestupl*": 6, "decuplic*": 10, "dimezz*": 0.5, "halv*": 0.5,
	}
)

// number is 0 for a word that is not one.
func number(word string) float64 {
	if figures := grounding.Figures(word); figures != nil {
		return math.Abs(figures[0])
	} else if word == "a" { // a third
		return 1
	}
	return float64(grounding.Spelt(word))
}

// readFigure reads the figure that the words begin with, and says how many of
// them it took.
func readFigure(words []string) (term, int) {
	w := append(slices.Clone(words[:min(len(words), 6)]), make([]string, 6)...)
	found := func(s size, sign, length int) (term, int) {
		return term{meaning: meaning{role: figure, sign: sign}, size: s}, length
	}
	if factor := lookUpMultiple(multiplyingVerbs, w[0]); factor > 0 {
		return term{meaning: meaning{role: figure, sign: direction(factor)}, size: size{level: factor}, statesChange: true}, 1
	}
	if factor := lookUpMultiple(multiples, w[0]); factor > 0 {
		return found(size{level: factor}, 1, 1)
	}
	if from, to := number(w[1]), number(w[3]); (w[0] == "da" && w[2] == "a" || w[0] == "from" && w[2] == "to") && from > 0 && to > 0 {
		return found(size{level: to / from}, 0, 4)
	}
	if times, ok := strings.CutSuffix(w[0], "fold"); ok && number(times) > 0 {
		return found(size{times: number(times)}, 1, 1)
	}
	if times := number(w[0]); times > 0 && times != 1 && slices.Contains([]string{"volte", "times", "fold", "x", "×"}, w[1]) {
		return found(size{times: times}, direction(times), 2)
	}
	if share, length := readShare(w[1:]); length > 0 && slices.Contains([]string{"a", "to", "at", "only", "just"}, w[0]) {
		return found(size{level: share}, direction(share), 1+length)
	}
	if share, length := readShare(w[1:]); length > 0 && (w[0] == "di" || w[0] == "by") {
		return found(size{share: share}, 0, 1+length)
	}
	switch share, length := readShare(w); {
	case length == 0:
		return term{}, 0
	case w[0][0] == '+':
		return term{meaning: meaning{role: figure, sign: 1}, size: size{share: share}, statesChange: true}, length
	case strings.ContainsAny(w[0], "−-"):
		return term{meaning: meaning{role: figure, sign: -1}, size: size{share: share}, statesChange: true}, length
	case w[0] == "meta" || w[0] == "half" || w[length] == "of":
		return found(size{level: share}, direction(share), length)
	default:
		return found(size{share: share}, 0, length)
	}
}

func lookUpMultiple(factors map[string]float64, word string) float64 {
	for pattern, factor := range factors {
		if matched, _ := path.Match(pattern, word); matched {
			return factor
		}
	}
	return 0
}

// readShare reads a percentage or a fraction.
func readShare(w []string) (share float64, length int) {
	switch count := number(w[0]); {
	case w[0] == "meta" || w[0] == "half":
		return 0.5, 1
	case count > 0 && parts[w[1]] > 0:
		return count / parts[w[1]], 2
	case count > 0 && w[1] == "per" && strings.HasPrefix(w[2], "cent"):
		return count / 100, 3
	}
	return 0, 0
}
