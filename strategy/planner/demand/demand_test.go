package demand

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

const townCustomers = 300

// rule is how strongly a menu draws customers. The model is never told it.
type rule func(dishes []Dish) float64

func flat(size, price int) []Dish { return slices.Repeat([]Dish{{price, usualPrestige}}, size) }

func mean(dishes []Dish) (price float64) {
	for _, d := range dishes {
		price += float64(d.Price) / float64(len(dishes))
	}
	return price
}

func power(size, price float64) rule {
	return func(dishes []Dish) float64 {
		return math.Pow(float64(len(dishes)), size) * math.Pow(mean(dishes), -price)
	}
}

var rivals = [][]Dish{flat(200, 340), flat(100, 150), flat(60, 650), flat(10, 220), flat(25, 90), flat(40, 450), flat(120, 900)}

// expected is each menu's customers on average, with ours first.
func (r rule) expected(own []Dish) []float64 {
	pulls := []float64{r(own)}
	for _, menu := range rivals {
		pulls = append(pulls, r(menu))
	}
	floats.Scale(townCustomers/floats.Sum(pulls), pulls)
	return pulls
}

// play gives a turn for each of our menus.
func (r rule) play(rng *rand.Rand, menus ...[]Dish) (turns []Turn) {
	for _, own := range menus {
		var turn Turn
		for id, rate := range r.expected(own) {
			came := distuv.Poisson{Lambda: max(rate, 1e-9), Src: rng}.Rand()
			turn.Seats = append(turn.Seats, Seat{ID: id, Ours: id == 0, Menu: NewMenu(append([][]Dish{own}, rivals...)[id]), Reputation: 100, Customers: came, Weight: 1})
			turn.Customers += came
		}
		turn.Weight, turn.Variance = 1, 1/turn.Customers
		turns = append(turns, turn)
	}
	return turns
}

func outlook(turns []Turn) *Outlook {
	field := Field{Reputation: 100}
	for _, menu := range rivals {
		field.Rivals = append(field.Rivals, Rival{Menu: NewMenu(menu), Reputation: 100})
	}
	for i := range Scenarios {
		field.Customers[i], field.Budgets[i] = 1, 1
	}
	return Learn(turns).Outlook(field)
}

func (o *Outlook) expects(menu []Dish) float64 {
	return stat.Mean(o.Respond(NewMenu(menu)).Customers[:], nil)
}

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

func times(n int, menu []Dish) [][]Dish { return slices.Repeat([][]Dish{menu}, n) }

func TestRivalsTeachWhatMenusThatWeNeverPlayedWouldDraw(t *testing.T) {
	t.Parallel()
	for name, r := range map[string]rule{
		"price matters little": power(0.9, 0.3),
		"price matters much":   power(0.5, 1.4),
		"a linear logit":       func(dishes []Dish) float64 { return math.Exp(float64(len(dishes))/100 - mean(dishes)/250) },
	} {
		o := outlook(r.play(seeded(), times(5, flat(80, 300))...))
		for _, menu := range [][]Dish{flat(80, 180), flat(150, 500)} {
			if got, want := o.expects(menu), r.expected(menu)[0]; math.Abs(got/want-1) > 0.25 {
				t.Errorf("%s: expects %.0f for %d dishes at %.0f, want about %.0f", name, got, len(menu), mean(menu), want)
			}
		}
	}
}

func TestASharpThresholdIsFoundBetweenTheMenusOnEitherSide(t *testing.T) {
	t.Parallel()
	r := rule(func(dishes []Dish) float64 {
		if mean(dishes) > 500 {
			return 0
		}
		return power(0.7, 0)(dishes)
	})

	o := outlook(r.play(seeded(), times(4, flat(100, 300))...))

	if below, above := o.expects(flat(100, 440)), o.expects(flat(100, 700)); below < 0.8*r.expected(flat(100, 440))[0] || above > 2 {
		t.Errorf("expects %.0f at 440 and %.0f at 700", below, above)
	}
}

func TestOneMenuWithSeveralPricesShowsABudget(t *testing.T) {
	t.Parallel()
	menu := slices.Concat(flat(20, 200), flat(20, 300), flat(20, 400), flat(20, 600))
	seat := Seat{Ours: true, Menu: NewMenu(menu), Reputation: 100, Customers: 80, Weight: 1, Orders: make([]float64, len(menu))}
	for dish := range 40 {
		seat.Orders[dish] = 2
	}

	o := outlook([]Turn{{Seats: []Seat{seat}, Customers: 80, Variance: 1.0 / 80, Weight: 1}})

	if within, beyond := o.expects(flat(80, 280)), o.expects(flat(80, 450)); beyond > 0.15*within {
		t.Errorf("expects %.1f at 280 and %.1f at 450, though nobody ordered above 300", within, beyond)
	}
}

func TestOurFailedTrialIsNotCrowdedOutByBusierRivals(t *testing.T) {
	t.Parallel()
	seat := func(id, dear int, cheapOrders, dearOrders float64) Seat {
		return Seat{
			ID: id, Ours: id == 0, Menu: NewMenu(slices.Concat(flat(10, 200), flat(10, dear))), Reputation: 100, Weight: 1,
			Customers: 10 * (cheapOrders + dearOrders),
			Orders:    slices.Concat(slices.Repeat([]float64{cheapOrders}, 10), slices.Repeat([]float64{dearOrders}, 10)),
		}
	}
	turn := Turn{Seats: []Seat{seat(0, 600, 5, 0)}, Customers: 50 + 24*60, Variance: 0.001, Weight: 1}
	for id := range 24 {
		turn.Seats = append(turn.Seats, seat(id+1, 300, 3, 3))
	}

	o := outlook([]Turn{turn})

	if within, beyond := o.expects(flat(20, 280)), o.expects(flat(20, 600)); beyond > 0.15*within {
		t.Errorf("expects %.1f at 280 and %.1f at 600, though nobody ordered our dishes at 600", within, beyond)
	}
}

func TestItLearnsThatAFinerDishMayCostMore(t *testing.T) {
	t.Parallel()
	priced := func(prestige, price int) []Dish { return slices.Repeat([]Dish{{price, prestige}}, 60) }
	fair := rule(func(dishes []Dish) float64 {
		if dishes[0].Price > 6*dishes[0].Prestige {
			return 0
		}
		return power(0.7, 0.3)(dishes)
	})
	o := outlook(fair.play(seeded(), priced(90, 500), priced(40, 300), priced(40, 200)))

	if fine, plain := o.expects(priced(85, 450)), o.expects(priced(45, 350)); fine < 25 || plain > 5 {
		t.Errorf("expects %.0f customers for fine dishes at 450, and %.0f for plain ones at 350", fine, plain)
	}
}

func TestNoFormHidesACrowdThatNobodyHasSeen(t *testing.T) {
	t.Parallel()
	o := outlook(power(0.7, 0).play(seeded(), times(5, flat(200, 900))...))

	for _, menu := range [][]Dish{flat(200, 40), slices.Repeat([]Dish{{900, 95}}, 40)} {
		if most := slices.Max(o.Respond(NewMenu(menu)).Customers[:]); most > 2*townCustomers {
			t.Errorf("a scenario has %.0f customers for %v, in a town of %d", most, menu[0], townCustomers)
		}
	}
}

func TestATownThatSuddenlyStaysAtHomeHasChanged(t *testing.T) {
	t.Parallel()
	turns := power(0.7, 0.8).play(seeded(), times(6, flat(80, 300))...)
	empty := &turns[5]
	empty.Customers, empty.Variance = 0, 1
	for i := range empty.Seats {
		empty.Seats[i].Customers = 0
	}

	if since := Learn(turns).Since; since != 5 {
		t.Errorf("the customers are taken to be the same since turn %d, want 5", since)
	}
}

func TestOneTurnTellsWhetherBaitDraws(t *testing.T) {
	t.Parallel()
	plain, baited := flat(100, 600), slices.Concat(flat(96, 600), flat(4, 1))
	byAppeal := func(dishes []Dish) (appeal float64) {
		for _, d := range dishes {
			appeal += math.Pow(float64(d.Price), -0.6)
		}
		return appeal
	}
	for name, r := range map[string]rule{"draws": byAppeal, "does not": power(1, 0.6)} {
		o := outlook(r.play(seeded(), plain, plain, baited))
		if got, want := o.expects(baited)/o.expects(plain), r.expected(baited)[0]/r.expected(plain)[0]; math.Abs(got/want-1) > 0.25 {
			t.Errorf("bait %s: it expects %.2f times the customers, want about %.2f", name, got, want)
		}
	}
}

func TestAChangeOfCustomersIsNoticedInOneTurnAndNotImagined(t *testing.T) {
	t.Parallel()
	rng, menu, later := seeded(), flat(150, 600), power(0.2, 1.5)
	turns := power(0.9, 0.4).play(rng, times(8, menu)...)
	if since := Learn(turns).Since; since != 0 {
		t.Errorf("saw a change at %d in a world that holds still", since)
	}

	turns = append(turns, later.play(rng, menu)...)

	if since, got, want := Learn(turns).Since, outlook(turns).expects(menu), later.expected(menu)[0]; since != 8 || got > 1.6*want {
		t.Errorf("saw a change at %d, and expects %.0f where %.0f will come", since, got, want)
	}
}

func TestTheFitOfANormalMeanIsExact(t *testing.T) {
	t.Parallel()
	const seen = 3 // with a variance of 1, under a prior of 0 ± 2
	got := prior{mean: []float64{0}, deviation: []float64{2}}.fit([]float64{0}, math.Inf(-1), func(at []float64, e *evidence) {
		e.logLikelihood -= (seen - at[0]) * (seen - at[0]) / 2
		e.gradient[0] += seen - at[0]
		e.curvature[0][0]++
	})

	want := []float64{2.4, 2.4 + math.Sqrt(0.8), -seen*seen/10.0 - math.Log(5)/2}
	if have := []float64{got.mode[0], got.draw([]float64{1})[0], got.logEvidence}; !floats.EqualApprox(have, want, 1e-9) {
		t.Errorf("the mode, a deviation above it and the log evidence are %v, want %v", have, want)
	}
}
