package llm

import (
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"time"
)

// maxRetryAfter keeps one absurd header from silencing the model for a match.
const maxRetryAfter = 5 * time.Minute

var errUnreachable = errors.New("cannot reach the model")

// StatusError is a server's answer that is not a completion.
type StatusError struct {
	Code       int
	Text       string
	RetryAfter time.Duration // 0 when the server named no time
}

func (e *StatusError) Error() string {
	return fmt.Sprintf("the model's server answered %d: %s", e.Code, e.Text)
}

func newStatusError(response *http.Response, text string) *StatusError {
	if response.StatusCode/100 == 3 {
		text = "a redirect, which is not followed; set LLM_BASE_URL to the final address"
	}
	return &StatusError{Code: response.StatusCode, Text: text, RetryAfter: retryAfter(response.Header.Get("Retry-After"))}
}

// retryAfter reads either form of the header: seconds, or a date.
func retryAfter(header string) time.Duration {
	seconds, err := strconv.ParseFloat(header, 64)
	if date, dateErr := http.ParseTime(header); dateErr == nil {
		seconds, err = time.Until(date).Seconds(), nil
	}
	if err == nil && seconds > 0 {
		return time.Duration(min(seconds, maxRetryAfter.Seconds()) * float64(time.Second))
	}
	return 0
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
	if status, ok := errors.AsType[*StatusError](err); ok {
		return status.Code != http.StatusBadRequest && status.Code != http.StatusRequestEntityTooLarge &&
			status.Code != http.StatusUnprocessableEntity
	}
	return errors.Is(err, errUnreachable) || errors.Is(err, errTimeout)
}
