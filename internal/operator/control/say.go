package control

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/game/gameapi"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

const sayPatience = 10 * time.Second

// Message is what the operator wants a rival told.
type Message struct {
	Rival int    `json:"rival"`
	Text  string `json:"text"`
}

// Said is a Message as it goes out. The name is the rival's own text.
type Said struct {
	Message
	RivalName string `json:"rival_name"`
}

// PreviewSay says to whom Say would write, and what. The guard has the last word.
func (c *Control) PreviewSay(message Message) (Said, error) {
	match := c.options.Match()
	message.Text = strings.TrimSpace(message.Text)
	i := slices.IndexFunc(match.Restaurants, func(r game.Restaurant) bool { return r.ID == message.Rival })
	switch length := utf8.RuneCountInString(message.Text); {
	case match.Standby:
		return Said{}, ErrStandby
	case length == 0:
		return Said{}, errors.New("the message is empty")
	case length > game.MaxMessageLength:
		return Said{}, fmt.Errorf("the message has %d characters, and the game takes at most %d", length, game.MaxMessageLength)
	case message.Rival == c.options.Settings.Get().Game.TeamID:
		return Said{}, fmt.Errorf("restaurant %d is our own", message.Rival)
	case len(match.Restaurants) == 0:
		return Said{}, errors.New("the game's list of restaurants is not read yet; try again once a turn has begun")
	case i < 0:
		return Said{}, fmt.Errorf("there is no restaurant %d; `cucina rivals` lists them", message.Rival)
	}
	return Said{message, match.Restaurants[i].Name}, nil
}

// Say sends a message through the guard. It is stored under
// record.OperatorRoute, which answers the rival's earlier flagged messages.
func (c *Control) Say(ctx context.Context, message Message, via Via) (Said, error) {
	said, err := c.PreviewSay(message)
	if err != nil {
		return Said{}, err
	}
	moment := c.options.Match().Moment
	if !moment.Phase.Allows(game.SendMessage{}) {
		return Said{}, errors.New("the game takes no messages between turns; try again once the next has begun")
	}
	ctx, cancel := context.WithTimeout(ctx, sayPatience)
	defer cancel()
	if err := c.options.Send(ctx, game.SendMessage{RecipientID: said.Rival, Text: said.Text}); gameapi.MayHaveHappened(err) {
		return Said{}, fmt.Errorf("the game did not answer, so the message may have arrived or not: %w", err)
	} else if err != nil {
		return Said{}, err
	}
	c.options.Journal.Add(record.Message{
		Moment: moment, At: time.Now(), RivalID: said.Rival, RivalName: said.RivalName,
		Outgoing: true, Text: said.Text, Route: record.OperatorRoute,
	})
	c.log.Info("message_sent", zap.Int("rival", said.Rival), zap.String("text", said.Text), zap.String("via", string(via)))
	return said, nil
}
