package llm

import (
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"time"
)

// The reasons for which the model is not asked at all.
var (
	ErrOff         = errors.New("no model is configured")
	ErrBudget      = errors.New("the token budget is spent")
	ErrUnavailable = errors.New("the model is being left alone after its recent failures")
)

// ErrBadReply is the cause of every error about what the model answered.
var ErrBadReply error = &fault{"bad_reply", "the model's reply is unusable"}

// ErrCutOff is the bad reply of a model that ran out of tokens.
var ErrCutOff = fmt.Errorf("%w: it was cut off at the token limit (LLM_MAX_TOKENS)", ErrBadReply)

var (
	errTimeout     = &fault{"timeout", "the model did not answer within LLM_TIMEOUT"}
	errUnreachable = &fault{"connection_error", "cannot reach the model"}
	errNotSent     = &fault{"not_sent", "the request was not sent"}
	errUnfinished  = &fault{"unfinished_reply", "the model's server did not finish its reply"}
	errStreamed    = &fault{"bad_reply", "the model's server streamed a reply that was asked for whole"}
	errEmpty       = fmt.Errorf("%w: it is empty", ErrBadReply)
	errNoJSON      = fmt.Errorf("%w: it holds no JSON object", ErrBadReply)
	errNoCall      = errors.New("the model answered in words where a tool call was due")
)

// fault is an error with a short name for its kind.
type fault struct{ kind, text string }

func (f *fault) Error() string { return f.text }

// ErrorType is the attribute error.type of a trace.
func (f *fault) ErrorType() string { return f.kind }

// StatusError is a server's answer that is not a completion.
type StatusError struct {
	Code       int
	Text       string
	RetryAfter time.Duration // 0 when the server named no time

	body string // all that the server said, which may name what it refused
}

func (e *StatusError) Error() string {
	return fmt.Sprintf("the model's server answered %d: %s", e.Code, e.Text)
}

// ErrorType is the attribute error.type of a trace.
func (e *StatusError) ErrorType() string { return strconv.Itoa(e.Code) }

var aboutKey = regexp.MustCompile(`(?i)api.?key|auth key|authorization header`)

// BadKey reports whether the server refused the key. Gemini says so with a 400.
func (e *StatusError) BadKey() bool {
	return e.Code == http.StatusUnauthorized || e.Code == http.StatusForbidden || e.Code == http.StatusBadRequest && aboutKey.MatchString(e.body)
}

func hasStatus(err error, codes ...int) bool {
	status, ok := errors.AsType[*StatusError](err)
	return ok && slices.Contains(codes, status.Code)
}

// isRejection reports whether the server found fault with this one request.
func isRejection(err error) bool {
	status, ok := errors.AsType[*StatusError](err)
	return ok && !status.BadKey() && hasStatus(err, http.StatusBadRequest, http.StatusUnprocessableEntity)
}

// worthRetrying reports whether the same request may fare better next time.
func worthRetrying(err error) bool {
	if status, ok := errors.AsType[*StatusError](err); ok {
		return status.Code >= 500 || hasStatus(err, http.StatusOK, http.StatusTooManyRequests, http.StatusRequestTimeout)
	}
	return errors.Is(err, errUnreachable) || errors.Is(err, errUnfinished) || errors.Is(err, errEmpty)
}

// serverIsDown reports whether any other request would have failed too. What
// one prompt can cause does not count, or a rival could switch the model off
// with a message.
func serverIsDown(err error) bool {
	if _, ok := errors.AsType[*StatusError](err); ok {
		return !isRejection(err) && len(remediesFor(err)) == 0
	}
	return errors.Is(err, errUnreachable) || errors.Is(err, errTimeout)
}
