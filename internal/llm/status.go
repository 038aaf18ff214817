package llm

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/platform/wait"
)

// maxRetryAfter keeps one absurd header from silencing the model for a match.
const maxRetryAfter = 5 * time.Minute

var (
	errUnreachable = errors.New("cannot reach the model")
	errNotSent     = errors.New("the request was not sent")
)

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

func newStatusError(response *http.Response, text, body string) *StatusError {
	if response.StatusCode/100 == 3 {
		text = "a redirect, which is not followed; set LLM_BASE_URL to the final address"
	}
	if strings.HasPrefix(strings.TrimSpace(body), "<") {
		body = "" // a proxy's web page says nothing of the request
	}
	return &StatusError{Code: response.StatusCode, Text: text, RetryAfter: wait.RetryAfter(response.Header, maxRetryAfter), body: Clip(body, 4096)}
}

func hasStatus(err error, codes ...int) bool {
	status, ok := errors.AsType[*StatusError](err)
	return ok && slices.Contains(codes, status.Code)
}

// worthRetrying reports whether the same request may fare better next time.
func worthRetrying(err error) bool {
	if status, ok := errors.AsType[*StatusError](err); ok {
		return status.Code >= 500 || status.Code == http.StatusOK ||
			status.Code == http.StatusTooManyRequests || status.Code == http.StatusRequestTimeout
	}
	return errors.Is(err, errUnreachable)
}

// serverIsDown reports whether any other request would have failed too. What
// one prompt can cause does not count, or a rival could switch the model off
// with a message.
func serverIsDown(err error) bool {
	if _, ok := errors.AsType[*StatusError](err); ok {
		return !hasStatus(err, http.StatusBadRequest, http.StatusUnprocessableEntity) && !blamesRequest(err)
	}
	return errors.Is(err, errUnreachable) || errors.Is(err, errTimeout)
}
