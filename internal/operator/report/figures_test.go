package report_test

import (
	"cmp"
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

	"github.com/dustin/go-humanize"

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
	troubles := []string{"", "", "MAX_PRICE=60", "MIN_PRICE=950", "MAX_BID=1", "MAX_MENU_SIZE=2", "MAX_AUCTION_SHARE=0.01", "PAUSED=on", "kill", "ban"}
	for seed := range uint64(seeds) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			setup := arena.Setup{World: "contest", Seed: seed, Seats: 5, Customers: 60, Recipes: world.Recipes(seed, 30)}
			if seed%2 == 1 {
				setup.Rulebook.Script = []world.Step{{Turn: turns - 1, Rules: world.Rules{MaxPrice: new(100), Fine: 700}}}
			}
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
					case "ban":
						set(t, r, "BANNED_INGREDIENTS="+strings.Join(r.Arena.Catalogue().Ingredients()[:8], ";"), "MAX_PRICE=200")
						r.Until(turn, game.Stopped)
						set(t, r, "BANNED_INGREDIENTS", "MAX_PRICE")
					default:
						set(t, r, trouble)
						r.Until(turn, game.Stopped)
						set(t, r, strings.Split(trouble, "=")[0])
					}
				}
				r.Play()
				checkedStory(t, stored(t, r), turns)
			})
		})
	}
}

// checkedStory checks each turn's explanation, and then the figures of the match's.
func checkedStory(t *testing.T, q store.Query, turns int) report.Story {
	t.Helper()
	story, err := report.ExplainMatch(t.Context(), q)
	if t.Log(story.Text()); err != nil || len(story.Reasons) > 6 {
		t.Fatal(err, story.Reasons)
	}
	reports, explanations, profit, last := map[int]store.Report{}, map[int]report.Explanation{}, 0, store.Report{}
	for turn := 1; turn <= turns; turn++ {
		explanations[turn] = checkedExplanation(t, q, turn)
		if r, err := q.Report(t.Context(), turn); err == nil {
			reports[turn], profit, last = r, profit+r.Profit, r
		}
	}
	mustHold(t, story.Reasons[0], say("In # turns on record we made a (?:profit|loss) of #, and came to a balance of # and rank #", len(reports), max(profit, -profit), last.Balance, last.Rank))
	for _, point := range story.TurningPoints {
		before, _ := q.TurnsBefore(t.Context(), point.Turn, 1)
		x := explanations[point.Turn]
		x.Account.FromTurn = before[0].Turn
		mustHold(t, point.Text, append(storedClaims(t, q, x), claim{words: `(?:cost|added) about [\d,]+`}, say("held turn # back", before[0].Turn),
			say("In turn # the profit (?:fell|rose) from # to #", point.Turn, before[0].Profit, reports[point.Turn].Profit))...)
	}
	for _, cost := range story.Costs {
		sum, shared := 0, false
		for _, turn := range cost.Turns {
			causes := explanations[turn].Account.Causes
			if i := slices.IndexFunc(causes, func(c report.Cause) bool { return c.Kind == cost.Kind && c.Limit == cost.Limit }); i >= 0 {
				sum += causes[i].Credits
			} else if cost.Kind == report.ByFine {
				sum += reports[turn].Accounts.Unexplained
			} else {
				shared = shared || cost.Kind == report.ByLimit // with its reference turn, so the turn's own account lacks it
			}
		}
		if !shared && sum != 0 && !strings.HasSuffix(cost.Text, " about "+humanize.Comma(int64(max(sum, -sum)))+".") {
			t.Errorf("the turns' own accounts come to %d, not to: %s", sum, cost.Text)
		}
	}
	for _, g := range story.Gainers {
		lead := func(turn int) int {
			if turn == 0 {
				return 0
			}
			return reports[turn].Balance - standing(t, q, turn, g.ID).Balance
		}
		mustHold(t, g.Text, append(slices.Concat(tradeClaims("with", standing(t, q, g.BestTurn, g.ID)), tradeClaims("we had", standing(t, q, g.BestTurn, q.Match.TeamID))),
			say("gained # on us", lead(g.Since)-lead(turns)), say("since turn #", g.Since), say("is # behind", lead(turns)), say("is # ahead", -lead(turns)), say("most in turn #", g.BestTurn))...)
	}
	return story
}

func standing(t *testing.T, q store.Query, turn, id int) store.Standing {
	all, _ := q.Standings(t.Context(), turn, store.Paging{})
	return all.Items[slices.IndexFunc(all.Items, func(s store.Standing) bool { return s.ID == id })]
}

func tradeClaims(lead string, s store.Standing) []claim {
	customers := *cmp.Or(s.Customers, new(-1))
	return []claim{
		say(lead+" # customers? for # dish(?:es)? at a median of #", customers, s.Dishes, s.MedianPrice),
		say(lead+" # customers? for no dishes", customers), say(lead+" # dish(?:es)? at a median of #", s.Dishes, s.MedianPrice),
	}
}

func say(words string, figures ...int) claim {
	c := claim{words: words}
	for _, figure := range figures {
		c.figures = append(c.figures, float64(figure))
	}
	return c
}

func mustHold(t *testing.T, sentence string, claims ...claim) {
	t.Helper()
	if rest := strike(quoted.ReplaceAllString(share.ReplaceAllString(sentence, ""), ""), claims...); strings.ContainsAny(rest, "0123456789") {
		t.Errorf("the records do not give the figures left in %q, of %q", rest, sentence)
	}
}

// checkedExplanation explains a turn, and fails the test unless the account adds up
// and every figure in its sentences is one that the records give for those words.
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
	for _, cause := range x.Account.Causes {
		if shares := share.FindAllString(cause.Text, -1); shares != nil {
			total := 0
			for _, text := range shares {
				n, _ := strconv.Atoi(strings.NewReplacer("(", "", ")", "", ",", "").Replace(text))
				total += n
			}
			if total != cause.Credits {
				t.Errorf("the shares come to %d in: %s", total, cause.Text)
			}
		}
		mustHold(t, cause.Text, append(claims, say("cost about #", -cause.Credits), say("added about #", cause.Credits))...)
		if slices.Contains(x.Reasons, cause.Text) {
			sum -= cause.Credits
		}
	}
	policysOwn := slices.IndexFunc(append(x.Details, "The policy "), func(detail string) bool { return strings.HasPrefix(detail, "The policy ") })
	for _, reason := range slices.Concat(x.Reasons, x.Details[:policysOwn]) {
		if !slices.ContainsFunc(x.Account.Causes, func(c report.Cause) bool { return c.Text == reason }) {
			mustHold(t, reason, append(claims, say("causes come to a gain of #", sum), say("causes come to a cost of #", -sum))...)
		}
	}
	return x
}

// quoted is the words of others: a rival's name, a refusal, or the planner's trial.
var quoted = regexp.MustCompile(`"[^"]*"|\(the last try .*\)|the plan tried .*?(?:, and that|$)|(?:^|; )[^;]* is banned|with \d+ other names?`)

// share is the credits of one part of a cause.
var share = regexp.MustCompile(`\([+-][\d,]+\)`)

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
	say("the balance lost #", -n(now.Accounts.Unexplained))
	say("the balance gained #", n(now.Accounts.Unexplained))
	starts := []game.Forecast{plan.Forecast}
	if len(plans) == 0 {
		starts[0] = f
	}
	if plan.Belief != nil {
		say("an 80% range of # to #", plan.Belief.Profit[0], plan.Belief.Profit[1])
	}
	for _, limit := range plan.LimitCosts {
		say("without it the plan would expect # more", limit.Cost)
		starts = append(starts, *plan.Unlimited, game.Forecast{Revenue: plan.Forecast.Profit() + limit.Cost})
	}
	for _, start := range starts {
		say("expected # with (?:it|the limits) and # without", plan.Forecast.Profit(), start.Profit())
		say("# (?:more|less) than the # that the plan could expect", math.Abs(n(now.Profit)-math.Round(start.Profit())), start.Profit())
		say("the mean price from # to #", was, start.Revenue/start.Served)
		say("expected # from # dish(?:es)?, where turn # had made # from #", start.Profit(), start.Served, n(then.Turn), n(then.Profit), n(then.Served))
		say("expected #, where turn # had made # from #", start.Profit(), n(then.Turn), n(then.Profit), n(then.Served))
	}
	say("we served #, where the plan had expected # and a profit of #", n(now.Served), plan.Forecast.Served, plan.Forecast.Profit())

	wanted, won := 0, 0
	for _, line := range now.Auction {
		wanted, won = wanted+line.Wanted, won+line.Won
	}
	say("won # of the # units? that we bid for", n(won), n(wanted))
	say("the forecast went from # to #", plan.Forecast.Profit(), f.Profit())
	say("won # of # units? for #, and had # left", n(won), n(wanted), n(now.Accounts.AuctionCost), n(now.Waste.Units()))
	say("at a mean price of #, against # in turn #", price, was, n(then.Turn))
	say("# customers? came, where the forecast had #", n(now.Orders), f.Customers)
	say("# customers? came and we served #, where the forecast had # and #", n(now.Orders), n(now.Served), f.Customers, f.Served)
	say("served # of # orders?, where # could be expected", n(now.Served), n(now.Orders), min(n(now.Orders)*f.Served/f.Customers, f.Served))
	say("sold for # on average, where the forecast had #", n(now.Accounts.DishRevenue)/n(now.Served), price)
	say("sold # dish(?:es)?, where the forecast had none", n(now.Served))
	say("the auction took #, where the forecast had #", n(now.Accounts.AuctionCost), f.Spend)
	say("we sold for # there and paid #", n(now.Accounts.MarketRevenue), n(now.Accounts.MarketCost+now.Accounts.Fees))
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
	claims = append(claims, say("bid for # ingredients?, at a cost of up to #", len(bids), game.BidCost(placed.Bids)))
	held := func(words string, limit int, values []int, noun string) {
		at := slices.DeleteFunc(slices.Clone(values), func(v int) bool { return v != limit })
		claims = append(claims, say(words, limit), say("it held # of # "+noun, len(at), len(values)))
	}
	if prices = saved.Items.Prices(); len(prices) > 0 {
		least, size := float64(slices.Min(prices)), float64(len(prices))
		claims = append(claims, claim{"had # dish(?:es)?, priced at #", []float64{size, least}},
			claim{"had # dishes, priced from # to #, with a median of #", []float64{size, least, float64(slices.Max(prices)), float64(game.Median(prices))}})
	}
	held("costs at most #", x.Limits.MaxPrice, prices, "dish")
	held("costs at least #", x.Limits.MinPrice, prices, "dish")
	held("bid is at most #", x.Limits.MaxBid, bids, "bid")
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
				claims = slices.Concat(claims, tradeClaims("most customers: it had", is), tradeClaims(fmt.Sprintf("in turn %d it had", x.Account.FromTurn), was))
			}
		}
	}
	return append(claims, all)
}
