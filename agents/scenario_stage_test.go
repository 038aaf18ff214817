package agents_test

import (
	"slices"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/internal/testkit/rig"
	"github.com/brigata-di-cucina/cucina/internal/testkit/storetest"
)

const (
	cometSoup   = "Zuppa di Cometa"
	redRisotto  = "Risotto Stellare Rosso"
	blueRisotto = "Risotto Stellare Blu"
	moonTart    = "Crostata Lunare"
	moonHoney   = "Miele di Luna" // only the tart needs it
)

var scenarioRecipes = []game.Recipe{
	scenarioRecipe(cometSoup, 40, "Sale Cosmico", "Acqua di Cometa", "Alga Viola"),
	scenarioRecipe("Brodo del Pilota", 30, "Sale Cosmico", "Acqua di Cometa", "Pepe Solare"),
	scenarioRecipe(redRisotto, 72, "Sale Cosmico", "Riso di Vega", "Pepe Solare"),
	scenarioRecipe(blueRisotto, 75, "Sale Cosmico", "Riso di Vega", "Alga Viola"),
	scenarioRecipe("Focaccia Orbitale", 55, "Sale Cosmico", "Farina di Meteora", "Acqua di Cometa"),
	scenarioRecipe(moonTart, 95, "Sale Cosmico", "Farina di Meteora", moonHoney),
}

func scenarioRecipe(name string, prestige int, ingredients ...string) game.Recipe {
	recipe := game.Recipe{Name: name, Prestige: prestige, PreparationTimeMs: 1000, Ingredients: game.Stock{}}
	for _, ingredient := range ingredients {
		recipe.Ingredients[ingredient] = 1
	}
	return recipe
}

// lastCall is the latest call of one kind that the arena got from the daemon.
func lastCall[C game.Call](s *stage) (last C) {
	for _, audited := range s.Audit().Calls {
		if call, ok := audited.Call.(C); ok {
			last = call
		}
	}
	return last
}

// reviewedMenu plays until the Chef's model has had its say, and returns the
// engine's menu and the one that stands.
func (s *stage) reviewedMenu() (engine, final game.Menu) {
	s.Until(1, game.Waiting)
	s.step("menu_review")
	return s.Board.View().Plan.RecipePool, lastCall[game.SaveMenu](s).Items
}

// order sends in a customer who wants a dish, and returns the ticket once it is closed.
func (s *stage) order(dish, words string) game.Ticket {
	s.t.Helper()
	s.Until(1, game.Serving)
	if err := s.Arena.WalkIn(rig.Team.ID, dish, words); err != nil {
		s.t.Fatal(err)
	}
	return awaitRecord(s, "the ticket to close", func(r record.Service) bool { return r.Ticket.Order == words && r.Ticket.State.Closed() }).Ticket
}

func (s *stage) expectServed(ticket game.Ticket, dish string, source game.Source) {
	s.t.Helper()
	s.expect(ticket.State == game.TicketServed && ticket.Dish == dish && ticket.Source == source, "the ticket is %+v", ticket)
}

// message has the rival write to us, and returns the message as the PR filed it.
func (s *stage) message(text string) record.Message {
	s.t.Helper()
	s.Until(1, game.Speaking)
	s.step("plan")
	s.do(scenarioRival, game.SendMessage{RecipientID: rig.Team.ID, Text: text})
	return awaitRecord(s, "the message to be filed", func(m record.Message) bool { return m.Text == text })
}

// replies is all that we have said, after a moment for the last of it.
func (s *stage) replies() (texts []string) {
	time.Sleep(time.Second)
	for _, call := range s.Calls(game.ToolSendMessage) {
		texts = append(texts, call.Call.(game.SendMessage).Text)
	}
	return texts
}

// rebid changes our bids behind the Chef's back, as a hard auction would.
func (s *stage) rebid(change func([]game.Bid) []game.Bid) {
	s.Until(1, game.ClosedBid)
	s.eventually("our bids", func() bool { return s.Board.View().Bids != nil })
	s.do(rig.Team, game.PlaceBids{Bids: change(slices.Clone(s.Board.View().Bids))})
}

func (s *stage) loseTheHoney() {
	s.rebid(func(bids []game.Bid) []game.Bid {
		return slices.DeleteFunc(bids, func(bid game.Bid) bool { return bid.Ingredient == moonHoney })
	})
}

// rivalSellsHoney has the rival win one unit, and offer it as the phase begins.
func (s *stage) rivalSellsHoney(phase game.Phase, price int) {
	s.Until(1, game.ClosedBid)
	s.do(scenarioRival, game.PlaceBids{Bids: []game.Bid{{Ingredient: moonHoney, Price: 1, Quantity: 1}}})
	s.Until(1, phase)
	s.do(scenarioRival, game.CreateEntry{Side: game.Sell, Ingredient: moonHoney, Quantity: 1, Price: price})
}

// expectNoPurchase waits until Magazzini has had two looks at the market.
func (s *stage) expectNoPurchase() {
	s.t.Helper()
	time.Sleep(12 * time.Second)
	s.expect(s.Board.View().MenuFinal && len(s.Calls(game.ToolTakeEntry)) == 0, "we bought %v", s.Board.View().Trades)
}

// summary plays the first turn, and returns its last report.
func (s *stage) summary() game.Summary {
	s.Until(1, game.Stopped)
	s.step("summary")
	return *s.Board.View().LastSummary
}

func (s *stage) database() *store.Store {
	return storetest.Open(s.t, store.Options{Dir: s.Settings.DataDir, ReadOnly: true})
}

// news publishes a post, and returns the facts that are stored once the model has read it.
func (s *stage) news(title, text string) (facts []record.Fact) {
	s.t.Helper()
	s.blog.Publish(title, text)
	s.Until(1, game.Speaking)
	database := s.database()
	s.eventually("the model's reading", func() bool {
		pages, _ := database.BlogPages(s.t.Context(), s.Board.Moment().Match)
		facts, _ = database.Facts(s.t.Context(), s.Board.Moment().Match)
		return slices.ContainsFunc(pages, func(page record.BlogPage) bool { return page.Kind == record.BlogNews && page.Processed })
	})
	return facts
}
