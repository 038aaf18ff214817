package tournament

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/brigata-di-cucina/cucina/internal/arena/world"
)

// otherWorlds is the group of those in neither half.
const otherWorlds = "other"

// ratioCap keeps a few worlds that a baseline cannot play from hiding the rest.
const ratioCap = 1.1

// Series is the same tournament in several worlds.
type Series struct {
	Interrupted bool     `json:"interrupted,omitempty"`
	Groups      []Group  `json:"groups"`
	Worlds      []Result `json:"worlds"`
}

// Group sums up the tuning worlds, the held-out ones, or the others.
type Group struct {
	Name   string   `json:"name"`
	Worlds []string `json:"worlds"`
	Leads  int      `json:"leads"` // in how many of them the policy led the field
	Ratios []Ratio  `json:"ratios"`
}

// Ratio is the policy's mean profit over a baseline's, in the worlds of a group
// where the baseline made one. A loss of the policy's counts as 0.
type Ratio struct {
	Baseline      string  `json:"baseline"`
	Worlds        int     `json:"worlds"`
	GeometricMean float64 `json:"geometric_mean"`
	// CappedMean is the geometric mean with no world counted above ratioCap.
	CappedMean      float64 `json:"capped_geometric_mean"`
	TenthPercentile float64 `json:"tenth_percentile"`
	Worst           float64 `json:"worst"`
	WorstWorld      string  `json:"worst_world"`
}

// RunSeries plays tournaments that differ only in their world. If ctx ends
// first, the error comes with what was played.
func RunSeries(ctx context.Context, configs []Config) (series Series, err error) {
	groups := map[string][]Result{}
	for _, c := range configs {
		var result Result
		c.worlds = len(configs)
		if result, err = Run(ctx, c); result.Matches > 0 {
			series.Worlds = append(series.Worlds, result)
			groups[groupOf(c)] = append(groups[groupOf(c)], result)
		}
		if err != nil {
			series.Interrupted = true
			break
		}
	}
	for _, name := range []string{otherWorlds, world.TuningHalf, world.HeldOutHalf} {
		if results := groups[name]; len(results) > 0 {
			series.Groups = append(series.Groups, sumUp(name, results))
		}
	}
	return series, err
}

func groupOf(c Config) string {
	switch {
	case c.Spec == nil && slices.Contains(world.Tuning, c.World):
		return world.TuningHalf
	case c.Spec == nil && slices.Contains(world.HeldOut, c.World):
		return world.HeldOutHalf
	}
	return otherWorlds
}

func sumUp(name string, results []Result) Group {
	g := Group{Name: name, Ratios: []Ratio{}}
	for _, r := range results {
		if g.Worlds = append(g.Worlds, r.World); r.Leads {
			g.Leads++
		}
	}
	for i, baseline := range results[0].Baselines {
		sum := Ratio{Baseline: baseline.Name}
		var ratios []float64
		for _, r := range results {
			if ratio, ok := r.ratio(i); ok {
				if len(ratios) == 0 || ratio < sum.Worst {
					sum.Worst, sum.WorstWorld = ratio, r.World
				}
				ratios = append(ratios, ratio)
			}
		}
		if sum.Worlds = len(ratios); sum.Worlds > 0 {
			sum.GeometricMean = stat.GeometricMean(ratios, nil)
			slices.Sort(ratios)
			sum.TenthPercentile = stat.Quantile(0.1, stat.Empirical, ratios, nil)
			for i := range ratios {
				ratios[i] = min(ratios[i], ratioCap)
			}
			sum.CappedMean = stat.GeometricMean(ratios, nil)
			g.Ratios = append(g.Ratios, sum)
		}
	}
	return g
}

// ours is the policy's standing.
func (r Result) ours() Standing {
	return r.Players[slices.IndexFunc(r.Players, func(s Standing) bool { return s.Ours })]
}

func (r Result) ratio(baseline int) (ratio float64, ok bool) {
	theirs := r.Baselines[baseline].MeanProfit
	return max(0, r.ours().MeanProfit) / theirs, theirs > 0
}
