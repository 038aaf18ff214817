package gameapi

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/game/loose"
)

// envelope is an event as the game frames it.
type envelope struct {
	Type string `json:"type"`
	Data any    `json:"data"`
}

// eventReaders is keyed by an event's type, as loose.Keyword gives it.
var eventReaders = map[string]func(data any) (game.Event, error){
	typeOf(game.GameStarted{}):   readStart,
	typeOf(game.PhaseChanged{}):  readPhase,
	typeOf(game.ClientSpawned{}): readOrder,
	typeOf(game.DishReady{}):     readDish,
	typeOf(game.DirectMessage{}): readMessage,
	typeOf(game.Notice{}):        readNotice,
	typeOf(game.GameReset{}):     func(any) (game.Event, error) { return game.GameReset{}, nil },
	typeOf(game.Heartbeat{}): func(data any) (game.Event, error) {
		return game.Heartbeat{UnixMilli: loose.As[int64](part(data, "ts"))}, nil
	},
	typeOf(game.CosmicRay{}): func(data any) (game.Event, error) {
		return game.CosmicRay{Reason: loose.As[string](part(data, "reason"))}, nil
	},
}

func typeOf(event game.Event) string { return loose.Keyword(event.Type()) }

// openEnvelopes reads a frame's event, or its list of events. The type is in the
// data, as the game sends it, or else is the name that standard SSE gave it.
func openEnvelopes(name string, data []byte) (envelopes []envelope, err error) {
	frame, err := loose.Parse(data)
	if err != nil && name == "" {
		return nil, fmt.Errorf("malformed event: %w", err)
	} else if err != nil {
		frame = string(data)
	}
	items, _ := frame.([]any)
	if len(items) == 0 {
		items = []any{frame}
	}
	for _, item := range items {
		kind := cmp.Or(loose.Text(field(item, "type", "event", "eventType")), name)
		contents := field(item, "data")
		if loose.Empty(contents) && loose.Keyword(kind) != typeOf(game.Notice{}) { // a notice has a payload of its own
			contents = field(item, "payload")
		}
		if loose.Empty(contents) {
			contents = item
		}
		envelopes = append(envelopes, envelope{kind, contents})
	}
	return envelopes, nil
}

// line frames the event as the real server does.
func (e envelope) line() []byte { return append(loose.JSON(e), '\n') }

// event reads the event. One of an unknown type may be a known one renamed, but
// may as well say that a customer has left, so only a look at the server can tell.
func (e envelope) event() (game.Event, error) {
	if read, known := eventReaders[loose.Keyword(e.Type)]; known {
		return read(e.Data)
	}
	if phase := loose.As[string](field(e.Data, "phase")); phase != "" {
		return game.UnknownPhase{Name: fmt.Sprintf("%.40s %.40s", e.Type, phase)}, nil
	}
	return nil, fmt.Errorf("unknown event type %.40q", e.Type)
}

// isForAnother reports whether an order or a dish is marked as another restaurant's.
func (e envelope) isForAnother(team int, event game.Event) bool {
	switch event.(type) {
	case game.ClientSpawned, game.DishReady:
		owner := loose.As[int](field(e.Data, "restaurantId"))
		return team != 0 && owner != 0 && owner != team
	}
	return false
}

// part returns a field of an event's data, or the data itself if that is one bare value.
func part(data any, names ...string) any {
	switch loose.Open(data).(type) {
	case map[string]any, []any:
		return field(append(loose.Rows(data, names...), nil)[0], names...)
	}
	return data
}

func readStart(data any) (game.Event, error) {
	var turn int
	if err := loose.Decode(part(data, "turn_id", "turn", "turnNumber"), &turn); err != nil {
		return nil, fmt.Errorf("a turn's id in %w", err)
	}
	return game.GameStarted{Turn: max(turn, 0)}, nil
}

func readPhase(data any) (game.Event, error) {
	name := loose.As[string](part(data, "phase", "newPhase", "currentPhase", "to"))
	for _, phase := range game.Phases {
		if strings.TrimSuffix(loose.Keyword(name), "phase") == loose.Keyword(string(phase)) {
			return game.PhaseChanged{Phase: phase}, nil
		}
	}
	if name == "" {
		return nil, errors.New("a phase without a name")
	}
	return game.UnknownPhase{Name: fmt.Sprintf("%.40s", name)}, nil
}

func readOrder(data any) (game.Event, error) {
	order := loose.As[struct {
		ClientName string `also:"customerName,client,customer,name"`
		OrderText  string `also:"order,request"`
	}](loose.Rows(data, "orderText", "order", "request"))
	if order.ClientName == "" || order.OrderText == "" {
		return nil, errors.New("an order without a customer or a text")
	}
	return game.ClientSpawned{Customer: order.ClientName, Order: order.OrderText}, nil
}

func readDish(data any) (game.Event, error) {
	dish := loose.As[string](part(data, "dish", "dishName", "name"))
	if dish == "" {
		return nil, errors.New("a ready dish without a name")
	}
	return game.DishReady{Dish: dish}, nil
}

func readMessage(data any) (game.Event, error) {
	return game.DirectMessage{
		ID:         loose.As[int](field(data, "messageId", "id")),
		SenderID:   loose.As[int](field(data, "senderId", "sender")),
		SenderName: loose.As[string](field(data, "senderName", "sender")),
		Text:       loose.As[string](field(data, "text", "message")),
		SentAt:     loose.As[string](field(data, "datetime")),
	}, nil
}

func readNotice(data any) (game.Event, error) {
	payload := field(data, "payload", "text", "message")
	if loose.Empty(payload) {
		payload = data
	}
	return game.Notice{Sender: loose.As[string](field(data, "sender")), Text: loose.Text(payload)}, nil
}
