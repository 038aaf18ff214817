package tracing

import (
	"cmp"
	"context"
	"encoding/json"
	"net/url"
	"strconv"

	openai "github.com/sashabaranov/go-openai"
	"go.opentelemetry.io/otel/attribute"
	semconv "go.opentelemetry.io/otel/semconv/v1.41.0"
	"go.opentelemetry.io/otel/trace"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// ChatRequest is what a model is asked.
type ChatRequest struct {
	Agent       game.Agent
	At          game.Moment
	BaseURL     string // only its host and port are exported
	Request     openai.ChatCompletionRequest
	Temperature *float64
}

// ChatReply is what the server said of a model's answer. What it left out is zero, and is not exported.
type ChatReply struct {
	ID, Model, FinishReason   string
	Message                   openai.ChatCompletionMessage
	InputTokens, OutputTokens int
}

// Chat starts the span of one request to a model. End it with EndChat.
func Chat(ctx context.Context, chat ChatRequest) (context.Context, Span) {
	s, request := current.Load(), chat.Request
	if s == nil {
		return ctx, Span{}
	}
	// The conventions name a provider by the API that it speaks, and tell servers apart by address.
	attributes := []attribute.KeyValue{semconv.GenAIOperationNameChat, semconv.GenAIProviderNameOpenAI, semconv.GenAIRequestModel(s.text(request.Model))}
	if server, err := url.Parse(chat.BaseURL); err == nil {
		port, _ := strconv.Atoi(cmp.Or(server.Port(), map[string]string{"http": "80", "https": "443"}[server.Scheme]))
		attributes = append(attributes, semconv.ServerAddress(s.text(server.Hostname())), semconv.ServerPort(port))
	}
	if chat.Temperature != nil {
		attributes = append(attributes, semconv.GenAIRequestTemperature(*chat.Temperature))
	}
	if limit := cmp.Or(request.MaxCompletionTokens, request.MaxTokens); limit > 0 { //nolint:staticcheck // most servers know only max_tokens
		attributes = append(attributes, semconv.GenAIRequestMaxTokens(limit))
	}
	if request.ResponseFormat != nil {
		attributes = append(attributes, semconv.GenAIOutputTypeJSON)
	}
	if request.Stream {
		attributes = append(attributes, semconv.GenAIRequestStream(true))
	}
	if s.content {
		attributes = append(attributes, semconv.GenAIInputMessagesKey.String(s.messages("", request.Messages...)))
	}
	return s.start(ctx, "chat "+request.Model, trace.WithSpanKind(trace.SpanKindClient), trace.WithAttributes(attributes...), about(chat.Agent, chat.At))
}

// EndChat ends the span that Chat started.
func (s Span) EndChat(reply ChatReply, err error) {
	if s.span == nil {
		return
	}
	defer s.span.End()
	setIf := func(known bool, value attribute.KeyValue) {
		if known {
			s.span.SetAttributes(value)
		}
	}
	finish := s.session.text(reply.FinishReason)
	setIf(reply.ID != "", semconv.GenAIResponseID(s.session.text(reply.ID)))
	setIf(reply.Model != "", semconv.GenAIResponseModel(s.session.text(reply.Model)))
	setIf(finish != "", semconv.GenAIResponseFinishReasons(finish))
	setIf(reply.InputTokens > 0, semconv.GenAIUsageInputTokens(reply.InputTokens))
	setIf(reply.OutputTokens > 0, semconv.GenAIUsageOutputTokens(reply.OutputTokens))
	if s.session.content && reply.Message.Role != "" {
		if finish == string(openai.FinishReasonToolCalls) {
			finish = "tool_call" // as the conventions' schema for messages spells it
		}
		s.span.SetAttributes(semconv.GenAIOutputMessagesKey.String(s.session.messages(finish, reply.Message)))
	}
	if err != nil && s.session.content {
		s.fail(err, err.Error())
	} else if err != nil {
		s.fail(err, "the log's model_failed line has the cause") // a server's error may quote the prompt
	}
}

// Tool starts the span of a tool call, by a model or by the rules. End it with EndTool.
func Tool(ctx context.Context, agent game.Agent, source game.Source, name string, arguments json.RawMessage) (context.Context, Span) {
	s := current.Load()
	if s == nil {
		return ctx, Span{}
	}
	attributes := []attribute.KeyValue{
		semconv.GenAIOperationNameExecuteTool, semconv.GenAIToolName(s.text(name)), semconv.GenAIToolType("function"),
		semconv.GenAIAgentName(string(agent)), attribute.String("cucina.source", string(source)),
	}
	if s.content {
		attributes = append(attributes, semconv.GenAIToolCallArgumentsKey.String(s.text(string(arguments))))
	}
	return s.start(ctx, "execute_tool "+name, trace.WithAttributes(attributes...))
}

// EndTool ends the span that Tool started.
func (s Span) EndTool(result string, err error) {
	if s.span != nil && s.session.content && err == nil {
		s.span.SetAttributes(semconv.GenAIToolCallResultKey.String(s.session.text(result)))
	}
	s.End(err)
}

// message and part follow the conventions' JSON schema for input and output messages.
type message struct {
	Role         string `json:"role"`
	Parts        []part `json:"parts"`
	FinishReason string `json:"finish_reason,omitempty"`
}

type part struct {
	Type      string `json:"type"`
	Content   string `json:"content,omitempty"`
	ID        string `json:"id,omitempty"`
	Name      string `json:"name,omitempty"`
	Arguments string `json:"arguments,omitempty"`
	Response  string `json:"response,omitempty"`
}

func (s *session) messages(finish string, messages ...openai.ChatCompletionMessage) string {
	all := make([]message, len(messages))
	for i, m := range messages {
		all[i] = message{Role: m.Role, Parts: s.parts(m), FinishReason: finish}
	}
	encoded, _ := json.Marshal(all) // only strings
	return string(encoded)
}

func (s *session) parts(m openai.ChatCompletionMessage) []part {
	if m.Role == openai.ChatMessageRoleTool {
		return []part{{Type: "tool_call_response", ID: s.text(m.ToolCallID), Response: s.text(m.Content)}}
	}
	parts := []part{}
	if m.ReasoningContent != "" {
		parts = append(parts, part{Type: "reasoning", Content: s.text(m.ReasoningContent)})
	}
	if m.Content != "" {
		parts = append(parts, part{Type: "text", Content: s.text(m.Content)})
	}
	for _, call := range m.ToolCalls {
		parts = append(parts, part{Type: "tool_call", ID: s.text(call.ID), Name: s.text(call.Function.Name), Arguments: s.text(call.Function.Arguments)})
	}
	return parts
}
