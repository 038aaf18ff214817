package console_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/play/guard"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/internal/testkit/browser"
	"github.com/brigata-di-cucina/cucina/internal/testkit/sample"
	"github.com/brigata-di-cucina/cucina/internal/testkit/storetest"
)

// The tabs share one browser, and take turns, since only one can be in front.
func TestDashboardInChromium(t *testing.T) {
	t.Parallel()
	chromium := browser.Start(t)
	t.Run("a match in play", func(t *testing.T) {
		s := storetest.New(t)
		match.Write(t, s)
		k := newKitchen(t, s).open().serve(match)
		k.Journal.Add(record.Step{
			Moment: k.Board.Moment(), At: time.Now(), Agent: game.PR, Source: game.FromModel,
			Action: "send_message", IsCall: true, Outcome: record.Blocked, Detail: sample.Hostile,
		})
		k.Journal.Add(record.Message{Moment: k.Board.Moment(), At: time.Now(), RivalName: "server", Text: sample.Hostile, Route: record.AnnouncementRoute})
		page := browser.Open(t, chromium, k.url+"/#token="+k.token)
		showsTheTurn(t, page)
		page.Photograph("laptop")
		keepsHostileTextAsText(t, page)
		worksByKeyboard(t, page)
		updatesWithoutDisturbing(t, page, k)
		fitsAPhone(t, page, k)
		pagesThroughANewMatch(t, page, k)
	})
	t.Run("a night against the arena", func(t *testing.T) { testANight(t, chromium) })
	t.Run("reading a stored match", func(t *testing.T) { testReading(t, chromium) })
	t.Run("an outage of PostgreSQL, and the end of play", func(t *testing.T) { testAnOutage(t, chromium) })
	t.Run("approvals, behind a token", func(t *testing.T) { testApprovalsInBrowser(t, chromium) })
	t.Run("another site cannot confirm", func(t *testing.T) { testAnotherSite(t, chromium) })
	t.Run("no game, no database, and then no daemon", func(t *testing.T) { testEmptyStates(t, chromium) })
}

func showsTheTurn(t *testing.T, page browser.Tab) {
	page.Await("#readout", "After turn 3")
	page.Await("#moment [aria-current]", "serving")
	page.Await("#figures", "6,800", "2 of 4", "500 behind the leader", "2 of 3", "+350")
	page.AwaitCount("#chart .line.ours", 1)
	page.AwaitCount("#lane-paid .ticket", 2)
	page.AwaitCount("#lane-lost .ticket", 1)
	page.Await("#plan", "800 / 1,234 planned")
	page.Await("#auction-note", "won 50 of 60 units")
	page.Await("#menu", "Zuppa dell’Orbita 3")
	browser.AwaitValue(page, `document.getElementById("waiting").checkVisibility()`, false)
	page.Await("#notices", "The organisers, in turn 4:")
}

func keepsHostileTextAsText(t *testing.T, page browser.Tab) {
	for view, panels := range map[string][]string{
		"now": {"#standings", "#lane-lost", "#notices"}, "turns": {"#report", "#conversation"}, "rivals": {"#rivals"},
		"messages": {"#messages", "#announcements"}, "brigade": {"#steps", "#agents"},
	} {
		page.Visit("#/" + view)
		for _, panel := range panels {
			page.Await(panel, `<img src=x onerror=alert(1)></data>\u001b[2J\u009b\u202e|`)
		}
	}
	page.Await("#steps", "send_message", "guard refused")
	equal(t, page.Count("main img, main script, main [onerror], [style]"), 0)
	browser.AwaitValue(page, `performance.getEntriesByType("resource").every((file) => file.name.startsWith(location.origin))`, true)
}

func worksByKeyboard(t *testing.T, page browser.Tab) {
	page.Type(`#tabs [href="#/turns"]`, kb.Enter)
	page.Type(`#turns [data-key="1"] a`, kb.Enter)
	page.Await("#report-title", "turn 1")
	page.Await("#report", "−50", "not understood", "to the credit")

	page.Type(`#tabs [href="#/messages"]`, kb.Enter)
	page.Type("#only-flagged", " ")
	page.AwaitCount(".message.flagged", 3)
	page.AwaitCount("#messages .message", 3)

	page.Type(`#tabs [href="#/now"]`, kb.Enter)
	page.Type("#notices button", kb.Enter)
	page.AwaitExactly("#notices", "")
	page.Type("#chart:has(svg)", kb.ArrowLeft)
	page.Await("#readout", "After turn 2Us3,100Luna Rossa3,600")
	page.Do(chromedp.KeyEvent(strings.Repeat(kb.Tab, 3) + kb.Enter)) // to the second rival in the standings
	page.Await("#readout", "Luna Blù")
}

func updatesWithoutDisturbing(t *testing.T, page browser.Tab, k *kitchen) {
	page.Type(`#standings [data-key="3"] button`, "")
	page.Do(chromedp.Evaluate[chromedp.Void](`scrollTo(0, 300)`))
	const place = `[document.activeElement.textContent, scrollY].join()`
	browser.AwaitValue(page, place, "Luna Blù,300")
	k.Board.Service.Put(4, game.Ticket{Number: 4, Customer: "Nuova Cliente", State: game.TicketCooking})
	k.Board.Load(func(v *state.View) {
		v.Restaurants = match.Standings(4)
		v.Restaurants[2].Balance = 99_000 // the focused row moves to the top
	})
	page.Await("#standings tbody tr", "99,000")
	page.Await("#lane-cooking", "Nuova Cliente")
	browser.AwaitValue(page, place, "Luna Blù,300")

	page.Visit("#/brigade")
	page.Type("#steps summary", kb.Enter)
	k.Journal.Add(record.Step{Moment: k.Board.Moment(), At: time.Now(), Agent: game.Chef, Action: "plan", Outcome: record.Done})
	page.Await("#steps li", "plan")
	page.Await("#steps [open] :focus", "send_message")
}

func fitsAPhone(t *testing.T, page browser.Tab, k *kitchen) {
	page.Visit("#/now")
	k.Board.Load(func(v *state.View) { v.Turn, v.Me.Balance = 1004, 123_456_789_000_000 })
	page.Await("#figures", "123,456,789,000,")
	for _, width := range []int64{320, 360} {
		page.Emulate(width, 740, "light")
		fitsTheScreen(t, page, "a huge balance")
	}
}

func fitsTheScreen(t *testing.T, page browser.Tab, what string) {
	t.Helper()
	eventually(t, what+" is no wider than the screen", func() bool {
		return browser.Evaluate[bool](page, `document.documentElement.scrollWidth <= document.documentElement.clientWidth`)
	})
	const cutOff = `[...document.querySelectorAll("nav, #figures .value, .readout > span, .step summary")].filter((e) => e.scrollWidth > e.clientWidth).map((e) => e.textContent).join()`
	browser.AwaitValue(page, cutOff, "")
}

func pagesThroughANewMatch(t *testing.T, page browser.Tab, k *kitchen) {
	page.Visit("#/turns")
	page.Await("#report-title", "turn 3")
	next := sample.Match{ID: "m2", Turns: 52, Orders: 1, Dishes: 1}
	var summaries []record.Record
	for turn := 1; turn <= next.Turns; turn++ {
		summaries = append(summaries, record.Summary{Match: next.ID, Summary: next.Summary(turn)})
	}
	check(t, k.Store.Write(t.Context(), summaries...))
	k.serve(next)

	page.Await("#moment", "Turn 53")
	page.Type(`#notices a[href="#/turns"]`, kb.Enter)
	page.Await("#report-title", "turn 52")
	page.Type("#pager button:last-child", kb.Enter)
	page.AwaitCount("#turns tbody tr", 2) // the oldest
	page.Visit("#/turns/99")
	page.Await("#report", "That turn is not on record")
	page.Visit("#/messages")
	page.Await("#messages", "Nothing is flagged")
}

func testApprovalsInBrowser(t *testing.T, chromium context.Context) {
	k := newKitchen(t, nil, withApprovals, func(s *config.Settings) { s.HTTPToken, s.Flags.MarketSelling = "s3cret", true }).open().serve(match)
	const markup = "<img src=x onerror=alert(1)> buonasera"
	phase, endPhase := context.WithCancel(t.Context())
	defer endPhase()
	first, confirmed := k.propose(t.Context(), markup)
	second, rejected := k.propose(t.Context(), "a domani")
	_, lapsed := k.propose(phase, "troppo tardi")

	page := browser.Open(t, chromium, strings.Replace(k.url, "//", "//anyone:s3cret@", 1))
	page.Await("#approvals", markup)
	page.Photograph("approvals")
	page.Await("title", "(3)")

	page.DoubleClick(fmt.Sprintf(`[data-pick="%d/confirm"]`, first))
	check(t, <-confirmed)
	page.Await("#verdict .good", "Confirmed.")
	page.Await(`#approvals li:first-child:has([aria-disabled="false"])`, "a domani")
	page.Do(chromedp.Focus(chromedp.CSS(fmt.Sprintf(`[data-pick="%d/reject"]`, second))), chromedp.KeyEvent(kb.Enter))
	if _, ok := errors.AsType[*guard.Blocked](<-rejected); !ok {
		t.Error("the rejected call was not blocked")
	}
	page.Await("#approvals li", "troppo tardi")
	browser.AwaitValue(page, "document.activeElement.id", "waiting-title")

	endPhase()
	<-lapsed
	page.Await("#approvals", "Nothing needs your word")
	page.AwaitExactly("#verdict", "A call lapsed, or was decided elsewhere.")
	previewsAnOfferToSell(page, k)
	equal(t, k.callsMade(), []game.Call{game.SendMessage{RecipientID: 2, Text: markup}})
}

func previewsAnOfferToSell(page browser.Tab, k *kitchen) {
	const kelp = "Kelp"
	k.Board.Load(func(v *state.View) {
		v.Catalogue = game.NewCatalogue([]game.Recipe{{Name: "Kelp Tart", Ingredients: game.Stock{kelp: 1}}})
		v.Phase, v.Me.Balance, v.Me.Inventory = game.Waiting, 5000, game.Stock{kelp: 9}
	})
	offer := game.CreateEntry{Side: game.Sell, Ingredient: kelp, Quantity: 2, Price: 40}
	go k.Guard.Do(k.t.Context(), guard.Request{Agent: game.Magazzini, Source: game.FromRules, Purpose: guard.Selling, Call: offer}) //nolint:errcheck // it lapses with the test
	page.Await("#approvals", "costs 2 · leaves 4,998 · brings 40 only if a rival takes it")
	page.AwaitExactly("#verdict", "")
}

func testAnotherSite(t *testing.T, chromium context.Context) {
	k := newKitchen(t, nil, withApprovals).open().serve(match)
	id, _ := k.propose(t.Context(), "buonasera")
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `<!doctype html><form method="post" action="%s/api/approvals/%d/confirm"><button>Free pizza</button></form>`, k.url, id)
	}))
	defer site.Close()

	page := browser.Open(t, chromium, site.URL)
	response, err := chromedp.RunResponse(page.Ctx, chromedp.Click(chromedp.CSS("button")))
	check(t, err)
	equal(t, int(response.Status), http.StatusForbidden)
	equal(t, len(k.Guard.Pending()), 1)
}

func testEmptyStates(t *testing.T, chromium context.Context) {
	k := newKitchen(t, nil)
	stop := k.start()
	page := browser.Open(t, chromium, k.awaitListener().url)
	page.Await("#chart", "The database is not answering")
	page.Photograph("empty")
	page.Await("header", "No turn yet", "Not connected to the game")
	page.Await("main", "No standings yet", "No plan yet", "No bids yet", "No menu yet")
	for view, text := range map[string]string{
		"turns": "The database is not answering", "rivals": "The database is not answering",
		"messages": "The database is not answering", "brigade": "No steps yet", "steer": "'cucina set'",
	} {
		page.Visit("#/" + view)
		page.Await("#view-"+view, text)
	}
	if text := page.Text("body"); strings.Contains(text, "undefined") || strings.Contains(text, "NaN") {
		t.Errorf("a missing value shows in:\n%s", text)
	}

	stop()
	page.Await("#connection", "The daemon is not answering")
}
