package router

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
)

// script drives a machine by words, as its actor would, on a clock of its own.
type script struct {
	t     *testing.T
	m     machine
	now   time.Time
	facts facts
	quiet bool // the stream brings no heartbeat
	out   map[topic]question
	ticks []time.Time
	did   []string // the effects of the latest word
}

var topicNames = map[topic]string{aboutMatch: "match", aboutPhase: "phase", aboutTurn: "turn", aboutBalance: "balance", aboutSeat: "seat"}

func (s *script) step(in input) {
	if !s.quiet {
		s.facts.lastHeard = s.now
	}
	out := s.m.Step(s.now, s.facts, in)
	for _, topic := range out.cancel {
		delete(s.out, topic)
	}
	for _, q := range out.ask {
		s.out[q.topic] = q
	}
	for _, pause := range out.wake {
		s.ticks = append(s.ticks, s.now.Add(pause))
	}
	for name, did := range map[string]bool{"rebid": out.bidsLost, "delivered": out.deliver != nil} {
		if did {
			s.did = append(s.did, name)
		}
	}
	for _, event := range out.release {
		s.step(event)
	}
}

func (s *script) wait(span time.Duration) {
	for end := s.now.Add(span); s.now.Before(end); {
		s.now = s.now.Add(50 * time.Millisecond)
		due := s.ticks
		s.ticks = nil
		for _, at := range due {
			if at.After(s.now) {
				s.ticks = append(s.ticks, at)
			} else {
				s.step(tick{})
			}
		}
	}
}

func (s *script) answer(about topic, a answer) {
	q, asked := s.out[about]
	if !asked {
		s.t.Fatalf("the %s was not asked for: %s", topicNames[about], s)
	}
	delete(s.out, about)
	a.question = q
	s.step(a)
}

func (s *script) say(word string) {
	s.did = nil
	verb, argument, _ := strings.Cut(word, " ")
	number, _ := strconv.Atoi(argument)
	hear := func(event game.Event) { s.step(heard{event, s.now}) }
	switch verb {
	case "up":
		s.step(connected{})
	case "down":
		s.step(disconnected{})
	case "status":
		s.step(refused(number))
	case "thaw":
		s.step(thawed{})
	case "wait":
		s.wait(time.Duration(number) * time.Second)
	case "silence":
		s.quiet = true
	case "bid":
		s.facts.bidPlaced = true
	case "busy":
		s.facts.workDue = true
	case "start":
		hear(game.GameStarted{Turn: number})
	case "order":
		hear(game.ClientSpawned{Customer: argument})
	case "renamed":
		hear(game.UnknownPhase{Name: argument})
	case "same":
		s.answer(aboutMatch, answer{verdict: state.SameMatch, me: game.Restaurant{Open: argument != "shut"}})
	case "other":
		s.answer(aboutMatch, answer{verdict: state.OtherMatch})
	case "unreadable":
		s.answer(aboutMatch, answer{err: errors.New("502")})
	case "seat":
		s.answer(aboutSeat, answer{vacant: argument == "vacant"})
	case "reset":
		s.step(accountReset{s.m.round})
	case "stranger":
		s.step(seatTaken{})
	case "probe":
		s.answer(aboutPhase, answer{phase: game.Phase(argument)})
	case "turn":
		s.answer(aboutTurn, answer{turn: number, exact: true})
	case "balance":
		s.answer(aboutBalance, answer{me: game.Restaurant{Balance: number}})
	default:
		hear(game.PhaseChanged{Phase: game.Phase(verb)})
	}
}

// String is the match, the turn and the phase, then whether we play, what has just
// been done, and the questions that are out.
func (s *script) String() string {
	words := []string{fmt.Sprintf("m%d t%d %s", s.m.match, s.m.turn, s.m.phase)}
	if s.m.standby {
		words = append(words, "standby")
	} else if !s.m.playing {
		words = append(words, "idle")
	}
	words = append(words, s.did...)
	for about := range topics {
		if _, asked := s.out[about]; asked {
			words = append(words, topicNames[about]+"?")
		}
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}

func TestTheMachine(t *testing.T) {
	t.Parallel()
	const auction = "up, start 5, wait 60, closed_bid, wait 1, "
	const service = auction + "wait 69, waiting, wait 50, serving, wait 1, "
	for name, c := range map[string]struct{ happens, want string }{
		"a plain turn needs no question":           {service + "wait 170, stopped", "m0 t5 stopped"},
		"a first connection waits for an event":    {"up", "m0 t0 idle"},
		"and then asks for the phase":              {"up, wait 1", "m0 t0 idle phase?"},
		"and plays before it knows the turn":       {"up, wait 1, probe closed_bid", "m0 t0 closed_bid turn?"},
		"an event ends the search":                 {"up, wait 1, start 3", "m0 t3 speaking"},
		"nothing is asked without a stream":        {"wait 60", "m0 t0 idle"},
		"unless the stream is broken":              {"status 500", "m0 t0 idle phase?"},
		"after a gap the match comes first":        {service + "down, up", "m0 t5 serving match?"},
		"then the phase":                           {service + "down, up, same", "m0 t5 serving phase?"},
		"then the turn":                            {service + "down, up, same, probe serving, turn 5", "m0 t5 serving"},
		"an order waits for the match":             {service + "down, up, order Ada", "m0 t5 serving match?"},
		"and no longer":                            {service + "down, up, order Ada, same", "m0 t5 serving delivered turn?"},
		"nor for a route that is down":             {service + "down, up, order Ada, unreadable", "m0 t5 serving delivered turn?"},
		"which is asked again":                     {service + "down, up, unreadable, probe serving, wait 1, other", "m1 t0 idle"},
		"another match may have the same turn":     {auction + "down, up, start 5, other", "m1 t5 speaking"},
		"or a later one":                           {auction + "down, up, other, wait 1, probe serving, turn 9", "m1 t9 serving"},
		"it is one new match, begun or not":        {service + "down, up, other, wait 1, probe stopped, turn 0, start 1", "m1 t1 speaking"},
		"an undone turn is no new match":           {service + "down, up, same, probe stopped, turn 4, start 6", "m0 t6 speaking"},
		"an old proof does not hide a reset":       {service + "down, up, same, probe serving, turn 5, stopped, closed_bid, probe closed_bid, turn 1", "m1 t1 closed_bid"},
		"a reset that shows twice is one match":    {service + "stopped, closed_bid, reset, turn 1", "m1 t1 closed_bid"},
		"a server that forgot our bid gets it":     {auction + "bid, down, up, same shut, probe closed_bid", "m0 t5 closed_bid rebid turn?"},
		"one that has it does not":                 {auction + "bid, down, up, same, probe closed_bid", "m0 t5 closed_bid turn?"},
		"a replayed order is not cooked again":     {service + "order Ada, wait 1, down, up, order Ada, same", "m0 t5 serving phase?"},
		"a stream that is down is played without":  {service + "down, wait 1, same, probe stopped", "m0 t5 stopped turn?"},
		"so is a silent one":                       {auction + "silence, wait 20, same, probe waiting", "m0 t5 waiting turn?"},
		"but not one that another holds":           {service + "down, status 409, status 503, wait 600", "m0 t5 serving standby seat?"},
		"and is seen to play on":                   {service + "down, status 409, seat taken, status 409, wait 600", "m0 t5 serving standby"},
		"if nobody does, we stand in":              {service + "down, status 409, seat vacant, status 409, same, probe serving", "m0 t5 serving turn?"},
		"until another cooks":                      {service + "down, status 409, seat vacant, same, probe serving, stranger, wait 60", "m0 t5 serving standby seat?"},
		"a daemon that never had the stream waits": {"status 409, wait 600", "m0 t0 standby"},
		"until it is ours again":                   {service + "down, status 409, up, same, probe serving", "m0 t5 serving turn?"},
		"old events are dropped after a freeze":    {service + "thaw, order Ada, wait 60", "m0 t5 serving idle"},
		"a late phase is asked for":                {auction + "wait 80, probe waiting", "m0 t5 waiting"},
		"and so is one of another name":            {auction + "renamed attesa, probe closed_bid, wait 1, probe waiting", "m0 t5 waiting"},
		"a costly event is checked first":          {auction + "busy, waiting, probe closed_bid", "m0 t5 closed_bid"},
		"and believed once it is true":             {auction + "busy, waiting, probe closed_bid, wait 1, probe waiting", "m0 t5 waiting"},
		"a stipend gives a turn's start away":      {service + "stopped, wait 3, balance 70, wait 25, balance 1070, probe closed_bid", "m0 t6 closed_bid turn?"},
	} {
		t.Run(name, func(t *testing.T) {
			s := &script{t: t, now: time.Unix(0, 0), out: map[topic]question{}}
			s.m = machine{scale: func(d time.Duration) time.Duration { return d }, log: zap.NewNop()}
			s.step(restored{})
			for word := range strings.SplitSeq(c.happens, ", ") {
				s.say(word)
			}
			if s.String() != c.want {
				t.Errorf("%s\n got %s\nwant %s", c.happens, s, c.want)
			}
		})
	}
}
