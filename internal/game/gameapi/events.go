package gameapi

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// envelope is an event as the game frames it.
type envelope struct {
	kind string
	data value
}

// eventReaders is keyed by an event's type, as plain gives it.
var eventReaders = map[string]func(data value) (game.Event, error){
	plain(game.GameStarted{}.Type()):   readStart,
	plain(game.PhaseChanged{}.Type()):  readPhase,
	plain(game.ClientSpawned{}.Type()): readOrder,
	plain(game.DishReady{}.Type()):     readDish,
	plain(game.DirectMessage{}.Type()): readMessage,
	plain(game.Notice{}.Type()):        readNotice,
	plain(game.GameReset{}.Type()):     func(value) (game.Event, error) { return game.GameReset{}, nil },
	plain(game.Heartbeat{}.Type()): func(data value) (game.Event, error) {
		return game.Heartbeat{UnixMilli: int64(data.part("ts").integer())}, nil
	},
	plain(game.CosmicRay{}.Type()): func(data value) (game.Event, error) {
		return game.CosmicRay{Reason: data.part("reason").text()}, nil
	},
}

// openEnvelopes reads a frame's event, or its list of events. The type is in the
// data, as the game sends it, or else is the name that standard SSE gave it.
func openEnvelopes(name string, data []byte) ([]envelope, error) {
	frame, err := parse(data)
	if err != nil && name == "" {
		return nil, fmt.Errorf("malformed event: %w", err)
	} else if err != nil {
		frame = value{string(data)}
	}
	items := []value{frame}
	if list, ok := frame.raw.([]any); ok && len(list) > 0 {
		items = frame.members()
	}
	var envelopes []envelope
	for _, item := range items {
		kind := item.field("type", "event", "eventType")
		switch contents := item.field("data"); {
		case kind.blank():
			envelopes = append(envelopes, envelope{name, contents.or(item)})
		case contents.blank() && kind.keyword() != plain(game.Notice{}.Type()):
			envelopes = append(envelopes, envelope{kind.text(), item.field("payload").or(item)})
		default:
			envelopes = append(envelopes, envelope{kind.text(), contents.or(item)})
		}
	}
	return envelopes, nil
}

// line frames the event as the real server does.
func (e envelope) line() []byte {
	return fmt.Appendf(nil, "{\"type\":%s,\"data\":%s}\n", value{e.kind}.json(), e.data.json())
}

// event reads the event. One of an unknown type may be a known one renamed, but
// may as well say that a customer has left, so only a look at the server can tell.
func (e envelope) event() (game.Event, error) {
	if read, known := eventReaders[plain(e.kind)]; known {
		return read(e.data)
	}
	if phase := e.data.field("phase").text(); phase != "" {
		return game.UnknownPhase{Name: fmt.Sprintf("%.40s %.40s", e.kind, phase)}, nil
	}
	return nil, fmt.Errorf("unknown event type %.40q", e.kind)
}

// isForAnother reports whether an order or a dish is marked as another restaurant's.
func (e envelope) isForAnother(team int, event game.Event) bool {
	switch event.(type) {
	case game.ClientSpawned, game.DishReady:
		owner := e.data.field("restaurantId").integer()
		return team != 0 && owner != 0 && owner != team
	}
	return false
}

// part returns a field of an event's data, or the data itself if that is one bare value.
func (v value) part(names ...string) value {
	if v.object() == nil && len(v.members()) == 0 {
		return value{v.text()}
	}
	return v.within(names...).field(names...)
}

func readStart(data value) (game.Event, error) {
	turn := data.part("turn_id", "turn", "turnNumber")
	if !turn.blank() && !turn.isNumber() {
		return nil, fmt.Errorf("a turn with the id %.40q", turn.text())
	}
	return game.GameStarted{Turn: max(turn.integer(), 0)}, nil
}

func readPhase(data value) (game.Event, error) {
	name := data.part("phase", "newPhase", "currentPhase", "to")
	for _, phase := range game.Phases {
		if strings.TrimSuffix(name.keyword(), "phase") == plain(string(phase)) {
			return game.PhaseChanged{Phase: phase}, nil
		}
	}
	if name.text() == "" {
		return nil, errors.New("a phase without a name")
	}
	return game.UnknownPhase{Name: fmt.Sprintf("%.40s", name.text())}, nil
}

func readOrder(data value) (game.Event, error) {
	data = data.within("orderText", "order", "request")
	order := game.ClientSpawned{
		Customer: data.field("clientName", "customerName", "client", "customer", "name").text(),
		Order:    data.field("orderText", "order", "request").text(),
	}
	if order.Customer == "" || order.Order == "" {
		return nil, errors.New("an order without a customer or a text")
	}
	return order, nil
}

func readDish(data value) (game.Event, error) {
	dish := data.part("dish", "dishName", "name").text()
	if dish == "" {
		return nil, errors.New("a ready dish without a name")
	}
	return game.DishReady{Dish: dish}, nil
}

func readMessage(data value) (game.Event, error) {
	sender := data.field("sender")
	return game.DirectMessage{
		ID:         data.field("messageId", "id").integer(),
		SenderID:   data.field("senderId").or(sender).integer(),
		SenderName: data.field("senderName").or(sender).text(),
		Text:       data.field("text", "message").text(),
		SentAt:     data.field("datetime").text(),
	}, nil
}

func readNotice(data value) (game.Event, error) {
	payload := data.field("payload", "text", "message").or(data)
	text, _ := payload.raw.(string)
	return game.Notice{Sender: data.field("sender").text(), Text: cmp.Or(text, payload.json())}, nil
}
