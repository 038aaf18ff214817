package gameapi

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// Call calls a tool and returns its reply. The error is a *Refusal when the
// game said no; for any other, ask MayHaveHappened. An internal error is both:
// it has the server's words, and the call may have taken effect before it.
func (c *Client) Call(ctx context.Context, call game.Call) (string, error) {
	tool := call.Tool()
	reply, err := c.request(ctx, string(tool), mcp.MethodToolsCall, mcp.CallToolParams{Name: string(tool), Arguments: c.arguments(call)})
	if err != nil {
		return "", classify(tool, err)
	}
	text, failed := readResult(reply)
	if !failed {
		return text, nil
	}
	refusal := &Refusal{Tool: tool, Text: withoutKey(text, c.game.APIKey)}
	if reply.field("error").field("code").integer() == mcp.INTERNAL_ERROR {
		return "", &lostReply{tool: tool, cause: refusal}
	}
	return "", refusal
}

// failureText matches a failure that is reported without isError. It looks at
// how the text begins, or for phrases that no dish's name or success would hold.
var failureText = regexp.MustCompile(`(?i)^\W*(error|errore|mcp error|exception|failed|failure|cannot|can't|could not|unable|invalid|` +
	`missing|insufficient|not enough|too many|minimum|maximum|refused|rejected|impossib\w+|non è)\b|` +
	`\b(internal (server )?error|not found|not allowed|not waiting|not ready|does not have ordered|at most|must be|is full|` +
	`please retry|try again|riprova|busy|unavailable|timed out|too (many|low|high|long)|tropp[aeio])\b`)

// successText matches a text that opens with what was done, whatever it goes on to say.
var successText = regexp.MustCompile(`(?i)^\W*((the|your) )?((bids?|menu|restaurant|dish|preparation) )?` +
	`(ok|success(fully)?|accepted|placed|saved|opened|started|served)\b`)

// readResult reads a tool's result, or a JSON-RPC error, in any of their shapes.
func readResult(result value) (text string, failed bool) {
	var parts []string
	content := result.field("content")
	if _, isList := content.raw.([]any); !isList {
		content = value{[]any{content.or(result).raw}}
	}
	for _, part := range content.members() {
		if part.text() != "" {
			parts = append(parts, part.text())
		}
	}
	text = strings.Join(parts, "\n")
	structured := result.field("structuredContent")
	for _, report := range []value{{text}, structured} {
		if reason := report.failure(); reason != "" {
			return reason, true
		}
	}
	if reason := result.failure(); reason != "" {
		return value{text}.or(structured.field("message", "result")).or(value{reason}).text(), true
	}
	return text, value{text}.object() == nil && failureText.MatchString(text) && !successText.MatchString(text)
}

var aboutTheKey = regexp.MustCompile(`(?i)key|token|auth|forbidden|^$`)

// classify sorts a failure by whether the call can have taken effect.
func classify(tool game.Tool, err error) error {
	status, ok := errors.AsType[*StatusError](err)
	if !ok || status.Code >= http.StatusInternalServerError {
		return &lostReply{tool: tool, cause: withoutURL(err)}
	}
	switch code := status.Code; {
	case code < http.StatusBadRequest, code == http.StatusUnauthorized, code == http.StatusProxyAuthRequired,
		code == http.StatusRequestTimeout, code == http.StatusTooManyRequests,
		code == http.StatusForbidden && aboutTheKey.MatchString(status.Body):
		return fmt.Errorf("%s: %w", tool, status)
	}
	refusal := &Refusal{Tool: tool, Text: status.Body}
	if body := (value{status.Body}); body.has("result") {
		refusal.Text, _ = readResult(body.field("result"))
	} else if body.object() != nil {
		refusal.Text = body.reason()
	}
	if refusal.Text == "" {
		refusal.Text = http.StatusText(status.Code)
	}
	return refusal
}

// arguments writes a call as the server's own schema asks for it, if that was read.
func (c *Client) arguments(call game.Call) any {
	schema := c.learnt.schema(call.Tool())
	serve, _ := call.(game.ServeDish)
	textID := c.learnt.textID(serve.CustomerID)
	if schema.Properties == nil && textID == "" {
		return call
	}
	encoded, _ := json.Marshal(call) // calls are plain data
	arguments, _ := parse(encoded)
	if textID != "" {
		arguments.object()["client_id"] = textID
	}
	return conform(arguments, schema)
}

// conform respells keys, and turns text into numbers and back, to fit a schema.
func conform(v value, schema game.Schema) any {
	switch raw := v.raw.(type) {
	case map[string]any:
		object := make(map[string]any, len(raw))
		for key, field := range raw {
			key = spelling(schema, key)
			object[key] = conform(value{field}, schema.Properties[key])
		}
		return object
	case []any:
		for i := 0; schema.Items != nil && i < len(raw); i++ {
			raw[i] = conform(value{raw[i]}, *schema.Items)
		}
	case string, json.Number:
		if schema.Type == "string" {
			return v.text()
		}
		if (schema.Type == "integer" || schema.Type == "number") && v.isNumber() {
			return v.integer()
		}
	}
	return v.raw
}
