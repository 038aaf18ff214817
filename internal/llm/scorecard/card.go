package scorecard

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/llm"
)

// Card is a model's scores with one version of the prompts.
type Card struct {
	Model   string    `json:"model"` // LLM_MODEL; each Score has those that answered
	Prompts string    `json:"prompts"`
	Usage   llm.Usage `json:"usage"`
	Cost    *float64  `json:"cost,omitempty"` // if prices are set
	Agents  []Score   `json:"agents"`
	Results []Result  `json:"results"`
}

// Score is one agent's line. RulesAlone and WithModel are the right answers
// among all scenarios. The other shares are of those in which the model was asked.
type Score struct {
	Agent        game.Agent `json:"agent"`
	AnsweredBy   []string   `json:"answered_by"`
	Scenarios    int        `json:"scenarios"`
	RulesAlone   Share      `json:"rules_alone"`
	WithModel    Share      `json:"with_model"`
	AgainstRules Change     `json:"against_rules"`

	Asked    int   `json:"asked"`
	Right    Share `json:"right"`
	Unusable Share `json:"unusable"`
	Fallback Share `json:"fallback"`
	Latency  int   `json:"median_latency_ms"`
	Tokens   int   `json:"mean_tokens"`
}

// Share is a count as a fraction, with its 95% Wilson interval.
type Share struct {
	Count    int        `json:"count"`
	Share    float64    `json:"share"`
	Interval [2]float64 `json:"interval"`
}

func shareOf(count, total int) Share {
	if total == 0 {
		return Share{Interval: [2]float64{0, 1}}
	}
	const z = 1.96
	k, n := float64(count), float64(total)
	centre, reach := (k+z*z/2)/(n+z*z), z*math.Sqrt(k*(n-k)/n+z*z/4)/(n+z*z)
	return Share{Count: count, Share: k / n, Interval: [2]float64{max(centre-reach, 0), min(centre+reach, 1)}}
}

func (s Share) String() string { return fmt.Sprintf("%.0f%%", 100*s.Share) }

// Change is how two ways of answering differ on the same scenarios.
type Change struct {
	Gained int `json:"gained"`
	Lost   int `json:"lost"`
	// P is the chance of so uneven a split if neither were better (McNemar's exact test).
	P float64 `json:"p"`
}

func (c *Change) add(wasRight, isRight bool) {
	if isRight && !wasRight {
		c.Gained++
	} else if wasRight && !isRight {
		c.Lost++
	}
	c.P = 1
	if c.Gained != c.Lost {
		c.P = min(2*distuv.Binomial{N: float64(c.Gained + c.Lost), P: 0.5}.CDF(float64(min(c.Gained, c.Lost))), 1)
	}
}

func (c Change) String() string {
	verdict := "unclear"
	switch {
	case c.Gained+c.Lost == 0:
		verdict = "same"
	case c.P < 0.05 && c.Gained > c.Lost:
		verdict = "better"
	case c.P < 0.05:
		verdict = "worse"
	}
	return fmt.Sprintf("+%d -%d %s", c.Gained, c.Lost, verdict)
}

// NewCard adds up the results.
func NewCard(model string, results []Result) Card {
	card := Card{Model: model, Agents: []Score{}, Results: results}
	for _, agent := range Agents {
		if score := scoreOf(agent, results); score.Scenarios > 0 {
			card.Agents = append(card.Agents, score)
		}
	}
	return card
}

func scoreOf(agent game.Agent, results []Result) Score {
	score, outcomes := Score{Agent: agent, AnsweredBy: []string{}}, map[Outcome]int{}
	var byRules, withModel, tokens int
	var latencies []int
	for _, r := range results {
		if r.Agent != agent {
			continue
		}
		score.Scenarios++
		outcomes[r.Outcome]++
		score.AgainstRules.add(r.ByRules == r.Want, r.Got == r.Want)
		if r.ByRules == r.Want {
			byRules++
		}
		if r.Got == r.Want {
			withModel++
		}
		if r.Model != "" && !slices.Contains(score.AnsweredBy, r.Model) {
			score.AnsweredBy = append(score.AnsweredBy, r.Model)
		}
		if r.Outcome != NotAsked {
			latencies, tokens = append(latencies, r.Latency), tokens+r.Tokens
		}
	}
	score.RulesAlone, score.WithModel = shareOf(byRules, score.Scenarios), shareOf(withModel, score.Scenarios)
	score.Asked, score.Latency, score.Tokens = len(latencies), game.Median(latencies), tokens/max(len(latencies), 1)
	score.Right, score.Unusable = shareOf(outcomes[Right], score.Asked), shareOf(outcomes[Unusable], score.Asked)
	score.Fallback = shareOf(outcomes[Unusable]+outcomes[Unanswered], score.Asked)
	return score
}
