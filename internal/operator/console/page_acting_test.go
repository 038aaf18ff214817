package console_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/chromedp/chromedp/kb"

	"github.com/brigata-di-cucina/cucina/internal/arena/server"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/operator/control"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/testkit/browser"
	"github.com/brigata-di-cucina/cucina/internal/testkit/rig"
)

func (m *liveMatch) setElsewhere(edit control.Edit) {
	m.t.Helper()
	_, err := m.Daemon.Control().Apply(edit, control.Terminal)
	check(m.t, err)
}

func (m *liveMatch) showsWhatIsInForce() {
	const row, field = `#settings [data-key="MAX_BID"]`, "#setting-MAX_BID"
	m.page.Type(field, "molto"+kb.Enter)
	m.page.Await(row+" .bad", "In force: none.")
	m.setElsewhere(control.Edit{Set: map[string]string{"MAX_BID": "80"}})
	m.page.Await(row+" .badge", "set")
	browser.AwaitValue(m.page, `document.querySelector("`+field+`").value`, "80")
	m.page.AwaitCount(row+" .bad", 0)
	m.setElsewhere(control.Edit{Unset: []string{"MAX_BID"}})
}

func (m *liveMatch) pricesAChangeThatEnds() {
	const row = `#settings [data-key="MAX_PRICE"]`
	m.page.Type("#turns-held", "3")
	m.page.Type("#setting-MAX_PRICE", "8")
	m.page.Await(row+" .plain", "Not set yet. In force: none. Forecast profit of a turn: ")
	m.page.Photograph("steer-preview")
	m.page.Type("#setting-MAX_PRICE", kb.Enter)
	m.page.Await(row+" .good", "Forecast profit of a turn: ")
	m.page.Await(row+" .badge.info", "8 in turns 2 to 4")
	m.page.Type(row+` [data-pick][aria-disabled="false"]`, kb.Enter)
	m.page.Await(row+" .good", "8 → none")
}

func (m *liveMatch) warnsOfTheChatsAnswers() {
	m.page.Type("#chat-text", "just guess"+kb.Enter)
	m.page.Await("#chat > ol > :last-child .warn", "no query")
	m.page.Type("#chat-text", "compare tr"+kb.Enter)
	m.page.Await("#chat > ol > :last-child .warn", "trickster")
}

func (m *liveMatch) staysClosedThroughARestart() {
	before := len(m.Calls(game.ToolSetOpen))
	m.Kill()
	m.page.Await("#notices", "The daemon is not answering")
	m.Start()
	m.page.Await("body:not(.stale) #connection", "Connected")
	m.page.Await("#notices", "Paused.")
	if slices.ContainsFunc(m.Calls(game.ToolSetOpen)[before:], func(c server.AuditedCall) bool { return c.Call == game.SetOpen{Open: true} }) {
		m.t.Error("the restart tried to open the door during a pause")
	}
}

// holdsTwoConversations has two rivals write together while our replies need approval.
func (m *liveMatch) holdsTwoConversations() {
	m.Change(func(s *config.Settings) { s.Approvals = true })
	defer m.Change(func(s *config.Settings) { s.Approvals = false })
	champion, trader := m.seat("champion").ID, m.seat("trader").ID
	for _, id := range []int{champion, trader} {
		_, err := m.Arena.Do(id, game.SendMessage{RecipientID: rig.Team.ID, Text: fmt.Sprintf("%s, qui parla il numero %d", greeting, id)})
		check(m.t, err)
	}
	sent := m.page.Count("#messages .message.outgoing")
	replyTo := func(id int) string { return fmt.Sprintf("to restaurant %d", id) }
	m.page.Await("#approvals", replyTo(champion))
	m.page.Await("#approvals", replyTo(trader))

	m.hearFromTheChampion("Siete ancora lì?")
	m.page.Await("#messages", "Siete ancora lì?")
	eventually(m.t, "it is stored while our reply waits", func() bool {
		return strings.Contains(m.get("/api/messages").body, "Siete ancora lì?")
	})
	m.page.Photograph("messages-waiting")

	// The first to write is rejected last, so the order of the steps says nothing of whose they are.
	for _, id := range []int{trader, champion} {
		key := browser.Evaluate[string](m.page, fmt.Sprintf(`[...document.querySelectorAll(".approval")].find((e) => e.textContent.includes(%q)).dataset.key`, replyTo(id)))
		m.page.Type(fmt.Sprintf(`[data-pick="%s/reject"][aria-disabled="false"]`, key), kb.Enter)
		m.page.AwaitCount(fmt.Sprintf(`.approval[data-key="%s"]`, key), 0)
	}
	equal(m.t, m.page.Count("#messages .message.outgoing"), sent)
	for _, id := range []int{champion, trader} {
		m.page.Visit(fmt.Sprintf("#/turns/%d/%d", m.Tally().Turn, m.conversationWith(fmt.Sprintf("il numero %d", id))))
		m.page.Await("#conversation", fmt.Sprintf("il numero %d", id))
		m.page.Await("#conversation", "not approved")
		browser.AwaitValue(m.page, `[...document.querySelectorAll("#conversation .step code")].map((e) => e.textContent)`,
			[]string{"message_read", "approval_requested", "approval_rejected", "send_message"})
		m.page.Await("#conversation .step", fmt.Sprintf("from restaurant %d", id))
		m.page.Await("#conversation .step:nth-child(2)", replyTo(id))
	}
}

// conversationWith is the number of the turn's first conversation whose prompt holds some words.
func (m *liveMatch) conversationWith(words string) (number int) {
	eventually(m.t, "a conversation holds "+words, func() bool {
		for number = 1; ; number++ {
			if r := m.get(fmt.Sprintf("/api/turns/%d/conversations/%d", m.Tally().Turn, number)); r.code != http.StatusOK || strings.Contains(r.body, words) {
				return r.code == http.StatusOK
			}
		}
	})
	return number
}

func (m *liveMatch) get(path string) reply {
	return (&kitchen{t: m.t, url: "http://" + m.Settings.HTTPAddr}).request(http.MethodGet, path)
}
