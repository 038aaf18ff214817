package llm

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"regexp"
	"slices"
	"sync"

	openai "github.com/sashabaranov/go-openai"

	"github.com/brigata-di-cucina/cucina/internal/platform/config"
)

// minReplyTokens is the least that leaves room for any agent's answer.
const minReplyTokens = 256

// dialect is how requests must differ from OpenAI's usual form for one server
// to take them. The zero value is the usual form.
type dialect struct {
	completionTokens bool // the reply's limit is named max_completion_tokens
	noTokenLimit     bool
	noTemperature    bool
	noEffort         bool
	noJSONSchema     bool
	noJSONMode       bool
	schemaForJSON    bool // JSON mode is asked for as a schema that any object fits
	noSystemRole     bool
	bareHistory      bool // an assistant's turn goes back without the server's own fields
	nullContent      bool // a turn that is only a call has a null content, not an empty one
	plainTools       bool // tools are described in the prompt, and called in JSON
	stream           bool
	replyTokens      int // 0 when no limit has been met
	promptTokens     int // likewise
}

// remedy is a change to try when a server's complaint matches.
type remedy struct {
	complaint *regexp.Regexp
	change    func(*dialect, question)
}

func when(complaint string, change func(*dialect, question)) remedy {
	return remedy{regexp.MustCompile("(?is)" + complaint), change}
}

// Complaints that have more than one remedy.
const (
	// The server could not read its own model's output.
	parserFailed = `failed to parse|could not parse|does not match the expected|harmony|message header|unexpected token \d|output messages`
	emptyContent = `(content|text)\b.{0,60}(empty|blank|required)|(empty|blank).{0,30}(content|text)`
)

// remedies go from the most telling words to the least. A wrong match costs one
// refused request, since only a dialect that got an answer is remembered.
var remedies = []remedy{
	when(`pars\w+ (the )?(tool|function)|tool_use_failed`, func(d *dialect, _ question) { d.plainTools = true }),
	when(`non.?stream|\bstream\w*\W.{0,40}(true|only|required)|(only|requires?|must).{0,40}\bstream`, func(d *dialect, _ question) { d.stream = true }),
	when(`temperature`, func(d *dialect, _ question) { d.noTemperature = true }),
	when(`reasoning.?effort|support (thinking|reasoning)|think value`, func(d *dialect, _ question) { d.noEffort = true }),
	when(`context.?(length|size|window|limit)|n_ctx|max_model_len|(prompt|input|request|entity|payload|messages?)\W.{0,30}too (long|large)|`+
		`too many (\w+ )?tokens|input.{0,30}tokens.{0,60}(exceed|<=)|(exceed|longer than).{0,60}(tokens|context|model length)|`+
		`token (count|limit)|must be at least 1, got`, shrinkLargerPart),
	when(`fewer max\w*tokens|max\w*tokens.{0,80}(too (large|big|high)|exceed|maximum|at most|less than|greater than|range|between|[<>]|\\u003)`, shrinkReply),
	when(`max_?(completion_?)?tokens`, func(d *dialect, _ question) { d.completionTokens = true }),
	when(`max_?(completion_?)?tokens`, func(d *dialect, _ question) { d.noTokenLimit = true }),
	when(`response.?format|schema|structured output|guided|grammar`, func(d *dialect, _ question) { d.noJSONSchema = true }),
	when(`response.?format|json.?(mode|object|validate)|structured output|guided|grammar`, func(d *dialect, _ question) { d.noJSONMode = true }),
	when(`system.?(role|message|prompt|instruction)|role.{0,80}system|system.{0,20}role|developer instruction|must alternate`,
		func(d *dialect, _ question) { d.noSystemRole = true }),
	when(emptyContent, func(d *dialect, _ question) { d.nullContent = true }),
	when(`reasoning|thinking|signature|messages\W{1,4}\d|assistant`, func(d *dialect, _ question) { d.bareHistory = true }),
	when(`tool|function|\broles?\b|assistant|reasoning_content|jinja|`+emptyContent+`|`+parserFailed, func(d *dialect, _ question) { d.plainTools = true }),
	when(parserFailed, func(d *dialect, _ question) { d.noJSONMode = true }),
}

// shrinkLargerPart answers a context that is too small. Servers word their
// figures in too many ways to read, and halving finds a fit in a few requests.
func shrinkLargerPart(d *dialect, q question) {
	prompt := q.fitted(*d).tokens()
	shorter := *d
	shorter.promptTokens = prompt / 2
	if prompt > q.replyTokens(*d) && q.fitted(shorter).tokens() < prompt {
		*d = shorter
		return
	}
	if shrinkReply(d, q); q.replyTokens(*d) <= minReplyTokens {
		d.promptTokens = shorter.promptTokens
	}
}

func shrinkReply(d *dialect, q question) { d.replyTokens = max(q.replyTokens(*d)/2, minReplyTokens) }

// complaint is what a server said against a request, or "" if the error is not
// about the request's form.
func complaint(err error) string {
	if errors.Is(err, errNotSent) {
		return err.Error()
	}
	status, ok := errors.AsType[*StatusError](err)
	if !ok {
		return ""
	}
	switch status.Code {
	case http.StatusRequestEntityTooLarge:
		return "request too large"
	case http.StatusOK, http.StatusBadRequest, http.StatusPaymentRequired, http.StatusNotFound, http.StatusUnprocessableEntity,
		http.StatusInternalServerError, http.StatusNotImplemented:
		return status.body
	}
	return ""
}

// blamesRequest reports whether an error names something in the request.
func blamesRequest(err error) bool {
	said := complaint(err)
	return slices.ContainsFunc(remedies, func(r remedy) bool { return r.complaint.MatchString(said) })
}

// amended returns the first dialect that answers an error and changes the request.
func (d dialect) amended(q question, err error) (dialect, bool) {
	said := complaint(err)
	for _, remedy := range remedies {
		next := d
		if remedy.complaint.MatchString(said) {
			remedy.change(&next, q)
		}
		if q.differs(d, next) {
			return next, true
		}
	}
	return d, false
}

// unparsed asks for an answer that the server need not parse.
func (d dialect) unparsed(q question) dialect {
	d.plainTools, d.noJSONMode = d.plainTools || len(q.tools) > 0, d.noJSONMode || q.wantsJSON
	return d
}

// plainest gives up all that is optional, for a server that will not say what it refuses.
func (d dialect) plainest() dialect {
	d.noTokenLimit, d.noTemperature, d.noEffort, d.noJSONMode = true, true, true, true
	d.noSystemRole, d.bareHistory, d.plainTools = true, true, true
	return d
}

func (q question) differs(a, b dialect) bool {
	return a != b && !reflect.DeepEqual(q.request(a), q.request(b))
}

// describe lists a dialect's changes, for an operator.
func (d dialect) describe() (changes []string) {
	note := func(holds bool, change string) {
		if holds {
			changes = append(changes, change)
		}
	}
	note(d.plainTools, "tools are asked for as plain JSON")
	note(d.noJSONMode, "JSON mode is not used")
	note(d.noJSONSchema && !d.noJSONMode, "no JSON schema is sent")
	note(d.schemaForJSON && !d.noJSONSchema && !d.noJSONMode, "JSON mode is asked for as a schema")
	note(d.noSystemRole, "the system prompt is sent as the user's")
	note(d.bareHistory, "reasoning is not sent back")
	note(d.nullContent && !d.plainTools, "an empty content is sent as null")
	note(d.stream, "replies are streamed")
	note(d.noTemperature, "no temperature is sent")
	note(d.noEffort, "no reasoning effort is sent")
	note(d.noTokenLimit, "no token limit is sent")
	note(d.completionTokens && !d.noTokenLimit, "the token limit is sent as max_completion_tokens")
	note(d.replyTokens > 0, fmt.Sprintf("replies are held to %d tokens", d.replyTokens))
	note(d.promptTokens > 0, fmt.Sprintf("conversations are compacted to %d tokens", d.promptTokens))
	return changes
}

// server is what has been learnt of the configured server and model.
type server struct {
	dialect     dialect
	callsTools  bool // it has returned a tool call of its own
	missedCalls int  // answers in words, where a call was needed
	missedJSON  int  // likewise, where JSON was needed
	rescues     int  // questions that were answered only once the server had nothing to parse
	refusals    int  // in a row, that named nothing in the request
}

// serverMemory keeps a server until the settings that it was learnt with change.
type serverMemory struct {
	mu       sync.Mutex
	settings string
	server   server
}

// update lets edit change what is known, if it is not nil, and returns the result.
func (m *serverMemory) update(s config.LLM, edit func(*server)) server {
	m.mu.Lock()
	defer m.mu.Unlock()
	settings := fmt.Sprintln(s.BaseURL, s.Model, s.ReasoningEffort, s.MaxTokens, s.Temperature == nil, *cmp.Or(s.Temperature, new(0.0)))
	if settings != m.settings {
		// go-openai knows which of OpenAI's own models take neither max_tokens nor a temperature.
		reasons := openai.NewReasoningValidator().Validate(openai.ChatCompletionRequest{Model: s.Model, MaxTokens: 1}) != nil
		m.settings, m.server = settings, server{dialect: dialect{completionTokens: reasons, noTemperature: reasons}}
	}
	if edit != nil {
		edit(&m.server)
	}
	return m.server
}

// Adaptations lists how requests have been changed to suit the server.
func (c *Client) Adaptations() []string {
	return c.memory.update(c.options.Settings.Get().LLM, nil).dialect.describe()
}
