package report_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/brigata-di-cucina/cucina/internal/arena"
	"github.com/brigata-di-cucina/cucina/internal/arena/server"
	"github.com/brigata-di-cucina/cucina/internal/arena/world"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/operator/report"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/internal/testkit/rig"
	"github.com/brigata-di-cucina/cucina/strategy"
)

// TestEveryFigureIsTheStoredOne plays matches with troubles drawn from the seed.
// CUCINA_SEEDS sets how many.
func TestEveryFigureIsTheStoredOne(t *testing.T) {
	t.Parallel()
	seeds := 2
	if n, err := strconv.Atoi(os.Getenv("CUCINA_SEEDS")); err == nil {
		seeds = n
	}
	const turns = 6
	troubles := []string{"", "", "MAX_PRICE=60", "MIN_PRICE=950", "MAX_BID=1", "MAX_MENU_SIZE=2", "MAX_AUCTION_SHARE=0.01", "PAUSED=on", "kill"}
	for seed := range uint64(seeds) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			setup := arena.Setup{World: "contest", Seed: seed, Seats: 5, Customers: 60, Recipes: world.Recipes(seed, 30)}
			rig.Simulate(t, rig.Config{Database: true, Arena: server.Config{Turns: turns, Setup: setup}}, func(t *testing.T, r *rig.Rig) {
				draw := rand.New(rand.NewPCG(seed, 0))
				for turn := 2; turn < turns; turn++ {
					r.Until(turn, game.Phases[draw.IntN(3)])
					switch trouble := troubles[draw.IntN(len(troubles))]; trouble {
					case "":
					case "kill":
						r.Kill()
						r.Await(turn, game.Stopped)
						r.Start().AwaitStream()
					default:
						set(t, r, trouble)
						r.Until(turn, game.Stopped)
						set(t, r, strings.Split(trouble, "=")[0])
					}
				}
				r.Play()
				for turn := 1; turn <= turns; turn++ {
					checkedExplanation(t, stored(t, r), turn)
				}
				story, err := report.ExplainMatch(t.Context(), stored(t, r))
				if t.Log(story.Text()); err != nil || len(story.Reasons) > 6 {
					t.Error(err, story.Reasons)
				}
			})
		})
	}
}

// checkedExplanation explains a turn, and fails the test unless the account adds up
// and every figure in the reasons is one that the records give for those words.
func checkedExplanation(t *testing.T, q store.Query, turn int) report.Explanation {
	t.Helper()
	x, err := report.Explain(t.Context(), q, turn)
	if err != nil {
		t.Fatal(err)
	}
	t.Log(x.Text())
	sum := 0
	for i, cause := range x.Account.Causes {
		if sum += cause.Credits; i > 0 && math.Abs(float64(cause.Credits)) > math.Abs(float64(x.Account.Causes[i-1].Credits)) {
			t.Errorf("turn %d: cause %d is larger than the one before", turn, i)
		}
	}
	if sum != x.Account.To-x.Account.From || len(x.Reasons) < 3 || len(x.Reasons) > 6 {
		t.Errorf("turn %d: the causes come to %d in %+v, with %d reasons", turn, sum, x.Account, len(x.Reasons))
	}
	claims := storedClaims(t, q, x)
	for i, reason := range x.Reasons {
		if i > 0 && i <= len(x.Account.Causes) && reason == x.Account.Causes[i-1].Text {
			credits := x.Account.Causes[i-1].Credits
			sum -= credits
			reason = strike(reason, claim{map[bool]string{true: "cost", false: "added"}[credits < 0] + " about #", []float64{math.Abs(float64(credits))}})
		}
		reason = strike(reason, claim{"Smaller causes come to a gain of #", []float64{float64(sum)}}, claim{"Smaller causes come to a cost of #", []float64{-float64(sum)}})
		if rest := strike(quoted.ReplaceAllString(reason, ""), claims...); strings.ContainsAny(rest, "0123456789") {
			t.Errorf("turn %d: the records do not give the figures left in %q, of %q", turn, rest, x.Reasons[i])
		}
	}
	return x
}

// quoted is the words of others: a rival's name, a refusal, or the planner's trial.
var quoted = regexp.MustCompile(`"[^"]*"|\(the last try .*\)|made a trial \(.*\), which|^.* is banned`)

// claim is a pattern with a # for each of its figures.
type claim struct {
	words   string
	figures []float64
}

// strike removes from a sentence the claims that it makes with the right figures.
func strike(sentence string, claims ...claim) string {
	for _, c := range claims {
		pattern := regexp.MustCompile("(?i)" + strings.ReplaceAll(c.words, "#", `(-?\d+(?:,\d{3})*(?:\.\d)?)`))
		sentence = pattern.ReplaceAllStringFunc(sentence, func(found string) string {
			for i, text := range pattern.FindStringSubmatch(found)[1:] {
				rounding := map[bool]float64{true: 0.0501, false: 0.501}[strings.Contains(text, ".")]
				if figure, _ := strconv.ParseFloat(strings.ReplaceAll(text, ",", ""), 64); !(math.Abs(figure-c.figures[i]) < rounding) {
					return found
				}
			}
			return ""
		})
	}
	return sentence
}

func lastArguments[T any](t *testing.T, q store.Query, turn int, action string) (all []T, last T) {
	t.Helper()
	steps, err := q.StepsOf(t.Context(), turn, action)
	if err != nil {
		t.Fatal(err)
	}
	for _, step := range steps {
		var arguments T
		if step.Outcome == record.Done && json.Unmarshal(step.Arguments, &arguments) == nil {
			all, last = append(all, arguments), arguments
		}
	}
	return all, last
}

// storedClaims is all that may be said of a turn, worked out afresh from its records.
func storedClaims(t *testing.T, q store.Query, x report.Explanation) (claims []claim) {
	t.Helper()
	say := func(words string, figures ...float64) { claims = append(claims, claim{words, figures}) }
	n := func(i int) float64 { return float64(i) }
	now, _ := q.Report(t.Context(), x.Turn) // a missed turn has none
	then, _ := q.Report(t.Context(), x.Account.FromTurn)
	plans, plan := lastArguments[strategy.Plan](t, q, x.Turn, record.PlanAction)
	f, price, was := now.Forecast, now.Forecast.Revenue/now.Forecast.Served, n(then.Accounts.DishRevenue)/n(then.Served)

	say("made a profit of #", n(now.Profit))
	say("made a loss of #", -n(now.Profit))
	say("the forecast was #", f.Profit())
	say("# (?:more|less) than the # of turn #", math.Abs(n(now.Profit-then.Profit)), n(then.Profit), n(then.Turn))
	usual, frees := plan.Forecast, []game.Forecast{plan.Forecast}
	if plan.Belief != nil && plan.Belief.Usual != nil {
		usual = *plan.Belief.Usual
	}
	if plan.Unlimited != nil {
		frees = append(frees, *plan.Unlimited)
	}
	if len(plans) > 1 {
		frees = append(frees, plans[0].Forecast)
	}
	for i, free := range frees {
		first := usual.Profit() + free.Profit() - plan.Forecast.Profit()
		if say("expected # with (?:it|all its limits) and # without", plan.Forecast.Profit(), free.Profit()); i == 0 {
			free = usual
		}
		say("# (?:more|less) than the # that the plan began with", math.Abs(n(now.Profit)-math.Round(first)), first)
		say("the mean price from # to #", was, free.Revenue/free.Served)
		say("expected # from # dish(?:es)?, where turn # had made # from #", first, free.Served, n(then.Turn), n(then.Profit), n(then.Served))
	}
	say("it expected #, where its usual menu had #", plan.Forecast.Profit(), usual.Profit())

	wanted, won := 0, 0
	for _, line := range now.Auction {
		wanted, won = wanted+line.Wanted, won+line.Won
	}
	say("won # of the # units? that we bid for", n(won), n(wanted))
	say("the forecast went from # to #", plan.Forecast.Profit(), f.Profit())
	say("won # of # units? for #, and # units?", n(won), n(wanted), n(now.Accounts.AuctionCost), n(now.Waste.Units()))
	say("at a mean price of #, against # in turn #", price, was, n(then.Turn))
	say("# customers? came, where the forecast had #", n(now.Orders), f.Customers)
	say("# customers? came and we served #, where the forecast had # and #", n(now.Orders), n(now.Served), f.Customers, f.Served)
	say("served # of # orders?, where # could be expected", n(now.Served), n(now.Orders), min(n(now.Orders)*f.Served/f.Customers, f.Served))
	say("sold for # on average, where the forecast had #", n(now.Accounts.DishRevenue)/n(now.Served), price)
	say("sold # dish(?:es)?, where the forecast had none", n(now.Served))
	say("the auction took #, where the forecast had #", n(now.Accounts.AuctionCost), f.Spend)
	say("market we sold for # and paid #", n(now.Accounts.MarketRevenue), n(now.Accounts.MarketCost+now.Accounts.Fees))
	say("planned # dish(?:es)? from # units?, with a budget of #", n(len(plan.RecipePool)), n(plan.IngredientNeeds.Units()), n(plan.MaxAuctionBudget))
	say("left a budget of #", n(plan.MaxAuctionBudget))
	return slices.Concat(claims, limitClaims(t, q, x), rivalClaims(t, q, x))
}

func limitClaims(t *testing.T, q store.Query, x report.Explanation) (claims []claim) {
	t.Helper()
	_, saved := lastArguments[game.SaveMenu](t, q, x.Turn, string(game.ToolSaveMenu))
	_, placed := lastArguments[game.PlaceBids](t, q, x.Turn, string(game.ToolClosedBid))
	if saved.Items == nil {
		saved.Items, _ = q.WholeMenu(t.Context(), q.Match.TeamID, x.Turn)
	}
	var prices, bids []int
	for _, bid := range placed.Bids {
		bids = append(bids, bid.Price)
	}
	held := func(words string, limit int, values []int) {
		at := slices.DeleteFunc(slices.Clone(values), func(v int) bool { return v != limit })
		claims = append(claims, claim{words + `\D* held # of #`, []float64{float64(limit), float64(len(at)), float64(len(values))}})
	}
	if prices = saved.Items.Prices(); len(prices) > 0 {
		least, size := float64(slices.Min(prices)), float64(len(prices))
		claims = append(claims, claim{"had # dish(?:es)?, priced at #", []float64{size, least}},
			claim{"had # dishes, priced from # to #, with a median of #", []float64{size, least, float64(slices.Max(prices)), float64(game.Median(prices))}})
	}
	held("costs at most #", x.Limits.MaxPrice, prices)
	held("costs at least #", x.Limits.MinPrice, prices)
	held("bid is at most #", x.Limits.MaxBid, bids)
	for _, rule := range x.LimitsText {
		claims = append(claims, claim{words: regexp.QuoteMeta(strings.TrimSuffix(rule, "."))})
	}
	return claims
}

func rivalClaims(t *testing.T, q store.Query, x report.Explanation) (claims []claim) {
	t.Helper()
	before, _ := q.Standings(t.Context(), x.Account.FromTurn, store.Paging{})
	now, _ := q.Standings(t.Context(), x.Turn, store.Paging{})
	all := claim{"rivals had # customers? in all, against # in turn #", []float64{0, 0, float64(x.Account.FromTurn)}}
	for _, is := range now.Items {
		for _, was := range before.Items {
			if was.Us && is.Us {
				claims = append(claims, claim{"reputation fell from # to #", []float64{float64(was.Reputation), float64(is.Reputation)}})
			} else if was.ID == is.ID && was.Customers != nil && is.Customers != nil {
				all.figures[0], all.figures[1] = all.figures[0]+float64(*is.Customers), all.figures[1]+float64(*was.Customers)
				claims = append(claims,
					claim{"since turn #, from # to #: its menu had # dish(?:es)? at a median of #", []float64{
						float64(x.Account.FromTurn), float64(*was.Customers), float64(*is.Customers), float64(is.Dishes), float64(is.MedianPrice)}},
					claim{"before that # dish(?:es)? at a median of #", []float64{float64(was.Dishes), float64(was.MedianPrice)}})
			}
		}
	}
	return append(claims, all)
}
