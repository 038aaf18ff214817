// Package llmtest is a scripted OpenAI-compatible server.
package llmtest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	openai "github.com/sashabaranov/go-openai"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/llm"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
)

// Request is what the server was asked.
type Request struct {
	Agent        game.Agent
	Header       http.Header
	Messages     []openai.ChatCompletionMessage // the system prompt first
	Tools        []string
	JSON         bool     // JSON mode
	Temperature  *float64 // nil when it was left out
	PromptTokens int      // a third of the request's bytes, tool definitions included
	Body         string   // as it was sent
}

// Last is the text of the latest message: a question, or a tool's result.
func (r Request) Last() string { return r.Messages[len(r.Messages)-1].Content }

// AfterTool reports whether the latest message is a tool's result.
func (r Request) AfterTool() bool {
	return r.Messages[len(r.Messages)-1].Role == openai.ChatMessageRoleTool
}

// Offers reports whether the model was given the tool.
func (r Request) Offers(tool string) bool { return slices.Contains(r.Tools, tool) }

// Text is the whole prompt.
func (r Request) Text() string {
	var text strings.Builder
	for _, message := range r.Messages {
		text.WriteString(message.Content + "\n")
	}
	return text.String()
}

// Server is an http.Handler that answers chat completions from a Script.
type Server struct {
	script   Script
	mu       sync.Mutex
	requests []Request
}

// New returns a server. Its script may be called concurrently.
func New(script Script) *Server { return &Server{script: script} }

// Start serves on loopback until the test ends, and returns the settings that reach it.
func (s *Server) Start(t testing.TB) config.LLM {
	server := httptest.NewServer(s)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return Settings(server.URL + "/v1")
}

// Settings are the default settings, with a model at baseURL.
func Settings(baseURL string) config.LLM {
	settings := config.Defaults().LLM
	settings.Live, settings.BaseURL, settings.APIKey = true, baseURL, "sk-scripted-model"
	return settings
}

// Requests lists what the given agents have asked, or with none, all of it.
func (s *Server) Requests(agents ...game.Agent) []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.requests), func(r Request) bool {
		return len(agents) > 0 && !slices.Contains(agents, r.Agent)
	})
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	request, err := readRequest(r)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	s.mu.Lock()
	s.requests = append(s.requests, request)
	s.mu.Unlock()

	reply := s.script(request)
	select {
	case <-time.After(reply.Delay):
	case <-r.Context().Done():
		return
	}
	if reply.RetryAfter != "" {
		w.Header().Set("Retry-After", reply.RetryAfter)
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(cmp.Or(reply.Status, http.StatusOK))
	if reply.Body != "" {
		_, _ = io.WriteString(w, reply.Body)
		return
	}
	_ = json.NewEncoder(w).Encode(completion(request, reply))
}

func readRequest(r *http.Request) (Request, error) {
	if r.Method != http.MethodPost || !strings.HasSuffix(r.URL.Path, "/chat/completions") {
		return Request{}, fmt.Errorf("no route for %s %s", r.Method, r.URL.Path)
	}
	data, err := io.ReadAll(r.Body)
	if err != nil {
		return Request{}, err
	}
	var body struct {
		Messages       []openai.ChatCompletionMessage
		Tools          []openai.Tool
		Temperature    *float64
		ResponseFormat struct{ Type string } `json:"response_format"`
	}
	if err := json.Unmarshal(data, &body); err != nil {
		return Request{}, err
	}
	request := Request{
		Agent: game.Agent(r.Header.Get(llm.AgentHeader)), Header: r.Header, Messages: body.Messages,
		JSON: strings.HasPrefix(body.ResponseFormat.Type, "json_"), Temperature: body.Temperature, PromptTokens: len(data) / 3, Body: string(data),
	}
	for _, tool := range body.Tools {
		request.Tools = append(request.Tools, tool.Function.Name)
	}
	return request, checkHistory(body.Messages)
}

// checkHistory is as strict as real servers: each call has JSON arguments,
// and is followed by its result.
func checkHistory(messages []openai.ChatCompletionMessage) error {
	var due []string
	for _, message := range messages {
		if message.Role == openai.ChatMessageRoleTool && len(due) > 0 && due[0] == message.ToolCallID {
			due = due[1:]
		} else if message.Role == openai.ChatMessageRoleTool || len(due) > 0 {
			return fmt.Errorf("tool results do not match the calls %q", due)
		}
		for _, call := range message.ToolCalls {
			if call.ID == "" || !json.Valid([]byte(call.Function.Arguments)) {
				return fmt.Errorf("malformed call of %q in the history", call.Function.Name)
			}
			due = append(due, call.ID)
		}
	}
	return nil
}

func completion(request Request, reply Reply) openai.ChatCompletionResponse {
	message := openai.ChatCompletionMessage{Role: openai.ChatMessageRoleAssistant, Content: reply.Text}
	finish, size := openai.FinishReasonStop, len(reply.Text)
	for i, call := range reply.Calls {
		message.ToolCalls = append(message.ToolCalls, openai.ToolCall{
			ID: fmt.Sprintf("call_%d_%d", len(request.Messages), i), Type: openai.ToolTypeFunction, Function: call,
		})
		finish, size = openai.FinishReasonToolCalls, size+len(call.Arguments)
	}
	return openai.ChatCompletionResponse{
		Object:  "chat.completion",
		Choices: []openai.ChatCompletionChoice{{Message: message, FinishReason: finish}},
		Usage:   openai.Usage{PromptTokens: request.PromptTokens, CompletionTokens: size/3 + 1},
	}
}
