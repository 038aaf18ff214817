package tournament

import (
	"cmp"
	"fmt"
	"html"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// The plot's edges within the picture, in pixels.
const (
	plotLeft, plotRight = 90, 640
	plotTop, plotBottom = 70, 400

	labelHeight   = 15
	rivalsCharted = 4
)

// colours can be told apart with the common kinds of colour blindness.
var colours = []string{"#d55e00", "#0072b2", "#009e73", "#b8860b", "#cc79a7", "#333333", "#3d9bd1", "#777777"}

const chartHead = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 820 440" width="820" height="440" role="img" font-family="sans-serif" font-size="13" fill="#333">
<title>Mean balance after each turn. %[1]s</title>
<rect width="820" height="440" fill="#fff"/>
<text x="20" y="28" font-size="17" font-weight="bold">Mean balance after each turn, in credits</text>
<text x="20" y="48" fill="#666">%[1]s. * played in our seat; dashed: in its own matches.</text>
`

// line is one player's balances.
type line struct {
	points, colour, label string
	dashes                string // "none" for a solid line
	labelAt               int
	final                 float64
}

// WriteChart draws, as SVG, the balances of the policy, its best rivals and the baselines.
func (r Result) WriteChart(w io.Writer) error {
	var shown []Standing
	for place, s := range r.Players {
		if s.Ours || place <= rivalsCharted {
			shown = append(shown, s)
		}
	}
	field, highest := len(shown), float64(game.OpeningBalance)
	shown = append(shown, r.Baselines...)
	for _, s := range shown {
		highest = max(highest, slices.Max(s.Balances))
	}
	step := roundStep(highest / 6)
	top := math.Ceil(highest/step) * step
	x := func(turn int) int { return plotLeft + (plotRight-plotLeft)*turn/r.Turns }
	y := func(balance float64) int { return plotBottom - int(math.Round((plotBottom-plotTop)*balance/top)) }

	var svg strings.Builder
	fmt.Fprintf(&svg, chartHead, html.EscapeString(r.title()))
	for balance := 0.0; balance <= top; balance += step {
		fmt.Fprintf(&svg, `<line x1="%[1]d" x2="%[2]d" y1="%[3]d" y2="%[3]d" stroke="#e4e4e4"/>`+"\n", plotLeft, plotRight, y(balance))
		fmt.Fprintf(&svg, `<text x="%d" dx="-8" y="%d" dy="4" text-anchor="end">%s</text>`+"\n", plotLeft, y(balance), credits(balance))
	}
	for turn := 0; turn <= r.Turns; turn += int(roundStep(max(1, float64(r.Turns)/12))) {
		fmt.Fprintf(&svg, `<text x="%d" y="%d" dy="20" text-anchor="middle">%d</text>`+"\n", x(turn), plotBottom, turn)
	}
	fmt.Fprintf(&svg, `<text x="%d" dx="16" y="%d" dy="20" fill="#666">turn</text>`+"\n", plotRight, plotBottom)
	for _, l := range linesOf(shown, field, x, y) {
		fmt.Fprintf(&svg, `<polyline points="%s" fill="none" stroke="%s" stroke-width="2.2" stroke-linejoin="round" stroke-dasharray="%s"/>`+"\n", l.points, l.colour, l.dashes)
		fmt.Fprintf(&svg, `<text x="%d" dx="8" y="%d" dy="4" fill="%s">%s</text>`+"\n", plotRight, l.labelAt, l.colour, html.EscapeString(l.label))
	}
	_, err := fmt.Fprintln(w, svg.String()+"</svg>")
	return err
}

// linesOf dashes the lines of all but the first few players, and moves labels up until none covers another.
func linesOf(shown []Standing, solid int, x func(turn int) int, y func(balance float64) int) (lines []line) {
	for i, s := range shown {
		var points strings.Builder
		for turn, balance := range slices.Concat([]float64{game.OpeningBalance}, s.Balances) {
			fmt.Fprintf(&points, "%d,%d ", x(turn), y(balance))
		}
		final, dashes := s.Balances[len(s.Balances)-1], "none"
		if i >= solid {
			dashes = "6 4"
		}
		lines = append(lines, line{points.String(), colours[i%len(colours)], s.label() + " " + credits(final), dashes, y(final), final})
	}
	slices.SortStableFunc(lines, func(a, b line) int { return cmp.Compare(a.final, b.final) })
	for i := 1; i < len(lines); i++ {
		lines[i].labelAt = min(lines[i].labelAt, lines[i-1].labelAt-labelHeight)
	}
	return lines
}

// roundStep is the least of 1, 2, 5, 10, 20… that is not below rough.
func roundStep(rough float64) float64 {
	unit := math.Pow10(int(math.Floor(math.Log10(rough))))
	for _, multiple := range []float64{1, 2, 5} {
		if multiple*unit >= rough {
			return multiple * unit
		}
	}
	return 10 * unit
}
