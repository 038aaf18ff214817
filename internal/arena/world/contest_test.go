package world

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"math"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/brigata-di-cucina/cucina/internal/game"
	recordings "github.com/brigata-di-cucina/cucina/internal/testkit/recorded"
)

// count is the arrivals of one restaurant in one turn. Its offer is the first.
type count struct {
	offers            []Offer
	came, seen, total float64 // total is 0 where the turn's customers are not known
}

func recordedCounts(t *testing.T) (counts []count) {
	var menus map[string]map[string]struct {
		Open bool
		Menu map[string]int
	}
	if err := json.Unmarshal(recordings.Read(t, "demand/menus.json"), &menus); err != nil {
		t.Fatal(err)
	}
	rows, err := csv.NewReader(bytes.NewReader(recordings.Read(t, "demand/arrivals.csv"))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	counted := map[[2]string]bool{}
	for _, row := range rows {
		counted[[2]string(row)] = true
	}
	for _, row := range rows[1:] {
		c := count{offers: []Offer{{}}}
		for i, figure := range []*float64{&c.came, &c.seen, &c.total} {
			*figure, _ = strconv.ParseFloat(row[2+i], 64)
		}
		for id, restaurant := range menus[row[0]] {
			var offer Offer
			for name, price := range restaurant.Menu {
				offer.Menu = append(offer.Menu, game.MenuItem{Name: name, Price: price})
			}
			if id == row[1] {
				c.offers[0] = offer
			} else if restaurant.Open || counted[[2]string{row[0], id}] { // one that had customers was open
				c.offers = append(c.offers, offer)
			}
		}
		counts = append(counts, c)
	}
	return counts
}

// deviance is the Poisson deviance of the counts. The turns whose customers are
// not known share one number, at its most likely value.
func deviance(w *World, taste Taste, counts []count) (sum float64) {
	shares := make([]float64, len(counts))
	var came, expected float64
	for i, c := range counts {
		weights := w.choiceSets(Conditions{Tastes: []Taste{taste}}, c.offers)[0].weights(&w.Customers[0], nil)
		if shares[i] = c.seen * weights[0] / floats.Sum(weights); c.total == 0 {
			came, expected = came+c.came, expected+shares[i]
		}
	}
	for i, c := range counts {
		mean := shares[i] * c.total
		if c.total == 0 {
			mean = shares[i] * came / expected
		}
		sum += 2 * (c.came*math.Log(max(c.came, 1)/mean) - (c.came - mean))
	}
	return sum
}

// It prints the deviances of docs/worlds.md.
func TestContestsFormsFitTheRecordingsAboutEqually(t *testing.T) {
	t.Parallel()
	counts, w := recordedCounts(t), contest(1).Build(1, game.NewCatalogue(recordings.Recipes(t)))
	var deviances []float64
	for _, fit := range contestFits {
		fitted := Taste{Rule: fit.rule, PriceSummary: fit.summary, Size: fit.size.mean, Prestige: fit.prestige.mean, Price: fit.price.mean}
		best := deviance(w, fitted, counts)
		t.Logf("%s %s: deviance %.1f over %d counts", fit.rule, fit.summary, best, len(counts))
		deviances = append(deviances, best)
		for _, step := range []float64{-0.5, 0.5} {
			other := fitted
			if other.Price += step * fit.price.stdErr; deviance(w, other, counts) < best {
				t.Errorf("%s %s: a price exponent of %.2f fits better", fit.rule, fit.summary, other.Price)
			}
		}
	}
	// A difference under 4 is within what one more parameter would gain by chance.
	if floats.Max(deviances)-floats.Min(deviances) > 4 {
		t.Errorf("the data can choose between deviances of %.1f", deviances)
	}
}
