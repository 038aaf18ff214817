// Package agents wires the crew together: Patron, Chef, Maitre, Brigata,
// Magazzini, PR, Evaluator and Stagista. Each agent is a package of its own, and
// knows the others only through the functions that it is given here. Each does
// its whole job by rules. Where there is a model, it has until a deadline to do better.
package agents

import (
	"context"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/agents/internal/agent"
	"github.com/brigata-di-cucina/cucina/agents/internal/announcements"
	"github.com/brigata-di-cucina/cucina/agents/internal/chef"
	"github.com/brigata-di-cucina/cucina/agents/internal/evaluator"
	"github.com/brigata-di-cucina/cucina/agents/internal/magazzini"
	"github.com/brigata-di-cucina/cucina/agents/internal/maitre"
	"github.com/brigata-di-cucina/cucina/agents/internal/patron"
	"github.com/brigata-di-cucina/cucina/agents/internal/pr"
	"github.com/brigata-di-cucina/cucina/agents/internal/stagista"
	"github.com/brigata-di-cucina/cucina/brigata"
	"github.com/brigata-di-cucina/cucina/intel"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/game/negotiation"
	"github.com/brigata-di-cucina/cucina/internal/llm"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/play/actor"
	"github.com/brigata-di-cucina/cucina/internal/play/guard"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/strategy/policy"
)

// The messages that the router sends to the Patron, Magazzini and the PR.
type (
	Phase     = patron.Phase
	TurnEnded = patron.TurnEnded
	Notice    = magazzini.Notice
	Letter    = pr.Letter
)

// Kitchen is all that the agents work with. Each is given only the parts that it uses.
type Kitchen struct {
	Settings *config.Live
	Board    *state.State
	Game     *state.Reader
	Guard    *guard.Guard
	Model    *llm.Client
	Souls    *Souls
	Intel    *intel.Archive
	Policies *policy.Runner
	Journal  record.Sink
	Log      *zap.Logger
	// NewGame is told that a round turned out to belong to another game.
	NewGame func(round int)
	// Propose lays announced rules before the operator.
	Propose func(game.Rules)
}

// Crew is the agents' mailboxes.
type Crew struct {
	Patron    *actor.Actor[patron.Message]
	Chef      *actor.Actor[chef.Message]
	Maitre    *actor.Actor[maitre.Message]
	Brigata   *actor.Actor[brigata.Message]
	Magazzini *actor.Actor[magazzini.Message]
	PR        *actor.Actor[pr.Message]
	Evaluator *actor.Actor[evaluator.Turn]

	Announcements *actor.Actor[game.Announcement]
}

// NewCrew returns a crew whose actors are ready to be served. Every message that
// passes between two agents is sent from here.
func NewCrew(k *Kitchen) *Crew {
	c, s := &Crew{}, k.Board
	c.Patron = patron.New(patron.Options{
		Base: k.base(game.Patron), Planning: s.Planning, Game: k.Game, Guard: k.Guard, Intel: k.Intel, Policies: k.Policies,
		Direct: func(view state.View) {
			c.Chef.Send(chef.Directive{})
			c.Magazzini.Send(magazzini.Directive{})
			c.PR.Send(pr.Directive{View: view})
		},
		Evaluate: func(turn TurnEnded) { c.Evaluator.Send(evaluator.Turn(turn)) },
		NewGame:  k.NewGame,
	})
	c.Chef = chef.New(chef.Options{
		Adviser: k.adviser(), Game: k.Game, Guard: k.Guard,
		MenuReady: func() { c.Patron.Send(patron.MenuReady{}) },
	})
	c.Maitre = maitre.New(maitre.Options{
		Base: k.base(game.Maitre), Guard: k.Guard, Intel: k.Intel, Model: k.Model, Soul: k.soul(game.Maitre),
	})
	c.Brigata = brigata.New(brigata.Options{
		Settings: k.Settings, Board: s.Board, Tickets: s.Service, Intolerances: s.Intolerances,
		Game: k.Game, Guard: k.Guard, Journal: k.Journal, Log: k.Log,
		Ask:     func(question brigata.Question) { c.Maitre.Send(maitre.Question(question)) },
		SoldOut: func(news brigata.SoldOut) { c.Maitre.Send(maitre.SoldOut(news)) },
		Shop:    func(shortage brigata.Shortage) { c.Magazzini.Send(magazzini.Shortage(shortage)) },
	})
	c.Magazzini = magazzini.New(magazzini.Options{
		Base: k.base(game.Magazzini), Game: k.Game, Guard: k.Guard, Model: k.Model, Soul: k.soul(game.Magazzini),
		StockChanged: func() { c.Chef.Send(chef.StockChanged{}) },
	})
	c.PR = pr.New(pr.Options{
		Base: k.base(game.PR), Conversations: s.Conversations, Game: k.Game, Guard: k.Guard, Model: k.Model, Soul: k.soul(game.PR),
		Propose: func(trade game.Trade, answer func(negotiation.Verdict)) {
			c.Magazzini.Send(magazzini.Proposal{Trade: trade, Answer: answer})
		},
		CheckMarket: func() { c.Magazzini.Send(magazzini.Advert{}) },
	})
	c.Evaluator = evaluator.New(evaluator.Options{
		Base: k.base(game.Evaluator), Summary: s.Summary, Game: k.Game, Intel: k.Intel, Model: k.Model, Soul: k.soul(game.Evaluator),
	})
	c.Announcements = announcements.New(k.announcementReader(func(ctx context.Context) error {
		_, err := k.Game.Restaurants(ctx)
		return err
	}))
	return c
}

// NewStagista returns the extractor for the blog reader.
func NewStagista(k *Kitchen) intel.Extractor {
	return stagista.Stagista{Base: k.base(game.Stagista), Model: k.Model, Soul: k.soul(game.Stagista)}
}

// Actors lists the whole crew.
func (c *Crew) Actors() []actor.Supervised {
	return []actor.Supervised{c.Patron, c.Chef, c.Maitre, c.Brigata, c.Magazzini, c.PR, c.Evaluator, c.Announcements}
}

func (k *Kitchen) adviser() chef.Adviser {
	return chef.Adviser{
		Base: k.base(game.Chef), Choices: k.Board.Choices, Notes: k.Board.Notes, Reviews: k.Board.Reviews, Model: k.Model, Soul: k.soul(game.Chef),
	}
}

func (k *Kitchen) announcementReader(readRestaurants func(context.Context) error) announcements.Reader {
	return announcements.Reader{
		Base: k.base(game.Stagista), Announced: k.Board.Announced, Model: k.Model, Soul: k.soul(announcements.Name),
		Restaurants: readRestaurants, Propose: k.Propose,
	}
}

func (k *Kitchen) base(name game.Agent) agent.Base {
	return agent.Base{Name: name, Settings: k.Settings, Board: k.Board.Board, Journal: k.Journal, Log: k.Log.Named(string(name))}
}

func (k *Kitchen) soul(name game.Agent) func() string {
	return func() string { return k.Souls.Get(name) }
}
