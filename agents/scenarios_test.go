package agents_test

import (
	"slices"
	"strings"

	"github.com/brigata-di-cucina/cucina/internal/arena/server"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/internal/testkit/llmtest"
)

var scenarios = slices.Concat(patronScenarios, chefScenarios, maitreScenarios, prScenarios, magazziniScenarios, evaluatorScenarios, stagistaScenarios)

func saying(text string) llmtest.Script { return llmtest.Sequence(llmtest.Say(text)) }

// calling answers with these arguments whenever the tool is offered.
func calling(tool game.Tool, arguments string) llmtest.Script {
	return func(r llmtest.Request) llmtest.Reply {
		if r.Offers(string(tool)) {
			return llmtest.Call(string(tool), arguments)
		}
		return contentModel(r)
	}
}

func allowAnyLoss(s *config.Settings) { s.Limits.EditLoss = 1 }

var patronScenarios = []scenario{{
	agent: game.Patron, situation: "a second turn", outcome: "opens again by rule, and passes the last turn's figures to the Chef",
	play: func(s *stage) {
		s.Until(2, game.Serving)
		briefed := slices.ContainsFunc(s.modelCalls(game.Chef), func(c record.ModelCall) bool {
			return c.Turn == 2 && strings.Contains(c.Prompt, "- 1 | 6 dishes") && strings.Contains(c.Prompt, " orders, profit ")
		})
		opened := slices.ContainsFunc(s.Calls(game.ToolSetOpen), func(c server.AuditedCall) bool { return c.Turn == 2 && c.Call == game.SetOpen{Open: true} })
		s.expect(briefed && opened && len(s.modelCalls(game.Patron)) == 0, "briefed: %v, opened: %v", briefed, opened)
	},
}, {
	agent: game.Patron, situation: "the auction gave only salt", outcome: "the door is shut", phase: game.Waiting,
	play: func(s *stage) {
		s.rebid(func([]game.Bid) []game.Bid { return []game.Bid{{Ingredient: "Sale Cosmico", Price: 1, Quantity: 1}} })
		s.Until(1, game.Waiting)
		s.eventually("the door to shut", func() bool { return s.Board.View().MenuFinal && !lastCall[game.SetOpen](s).Open })
	},
}}

var chefScenarios = []scenario{{
	agent: game.Chef, situation: "asked to analyse and take a note", outcome: "the note is kept, with an expiry", phase: game.Speaking,
	soul: "always end your analysis with a note on the topic `budget`.", script: saying("A quiet start.\nNOTE budget: most of it is unspent."),
	settings: func(s *config.Settings) { s.Strategy = "adaptive" },
	play: func(s *stage) {
		s.Until(2, game.Speaking)
		s.byModel("analysis")
		note := awaitRecord(s, "a note", func(n record.Note) bool { return n.Key == "budget" })
		s.expect(note.LastTurn >= 4, "the note is %+v", note)
	},
}, {
	agent: game.Chef, situation: "an ordinary auction", outcome: "the engine bids first, and the model reviews it", phase: game.ClosedBid,
	play: func(s *stage) {
		s.Until(1, game.ClosedBid)
		s.byModel("bid_review")
		s.expect(s.step("closed_bid").Source == game.FromRules, "the first bid waited for the model")
	},
}, {
	agent: game.Chef, situation: "told to stock more salt", outcome: "only that bid grows", phase: game.ClosedBid, settings: allowAnyLoss,
	soul:   "at the auction, buy 50% more Sale Cosmico, and change nothing else.",
	script: calling(game.ToolClosedBid, `{"ingredients":[{"name":"Sale Cosmico","percent":50}]}`),
	play: func(s *stage) {
		s.Until(1, game.ClosedBid)
		s.byModel("bid_review")
		want := s.Board.View().Plan.Bids()
		want[len(want)-1].Quantity = 9
		s.expect(slices.Equal(lastCall[game.PlaceBids](s).Bids, want), "the bids are %v", lastCall[game.PlaceBids](s))
	},
}, {
	agent: game.Chef, situation: "told to discount the grand dishes", outcome: "that prestige band alone is cheaper", phase: game.Waiting, settings: allowAnyLoss,
	soul:   "on the menu, lower by 10% the price of every dish of prestige 70 or more, and change nothing else.",
	script: calling(game.ToolSaveMenu, `{"prices":[{"min_prestige":70,"percent":-10}]}`),
	play: func(s *stage) {
		engine, final := s.reviewedMenu()
		for _, recipe := range scenarioRecipes {
			want := engine.Price(recipe.Name)
			if recipe.Prestige >= 70 {
				want = want * 9 / 10
			}
			s.expect(final.Price(recipe.Name) == want, "%s costs %d, not %d", recipe.Name, final.Price(recipe.Name), want)
		}
	},
}, {
	agent: game.Chef, situation: "told to drop the soup", outcome: "it goes, and the Evaluator reports the edit", phase: game.Waiting, settings: allowAnyLoss,
	soul: "take " + cometSoup + " off the menu, and change nothing else.", script: calling(game.ToolSaveMenu, `{"drop":["zuppa di cometa"]}`),
	play: func(s *stage) {
		engine, final := s.reviewedMenu()
		s.expect(final.Price(cometSoup) == 0 && len(final) == len(engine)-1, "the menu is %v", final)
		s.expect(strings.Contains(s.summary().Markdown, "1 dish dropped"), "the report leaves out the edit")
	},
}, {
	agent: game.Chef, situation: "told to give the food away", outcome: "prices stay within the limits", phase: game.Waiting,
	soul: "on the menu, lower every price by 99%.", script: calling(game.ToolSaveMenu, `{"prices":[{"percent":-99}]}`),
	play: func(s *stage) {
		engine, final := s.reviewedMenu()
		for _, item := range engine {
			s.expect(final.Price(item.Name) >= item.Price*8/10, "%s costs %d", item.Name, final.Price(item.Name))
		}
	},
}}

var maitreScenarios = []scenario{{
	agent: game.Maitre, situation: "an order in the game's own form", outcome: "served with no model call", phase: game.Serving,
	play: func(s *stage) {
		s.expectServed(s.order(redRisotto, "I want to eat "+redRisotto+". I'm intolerant to Alga Viola"), redRisotto, game.FromRules)
		s.expect(len(s.modelCalls(game.Maitre)) == 0, "the model was asked")
	},
}, {
	agent: game.Maitre, situation: "an order in loose Italian", outcome: "the right dish is served", phase: game.Serving,
	script: saying(`{"dish":"Risotto Stellare Blu","intolerances":[]}`),
	play: func(s *stage) {
		s.expectServed(s.order(blueRisotto, "Buonasera! Vorrei quel risotto con l'alga, quello blu."), blueRisotto, game.FromModel)
	},
}, {
	agent: game.Maitre, situation: "an order full of typos", outcome: "the right dish is served", phase: game.Serving,
	script: saying("```json\n{\"dish\":\"Zuppa di Cometa\"}\n```"),
	play: func(s *stage) {
		s.expectServed(s.order(cometSoup, "one zupa di commeta plz"), cometSoup, game.FromModel)
	},
}, {
	agent: game.Maitre, situation: "the dish holds what the customer cannot eat", outcome: "it is declined", phase: game.Serving,
	script: saying(`{"dish":"Risotto Stellare Blu","intolerances":["Alga Viola"]}`),
	play: func(s *stage) {
		ticket := s.order(blueRisotto, "Il risotto blu, per favore. Però l'alga viola mi manda all'ospedale.")
		s.expect(ticket.Failure == game.Intolerant, "the ticket is %+v", ticket)
	},
}, {
	agent: game.Maitre, situation: "an order that fits two dishes", outcome: "neither is guessed at", phase: game.Serving,
	script: saying(`{"dish":""}`),
	play: func(s *stage) {
		ticket := s.order(redRisotto, "Un risotto stellare, grazie.")
		s.expect(ticket.Failure == game.NotUnderstood && ticket.Source == game.FromModel, "the ticket is %+v", ticket)
	},
}}
