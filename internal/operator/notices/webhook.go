package notices

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/cenkalti/backoff/v5"

	"github.com/brigata-di-cucina/cucina/internal/platform/config"
)

const (
	postPatience = 10 * time.Second
	// maxText is in bytes, and under Discord's 2,000 characters, the least of the three limits.
	maxText = 1900
)

// payload is read by all three services, each of which ignores the fields that it
// does not know. Slack and Mattermost show text, and Discord shows content.
type payload struct {
	Notice
	Content  string `json:"content"`
	Mentions struct {
		Parse [0]string `json:"parse"`
	} `json:"allowed_mentions"`
}

// lookalikes replace what could mention somebody or disguise a link: @all,
// <!channel>, the entity &#64;, and [text](address). Escapes would not do, since
// the three services share none.
var lookalikes = strings.NewReplacer("->", "→", "@", "＠", "<", "‹", ">", "›", "&", "＆", "](", "] (")

// plainText makes one harmless line of text that may quote others.
func plainText(settings config.Settings, text string) string {
	hidden := func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsGraphic(r) }
	text = lookalikes.Replace(strings.Join(strings.FieldsFunc(settings.Redactor().Replace(text), hidden), " "))
	if len(text) > maxText {
		return strings.ToValidUTF8(text[:maxText], "") + "…"
	}
	return text
}

// Post sends a notice to NOTIFY_URL once. Its error holds no part of that
// address, and tells backoff.Retry whether to try again. transport may be nil.
func Post(ctx context.Context, transport http.RoundTripper, settings config.Settings, notice Notice) error {
	notice.Text = plainText(settings, fmt.Sprintf("Cucina, team %d: %s", settings.Game.TeamID, notice.Text))
	body, _ := json.Marshal(payload{Notice: notice, Content: notice.Text}) // text and integers cannot fail
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, settings.NotifyURL.Reveal(), bytes.NewReader(body))
	if err != nil {
		return backoff.Permanent(errors.New("NOTIFY_URL is not a URL"))
	}
	request.Header.Set("Content-Type", "application/json")
	client := http.Client{
		Transport: transport, Timeout: postPatience,
		// A redirect would turn the POST into a GET, whose success means nothing.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	response, err := client.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		mask := strings.NewReplacer(request.URL.Host, "***", request.URL.Hostname(), "***")
		return errors.New("the webhook does not answer: " + mask.Replace(settings.Redactor().Replace(failure.Err.Error())))
	} else if err != nil {
		return err
	}
	defer response.Body.Close()
	return refusal(response)
}

// refusal leaves out the answer's body, which may repeat the address.
func refusal(response *http.Response) error {
	status := response.StatusCode
	err := fmt.Errorf("the webhook answered %d %s", status, http.StatusText(status))
	seconds, unsaid := strconv.Atoi(response.Header.Get("Retry-After"))
	switch {
	case status < http.StatusMultipleChoices:
		return nil
	case status == http.StatusTooManyRequests && unsaid == nil && seconds > 0:
		return fmt.Errorf("%w: %w", err, backoff.RetryAfter(seconds))
	case status == http.StatusTooManyRequests || status >= http.StatusInternalServerError:
		return err
	}
	return backoff.Permanent(err)
}
