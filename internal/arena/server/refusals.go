package server

import (
	"cmp"
	"errors"
	"net/http"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// PassingRefusal refuses a tool's next calls, and then takes them again.
type PassingRefusal struct {
	Tool  game.Tool // empty for any
	Times int       // 1 if zero
	Text  string    // "Internal error, please retry" if empty
	// Happens makes each call take effect before it is answered with the error.
	Happens bool
}

// passingRefusal returns what the call is to be answered with, if anything.
func (c *client) passingRefusal(tool game.Tool) (happens bool, err error) {
	for _, d := range c.differences {
		if r, ok := d.Difference.(PassingRefusal); ok && cmp.Or(r.Tool, tool) == tool && d.refused < max(r.Times, 1) {
			d.refused++
			return r.Happens, errors.New(cmp.Or(r.Text, "Internal error, please retry"))
		}
	}
	return true, nil
}

// RefusalShape sends every refusal in another way than with isError.
type RefusalShape string

// The shapes of a refusal.
const (
	AsRPCError   RefusalShape = "rpc-error"    // a JSON-RPC error
	AsBadRequest RefusalShape = "bad-request"  // status 400
	AsErrorText  RefusalShape = "error-text"   // a success whose text begins with "Error:"
	AsJSONText   RefusalShape = "json-in-text" // a success whose text is {"success":false,…}
)

// RefusalShapes lists every shape.
var RefusalShapes = []RefusalShape{AsRPCError, AsBadRequest, AsErrorText, AsJSONText}

// reshape changes a JSON-RPC reply that holds a refusal, and returns its status.
func (shape RefusalShape) reshape(reply object, text string) (status int) {
	success := func(text string) any {
		return object{"isError": false, "content": []any{mcp.NewTextContent(text)}}
	}
	switch shape {
	case AsRPCError:
		delete(reply, "result")
		reply["error"] = object{"code": -32000, "message": text}
	case AsBadRequest:
		clear(reply)
		reply["message"] = text
		return http.StatusBadRequest
	case AsErrorText:
		reply["result"] = success("Error: " + text)
	case AsJSONText:
		reply["result"] = success(string(encode(object{"success": false, "error": text})))
	}
	return http.StatusOK
}
