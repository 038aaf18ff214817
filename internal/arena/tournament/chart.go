package tournament

import (
	"cmp"
	_ "embed"
	"fmt"
	"html/template"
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

var (
	//go:embed chart.svg.tmpl
	chartSource   string
	chartTemplate = template.Must(template.New("chart").Parse(chartSource))

	// colours can be told apart with the common kinds of colour blindness.
	colours = []string{"#d55e00", "#0072b2", "#009e73", "#b8860b", "#cc79a7", "#333333", "#3d9bd1", "#777777"}
)

type chart struct {
	Title               string
	Left, Right, Bottom int
	Rows, Columns       []mark
	Lines               []line
}

type mark struct {
	At   int
	Text string
}

type line struct {
	Points, Colour string
	Dashed         bool
	Label          mark
	final          float64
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

	c := chart{Title: r.title(), Left: plotLeft, Right: plotRight, Bottom: plotBottom}
	for balance := 0.0; balance <= top; balance += step {
		c.Rows = append(c.Rows, mark{y(balance), credits(balance)})
	}
	for turn := 0; turn <= r.Turns; turn += int(roundStep(max(1, float64(r.Turns)/12))) {
		c.Columns = append(c.Columns, mark{x(turn), fmt.Sprint(turn)})
	}
	for i, s := range shown {
		var points strings.Builder
		for turn, balance := range slices.Concat([]float64{game.OpeningBalance}, s.Balances) {
			fmt.Fprintf(&points, "%d,%d ", x(turn), y(balance))
		}
		final := s.Balances[len(s.Balances)-1]
		c.Lines = append(c.Lines, line{points.String(), colours[i%len(colours)], i >= field, mark{y(final), s.label() + " " + credits(final)}, final})
	}
	spreadLabels(c.Lines)
	return chartTemplate.Execute(w, c)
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

// spreadLabels moves labels up until none covers another.
func spreadLabels(lines []line) {
	slices.SortStableFunc(lines, func(a, b line) int { return cmp.Compare(a.final, b.final) })
	for i := 1; i < len(lines); i++ {
		lines[i].Label.At = min(lines[i].Label.At, lines[i-1].Label.At-labelHeight)
	}
}
