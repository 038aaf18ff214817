package llm

import (
	"errors"
	"net/http"
	"reflect"
	"regexp"
)

// change is one way in which a request can differ from OpenAI's usual form.
type change int

const (
	plainTools change = iota
	noJSONMode
	noJSONSchema
	schemaForJSON
	noSystemRole
	bareHistory
	nullContent
	streamed
	noTemperature
	noEffort
	noTokenLimit
	completionTokens
	halfReply
	halfPrompt
	changeCount
)

// descriptions are for the log and the doctor.
var descriptions = [changeCount]string{
	plainTools:       "tools are asked for as plain JSON",
	noJSONMode:       "JSON mode is not used",
	noJSONSchema:     "no JSON schema is sent",
	schemaForJSON:    "JSON mode is asked for as a schema",
	noSystemRole:     "the system prompt is sent as the user's",
	bareHistory:      "reasoning is not sent back",
	nullContent:      "an empty content is sent as null",
	streamed:         "replies are streamed",
	noTemperature:    "no temperature is sent",
	noEffort:         "no reasoning effort is sent",
	noTokenLimit:     "no token limit is sent",
	completionTokens: "the token limit is sent as max_completion_tokens",
	halfReply:        "replies are held below LLM_MAX_TOKENS",
	halfPrompt:       "conversations are compacted further",
}

// dialect says how many times each change is made, which can be more than once
// for the halvings. The zero value is the usual form.
type dialect [changeCount]int

func (d dialect) has(c change) bool { return d[c] > 0 }

func (d dialect) with(c change, times int) dialect {
	d[c] = times
	return d
}

func (d dialect) describe() (changes []string) {
	for c := range changeCount {
		if d.has(c) && (c != completionTokens || !d.has(noTokenLimit)) {
			changes = append(changes, descriptions[c])
		}
	}
	return changes
}

// Complaints that have more than one remedy.
const (
	parserFailed = `failed to parse|could not parse|does not match the expected|harmony|message header|unexpected token \d|output messages`
	emptyContent = `(content|text)\b.{0,60}(empty|blank|required)|(empty|blank).{0,30}(content|text)`
)

// remedy is the changes to try, in order, when a server's complaint matches.
type remedy struct {
	complaint *regexp.Regexp
	changes   []change
}

func when(complaint string, changes ...change) remedy {
	return remedy{regexp.MustCompile("(?is)" + complaint), changes}
}

// remedies go from the most telling words to the least. A wrong match costs one
// refused request. Servers word their limits in too many ways to read the
// figures, and halving finds a fit in a few requests.
var remedies = []remedy{
	when(`pars\w+ (the )?(tool|function)|tool_use_failed`, plainTools),
	when(`non.?stream|\bstream\w*\W.{0,40}(true|only|required)|(only|requires?|must).{0,40}\bstream`, streamed),
	when(`temperature`, noTemperature),
	when(`reasoning.?effort|support (thinking|reasoning)|think value`, noEffort),
	when(`context.?(length|size|window|limit)|n_ctx|max_model_len|(prompt|input|request|entity|payload|messages?)\W.{0,30}too (long|large)|`+
		`too many (\w+ )?tokens|input.{0,30}tokens.{0,60}(exceed|<=)|(exceed|longer than).{0,60}(tokens|context|model length)|`+
		`token (count|limit)|must be at least 1, got`, halfPrompt, halfReply),
	when(`fewer max\w*tokens|max\w*tokens.{0,80}(too (large|big|high)|exceed|maximum|at most|less than|greater than|range|between|[<>]|\\u003)`, halfReply),
	when(`max_?(completion_?)?tokens`, completionTokens, noTokenLimit),
	when(`response.?format|schema|structured output|guided|grammar`, noJSONSchema),
	when(`response.?format|json.?(mode|object|validate)|structured output|guided|grammar`, noJSONMode),
	when(`system.?(role|message|prompt|instruction)|role.{0,80}system|system.{0,20}role|developer instruction|must alternate`, noSystemRole),
	when(emptyContent, nullContent),
	when(`reasoning|thinking|signature|messages\W{1,4}\d|assistant`, bareHistory),
	when(`tool|function|\broles?\b|assistant|reasoning_content|jinja|`+emptyContent+`|`+parserFailed, plainTools),
	when(parserFailed, noJSONMode),
}

// remediesFor lists the changes that may avoid an error, the likeliest first.
func remediesFor(err error) (changes []change) {
	switch {
	case errors.Is(err, errStreamed):
		return []change{streamed}
	case errors.Is(err, errNoCall):
		return []change{plainTools}
	case errors.Is(err, errNoJSON):
		return []change{schemaForJSON} // some builds of llama.cpp enforce only a schema
	case errors.Is(err, errEmpty):
		return []change{plainTools, noJSONMode} // the server's parser may have lost the answer
	}
	said := complaint(err)
	for _, remedy := range remedies {
		if remedy.complaint.MatchString(said) {
			changes = append(changes, remedy.changes...)
		}
	}
	return changes
}

// complaint is what a server said against a request, or "" if the error is not
// about the request's form.
func complaint(err error) string {
	if errors.Is(err, errNotSent) {
		return err.Error()
	}
	status, ok := errors.AsType[*StatusError](err)
	if !ok || status.BadKey() {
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

// maxHalvings takes the usual limits down to a few hundred tokens.
const maxHalvings = 5

// amended returns the first dialect that answers an error and alters the request.
func (d dialect) amended(q question, err error) (dialect, bool) {
	changes := remediesFor(err)
	for _, c := range changes {
		if c == halfPrompt && q.fitted(d).tokens() <= q.replyTokens(d) {
			continue // the room for the reply is the larger part, and goes first
		}
		for times := d[c] + 1; times <= maxHalvings; times++ {
			if next := d.with(c, times); q.differs(d, next) {
				return next, true
			}
		}
	}
	if len(changes) == 0 && isRejection(err) { // the server will not say what it refuses
		plain := d.adding(q, noTokenLimit, noTemperature, noEffort, noJSONMode, noSystemRole, bareHistory, plainTools)
		return plain, plain != d
	}
	return d, false
}

// unparsed asks for an answer that the server need not parse.
func (d dialect) unparsed(q question) dialect { return d.adding(q, noJSONMode, plainTools) }

// adding makes those of the changes that alter the request.
func (d dialect) adding(q question, changes ...change) dialect {
	for _, c := range changes {
		if next := d.with(c, 1); q.differs(d, next) {
			d = next
		}
	}
	return d
}

func (q question) differs(a, b dialect) bool {
	return a != b && !reflect.DeepEqual(q.request(a), q.request(b))
}
