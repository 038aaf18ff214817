package gameapi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/game/loose"
)

// Call calls a tool and returns its reply. The error is a *Refusal when the
// game said no; for any other, ask MayHaveHappened. An internal error is both:
// it has the server's words, and the call may have taken effect before it.
//
// A call is repeated after a 429, except serve_dish: its customer may have left
// during the pause, so it returns the 429 once the pause is over.
func (c *Client) Call(ctx context.Context, call game.Call) (string, error) {
	tool := call.Tool()
	reply, err := c.request(ctx, string(tool), mcp.MethodToolsCall, mcp.CallToolParams{Name: string(tool), Arguments: c.arguments(call)})
	if err != nil {
		return "", classify(tool, err)
	}
	text, failed := readResult(reply)
	if text = withoutKey(text, c.game.APIKey); !failed {
		return text, nil
	}
	refusal := &Refusal{Tool: tool, Text: text}
	if loose.As[int](field(field(reply, "error"), "code")) == mcp.INTERNAL_ERROR {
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
func readResult(result any) (text string, failed bool) {
	content := field(result, "content")
	if content == nil {
		content = result
	}
	text = strings.TrimSpace(strings.Join(loose.As[[]string](content), "\n"))
	structured := field(result, "structuredContent")
	if why := cmp.Or(failure(text), failure(structured)); why != "" {
		return why, true
	}
	if why := failure(result); why != "" {
		return cmp.Or(text, loose.As[string](field(structured, "message", "result")), why), true
	}
	_, isWords := loose.Open(text).(string)
	return text, isWords && !successText.MatchString(text) && failureText.MatchString(text)
}

// failure returns the reason if a value is an object that reports one.
func failure(value any) string {
	if _, isObject := loose.Open(value).(map[string]any); !isObject {
		return ""
	}
	problem, succeeded := field(value, "error", "errors"), field(value, "success", "ok")
	if loose.As[bool](field(value, "isError")) || !loose.Empty(succeeded) && !loose.As[bool](succeeded) ||
		oneOf(loose.Text(field(value, "status")), "error", "fail", "failed", "failure", "rejected", "refused", "ko") ||
		!oneOf(loose.Text(problem), "", "false", "0") {
		return reason(value)
	}
	return ""
}

// reason returns the words in which an object explains a failure.
func reason(value any) string {
	var words []string
	for _, name := range []string{"error", "errors", "message", "detail", "reason"} {
		if said := field(value, name); !loose.Empty(said) && said != true && said != false {
			words = append(words, cmp.Or(loose.Text(field(said, "message")), loose.Text(said)))
		}
	}
	return cmp.Or(strings.Join(words, ": "), loose.Text(value))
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
		code == http.StatusNotFound && !strings.HasPrefix(status.Body, "{"), // a proxy that has lost the game
		code == http.StatusForbidden && aboutTheKey.MatchString(status.Body):
		return fmt.Errorf("%s: %w", tool, status)
	}
	refusal := &Refusal{Tool: tool, Text: status.Body}
	if result, ok := loose.Field(status.Body, "result"); ok {
		refusal.Text, _ = readResult(result)
	} else {
		refusal.Text = reason(status.Body)
	}
	if refusal.Text == "" {
		refusal.Text = http.StatusText(status.Code)
	}
	return refusal
}

// arguments writes a call as the server's own schema asks for it, if that was read.
func (c *Client) arguments(call game.Call) any {
	schema := (*cmp.Or(c.learnt.schemas.Load(), new(map[game.Tool]game.Schema)))[call.Tool()]
	arguments, _ := loose.Parse(loose.JSON(call))
	if serve, serving := call.(game.ServeDish); serving {
		if text, known := c.learnt.textIDs.Load(serve.CustomerID); known {
			arguments.(map[string]any)["client_id"] = text
		}
	}
	return loose.Conform(arguments, schema)
}
