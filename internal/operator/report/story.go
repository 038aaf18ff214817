package report

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/dustin/go-humanize/english"

	"github.com/brigata-di-cucina/cucina/internal/store"
)

const (
	turningPointsTold = 3
	// sharpChange is the share of the larger of two profits by which they differ at a turning point.
	sharpChange = 0.3
)

// Story explains a whole match.
type Story struct {
	store.Overview
	// Reasons are at most six sentences: the result, and the first of each list below.
	Reasons       []string       `json:"reasons"`
	Costs         []Cost         `json:"costs"`          // largest first
	TurningPoints []TurningPoint `json:"turning_points"` // in order of play
	Gainers       []Gainer       `json:"gainers"`        // largest first
}

// Cost is what one limit, or all the pauses, outages or failed calls, cost over a match.
type Cost struct {
	Cause
	Turns []int `json:"turns"`
}

// TurningPoint is a turn whose profit differed sharply from the one before.
type TurningPoint struct {
	Turn int    `json:"turn"`
	From int    `json:"from"`
	To   int    `json:"to"`
	Text string `json:"text"`
}

// ExplainMatch adds up the accounts of a match's turns.
func ExplainMatch(ctx context.Context, q store.Query) (Story, error) {
	match, err := ReadMatch(ctx, q)
	if err != nil {
		return Story{}, err
	}
	s, r := Story{Overview: match.Overview, Costs: []Cost{}, TurningPoints: []TurningPoint{}}, newReader(q)
	turns := append(mapped(match.ByTurn, func(line store.TurnLine) int { return line.Turn }), match.Missed...)
	slices.Sort(turns)
	for _, turn := range turns {
		var missed *missedTurn
		if slices.Contains(match.Missed, turn) {
			missed = &missedTurn{turn: turn}
		}
		e, err := r.gather(ctx, turn, missed)
		if err != nil {
			return Story{}, err
		}
		s.add(e)
	}
	if s.Gainers, err = readGainers(ctx, q); err != nil {
		return Story{}, err
	}
	s.tell()
	return s, nil
}

func (s *Story) add(e evidence) {
	a := e.account()
	costs := slices.DeleteFunc(slices.Clone(a.Causes), func(c Cause) bool { return c.Kind != ByLimit && setbacks[c.Kind] == "" })
	if stop := e.stoppage(); stop != nil && !slices.ContainsFunc(costs, func(c Cause) bool { return c.Kind == stop.kind }) {
		costs = append(costs, Cause{Kind: stop.kind}) // it happened, though no cost can be put on it
	}
	for _, cause := range costs {
		i := slices.IndexFunc(s.Costs, func(c Cost) bool { return c.Kind == cause.Kind && c.Limit == cause.Limit })
		if i < 0 {
			i, s.Costs = len(s.Costs), append(s.Costs, Cost{Cause: Cause{Kind: cause.Kind, Limit: cause.Limit}})
		}
		s.Costs[i].Credits, s.Costs[i].Turns = s.Costs[i].Credits+cause.Credits, append(s.Costs[i].Turns, e.turn)
	}
	if e.report == nil || len(e.earlier) == 0 || e.earlier[0].Turn != a.FromTurn || float64(abs(a.To-a.From)) <= sharpChange*float64(max(abs(a.From), abs(a.To))) {
		return
	}
	// The causes add up to the change, so one of them goes its way.
	main := a.Causes[slices.IndexFunc(a.Causes, func(c Cause) bool { return c.Credits < 0 == (a.To < a.From) })]
	s.TurningPoints = append(s.TurningPoints, TurningPoint{Turn: e.turn, From: a.From, To: a.To, Text: sprintf(
		"In %s the profit %s from %d to %d; %s", turnName(e.turn), map[bool]string{true: "fell", false: "rose"}[a.To < a.From], a.From, a.To, main.inSentence())})
}

var setbacks = map[Kind]string{
	ByPause:      "The operator paused the restaurant",
	ByOutage:     "The daemon was down or cut off from the game",
	ByFailedCall: "A call that the turn needs did not go through",
}

// tell orders the lists, and writes the reasons.
func (s *Story) tell() {
	slices.SortStableFunc(s.Costs, func(a, b Cost) int { return a.Credits - b.Credits })
	for i, c := range s.Costs {
		text := setbacks[c.Kind] + " in " + turnRanges(c.Turns)
		if c.Kind == ByLimit {
			text = c.Limit + ", and that limit bound in " + turnRanges(c.Turns)
		}
		if c.Credits != 0 {
			text += worth(c.Credits, true)
		}
		s.Costs[i].Text = text + "."
	}
	slices.SortStableFunc(s.TurningPoints, func(a, b TurningPoint) int { return abs(b.To-b.From) - abs(a.To-a.From) })
	s.TurningPoints = s.TurningPoints[:min(len(s.TurningPoints), turningPointsTold)]

	costs, points, gainers := s.sentences()
	s.Reasons = slices.Concat([]string{s.result()}, costs[:min(len(costs), 3)], points[:min(len(points), 1)], gainers[:min(len(gainers), 1)])
	s.Reasons = append(s.Reasons, points[min(len(points), 1):]...)
	s.Reasons = s.Reasons[:min(len(s.Reasons), mostReasons)]
	slices.SortFunc(s.TurningPoints, func(a, b TurningPoint) int { return cmp.Compare(a.Turn, b.Turn) })
}

func (s Story) sentences() (costs, points, gainers []string) {
	return mapped(s.Costs, func(c Cost) string { return c.Text }),
		mapped(s.TurningPoints, func(p TurningPoint) string { return p.Text }),
		mapped(s.Gainers, func(g Gainer) string { return g.Text })
}

func (s Story) result() string {
	if s.Turns == 0 {
		return "No turn has finished yet."
	}
	return sprintf("In %s we made %s, and came to a balance of %d and rank %d.", count(s.Turns, "turn"), profitOrLoss(s.Profit), s.Balance, s.Rank)
}

// turnRanges words rising numbers as in "turns 2 and 5 to 9".
func turnRanges(turns []int) string {
	var ranges []string
	for first := 0; first < len(turns); {
		last := first
		for last+1 < len(turns) && turns[last+1] == turns[last]+1 {
			last++
		}
		if last > first+1 {
			ranges, first = append(ranges, fmt.Sprintf("%d to %d", turns[first], turns[last])), last+1
		} else {
			ranges, first = append(ranges, strconv.Itoa(turns[first])), first+1
		}
	}
	return english.PluralWord(len(turns), "turn", "") + " " + english.WordSeries(ranges, "and")
}

// Text is the story for a terminal.
func (s Story) Text() string {
	var page Screen
	page.Line("Match " + s.Match)
	page.Line(s.result())
	costs, points, gainers := s.sentences()
	page.List("Turning points", points, "The profit never changed sharply.")
	page.List("Limits and outages", costs, "None cost anything.")
	page.List("Who gained on us", gainers, "Nobody did.")
	return page.String()
}
