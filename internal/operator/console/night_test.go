package console_test

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/dustin/go-humanize"

	"github.com/brigata-di-cucina/cucina/internal/arena/rules"
	"github.com/brigata-di-cucina/cucina/internal/arena/server"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/operator/proposals"
	"github.com/brigata-di-cucina/cucina/internal/operator/report"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/testkit/browser"
	"github.com/brigata-di-cucina/cucina/internal/testkit/rig"
	"github.com/brigata-di-cucina/cucina/internal/testkit/storetest"
)

// testANight follows one match from the page, as a captain would.
func testANight(t *testing.T, chromium context.Context) {
	m := newLiveMatch(t, chromium, func(*config.Settings) {})
	m.agreesWithTheLedger()
	m.page.Photograph("before")
	for range game.Phases {
		m.next()
		m.agreesWithTheLedger()
	}
	first := m.Tally()
	m.showsTheWholeTurn(first)

	m.page.Visit("#/now")
	for range 3 {
		m.next()
		m.agreesWithTheLedger()
	}
	m.capsFromThePage()
	m.showsWhatIsInForce()
	m.pricesAChangeThatEnds()
	m.capsThroughTheChat()
	m.warnsOfTheChatsAnswers()
	m.pausesAndResumes()
	m.answersARival()
	m.holdsTwoConversations()
	m.showsTheModelsMenu()
	m.comparesARival()
	m.outlivesTheGame()
	m.outlivesTheDaemon(first)
	m.fitsAPhoneInBothThemes()
}

func figure(n int) string { return strings.Replace(humanize.Comma(int64(n)), "-", "−", 1) }

func signedFigure(n int) string {
	if n > 0 {
		return "+" + figure(n)
	}
	return figure(n)
}

// agreesWithTheLedger waits until the first page shows what the arena has counted.
func (m *liveMatch) agreesWithTheLedger() {
	m.t.Helper()
	m.page.AwaitAll(func() map[string]string {
		seats, us := m.Arena.Standings(), m.Tally()
		want := map[string]string{"#figures > :nth-child(1) .value": figure(us.Balance), "#standings .ours td:last-child": figure(us.Balance)}
		if m.phase != game.Serving { // the rivals are not read during service
			richer := slices.IndexFunc(seats, func(seat rules.Tally) bool { return seat.Balance == us.Balance })
			want["#figures > :nth-child(2) .value"] = fmt.Sprintf("%d of %d", richer+1, len(seats))
			for _, seat := range seats {
				want[fmt.Sprintf(`#standings [data-key="%d"] td:last-child`, seat.ID)] = figure(seat.Balance)
			}
		}
		if m.phase == "" {
			want["#moment strong"] = "No turn yet"
			return want
		}
		phase := m.phase
		if believed := m.Board.View().Phase; m.agreesWith(believed) {
			phase = believed
		}
		want["#moment strong"], want["#moment [aria-current]"] = fmt.Sprint("Turn ", us.Turn), strings.ReplaceAll(string(phase), "_", " ")
		want["#figures > :nth-child(3) .value"] = fmt.Sprintf("%d of %d", us.Served, us.Orders)
		want["#figures > :nth-child(4) .value"], want["#lane-paid h3 span"] = figure(us.Revenue), figure(us.Served)
		for i, outcome := range []int{us.Orders, us.Served, us.Revenue, us.Spend} {
			want[fmt.Sprintf("#plan li:nth-child(%d) strong", i+1)] = figure(outcome)
		}
		if m.phase == game.Stopped {
			want["#figures > :nth-child(5) .value"], want["#plan li:nth-child(5) strong"] = signedFigure(us.Profit()), figure(us.Waste)
			want["#readout .ours strong"] = figure(us.Balance)
		}
		return want
	})
}

func (m *liveMatch) showsTheWholeTurn(turn rules.Tally) {
	m.t.Helper()
	m.page.Visit(fmt.Sprint("#/turns/", turn.Turn))
	m.page.Await("#report", "Profit"+signedFigure(turn.Profit()))
	m.page.Await(`#report [data-key="Money"]`, "stipend"+figure(turn.Opening), "Dishes sold"+signedFigure(turn.Revenue),
		"Auction"+signedFigure(-turn.Spend), "Closing balance"+figure(turn.Balance), "to the credit")
	m.page.Await(`#report [data-key="Auction"] summary`, fmt.Sprintf("won %d of", turn.Bought))
	m.page.AwaitCount(`#report [data-key="Menu"] tbody tr`, turn.MenuSize)
	m.page.AwaitCount(`#report [data-key="Orders"] .good`, turn.Served)

	// The commands read the same turn from the database.
	query := storetest.Open(m.t, store.Options{Dir: m.Settings.DataDir, ReadOnly: true}).Query(store.Match{ID: m.Board.Moment().Match, TeamID: rig.Team.ID})
	stored, err := query.Report(m.t.Context(), turn.Turn)
	check(m.t, err)
	m.page.Await(fmt.Sprintf(`#turns [data-key="%d"]`, turn.Turn), fmt.Sprintf("%d of %d%s%s", stored.Served, stored.Orders, signedFigure(stored.Profit), figure(stored.Balance)))
	explanation, err := report.Explain(m.t.Context(), query, turn.Turn)
	check(m.t, err)
	m.page.Await(`#report [data-key="Why"]`, explanation.Reasons...)
}

func (m *liveMatch) capsFromThePage() {
	const row = `#settings [data-key="MAX_PRICE"]`
	m.awaitDearest("a dish is over the cap", func(price int) bool { return price > 9 })
	m.page.Visit("#/steer")
	m.page.Type("#setting-MAX_PRICE", "7x"+kb.Enter)
	m.page.Await(row+" .bad", "write a whole number")
	m.page.Type("#setting-MAX_PRICE", kb.End+kb.Backspace+kb.Enter)
	m.page.Await(row+" .good", "none → 7. It takes hold in this turn's menu")
	m.awaitDearest("the cap holds", func(price int) bool { return price == 7 })
	m.page.Await("#limits", "7")

	m.page.Type(row+` [data-pick][aria-disabled="false"]`, kb.Enter)
	m.awaitDearest("the cap is lifted", func(price int) bool { return price > 9 })
	m.page.Await(row+" .good", "7 → none")
}

func (m *liveMatch) capsThroughTheChat() {
	propose := func(message, preview, verdict, state string) {
		m.page.Type("#chat-text", message+kb.Enter)
		m.page.Await("#chat > ol > :last-child .proposal.warn", preview)
		m.page.Type(fmt.Sprintf(`#chat > ol > :last-child [data-pick$="/%s"]`, verdict), kb.Enter)
		m.page.Await("#chat > ol > :last-child .badge", state)
	}
	propose("cap our prices", "MAX_PRICE: none -> 9", "reject", "rejected")
	equal(m.t, m.Live.Get().Bounds.MaxPrice, 0)
	propose("cap them after all", "MAX_PRICE: none -> 9", "confirm", "confirmed")
	m.awaitDearest("the cap holds", func(price int) bool { return price == 9 })
	m.page.Await(`#settings [data-key="MAX_PRICE"] .badge`, "set")
	m.page.AwaitExactly(`#settings [data-key="MAX_PRICE"] [role="status"]`, "") // the word on an earlier change goes
	m.page.Photograph("steer")
	propose("lift the cap", "MAX_PRICE: 9 -> none", "confirm", "confirmed")
	m.awaitDearest("the cap is lifted", func(price int) bool { return price > 9 })

	const fromMCP = `{"from":"mcp","edit":{"set":{"MAX_BID":"50"}}}`
	request, err := http.NewRequest(http.MethodPost, "http://"+m.Settings.HTTPAddr+proposals.Route, strings.NewReader(fromMCP))
	check(m.t, err)
	request.Header.Set("Cucina-Token", m.token)
	response, err := http.DefaultClient.Do(request)
	check(m.t, err)
	check(m.t, response.Body.Close())
	m.page.Await("#summons", "1 to confirm")
	m.page.Await("#chat > ol > :last-child", "From an MCP client")
	m.page.Await("#chat > ol > :last-child", "Forecast profit of a turn: ")
	m.page.DoubleClick(`#chat > ol > :last-child [data-pick$="/confirm"]`)
	m.page.Await("#limits", "A bid is at most 50")
	m.page.AwaitExactly("#chat-fault", "")
}

func (m *liveMatch) pausesAndResumes() {
	for _, verb := range []string{"Pause", "Resume"} {
		m.page.Await("#pause", verb)
		m.page.Type("#pause button", kb.Enter)
		m.page.Await("#dialog[open]", verb+" the restaurant?")
		browser.Evaluate[bool](m.page, "!performance.clearResourceTimings()")
		m.page.Type(`#dialog [data-pick="yes"]`, kb.Enter)
		// A daemon killed before the page has its answer would rightly leave an error over the page.
		browser.AwaitValue(m.page, `performance.getEntriesByName(location.origin + "/api/settings").length > 0`, true)
		eventually(m.t, "the door follows "+verb, func() bool { return m.restaurant().Open == (verb == "Resume") })
		if verb == "Pause" {
			m.staysClosedThroughARestart()
		}
	}
	m.page.Await(`#settings [data-key="PAUSED"] [aria-disabled="true"]`, "Undo") // no override is left behind
}

func (m *liveMatch) hearFromTheChampion(text string) {
	_, err := m.Arena.Do(m.seat("champion").ID, game.SendMessage{RecipientID: rig.Team.ID, Text: text})
	check(m.t, err)
}

func (m *liveMatch) answersARival() {
	m.hearFromTheChampion("Ci vediamo al solito posto per quella faccenda?")
	m.page.Visit("#/messages")
	m.page.Await(".message.flagged", "Flagged: ")
	m.page.Await(".message.flagged", "From", "champion", "could not tell what it wants")
	m.page.Type(".message.flagged button", kb.Enter+"No, grazie.")
	m.page.DoubleClick(`#say [type="submit"]`)
	m.page.Await("#dialog[open]", "No, grazie.")
	m.page.DoubleClick(`#dialog [data-pick="yes"]`)
	m.page.Await("#messages", "No, grazie.Sent by the operator.")
	m.page.Await("#messages .badge.good", "answered")
	m.page.Await("#said", "Sent.")
	sent := slices.DeleteFunc(m.Calls(game.ToolSendMessage), func(c server.AuditedCall) bool { return c.Call.(game.SendMessage).Text != "No, grazie." })
	equal(m.t, len(sent), 1)
	m.page.Photograph("messages")
}

func (m *liveMatch) showsTheModelsMenu() {
	m.playTo(game.Stopped)
	m.page.Visit("#/steer")
	m.page.Type(`#settings details:has(#setting-CHEF_AUTHORITY) summary`, kb.Enter)
	m.page.Type("#setting-CHEF_AUTHORITY", kb.End+strings.Repeat(kb.Backspace, len("edit"))+"decide"+kb.Enter)
	m.page.Await(`#settings [data-key="CHEF_AUTHORITY"] .good`, "edit → decide")
	m.decides.Store(true)
	m.playTo(game.Waiting)
	m.awaitDearest("the model's menu is saved", func(price int) bool { return price == 777 })

	m.page.Visit("#/turns/3")
	m.page.Await(`#report [data-key="Both menus"] tbody td:last-child`, "777")
	m.page.Await("#report .two-menus", "Forecast profit")
	m.page.Await("#report", "Its model decided the menu")
	m.page.Await("#report", fmt.Sprintf("won %d of", m.Tally().Bought))
	m.page.Await("#conversation", `"price":777`)
	m.page.Await("#conversation", "Chef", "used", "tokens in", " ms", "[system]", "Tool callsave_menu", "What the agent did next")
	m.page.Photograph("turn")
	m.hearFromTheChampion("E per quell'altra storia, come restiamo?") // which the PR has the model read
	m.page.Type("#conversations tr:not(.info) a", kb.Enter)
	m.page.Await("#conversation", "ReplyNothing to add.")
	browser.AwaitValue(m.page, `location.hash.startsWith("#/turns/3/")`, true)

	m.page.Visit("#/brigade")
	m.page.Await(`#agents [data-key="chef"]`, "Turn 3, waiting")
	m.page.Photograph("brigade")
}

func (m *liveMatch) comparesARival() {
	champion := m.seat("champion")
	m.page.Visit(fmt.Sprint("#/rivals/", champion.ID))
	m.page.Await("#rivals tr.info", figure(champion.Balance))
	m.page.Await("#their-menu", "777") // our price, beside theirs
	m.page.Await("#their-bids-note", "won in turn")
	m.page.Await("#duel-readout", "After turn 2Us"+figure(m.Audit().Turns[1].Balance)+"champion")
	m.page.Photograph("rivals")
}

func (m *liveMatch) outlivesTheGame() {
	m.page.Visit("#/now")
	m.cut()
	m.page.Await(".stale #notices", "The game is not answering. The figures below are old")
	m.restoreGame()
	m.page.Await("body:not(.stale) #connection", "Connected")
	m.agreesWithTheLedger()
}

func (m *liveMatch) outlivesTheDaemon(first rules.Tally) {
	m.Kill()
	m.page.Await(".stale #notices", "The daemon is not answering. The figures below are old")
	m.page.Photograph("away")
	m.Start()
	m.page.Await("body:not(.stale) #connection", "Connected")
	m.agreesWithTheLedger()
	m.page.Await("#figures", "Last turn's profit"+signedFigure(m.Audit().Turns[1].Profit()))
	m.showsTheWholeTurn(first)
}

func (m *liveMatch) fitsAPhoneInBothThemes() {
	for theme, background := range map[string]string{"light": "rgb(245, 240, 230)", "dark": "rgb(23, 20, 18)"} {
		m.page.Emulate(320, 740, theme)
		browser.AwaitValue(m.page, "getComputedStyle(document.body).backgroundColor", background)
		for _, view := range []string{"now", "turns/3", "rivals", "messages", "brigade", "steer"} {
			m.page.Visit("#/" + view)
			name, _, _ := strings.Cut(view, "/")
			m.page.Await("#view-"+name+":not([hidden])", " ")
			fitsTheScreen(m.t, m.page, view)
			m.page.Photograph("phone-" + name + "-" + theme)
		}
	}
}
