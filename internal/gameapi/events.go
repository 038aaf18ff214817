package gameapi

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// wireEvent has the fields of every kind of event's data.
type wireEvent struct {
	Turn          integer         `json:"turn_id"`
	Phase         game.Phase      `json:"phase"`
	ClientName    string          `json:"clientName"`
	OrderText     string          `json:"orderText"`
	Dish          string          `json:"dish"`
	DishCamelCase string          `json:"dishName"`
	DishSnakeCase string          `json:"dish_name"`
	MessageID     label           `json:"messageId"`
	SenderID      integer         `json:"senderId"`
	SenderName    string          `json:"senderName"`
	Text          string          `json:"text"`
	Datetime      label           `json:"datetime"`
	Sender        label           `json:"sender"`
	Payload       json.RawMessage `json:"payload"`
	Timestamp     integer         `json:"ts"`
	Reason        string          `json:"reason"`
}

// envelope is an event as the game frames it.
type envelope struct {
	Type string          `json:"type"`
	Data json.RawMessage `json:"data,omitempty"`
}

// openEnvelope reads an event's type from the data, as the game sends it, or
// else takes the name that standard SSE gave it.
func openEnvelope(name string, data []byte) (envelope, error) {
	var e envelope
	if err := json.Unmarshal(data, &e); err != nil {
		return e, fmt.Errorf("malformed event: %w", err)
	}
	if e.Type == "" {
		e = envelope{Type: name, Data: data}
	}
	return e, nil
}

func (e envelope) event() (game.Event, error) {
	var w wireEvent
	if len(e.Data) > 0 {
		if err := json.Unmarshal(e.Data, &w); err != nil {
			return nil, fmt.Errorf("malformed %.40s event: %w", e.Type, err)
		}
	}
	event := w.as(e.Type)
	if event == nil {
		return nil, fmt.Errorf("unknown event type %.40q", e.Type)
	}
	return event, check(event)
}

func (w wireEvent) as(eventType string) game.Event {
	switch eventType {
	case game.GameStarted{}.Type():
		return game.GameStarted{Turn: max(int(w.Turn), 0)}
	case game.PhaseChanged{}.Type():
		return game.PhaseChanged{Phase: w.Phase}
	case game.ClientSpawned{}.Type():
		return game.ClientSpawned{Customer: w.ClientName, Order: w.OrderText}
	case game.DishReady{}.Type():
		return game.DishReady{Dish: cmp.Or(w.Dish, w.DishCamelCase, w.DishSnakeCase)}
	case game.DirectMessage{}.Type():
		var id integer
		_ = id.UnmarshalJSON([]byte(w.MessageID)) // a message with an odd id is still a message
		return game.DirectMessage{
			ID: int(id), SenderID: int(w.SenderID), SenderName: w.SenderName, Text: w.Text, SentAt: string(w.Datetime),
		}
	case game.Notice{}.Type():
		text := string(w.Payload)
		_ = json.Unmarshal(w.Payload, &text) // a payload that is not a string stays as its JSON
		return game.Notice{Sender: string(w.Sender), Text: text}
	case game.Heartbeat{}.Type():
		return game.Heartbeat{UnixMilli: int64(w.Timestamp)}
	case game.GameReset{}.Type():
		return game.GameReset{}
	case game.CosmicRay{}.Type():
		return game.CosmicRay{Reason: w.Reason}
	}
	return nil
}

// check refuses an event that lacks what it is for.
func check(event game.Event) error {
	switch event := event.(type) {
	case game.PhaseChanged:
		if !event.Phase.Known() {
			return fmt.Errorf("unknown phase %.40q", event.Phase)
		}
	case game.ClientSpawned:
		if event.Customer == "" || event.Order == "" {
			return errors.New("an order without a customer or a text")
		}
	case game.DishReady:
		if event.Dish == "" {
			return errors.New("a ready dish without a name")
		}
	}
	return nil
}
