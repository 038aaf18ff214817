package llmtest

import (
	"encoding/json"
	"net/http"
	"sync/atomic"
	"time"

	openai "github.com/sashabaranov/go-openai"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// Reply is how the server answers one request.
type Reply struct {
	Text  string
	Calls []openai.FunctionCall
	Delay time.Duration

	Status     int    // 200 when zero
	RetryAfter string // the header
	Body       string // sent as it is, in place of a completion
}

// Say answers in words.
func Say(text string) Reply { return Reply{Text: text} }

// JSON answers with a value's JSON.
func JSON(value any) Reply { return Say(encode(value)) }

// Call calls a tool. Arguments given as a string are sent as they are.
func Call(tool string, arguments any) Reply {
	text, ok := arguments.(string)
	if !ok {
		text = encode(arguments)
	}
	return Reply{Calls: []openai.FunctionCall{{Name: tool, Arguments: text}}}
}

// Fail answers with an HTTP error.
func Fail(status int) Reply {
	return Reply{Status: status, Body: `{"error":{"message":"` + http.StatusText(status) + `"}}`}
}

// Hang does not answer.
func Hang() Reply { return Reply{Delay: 24 * time.Hour} }

func encode(value any) string {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(encoded)
}

// Script decides the reply to a request.
type Script func(Request) Reply

// Sequence gives the replies in order, then repeats the last.
func Sequence(replies ...Reply) Script {
	var asked atomic.Int64
	return func(Request) Reply { return replies[min(int(asked.Add(1)), len(replies))-1] }
}

// ByAgent gives some agents their own script, and the others rest.
func ByAgent(scripts map[game.Agent]Script, rest Script) Script {
	return func(request Request) Reply {
		if script, ok := scripts[request.Agent]; ok {
			return script(request)
		}
		return rest(request)
	}
}
