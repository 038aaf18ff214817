package scoreboard

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/arena/server"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

const (
	refusalsKept = 20       // for each caller
	bodyKept     = 64 << 10 // of a request or a reply, to find the tool and the reason in
)

type caller struct {
	ID      int       `json:"id"` // 0 for no valid key
	Name    string    `json:"name"`
	Refused int       `json:"refused"`
	Latest  []refusal `json:"latest"` // newest first
}

// refusal is a call that failed, and how many like it came in a row.
type refusal struct {
	At     time.Time  `json:"at"`
	Turn   int        `json:"turn"`
	Phase  game.Phase `json:"phase"`
	Call   string     `json:"call"`
	Reason string     `json:"reason"`
	Times  int        `json:"times"`
}

// watch reads refusals off the wire, as the client gets them. That way it sees
// a wrong key, header or route as well as a tool's refusal.
func (b *board) watch(w http.ResponseWriter, r *http.Request) {
	var request prefix
	r.Body = struct {
		io.Reader
		io.Closer
	}{io.TeeReader(r.Body, &request), r.Body}
	reply := &recorder{ResponseWriter: w, toolCall: r.Method == http.MethodPost}
	b.match.ServeHTTP(reply, r)

	reason := reply.reason()
	if reason == "" || r.URL.Path == "/favicon.ico" {
		return
	}
	var rpc struct{ Params struct{ Name string } }
	_ = json.Unmarshal(request, &rpc) // any other request is named by its route
	b.note(r.Header.Get("X-Api-Key"), cmp.Or(rpc.Params.Name, r.Method+" "+r.URL.Path), reason)
}

func (b *board) note(key, call, reason string) {
	// A client that puts its key in the wrong place may have it echoed.
	for _, c := range b.clients {
		call, reason = strings.ReplaceAll(call, c.Key, "[key]"), strings.ReplaceAll(reason, c.Key, "[key]")
	}
	now := b.match.Overview()
	b.mu.Lock()
	defer b.mu.Unlock()
	who := &b.callers[len(b.clients)]
	if i := slices.IndexFunc(b.clients, func(c server.Client) bool { return c.Key == key }); i >= 0 {
		who = &b.callers[i]
	}
	next := refusal{time.Now(), now.Turn, now.Phase, fmt.Sprintf("%.80s", call), fmt.Sprintf("%.600s", reason), 1}
	if len(who.Latest) > 0 && who.Latest[0].Call == next.Call && who.Latest[0].Reason == next.Reason {
		next.Times, who.Latest = who.Latest[0].Times+1, who.Latest[1:]
	}
	who.Refused++
	who.Latest = append([]refusal{next}, who.Latest[:min(len(who.Latest), refusalsKept-1)]...)
}

// prefix keeps the start of what is written to it.
type prefix []byte

func (p *prefix) Write(data []byte) (int, error) {
	*p = append(*p, data[:min(len(data), bodyKept-len(*p))]...)
	return len(data), nil
}

// recorder keeps the start of a reply that could be a refusal.
type recorder struct {
	http.ResponseWriter
	toolCall bool
	status   int
	body     prefix
}

func (r *recorder) Unwrap() http.ResponseWriter { return r.ResponseWriter }

func (r *recorder) WriteHeader(status int) {
	r.status = status
	r.ResponseWriter.WriteHeader(status)
}

func (r *recorder) Write(data []byte) (int, error) {
	if r.toolCall || r.status >= http.StatusBadRequest {
		_, _ = r.body.Write(data)
	}
	return r.ResponseWriter.Write(data)
}

// reason is why the call was refused, or empty if it was not.
func (r *recorder) reason() string {
	var reply struct {
		Message string
		Error   struct{ Message string }
		Result  struct {
			IsError bool
			Content []struct{ Text string }
		}
	}
	_ = json.Unmarshal(r.body, &reply) // a body that is not JSON is its own reason
	switch {
	case r.status >= http.StatusBadRequest:
		return fmt.Sprintf("%d: %s", r.status, cmp.Or(reply.Message, reply.Error.Message, strings.TrimSpace(string(r.body)), http.StatusText(r.status)))
	case reply.Result.IsError && len(reply.Result.Content) > 0:
		return reply.Result.Content[0].Text
	}
	return reply.Error.Message
}
