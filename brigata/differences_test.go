package brigata

import (
	"slices"
	"testing"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

var no = outcome{refusal: "no"}

// pause moves the clock to the end of the ledger's next pause.
func (p pass) pause(want ...string) time.Duration {
	p.t.Helper()
	due, paused := p.retryDue()
	if !paused {
		p.t.Fatal("no pause is under way")
	}
	length := due.Sub(p.now)
	p.now = due
	p.do(func() {}, want...)
	return length
}

func TestARefusedDishIsAskedForWithGrowingPausesUntilTheCustomerLeaves(t *testing.T) {
	p := newPass(t, plenty())
	p.order("Ada", "Soup", "cook Soup")
	p.do(func() { p.cooked("Soup", no) })
	p.look(plenty(), nil, "cook Soup")
	var pauses []time.Duration
	for range 8 {
		p.do(func() { p.cooked("Soup", no) })
		p.look(plenty(), nil)
		pauses = append(pauses, p.pause("cook Soup"))
	}
	if !slices.IsSorted(pauses) || pauses[0] > time.Second || pauses[7] < 10*time.Second {
		t.Errorf("the pauses were %v", pauses)
	}
	p.do(func() { p.cooked("Soup", no) })
	p.read([]string{"Ada Soup cancelled"}, "#1 failed refused")
}

func TestARefusalThatTookEffectIsNotRepeated(t *testing.T) {
	p := newPass(t, plenty())
	p.order("Ada", "Soup", "cook Soup")
	p.do(func() { p.cooked("Soup", no) })
	p.look(plenty(), []game.Preparation{{Dish: "Soup"}})
	p.read([]string{"Ada Soup waiting"})
	p.ready("Soup", "serve Soup to 11")
	p.do(func() { p.served(1, no) })
	p.read([]string{"Ada Soup served"}, "#1 served")
}

func TestAnOrdersEventTwiceOrLateIsOneOrderUntilItsRowsSayTwo(t *testing.T) {
	p := newPass(t, plenty())
	p.cooks("Ada", "Soup")
	p.order("Ada", "Soup")
	p.read([]string{"Ada Soup waiting", "Bo Stew waiting"}, "cook Stew")
	p.now = p.now.Add(time.Minute)
	p.order("Bo", "Stew")
	p.order("Ada", "Soup")
	if !p.meals.wanted() {
		t.Error("nothing will show whether Ada ordered again")
	}
	p.read([]string{"Ada Soup waiting", "Bo Stew waiting", "Ada Soup waiting"}, "cook Soup")
}

func TestAnOrderThatItsRowWordsOtherwiseIsCookedOnce(t *testing.T) {
	p := newPass(t, plenty())
	p.cooks("Ada Lovelace", "Soup")
	p.cooks("Bo", "Stew")
	rows := []game.Meal{
		{ID: 1, CustomerID: 11, Customer: "A. Lovelace", Request: "Soup", Status: game.MealWaiting},
		{ID: 2, CustomerID: 22, Request: "Stew", Status: game.MealWaiting},
	}
	p.do(func() { p.mealsRead(rows, p.beginReading()) })
	p.ready("Soup", "serve Soup to 11")
	p.ready("Stew", "serve Stew to 22")
}

func TestADishWhoseEventRunsAheadIsNotWrittenOff(t *testing.T) {
	p := newPass(t, plenty())
	p.cooks("Ada", "Soup")
	waiting := []string{"Ada Soup waiting"}
	p.read(waiting)
	for range 2 {
		p.ready("Soup", "serve Soup to 11")
		p.do(func() { p.served(1, outcome{refusal: "Dish not found in kitchen or not ready"}) })
		p.read(waiting)
		p.look(plenty(), []game.Preparation{{Dish: "Soup"}})
	}
	p.now = p.now.Add(5 * time.Second)
	p.look(plenty(), []game.Preparation{{Dish: "Soup", Ready: true}})
	p.read(waiting, "serve Soup to 11")
}

func TestADishThatTheKitchenDoesNotListUntilItIsReadyIsCookedOnce(t *testing.T) {
	p := newPass(t, plenty())
	p.cooks("Ada", "Stew")
	p.do(p.loseTrack)
	p.read([]string{"Ada Stew waiting"})
	p.look(plenty(), nil)
	p.ready("Stew", "serve Stew to 11")
}

func TestAfterAnOrderThatNeverGetsARowOnlyRowsAreCookedFor(t *testing.T) {
	p := newPass(t, plenty())
	p.cooks("Ada", "Soup")
	p.now = p.now.Add(20 * time.Second)
	p.read(nil, "#1 failed customer_left")
	p.order("Bo", "Stew")
	p.read([]string{"Bo Stew waiting"}, "cook Stew")
}

func TestEventsAreTrustedAgainAfterATurnInWhichEachGotItsRow(t *testing.T) {
	for name, rows := range map[string][]string{"trusted": {"Ada Soup served", "Bo Stew served"}, "stray": {"Ada Soup served"}} {
		t.Run(name, func(t *testing.T) {
			p := newPass(t, plenty())
			p.habits.strayOrders = true
			p.order("Ada", "Soup")
			p.order("Bo", "Stew")
			p.read(rows, []string{"#1 served", "#2 served"}[:len(rows)]...)
			if p.end(); p.habits.strayOrders != (name == "stray") {
				t.Errorf("strayOrders is %t", p.habits.strayOrders)
			}
		})
	}
}

func TestAnotherCustomersRowForTheSameDishDoesNotSwallowAnOrder(t *testing.T) {
	p := newPass(t, plenty())
	p.read([]string{"Ada Soup waiting"}, "cook Soup")
	p.order("Bo", "Soup", "cook Soup")
}

func TestADishThatAFullKitchenRefusedIsCookedAsSoonAsAnotherIsReady(t *testing.T) {
	p := newPass(t, plenty())
	p.cooks("Ada", "Stew")
	p.order("Bo", "Soup", "cook Soup")
	p.do(func() { p.cooked("Soup", no) })
	p.look(plenty(), []game.Preparation{{Dish: "Stew"}}, "cook Soup")
	p.do(func() { p.cooked("Soup", no) })
	p.look(plenty(), []game.Preparation{{Dish: "Stew"}})
	p.ready("Stew", "cook Soup")
}

func TestAfterAGapTheMealsAreReadBeforeServing(t *testing.T) {
	for name, gap := range map[string]func(p pass){
		"a stall": func(p pass) {
			p.wakeAt, p.now = p.now, p.now.Add(time.Second)
			p.ready("Stew")
		},
		"a late event": func(p pass) {
			p.now = p.now.Add(10 * time.Second)
			p.ready("Stew")
		},
		"an event that never comes": func(p pass) {
			p.now = p.now.Add(12 * time.Second)
			p.look(plenty(), []game.Preparation{{Dish: "Stew", Ready: true}})
		},
		"a throttled call": func(p pass) {
			p.ready("Stew", "serve Stew to 11")
			p.do(func() { p.served(1, outcome{throttled: true}) })
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := newPass(t, plenty())
			p.cooks("Ada", "Stew")
			p.read([]string{"Ada Stew waiting"})
			if gap(p); !p.meals.wanted() {
				t.Error("no reading is wanted")
			}
			p.wakeAt = time.Time{}
			p.read([]string{"Ada Stew cancelled", "Ada Soup waiting"}, "#1 failed customer_left", "cook Soup")
		})
	}
}

func TestAnOrderWhoseEventCameLateIsLookedUpAgainBeforeServing(t *testing.T) {
	p := newPass(t, plenty())
	p.read([]string{"Ada Stew waiting"}, "cook Stew")
	p.do(func() { p.cooked("Stew", done) })
	p.now = p.now.Add(5 * time.Second)
	p.order("Ada", "Stew")
	p.read([]string{"Ada Stew waiting"})
	p.now = p.now.Add(4 * time.Second)
	p.ready("Stew")
	p.read([]string{"Ada Stew cancelled", "Ada Soup waiting"}, "#1 failed customer_left", "cook Soup")
}

func TestAServerThatServesTheLatestOrderFirstCostsOneDish(t *testing.T) {
	p := newPass(t, plenty())
	p.cooks("Ada", "Stew")
	p.cooks("Ada", "Soup")
	p.ready("Stew")
	p.read([]string{"Ada Stew waiting", "Ada Soup waiting"}, "serve Stew to 11")
	p.do(func() { p.served(1, outcome{refusal: "Ada does not have ordered dish Stew. Earned 0"}) })
	p.read([]string{"Ada Stew waiting", "Ada Soup served"}, "#2 failed wrong_dish")
	p.look(plenty(), nil, "cook Stew")
	p.do(func() { p.ordered("Ada", "I want to eat Soup") })
	p.ready("Stew")
	p.ready("Soup")
	p.read([]string{"Ada Stew waiting", "Ada Soup served", "Ada Soup waiting"}, "serve Soup to 11")
}

func TestARowLeftWaitingFromAnotherTurnIsNotCookedFor(t *testing.T) {
	p := newPass(t, plenty())
	p.turn = 5
	rows := []game.Meal{
		{ID: 1, Turn: 4, CustomerID: 11, Request: "Soup", Status: game.MealWaiting},
		{ID: 2, Turn: 5, CustomerID: 22, Request: "Stew", Status: game.MealWaiting},
	}
	p.do(func() { p.mealsRead(rows, p.beginReading()) }, "cook Stew")
}

func TestAServeThatWasAnsweredAndDidNothingIsNotCounted(t *testing.T) {
	p := newPass(t, plenty())
	p.cooks("Ada", "Soup")
	p.read([]string{"Ada Soup waiting"})
	p.ready("Soup", "serve Soup to 11")
	p.do(func() { p.served(1, done) }, "#1 served")
	p.read([]string{"Ada Soup cancelled"}, "#1 failed "+string(game.CustomerLeft))
}

func TestADishThatIsNotFoundForAWhileIsNotCookedTwice(t *testing.T) {
	p := newPass(t, plenty())
	p.cooks("Ada", "Soup")
	waiting := []string{"Ada Soup waiting"}
	p.read(waiting)
	p.ready("Soup", "serve Soup to 11")
	for range 5 {
		p.do(func() { p.served(1, outcome{refusal: "Dish not found in kitchen or not ready"}) })
		p.now = p.now.Add(5 * time.Second)
		p.read(waiting)
		p.look(plenty(), []game.Preparation{{Dish: "Soup", Ready: true}}, "serve Soup to 11")
	}
}
