package planner

import (
	"cmp"
	"math"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

const (
	// priorVerdicts is how many false stories a blog is taken to have told before
	// its first, since a false story sounds as sure as a true one.
	priorVerdicts = 1.5
	// crowdCredit is how many of those count as true for a story of more customers.
	// Stock for a crowd that does not come costs far less than a crowd turned away.
	crowdCredit = 0.7
	// leastTrust is the record below which a blog is ignored, since some stories come true by chance.
	leastTrust = 0.3
	// leastCrowdTrust is the same for a story of more customers, which one rumour must not silence.
	leastCrowdTrust = 0.12
	// mostTrust keeps some scenarios in which even a faultless blog is wrong.
	mostTrust = 0.85
	// noticeable is the least shift, as a logarithm, that can be told from noise.
	noticeable = 0.15
)

// strongest bounds the factor that a fact may claim, either way.
var strongest = map[game.Subject]float64{
	game.AboutCustomers: 5, game.AboutBudgets: 2, game.AboutSupply: 4, game.AboutBids: 1.5,
}

// shifts gives the change that was measured, as a logarithm, in what a fact is
// about, on the way into a turn.
type shifts func(fact game.Fact, turn int) (change float64, measured bool)

// claim is a fact about the coming turn, and the chance that it is true.
type claim struct {
	game.Fact
	trust float64
}

// weighNews judges the old facts by what followed them, and trusts the fresh
// ones accordingly. A record on the same subject counts three times. Reliable is
// whether the blog's record is good enough to believe it on any subject.
func (s *Snapshot) weighNews(shift shifts) (claims []claim, reliable bool) {
	var fresh []game.Fact
	judged, borneOut := map[game.Subject]float64{}, map[game.Subject]float64{}
	var allJudged, allBorneOut float64
	for _, fact := range s.Facts {
		limit, usable := strongest[fact.Subject]
		if !usable || !(fact.Factor > 0) || !(fact.Confidence > 0) || fact.Turn < 1 || fact.Turn > s.Turn {
			continue
		}
		fact.Factor = min(max(fact.Factor, 1/limit), limit)
		came, checked := verdict(fact, shift)
		if !came && !checked && fact.Turn >= s.lastTurn() {
			fresh = append(fresh, fact)
		}
		if came || checked {
			judged[fact.Subject]++
			allJudged++
		}
		if came {
			borneOut[fact.Subject]++
			allBorneOut++
		}
	}
	// The order in which posts happened to be fetched must not change a plan.
	slices.SortFunc(fresh, func(a, b game.Fact) int {
		return cmp.Or(cmp.Compare(a.Factor, b.Factor), cmp.Compare(a.Confidence, b.Confidence))
	})
	for _, fact := range fresh {
		credit, least := allBorneOut/2+borneOut[fact.Subject], leastTrust
		if fact.Subject == game.AboutCustomers && fact.Factor > 1 {
			credit, least = credit+crowdCredit, leastCrowdTrust
		}
		record := credit / (priorVerdicts + allJudged/2 + judged[fact.Subject])
		if record >= least {
			claims = append(claims, claim{fact, min(mostTrust, record, 2*fact.Confidence)})
		}
	}
	return claims, allBorneOut/(priorVerdicts+allJudged) >= leastTrust
}

// discountBefore lowers the weight of the turns before each reported change of taste.
func (o *observations) discountBefore(facts []game.Fact) {
	const left = 0.3
	changed := map[int]bool{}
	for _, fact := range facts {
		if (fact.Subject == game.AboutBudgets || fact.Subject == game.AboutPrestige) && math.Abs(math.Log(fact.Factor)) > noticeable {
			changed[fact.Turn] = true
		}
	}
	weight := 1.0
	for t := len(o.turns) - 2; t >= 0; t-- { // the last turn is all that there is to go by, whatever the news
		if changed[o.records[t].Turn] {
			weight *= left
		}
		o.turns[t].Weight *= weight
	}
}

// verdict looks for the claimed shift in the turn after the fact was read, and
// in that turn itself, since news may be read late.
func verdict(fact game.Fact, shift shifts) (came, checked bool) {
	claimed := math.Log(fact.Factor)
	if math.Abs(claimed) < noticeable {
		return false, false
	}
	agrees := func(change float64) bool { return change/claimed > 0.5 && change/claimed < 2 }
	next, checked := shift(fact, fact.Turn+1)
	same, measured := shift(fact, fact.Turn)
	return checked && agrees(next) || measured && agrees(same), checked
}

// lastTurn is the id of this match's latest finished turn.
func (s *Snapshot) lastTurn() int {
	if n := len(s.History); n > 0 && !s.History[n-1].Earlier {
		return max(s.History[n-1].Turn, s.Turn-2) // ids can skip one
	}
	return s.Turn - 1
}

// newsFactor is the factor that the news puts on a subject in scenario i of n. Each
// claim holds in its share of the scenarios, and claims never compound.
func newsFactor(claims []claim, subject game.Subject, ingredient string, i, n int) float64 {
	var made []claim
	for _, c := range claims {
		if c.Subject == subject && c.Ingredient == ingredient {
			made = append(made, c)
		}
	}
	if len(made) == 0 {
		return 1
	}
	// Each subject starts from a different scenario, so that they do not all fail together.
	place := (float64((i+len(subject))%n) + 0.5) / float64(n)
	if c := made[i%len(made)]; place < c.trust {
		return c.Factor
	}
	return 1
}
