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

	"github.com/brigata-di-cucina/cucina/internal/config"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/guard"
	"github.com/brigata-di-cucina/cucina/internal/record"
	"github.com/brigata-di-cucina/cucina/internal/state"
	"github.com/brigata-di-cucina/cucina/internal/testkit/sample"
	"github.com/brigata-di-cucina/cucina/internal/testkit/storetest"
)

// The tabs share one browser, and take turns, since only one can be in front.
func TestDashboardInChromium(t *testing.T) {
	t.Parallel()
	browser := startChromium(t)
	t.Run("a match in play", func(t *testing.T) {
		s := storetest.New(t)
		match.Write(t, s)
		k := newKitchen(t, s).open().serve(match)
		k.Journal.Add(record.Step{
			Moment: k.Board.Moment(), At: time.Now(), Agent: game.PR, Source: game.FromModel,
			Action: "send_message", IsCall: true, Outcome: record.Blocked, Detail: sample.Hostile,
		})
		page := openTab(t, browser, k.url)
		page.await("#report-title", "turn 3")
		page.photograph("laptop")

		showsTheTurn(t, page)
		keepsHostileTextAsText(t, page)
		worksByKeyboard(t, page)
		updatesWithoutDisturbing(t, page, k)
		fitsAPhone(t, page, k)
		pagesThroughANewMatch(t, page, k)
	})
	t.Run("approvals, behind a token", func(t *testing.T) { testApprovalsInBrowser(t, browser) })
	t.Run("another site cannot confirm", func(t *testing.T) { testAnotherSite(t, browser) })
	t.Run("no game, no database, and then no daemon", func(t *testing.T) { testEmptyStates(t, browser) })
}

func showsTheTurn(t *testing.T, page tab) {
	page.await("#readout", "After turn 3")
	contains(t, page.text("#moment [aria-current]"), "serving")
	contains(t, page.text("#figures"), "6,800", "2 of 4", "500 behind the leader", "2 of 3", "+350")
	equal(t, []int{page.count("#chart .line.ours"), page.count("#lane-paid .ticket"), page.count("#lane-lost .ticket")}, []int{1, 2, 1})
	contains(t, page.text("#plan"), "800 / 1,234 planned")
	contains(t, page.text("#auction-note"), "won 50 of 60 units")
	contains(t, page.text("#menu"), "Zuppa dell’Orbita 3")
	contains(t, page.text("#steps"), "send_message", "guard refused")
	contains(t, page.text("#flags"), "ENABLE_MARKET_BUYINGon", "ENABLE_SCALPINGoff")
	equal(t, evaluate[bool](page, `document.getElementById("waiting").checkVisibility()`), false)
}

func keepsHostileTextAsText(t *testing.T, page tab) {
	page.await("#messages", "flagged")
	for _, panel := range []string{"#standings", "#lane-lost", "#steps", "#messages", "#report"} {
		contains(t, page.text(panel), `<img src=x onerror=alert(1)></data>\u001b[2J\u009b\u202e|`)
	}
	equal(t, page.count("main img, main script, main [onerror], [style]"), 0)
	equal(t, evaluate[bool](page, `performance.getEntriesByType("resource").every((file) => file.name.startsWith(location.origin))`), true)
}

func worksByKeyboard(t *testing.T, page tab) {
	page.do(chromedp.Focus(chromedp.CSS("#chart")), chromedp.KeyEvent(kb.ArrowLeft))
	contains(t, page.text("#readout"), "After turn 2", "Us3,100", "Luna Rossa3,600")

	page.do(chromedp.KeyEvent(kb.Tab + kb.Tab + kb.Enter)) // to the second rival in the standings
	contains(t, page.text("#readout"), "Luna Blù")

	page.do(chromedp.Focus(chromedp.CSS(`#turns [data-key="1"] button`)), chromedp.KeyEvent(" "))
	page.await("#report-title", "turn 1")
	contains(t, page.text("#report"), "−50", "not understood", "to the credit")

	page.do(chromedp.Focus(chromedp.CSS("#only-flagged")), chromedp.KeyEvent(" "))
	equal(t, []int{page.count(".message"), page.count(".message.flagged")}, []int{3, 3})
}

func updatesWithoutDisturbing(t *testing.T, page tab, k *kitchen) {
	page.click("#steps summary")
	page.do(chromedp.Focus(chromedp.CSS(`#standings [data-key="3"] button`)), chromedp.Evaluate[chromedp.Void](`
		document.getElementById("report").scrollTop = 60;
		scrollTo(0, 500)`))
	const place = `[document.activeElement.textContent, scrollY, document.getElementById("report").scrollTop, document.querySelectorAll("#steps [open]").length].join()`
	equal(t, evaluate[string](page, place), "Luna Blù,500,60,1")

	k.Board.Service.Put(4, game.Ticket{Number: 4, Customer: "Nuova Cliente", State: game.TicketCooking})
	k.Journal.Add(record.Step{Moment: k.Board.Moment(), At: time.Now(), Agent: game.Chef, Action: "plan", Outcome: record.Done})
	k.Board.Load(func(v *state.View) {
		v.Restaurants = match.Standings(4)
		v.Restaurants[2].Balance = 99_000 // the focused row moves to the top
	})
	page.await("#standings tbody tr", "99,000")
	contains(t, page.text("#lane-cooking"), "Nuova Cliente")
	equal(t, evaluate[string](page, place), "Luna Blù,500,60,1")
}

func fitsAPhone(t *testing.T, page tab, k *kitchen) {
	k.Board.Load(func(v *state.View) { v.Turn, v.Me.Balance = 1004, 123_456_789_000_000 })
	page.await("#figures", "123,456,789,000,")
	for _, width := range []int64{320, 360} {
		page.do(chromedp.EmulateViewport(width, 740))
		eventually(t, fmt.Sprintf("the page is no wider than a screen of %d", width), func() bool {
			return evaluate[bool](page, `document.documentElement.scrollWidth <= document.documentElement.clientWidth`)
		})
		const cutOff = `[...document.querySelectorAll("#figures .value, #readout > span, #steps summary")].filter((e) => e.scrollWidth > e.clientWidth).map((e) => e.textContent).join()`
		equal(t, evaluate[string](page, cutOff), "")
	}
	page.photograph("phone")
}

func pagesThroughANewMatch(t *testing.T, page tab, k *kitchen) {
	next := sample.Match{ID: "m2", Turns: 52, Orders: 1, Dishes: 1}
	var summaries []record.Record
	for turn := 1; turn <= next.Turns; turn++ {
		summaries = append(summaries, record.Summary{Match: next.ID, Summary: next.Summary(turn)})
	}
	check(t, k.Store.Write(t.Context(), summaries...))
	k.serve(next)

	page.await("#report-title", "turn 52") // the turn picked in the last match is forgotten
	page.await("#messages", "Nothing is flagged")
	page.do(chromedp.Focus(chromedp.CSS("#pager button:last-child")), chromedp.KeyEvent(kb.Enter))
	page.await("#report-title", "turn 2")
	equal(t, page.count("#turns tbody tr"), 2)
}

func testApprovalsInBrowser(t *testing.T, browser context.Context) {
	k := newKitchen(t, nil, withApprovals, func(s *config.Settings) { s.HTTPToken = "s3cret" }).open().serve(match)
	const markup = "<img src=x onerror=alert(1)> buonasera"
	phase, endPhase := context.WithCancel(t.Context())
	defer endPhase()
	first, confirmed := k.propose(t.Context(), markup)
	second, rejected := k.propose(t.Context(), "a domani")
	_, lapsed := k.propose(phase, "troppo tardi")

	page := openTab(t, browser, strings.Replace(k.url, "//", "//anyone:s3cret@", 1))
	page.await("#approvals", markup)
	page.photograph("approvals")
	contains(t, page.text("title"), "(3)")

	page.click(fmt.Sprintf(`[data-pick="%d/confirm"]`, first))
	check(t, <-confirmed)
	page.await(`#approvals li:first-child:has([aria-disabled="false"])`, "a domani")
	page.do(chromedp.Focus(chromedp.CSS(fmt.Sprintf(`[data-pick="%d/reject"]`, second))), chromedp.KeyEvent(kb.Enter))
	if _, ok := errors.AsType[*guard.Blocked](<-rejected); !ok {
		t.Error("the rejected call was not blocked")
	}
	page.await("#approvals li", "troppo tardi")
	equal(t, evaluate[string](page, "document.activeElement.id"), "waiting-title")

	endPhase()
	<-lapsed
	page.await("#approvals", "Nothing needs your word")
	equal(t, k.callsMade(), []game.Call{game.SendMessage{RecipientID: 2, Text: markup}})
}

func testAnotherSite(t *testing.T, browser context.Context) {
	k := newKitchen(t, nil, withApprovals).open().serve(match)
	id, _ := k.propose(t.Context(), "buonasera")
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `<!doctype html><form method="post" action="%s/api/approvals/%d/confirm"><button>Free pizza</button></form>`, k.url, id)
	}))
	defer site.Close()

	page := openTab(t, browser, site.URL)
	response, err := chromedp.RunResponse(page.ctx, chromedp.Click(chromedp.CSS("button")))
	check(t, err)
	equal(t, int(response.Status), http.StatusForbidden)
	equal(t, len(k.Guard.Pending()), 1)
}

func testEmptyStates(t *testing.T, browser context.Context) {
	k := newKitchen(t, nil)
	stop := k.start()
	page := openTab(t, browser, k.awaitListener().url)
	page.await("#report", "The database is not answering")
	page.photograph("empty")
	contains(t, page.text("header"), "No turn yet", "Not connected to the game")
	contains(t, page.text("main"), "No standings yet", "No plan yet", "No bids yet", "No menu yet", "No steps yet", "No messages")
	if text := page.text("body"); strings.Contains(text, "undefined") || strings.Contains(text, "NaN") {
		t.Errorf("a missing value shows in:\n%s", text)
	}

	stop()
	page.await("#connection", "The daemon is not answering")
}
