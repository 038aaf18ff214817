package llm

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	openai "github.com/sashabaranov/go-openai"
)

const (
	defaultTokenLimit = 6000
	defaultRounds     = 3
	gistBytes         = 400
)

// Message is one entry of a conversation.
type Message struct {
	Role       string            `json:"role"`
	Content    string            `json:"content,omitempty"` // without any reasoning
	ToolCalls  []openai.ToolCall `json:"tool_calls,omitempty"`
	ToolCallID string            `json:"tool_call_id,omitempty"`
	// Received is an assistant's turn as the server sent it. It goes back so,
	// because some servers refuse a history without their reasoning or signatures.
	Received map[string]json.RawMessage `json:"received,omitempty"`

	reasoning string // for the record
}

func (m Message) forLibrary() openai.ChatCompletionMessage {
	return openai.ChatCompletionMessage{Role: m.Role, Content: m.Content, ToolCalls: m.ToolCalls, ToolCallID: m.ToolCallID}
}

// Conversation is an exchange with the model over several requests. Its JSON
// form holds what was said, and none of the settings. It is not safe for
// concurrent use.
type Conversation struct {
	System string `json:"-"`
	// TokenLimit is the size that it is compacted to before each request.
	TokenLimit int `json:"-"`
	// Rounds is the most requests that one Converse may make.
	Rounds int `json:"-"`

	Messages []Message `json:"messages"`
}

// NewConversation starts a conversation with the default limits.
func NewConversation(system string) *Conversation { return &Conversation{System: system} }

// Say adds a message for the model to answer.
func (c *Conversation) Say(text string) {
	// Some chat templates refuse a user's message straight after a tool's result.
	// An unanswered question gets no such filler, since a weak model would copy
	// it: the request joins it to this one.
	if last := len(c.Messages) - 1; last >= 0 && c.Messages[last].Role == openai.ChatMessageRoleTool {
		c.Answer("Noted.")
	}
	c.Messages = append(c.Messages, Message{Role: openai.ChatMessageRoleUser, Content: text})
}

// Answer adds something that the model's side said earlier.
func (c *Conversation) Answer(text string) {
	c.Messages = append(c.Messages, Message{Role: openai.ChatMessageRoleAssistant, Content: text})
}

func (c *Conversation) wire() []Message {
	return append([]Message{{Role: openai.ChatMessageRoleSystem, Content: c.System}}, c.Messages...)
}

func (c *Conversation) tokens() int { return estimateTokens(transcript(c.wire())) }

func (c *Conversation) fits() bool { return c.tokens() <= cmp.Or(c.TokenLimit, defaultTokenLimit) }

// compact shrinks the conversation to its limit, giving up the least useful
// text first. The system prompt, the latest question and the latest message
// always stay whole.
func (c *Conversation) compact() {
	c.shorten(0, c.latestQuestion())
	for !c.fits() && c.latestQuestion() > 0 {
		// Drop a whole exchange, since a tool's result cannot outlive its call.
		c.Messages = c.Messages[1+slices.IndexFunc(c.Messages[1:], isQuestion):]
	}
	c.shorten(c.latestQuestion()+1, len(c.Messages)-1)
}

// shorten cuts messages to their gist, oldest first, until the whole fits.
func (c *Conversation) shorten(from, to int) {
	for i := from; i < to && !c.fits(); i++ {
		c.Messages[i].reword(Clip(c.Messages[i].Content, gistBytes))
	}
}

// reword replaces a message's text, in the form that goes back to the server too.
func (m *Message) reword(text string) {
	if text != m.Content {
		m.Content, m.Received = text, maps.Clone(m.Received)
		delete(m.Received, "content")
	}
}

func (c *Conversation) latestQuestion() int {
	for i, message := range slices.Backward(c.Messages) {
		if isQuestion(message) {
			return i
		}
	}
	return 0
}

func isQuestion(message Message) bool { return message.Role == openai.ChatMessageRoleUser }
