package console_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/testkit/pgtest"
)

// testAnOutage plays on PostgreSQL, which stops for a whole turn, until the game ends.
func testAnOutage(t *testing.T, chromium context.Context) {
	postgres := pgtest.New(t)
	address := config.Secret(postgres.NewDatabase(t))
	m := newLiveMatch(t, chromium, func(s *config.Settings) { s.DatabaseURL, s.LLM.Live = address, false })
	m.playTo(game.Stopped)
	m.page.Visit("#/turns/1")
	m.page.Await("#report", "Profit"+signedFigure(m.Tally().Profit()))

	postgres.Stop()
	m.playTo(game.Stopped)
	m.page.Await("#notices", "The records cannot be read.")
	m.page.Await("#notices", "Database:")
	m.page.Await("#report-title", "turn 1") // what was read stays
	m.page.Photograph("outage")
	m.page.Visit("#/messages")
	m.page.Await("#announcements", "The database is not answering")
	if text := m.page.Text("#messages"); strings.Contains(text, "No messages") {
		t.Errorf("with no database, the page says: %s", text)
	}
	m.page.Visit("#/now")
	m.agreesWithTheLedger()

	postgres.Start(t)
	m.page.Visit("#/turns/2")
	m.page.Await("#report", "Profit"+signedFigure(m.Tally().Profit()))
	eventually(t, "the warnings go", func() bool {
		return !strings.Contains(m.page.Text("#notices"), "Database:") && !strings.Contains(m.page.Text("#notices"), "The records")
	})

	m.page.Visit("#/now")
	m.cut() // as when the arena exits after its last turn
	m.page.Await("#notices", "Play ended after turn 2.")
	m.page.Await("#notices", fmt.Sprintf(" of 4, with %s.", figure(m.Tally().Balance)))
	m.page.AwaitCount(".stale, .notice.bad", 0)
	m.page.Photograph("result")
	m.Kill() // as the demo does
	m.page.Await("#notices", "The daemon has stopped")
}
