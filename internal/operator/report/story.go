package report

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/brigata-di-cucina/cucina/internal/store"
)

const (
	turningPointsTold = 5
	// sharpChange is by how much two profits differ at a turning point, as a share of the larger, or of the match's mean.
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

// Cost is what one limit, or all the pauses, outages, failed calls or fines, cost over a match.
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
	r, err := newReader(ctx, q)
	if err != nil {
		return Story{}, err
	}
	s := Story{Overview: r.overview, Costs: []Cost{}, TurningPoints: []TurningPoint{}}
	var last *played
	for _, turn := range slices.Sorted(slices.Values(append(mapped(r.finished, func(line store.TurnLine) int { return line.Turn }), r.missed...))) {
		p, err := r.played(ctx, turn)
		if err != nil {
			return s, err
		}
		reference, err := r.reference(ctx, turn)
		if err != nil {
			return s, err
		}
		if s.addCosts(p, p.account(reference)); p.report != nil {
			s.addTurningPoint(last, p)
			last = p
		}
	}
	s.Gainers, err = readGainers(ctx, q)
	s.tell()
	return s, err
}

// setbackNames has the kinds of cause that a story adds up.
var setbackNames = map[Kind]string{
	ByLimit: "a limit", ByPause: "a pause", ByOutage: "an outage", ByFailedCall: "a failed call", ByFine: "a fine or another loss outside the profit",
}

// addCosts counts each setback once, from the first source that has it. The turn's own account has
// the limits that its reference shared, and the list of setbacks those on which no cost can be put.
func (s *Story) addCosts(p *played, a Account) {
	for _, cause := range slices.Concat(a.Causes, p.account(nil).Causes, p.setbacks(), []Cause{p.outsideProfit()}) {
		if setbackNames[cause.Kind] == "" || cause.Kind == ByFine && cause.Credits >= 0 {
			continue
		}
		i := slices.IndexFunc(s.Costs, func(c Cost) bool { return c.Kind == cause.Kind && c.Limit == cause.Limit })
		if i < 0 {
			i, s.Costs = len(s.Costs), append(s.Costs, Cost{Cause: Cause{Kind: cause.Kind, Limit: cause.Limit}})
		}
		if cost := &s.Costs[i]; !slices.Contains(cost.Turns, p.turn) {
			cost.Credits, cost.Turns = cost.Credits+cause.Credits, append(cost.Turns, p.turn)
		}
	}
}

func (s *Story) addTurningPoint(last, p *played) {
	if last == nil {
		return
	}
	from, to := last.report.Profit, p.report.Profit
	if float64(abs(to-from)) <= sharpChange*float64(max(abs(from), abs(to), s.Profit/s.Turns)) {
		return
	}
	// The causes add up to the change, so one of them goes its way.
	causes := p.account(last).Causes
	main := causes[slices.IndexFunc(causes, func(c Cause) bool { return c.Credits < 0 == (to < from) })]
	why := "; " + pick(strings.Contains(main.Limit, " is banned"), main.Text, strings.ToLower(main.Text[:1])+main.Text[1:]) // a name keeps its capital
	for _, ended := range last.setbacks() {
		if to > from && !slices.ContainsFunc(p.setbacks(), func(c Cause) bool { return c.Kind == ended.Kind && c.Limit == ended.Limit }) {
			why = sprintf(", after %s had held %s back.", setbackNames[ended.Kind], turnName(last.turn))
		}
	}
	s.TurningPoints = append(s.TurningPoints, TurningPoint{
		Turn: p.turn, From: from, To: to, Text: sprintf("In %s the profit %s from %d to %d%s", turnName(p.turn), pick(to < from, "fell", "rose"), from, to, why),
	})
}

// tell orders the lists, and writes the reasons.
func (s *Story) tell() {
	slices.SortStableFunc(s.Costs, func(a, b Cost) int { return a.Credits - b.Credits })
	for i, c := range s.Costs {
		s.Costs[i].Text = pick(c.Kind == ByLimit, c.Limit+", and in ", "In ") + turnRanges(c.Turns) + " " + pick(c.Kind == ByLimit, "that limit", setbackNames[c.Kind]) +
			pick(c.Credits == 0, " held us back, at a cost that is not known", worth(c.Credits, true)) + "."
	}
	slices.SortStableFunc(s.TurningPoints, func(a, b TurningPoint) int { return abs(b.To-b.From) - abs(a.To-a.From) })
	s.TurningPoints = firstOf(s.TurningPoints, turningPointsTold)
	costs, points, gainers := s.sentences()
	s.Reasons = firstOf(slices.Concat([]string{s.result()}, firstOf(costs, 3), firstOf(points, 1), firstOf(gainers, 1), points[min(len(points), 1):]), mostReasons)
	slices.SortFunc(s.TurningPoints, func(a, b TurningPoint) int { return a.Turn - b.Turn })
}

func (s Story) sentences() (costs, points, gainers []string) {
	return mapped(s.Costs, func(c Cost) string { return c.Text }),
		mapped(s.TurningPoints, func(p TurningPoint) string { return p.Text }),
		mapped(s.Gainers, func(g Gainer) string { return g.Text })
}

func (s Story) result() string {
	return pick(s.Turns == 0, "No turn has finished yet.",
		sprintf("In %s on record we made %s, and came to a balance of %d and rank %d.", count(s.Turns, "turn"), profitOrLoss(s.Profit), s.Balance, s.Rank))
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
	page.List("Limits, outages and fines", costs, "None cost anything.")
	page.List("Who gained on us", gainers, "Nobody did.")
	return page.String()
}
