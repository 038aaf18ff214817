package pr

import (
	"context"
	"errors"
	"time"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/game/gameapi"
	"github.com/brigata-di-cucina/cucina/internal/llm"
	"github.com/brigata-di-cucina/cucina/internal/platform/wait"
	"github.com/brigata-di-cucina/cucina/internal/play/guard"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

const (
	sendPatience = 10 * time.Second
	sendTries    = 3
)

// sendHeld sends the latest letter if the phase allows. It is never sent twice:
// a lost message costs nothing, and a repeated one could start a loop.
func (c *correspondent) sendHeld(life context.Context) {
	view := c.Board.View()
	moment := view.Moment
	if c.held == nil || !view.Playing || !moment.Phase.Allows(game.SendMessage{}) {
		return
	}
	letter := *c.held
	c.held = nil
	if !c.maySay(moment.Turn, letter.reply.String()) {
		return
	}
	// Most phases take messages, so only a wait for approval is cut short by this one's end.
	ctx, cancel := context.WithTimeout(life, sendPatience)
	if c.Settings.Get().Approvals {
		ctx = c.office.self.Within(view.PhaseCtx)
	}
	defer cancel()
	if len(c.Board.View().Restaurants) == 0 {
		_, _ = c.Game.Restaurants(ctx) // without the list the guard blocks the message, and says why
	}
	call := game.SendMessage{RecipientID: c.id, Text: letter.reply.String()}
	err := c.send(ctx, guard.Request{Agent: c.Name, Source: letter.source, Call: call, Purpose: letter.purpose})
	if refusal, ok := errors.AsType[*gameapi.Refusal](err); ok && refusal.WrongPhase() {
		c.held = &letter // the turn ended as it went
	}
	if err != nil && !gameapi.MayHaveHappened(err) {
		return
	}
	line := record.Message{Moment: moment, At: time.Now(), RivalID: c.id, RivalName: c.name(), Outgoing: true, Text: call.Text, Route: string(letter.purpose)}
	c.Journal.Add(line)
	c.remember(line)
	c.Log.Info("message_sent", zap.Int("rival", c.id), zap.String("text", call.Text))
}

// send repeats a message only if the server clearly refused it.
func (c *correspondent) send(ctx context.Context, request guard.Request) error {
	pauses := c.Pauses()
	for try := 1; ; try++ {
		_, err := c.Guard.Do(ctx, request)
		refusal, refused := errors.AsType[*gameapi.Refusal](err)
		if !refused || gameapi.MayHaveHappened(err) || refusal.WrongPhase() || try == sendTries || wait.Sleep(ctx, pauses.NextBackOff()) != nil {
			return err
		}
	}
}

// maySay allows a few messages a turn, and none of them twice.
func (c *correspondent) maySay(turn int, text string) bool {
	sent := 0
	for _, line := range c.history() {
		if line.Outgoing && line.Turn == turn {
			if sent++; line.Text == text {
				return false
			}
		}
	}
	return sent < maxSent
}

func (c *correspondent) name() string {
	for _, rival := range c.Board.View().Restaurants {
		if rival.ID == c.id {
			return llm.Clip(rival.Name, nameBytes)
		}
	}
	return ""
}
