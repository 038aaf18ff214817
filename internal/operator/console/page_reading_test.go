package console_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/internal/testkit/browser"
	"github.com/brigata-di-cucina/cucina/internal/testkit/sample"
	"github.com/brigata-di-cucina/cucina/internal/testkit/storetest"
)

// testReading reads a stored match with a full field, on a laptop and on a phone.
func testReading(t *testing.T, chromium context.Context) {
	field, s := sample.Match{ID: "m1", Turns: 4, Restaurants: 25, Orders: 3, Dishes: 3, Ingredients: 2}, storetest.New(t)
	field.Write(t, s)
	k := newKitchen(t, s, func(s *config.Settings) { s.LLM.InputPrice, s.LLM.OutputPrice = 2, 10 }).open().serve(field)
	page := browser.Open(t, chromium, k.url)
	page.Emulate(1280, 800, "light")

	keepsTheFocusedRowInSight(t, page)
	showsTrueFiguresOfRivals(t, page, k, field)
	scrollsToAConversation(t, page)
	stepsBackByKeyboard(t, page)
	recallsProblemsFromBeforeARestart(page)
	keepsTheReportAndTheMatch(t, page, k, field)
	readsTheChartByTouch(t, page)
}

// uncovered reports whether the middle of an element is on the screen, with nothing over it.
func uncovered(page browser.Tab, element string) bool {
	return browser.Evaluate[bool](page, fmt.Sprintf(`{
		const e = %s, box = e.getBoundingClientRect();
		e.contains(document.elementFromPoint(box.left + Math.min(box.width / 2, 40), box.top + box.height / 2)) }`, element))
}

func keepsTheFocusedRowInSight(t *testing.T, page browser.Tab) {
	page.Type("#standings tr:last-child button", "")
	for row := range 20 {
		page.Do(chromedp.KeyEvent(kb.Tab, chromedp.KeyModifiers(chromedp.ModifierShift)))
		if !uncovered(page, "document.activeElement") {
			t.Fatalf("%d rows up the standings, %s is hidden", row+1, page.Text(":focus"))
		}
	}
}

func showsTrueFiguresOfRivals(t *testing.T, page browser.Tab, k *kitchen, field sample.Match) {
	const outbid = "Sale di Luna"
	check(t, k.Store.Write(t.Context(),
		record.Offer{Match: field.ID, Turn: 4, Bids: []game.Bid{{Ingredient: outbid, Price: 6, Quantity: 3}}},
		record.Auction{Match: field.ID, Turn: 4, Bids: []game.BidRecord{{ID: 99, RestaurantID: 2, Ingredient: outbid, Price: 9, Quantity: 5, Status: game.BidBought}}}))
	page.Visit("#/rivals/2")
	page.Await("#their-bids", outbid+"596outbid")
	perTurn := (field.Standings(4)[1].Balance - game.OpeningBalance) / 4
	page.AwaitExactly(`#rivals [data-key="2"] td:nth-child(5)`, signedFigure(perTurn))
	page.AwaitExactly(`#rivals [data-key="2"] td:nth-child(6)`, "2") // customers
	page.AwaitExactly(`#rivals [data-key="2"] td:nth-child(7)`, "1") // dishes
	page.Photograph("rivals-outbid")
	page.Visit("#/rivals/77")
	page.Await("#their-menu", "No such restaurant")
}

func scrollsToAConversation(t *testing.T, page browser.Tab) {
	page.Visit("#/turns/3/1")
	page.Await("#conversation", "750 tokens costing 0.0019")
	page.Await(`#report [data-key="Money"]`, "0.0019")
	eventually(t, "the conversation is in sight", func() bool { return uncovered(page, `document.querySelector("#conversation strong")`) })
	page.Await("#turns", "2 of 3") // which the page's height rests on
	page.Do(chromedp.Evaluate[chromedp.Void](`scrollTo(0, document.body.scrollHeight)`))
	equal(t, uncovered(page, `document.querySelector("#conversations a")`), true)
	page.Photograph("conversation")
}

func stepsBackByKeyboard(t *testing.T, page browser.Tab) {
	page.Type("#report-note a", kb.Enter)
	page.Await("#report-title", "turn 2")
	page.Do(chromedp.KeyEvent(kb.Enter))
	page.Await("#report-title", "turn 1")
	page.AwaitExactly(`:focus[aria-disabled="true"]`, "← Earlier")
}

// This console started after the stored turns, as one does after a restart.
func recallsProblemsFromBeforeARestart(page browser.Tab) {
	page.Visit("#/brigade")
	page.Type("#only-problems", " ")
	page.Await("#steps", "guard refused")
}

func keepsTheReportAndTheMatch(t *testing.T, page browser.Tab, k *kitchen, field sample.Match) {
	page.Visit("#/turns")
	page.Await("#report-title", "turn 4")
	field.Turns++
	check(t, k.Store.Write(t.Context(), record.Summary{Match: field.ID, Summary: field.Summary(5)}))
	k.serve(field)
	page.Await(`#turns [data-key="5"]`, "2 of 3")
	page.AwaitExactly("#report-title", "Report on turn 4")
	browser.AwaitValue(page, "location.hash", "#/turns/4?match=m1")

	// The new match's turn 2 was missed, and its turn 4 has other figures.
	next := sample.Match{ID: "m2", Turns: 4, Orders: 9, Dishes: 1}
	check(t, k.Store.Write(t.Context(), record.Match{ID: next.ID, TeamID: sample.TeamID, StartedAt: time.Now()},
		record.Summary{Match: next.ID, Summary: next.Summary(1)}, record.Summary{Match: next.ID, Summary: next.Summary(3)}, record.Summary{Match: next.ID, Summary: next.Summary(4)}))
	k.serve(next)
	page.Await("#notices", "A new match has begun. You are reading m1.")
	page.Await("#match", "m2 · 3 turns · in play")
	page.Await("#report", "2 of 3 served")
	page.Photograph("earlier-match")

	page.Type("#match", "m2")
	page.Await("#report", "8 of 9 served")
	page.Await(`#turns [data-key="2"]`, "daemon down")
	page.Visit("#/turns/2")
	page.Await("#report", "The daemon was down or cut off from the game for the whole turn")
	page.Visit("#/turns/2?match=m1")
	page.Await("#report", "2 of 3 served")
	k.serve(field)
}

func readsTheChartByTouch(t *testing.T, page browser.Tab) {
	page.Emulate(360, 740, "light")
	page.Visit("#/now")
	page.Await("#readout", "After turn 4")
	// The page may still be loading the balances, or laying itself out for the phone, so a tap can miss.
	tapUntil := func(across float64, readout string) {
		eventually(t, "a tap shows "+readout, func() bool {
			page.Tap("#chart", across)
			return strings.Contains(page.Text("#readout"), readout)
		})
	}
	tapUntil(0.13, "At the start")
	tapUntil(0.55, "After turn 2")
	page.Photograph("phone-tapped")
}
