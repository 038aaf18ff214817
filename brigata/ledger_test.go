package brigata

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

var trattoria = game.NewCatalogue([]game.Recipe{
	{Name: "Soup", PreparationTimeMs: 3000, Ingredients: game.Stock{"Broth": 1, "Salt": 1}},
	{Name: "Stew", PreparationTimeMs: 9000, Ingredients: game.Stock{"Broth": 1, "Meat": 1}},
})

var menu = game.Menu{{Name: "Soup", Price: 100}, {Name: "Stew", Price: 300}}

var (
	done = outcome{done: true}
	lost = outcome{}
)

// pass drives a ledger by hand. Each of its steps names the effects that must
// follow, leaving out changes to tickets that stay open.
type pass struct {
	*ledger
	t *testing.T
}

func realTime(d time.Duration) time.Duration { return d }

func newPass(t *testing.T, stock game.Stock) pass {
	t.Parallel()
	p := pass{newLedger(trattoria, menu, stock, newTiming(realTime)), t}
	p.now, p.pantry.stale = time.Unix(0, 0), false
	return p
}

func plenty() game.Stock { return game.Stock{"Broth": 9, "Salt": 9, "Meat": 9} }

func (p pass) do(input func(), want ...string) {
	p.t.Helper()
	p.tick(p.now.Add(time.Millisecond))
	input()
	if got := describe(p.advance()); !slices.Equal(got, want) {
		p.t.Fatalf("got %q, want %q", got, want)
	}
}

func describe(effects []effect) (lines []string) {
	for _, effect := range effects {
		switch e := effect.(type) {
		case cook:
			lines = append(lines, "cook "+e.ticket.Dish)
		case serve:
			lines = append(lines, fmt.Sprintf("serve %s to %d", e.ticket.Dish, e.ticket.CustomerID))
		case ask:
			lines = append(lines, fmt.Sprintf("ask #%d", e.ticket.Number))
		case shop:
			lines = append(lines, fmt.Sprintf("shop #%d %v", e.ticket.Number, e.missing.Names()))
		case learned:
			lines = append(lines, fmt.Sprint(e.ticket.CustomerID)+" avoids "+e.ingredient)
		case changed:
			if e.ticket.State.Closed() {
				lines = append(lines, strings.TrimSpace(fmt.Sprintf("#%d %s %s", e.ticket.Number, e.ticket.State, e.ticket.Failure)))
			}
		}
	}
	return lines
}

func (p pass) order(customer, dish string, want ...string) {
	p.t.Helper()
	p.do(func() { p.ordered(customer, dish) }, want...)
}

// cooks is an order whose dish is started without trouble.
func (p pass) cooks(customer, dish string) {
	p.t.Helper()
	p.order(customer, dish, "cook "+dish)
	p.do(func() { p.cooked(dish, done) })
}

func (p pass) ready(dish string, want ...string) {
	p.t.Helper()
	p.do(func() { p.dishReady(dish) }, want...)
}

// read gives the ledger /meals, as rows like "Ada Soup waiting".
func (p pass) read(rows []string, want ...string) {
	p.t.Helper()
	var meals []game.Meal
	for i, row := range rows {
		f := strings.Fields(row)
		id := map[string]int{"Ada": 11, "Bo": 22, "Cy": 33, "Ada#2": 44}[f[0]]
		meals = append(meals, game.Meal{ID: i + 1, Customer: strings.TrimSuffix(f[0], "#2"), CustomerID: id, Request: f[1], Status: game.MealStatus(f[2])})
	}
	p.do(func() { p.mealsRead(meals, p.beginReading()) }, want...)
}

func (p pass) look(stock game.Stock, kitchen []game.Preparation, want ...string) {
	p.t.Helper()
	p.do(func() { p.kitchenRead(game.Restaurant{Inventory: stock, Kitchen: kitchen}, p.beginReading()) }, want...)
}

func TestOrdersOfOneDishAreServedFirstComeFirstServed(t *testing.T) {
	p := newPass(t, plenty())
	p.cooks("Ada", "Soup")
	p.cooks("Bo", "Soup")
	p.read([]string{"Ada Soup waiting", "Bo Soup waiting"})
	p.ready("soup", "serve Soup to 11")
	p.ready("Soup", "serve Soup to 22")
	p.do(func() { p.served(2, done) }, "#2 served")
}

func TestADishThatIsReadyBeforeItsRowWaitsForIt(t *testing.T) {
	p := newPass(t, plenty())
	p.cooks("Ada", "Soup")
	p.ready("Soup")
	p.read(nil)
	if wait := p.mealsDue().Sub(p.now); wait > 100*time.Millisecond {
		t.Errorf("the next look is %s away", wait)
	}
	p.read([]string{"Ada Soup waiting"}, "serve Soup to 11")
}

func TestARowThatOvertakesItsEventIsOneOrder(t *testing.T) {
	p := newPass(t, plenty())
	p.read([]string{"Ada Soup waiting"}, "cook Soup")
	p.order("Ada", "Soup")

	p.read([]string{"Ada Soup waiting", "Bo Whatever waiting"}, "ask #2")
	p.do(func() { p.ordered("Bo", "Whatever") })
	p.do(func() { p.understood(2, Reading{Dish: "Soup"}) }, "cook Soup")
}

func TestACustomersTwoOrdersAreServedInTheOrderPlaced(t *testing.T) {
	p := newPass(t, plenty())
	both := []string{"Ada Stew waiting", "Ada Soup waiting"}
	p.cooks("Ada", "Stew")
	p.cooks("Ada", "Soup")
	p.read(both)
	p.ready("Soup")
	p.ready("Stew") // not until it is sure that the first order still stands
	p.read(both, "serve Stew to 11")
	p.do(func() { p.served(1, done) }, "#1 served", "serve Soup to 11")
}

func TestASecondOrderWaitsUntilAnUncookableFirstHasGone(t *testing.T) {
	p := newPass(t, game.Stock{"Broth": 1, "Salt": 1})
	p.order("Ada", "Stew", "#1 failed out_of_stock")
	p.cooks("Ada", "Soup")
	p.ready("Soup")
	p.read([]string{"Ada Stew waiting", "Ada Soup waiting"})
	if wait := p.mealsDue().Sub(p.now); wait > time.Second {
		t.Errorf("the next look is %s away, and the second order may have left by then", wait)
	}
	p.read([]string{"Ada Stew cancelled", "Ada Soup waiting"}, "serve Soup to 11")
}

func TestTheDishOfACustomerWhoLeftGoesToTheNext(t *testing.T) {
	p := newPass(t, plenty())
	p.cooks("Ada", "Soup")
	p.read([]string{"Ada Soup cancelled"}, "#1 failed customer_left")
	p.order("Bo", "Soup")
	p.read([]string{"Ada Soup cancelled", "Bo Soup waiting"})
	p.ready("Soup", "serve Soup to 22")
}

func TestAnIntoleranceIsRememberedForThatCustomerAlone(t *testing.T) {
	p := newPass(t, plenty())
	p.order("Ada", "I want to eat Stew. I'm intolerant to Meat", "#1 failed intolerance")
	p.order("Ada", "Stew") // which Ada this is, only the rows can say
	p.cooks("Bo", "Stew")
	rows := []game.Meal{
		{ID: 1, CustomerID: 11, Customer: "Ada", Request: "I want to eat Stew. I'm intolerant to Meat", Status: game.MealWaiting},
		{ID: 2, CustomerID: 11, Customer: "Ada", Request: "Stew", Status: game.MealWaiting},
	}
	p.do(func() { p.mealsRead(rows, p.beginReading()) }, "11 avoids Meat", "#2 failed intolerance")
}

func TestAnIntoleranceLearntWhileCookingStopsTheDish(t *testing.T) {
	p := newPass(t, plenty())
	p.cooks("Ada", "Stew")
	p.read([]string{"Ada Stew waiting"})
	p.order("Ada", "I want to eat Soup. I'm intolerant to Meat", "cook Soup")
	p.ready("Stew")
	p.read([]string{"Ada Stew waiting", "Ada Soup waiting"}, "11 avoids Meat", "#1 failed intolerance")
}

func TestACustomerIsOneHoweverTheirNameIsWritten(t *testing.T) {
	p := newPass(t, plenty())
	p.cooks("ADA", "Stew")
	p.cooks("Ada", "Soup")
	p.read([]string{"Ada Stew waiting", "Ada Soup waiting"})
	p.ready("Soup")
	p.read([]string{"Ada Stew waiting", "Ada Soup waiting"})
	p.read([]string{"Ada Stew cancelled", "Ada Soup waiting"}, "#1 failed customer_left", "serve Soup to 11")
}

func TestCustomersWhoShareANameDoNotWaitForEachOther(t *testing.T) {
	p := newPass(t, plenty())
	p.order("Ada", "I want to eat Soup. I'm intolerant to Meat", "cook Soup")
	p.order("Ada", "Stew")
	p.read([]string{"Ada Soup waiting", "Ada#2 Stew waiting"}, "11 avoids Meat", "cook Stew")
	p.ready("Stew", "serve Stew to 44")
}

func TestARefusalForIntoleranceIsRemembered(t *testing.T) {
	p := newPass(t, plenty())
	p.cooks("Ada", "Stew")
	p.read([]string{"Ada Stew waiting"})
	p.ready("Stew", "serve Stew to 11")
	p.do(func() { p.served(1, outcome{refusal: "client is intolerant to Meat"}) }, "11 avoids Meat")
	p.read([]string{"Ada Stew waiting"}, "#1 failed intolerance")
}

func TestALostReplyToCookingIsRepeatedOnlyIfTheKitchenIsEmpty(t *testing.T) {
	p := newPass(t, plenty())
	p.order("Ada", "Soup", "cook Soup")
	p.do(func() { p.cooked("Soup", lost) })
	p.look(plenty(), nil, "cook Soup")
	p.do(func() { p.cooked("Soup", lost) })
	p.look(plenty(), []game.Preparation{{Dish: "Soup"}})
	p.read([]string{"Ada Soup waiting"})
	p.ready("Soup", "serve Soup to 11")
}

func TestALostReplyToServingIsRepeatedOnlyIfTheCustomerStillWaits(t *testing.T) {
	p := newPass(t, plenty())
	p.cooks("Ada", "Soup")
	p.read([]string{"Ada Soup waiting"})
	p.ready("Soup", "serve Soup to 11")
	p.do(func() { p.served(1, lost) })
	p.read([]string{"Ada Soup waiting"})
	p.look(plenty(), []game.Preparation{{Dish: "Soup", Ready: true}}, "serve Soup to 11")
	p.do(func() { p.served(1, lost) })
	p.read([]string{"Ada Soup served"}, "#1 served")
}

func TestADishWhoseEventNeverComesIsFoundInTheKitchen(t *testing.T) {
	p := newPass(t, plenty())
	p.cooks("Ada", "Soup")
	p.read([]string{"Ada Soup waiting"})
	due, needed := p.kitchenDue()
	if !needed || due.Sub(p.now) < 3*time.Second {
		t.Fatalf("a look is due in %s (%t), want it after the cooking time", due.Sub(p.now), needed)
	}
	p.now = due
	p.look(plenty(), []game.Preparation{{Dish: "Soup", Ready: true}})
	p.read([]string{"Ada Soup waiting"}, "serve Soup to 11")
}

func TestARestartServesWhatIsReadyAndCooksOnlyWhatIsNot(t *testing.T) {
	p := newPass(t, nil)
	p.do(func() {
		p.restore([]game.Ticket{
			{Number: 1, Customer: "Ada", Order: "Soup", Dish: "Soup", State: game.TicketServing},
			{Number: 2, Customer: "Bo", Order: "Soup", Dish: "Soup", State: game.TicketCooking},
		})
	})
	p.read([]string{"Ada Soup served", "Bo Soup waiting", "Cy Whatever waiting"}, "#1 served", "ask #3")
	p.do(func() { p.understood(3, Reading{Dish: "Stew"}) })
	p.look(plenty(), []game.Preparation{{Dish: "Soup", Ready: true}}, "serve Soup to 22", "cook Stew")
}

func TestACustomerWhoCameDuringAGapKeepsTheirPlace(t *testing.T) {
	p := newPass(t, nil)
	p.do(p.loseTrack)
	p.order("Bo", "Soup")
	p.read([]string{"Ada Whatever waiting", "Bo Soup waiting"}, "ask #2")
	p.do(func() { p.understood(2, Reading{Dish: "Stew"}) })
	p.look(game.Stock{"Broth": 1, "Salt": 1, "Meat": 1}, nil, "cook Stew", "#1 failed out_of_stock")
}

// The race that this guards against: a buy that changes its order's status
// from outside, after the order has moved on, so that its dish is never served.
func TestAnEmergencyBuyThatAnswersLateCannotFailAnOrder(t *testing.T) {
	p := newPass(t, game.Stock{"Broth": 1, "Salt": 1})
	p.canShop = true
	p.order("Ada", "Stew", "shop #1 [Meat]")
	p.order("Bo", "Soup", "shop #2 [Broth]") // Ada's order keeps its claim on the broth
	p.do(func() { p.shopped(1) })
	p.look(game.Stock{"Broth": 1, "Salt": 1, "Meat": 1}, nil, "cook Stew")
	p.do(func() { p.cooked("Stew", done) })
	p.do(func() { p.shopped(1) })
	p.do(func() { p.shopped(2) })
	p.look(game.Stock{"Salt": 1}, nil, "#2 failed out_of_stock")
	p.read([]string{"Ada Stew waiting", "Bo Soup waiting"})
	p.ready("Stew", "serve Stew to 11")
}

func TestSoldOutOnlyWhenNoNewCustomerCouldBeFed(t *testing.T) {
	p := newPass(t, game.Stock{"Broth": 1, "Salt": 1})
	var soldOut []bool
	for _, step := range []func(){
		func() {},
		func() { p.cooks("Ada", "Soup") },
		func() { p.read([]string{"Ada Soup cancelled"}, "#1 failed customer_left") }, // which leaves a spare
	} {
		step()
		soldOut = append(soldOut, p.soldOut())
	}
	if want := []bool{false, true, false}; !slices.Equal(soldOut, want) {
		t.Errorf("got %v, want %v", soldOut, want)
	}
}

func TestDrainingServesWhatIsCookingAndStartsNothing(t *testing.T) {
	p := newPass(t, plenty())
	p.cooks("Ada", "Soup")
	p.draining = true
	p.order("Bo", "Stew")
	p.read([]string{"Ada Soup waiting", "Bo Stew waiting"})
	p.ready("Soup", "serve Soup to 11")
	if p.do(func() { p.served(1, done) }, "#1 served"); p.hasDishesToServe() {
		t.Error("still waiting, with nothing cooking")
	}
}

func TestALeftoverThatCannotBeServedIsCookedAfresh(t *testing.T) {
	p := newPass(t, plenty())
	leftovers := []game.Preparation{{Dish: "Soup", Ready: true}, {Dish: "Soup", Ready: true}}
	waiting := []string{"Ada Soup waiting"}
	p.do(p.loseTrack)
	p.order("Ada", "Soup")
	p.read(waiting)
	for range 2 {
		p.look(plenty(), leftovers, "serve Soup to 11")
		p.do(func() { p.served(1, outcome{refusal: "Dish not found in kitchen or not ready"}) })
		p.read(waiting)
	}
	p.look(plenty(), leftovers, "cook Soup")
	p.do(func() { p.cooked("Soup", done) })
	p.ready("Soup", "serve Soup to 11")
}
