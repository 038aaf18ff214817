package pr

import (
	"context"
	"errors"
	"time"

	"github.com/cenkalti/backoff/v5"
	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/game/gameapi"
	"github.com/brigata-di-cucina/cucina/internal/llm"
	"github.com/brigata-di-cucina/cucina/internal/play/guard"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

const (
	sendPatience = 10 * time.Second
	sendTries    = 3
)

// sendAll sends the drafts in order. While the phase takes no messages, it holds the latest.
func (c *correspondent) sendAll(ctx context.Context) {
	var held *draft
	for {
		select {
		case <-ctx.Done():
			return
		case <-c.wake:
		case next := <-c.outbox:
			held = &next
		}
		c.office.self.Work(func() {
			if held != nil && c.deliver(ctx, *held) {
				held = nil
			}
		})
	}
}

// deliver reports whether a draft is done with, sent or not. One that may have
// arrived is not sent again: a lost message costs nothing, and a repeated one could start a loop.
func (c *correspondent) deliver(life context.Context, letter draft) (done bool) {
	view, call := c.Board.View(), game.SendMessage{RecipientID: c.id, Text: letter.reply.String()}
	switch {
	case letter.purpose == guard.Outreach && view.Phase != game.Waiting:
		return true // the surplus that it offers is no longer for sale
	case !view.Playing || !view.Phase.Allows(call):
		return false
	case !c.maySay(view.Turn, call.Text):
		return true
	}
	// Most phases take messages, so the end of this one cuts short only a wait for approval.
	ctx, cancel := context.WithTimeout(life, sendPatience)
	if c.Settings.Get().Approvals {
		ctx = c.office.self.Within(view.PhaseCtx)
	}
	defer cancel()
	if len(view.Restaurants) == 0 {
		_, _ = c.Game.Restaurants(ctx) // without the list the guard blocks the message, and says why
	}
	err := c.send(ctx, guard.Request{Agent: c.Name, Source: letter.source, Call: call, Purpose: letter.purpose})
	if err != nil && !gameapi.MayHaveHappened(err) {
		refusal, refused := errors.AsType[*gameapi.Refusal](err)
		return !refused || !refusal.WrongPhase()
	}
	line := record.Message{Moment: view.Moment, At: time.Now(), RivalID: c.id, RivalName: c.name(), Outgoing: true, Text: call.Text, Route: string(letter.purpose)}
	c.Journal.Add(line)
	c.remember(line)
	c.Log.Info("message_sent", zap.Int("rival", c.id), zap.String("text", call.Text))
	return true
}

// send repeats a message only if the server clearly refused it.
func (c *correspondent) send(ctx context.Context, request guard.Request) error {
	_, err := backoff.Retry(ctx, func() (string, error) {
		reply, err := c.Guard.Do(ctx, request)
		if refusal, refused := errors.AsType[*gameapi.Refusal](err); !refused || gameapi.MayHaveHappened(err) || refusal.WrongPhase() {
			err = backoff.Permanent(err)
		}
		return reply, err
	}, backoff.WithBackOff(c.Pauses()), backoff.WithMaxTries(sendTries))
	return err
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
