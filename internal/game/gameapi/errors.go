package gameapi

import (
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// StatusError is an HTTP reply that is not a success.
type StatusError struct {
	Code       int
	Body       string // its start
	retryAfter time.Duration
}

func (e *StatusError) Error() string {
	return strings.TrimSpace(fmt.Sprintf("%d %s %s", e.Code, http.StatusText(e.Code), e.Body))
}

// StatusCode is the HTTP status behind err, or 0 if there is none.
func StatusCode(err error) int {
	if status, ok := errors.AsType[*StatusError](err); ok {
		return status.Code
	}
	return 0
}

// IsTooOld reports whether a turn has left the server's history window.
func IsTooOld(err error) bool {
	status, ok := errors.AsType[*StatusError](err)
	return ok && status.Code == http.StatusBadRequest && strings.Contains(strings.ToLower(status.Body), "too old")
}

// isProxys404 tells a proxy's 404, which it sends while the game behind it is
// down, from the game's own, which speaks of the restaurant that it lacks.
func isProxys404(err error) bool {
	status, ok := errors.AsType[*StatusError](err)
	return ok && status.Code == http.StatusNotFound && !aboutTheRestaurant.MatchString(status.Body)
}

var aboutTheRestaurant = regexp.MustCompile(`(?i)^[^<]*\b(restaurant|ristorante|team)\b`)

// Refusal is the game saying no to a tool call, which then had no effect.
type Refusal struct {
	Tool game.Tool
	Text string
}

func (r *Refusal) Error() string { return fmt.Sprintf("%s refused: %s", r.Tool, r.Text) }

// Says reports whether the refusal holds a phrase. It ignores case, which is
// not known for some of the real server's texts.
func (r *Refusal) Says(phrase string) bool {
	return strings.Contains(strings.ToLower(r.Text), strings.ToLower(phrase))
}

// WrongPhase reports whether the call was refused for when it was made. A
// refusal that also speaks of an amount may be about a limit that holds in the phase.
func (r *Refusal) WrongPhase() bool {
	return aboutThePhase.MatchString(r.Text) && !aboutAnAmount.MatchString(r.Text)
}

var (
	aboutThePhase = regexp.MustCompile(`(?i)\b(phase|fase)\b`)
	aboutAnAmount = regexp.MustCompile(`(?i)\d|\b(too (low|high|many|few|long)|at (least|most)|min|max|massim|almeno|tropp[ei]|troppo (bass|alt))`)
)

// lostReply is a tool call that got no clear answer.
type lostReply struct {
	tool  game.Tool
	cause error
}

func (e *lostReply) Error() string { return fmt.Sprintf("%s got no clear reply: %v", e.tool, e.cause) }
func (e *lostReply) Unwrap() error { return e.cause }

// MayHaveHappened reports whether a failed tool call could still have taken
// effect, so that the state must be read before it is repeated.
func MayHaveHappened(err error) bool {
	_, lost := errors.AsType[*lostReply](err)
	return lost
}

// SettingError is a refusal that only a change of settings can mend.
type SettingError struct {
	Setting string
	Problem string
}

func (e *SettingError) Error() string { return e.Problem + ": fix " + e.Setting }

// AsSettingError explains a 401, 403 or 404 to a request for our own
// restaurant. It returns nil for any other error.
func AsSettingError(err error) *SettingError {
	switch StatusCode(err) {
	case http.StatusUnauthorized:
		return &SettingError{"TEAM_API_KEY", "the game does not accept the key (401)"}
	case http.StatusForbidden:
		return &SettingError{"TEAM_ID or TEAM_API_KEY", "the key belongs to another restaurant (403)"}
	case http.StatusNotFound:
		return &SettingError{"TEAM_ID or GAME_BASE_URL", "the game has no such restaurant, or this is not the game's address (404)"}
	}
	return nil
}
