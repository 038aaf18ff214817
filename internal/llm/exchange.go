package llm

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	openai "github.com/sashabaranov/go-openai"

	"github.com/brigata-di-cucina/cucina/internal/game/loose"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/platform/wait"
)

// AgentHeader tells a proxy, or a test's server, which agent is asking.
const AgentHeader = "X-Cucina-Agent"

const (
	maxReplyBytes = 1 << 20 // for servers that ignore LLM_MAX_TOKENS
	// maxRetryAfter keeps one absurd header from silencing the model for a match.
	maxRetryAfter = 5 * time.Minute
	// shortestKey spares replies the masking of a placeholder, such as "none", which is also a word.
	shortestKey = 7
)

// send has go-openai make one request.
func (a *asking) send(ctx context.Context, request request) (response, error) {
	e := &exchange{http: a.http, question: a.question, request: request}
	options := a.libraryConfig()
	options.HTTPClient = e
	library := openai.NewClientWithConfig(options)

	var completion openai.ChatCompletionResponse
	var err error
	if request.params.Stream {
		completion, err = e.readStream(ctx, library)
	} else {
		completion, err = library.CreateChatCompletion(ctx, request.forLibrary())
	}
	// The decoder skips a field of the wrong type, such as a "created" with decimals, and fills the rest.
	_, oddField := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case (err == nil || oddField) && len(completion.Choices) > 0:
		return readResponse(completion, e.body)
	case err != nil && ctx.Err() != nil:
		return response{}, context.Cause(ctx)
	case !e.sent:
		return response{}, fmt.Errorf("%w: %w", errNotSent, err)
	case e.status == 0:
		return response{}, err
	case !request.params.Stream && e.status == http.StatusOK && streamLine.Match(e.body):
		return response{}, errStreamed
	}
	return response{}, e.statusError(err)
}

// libraryConfig uses go-openai's support for Azure when LLM_BASE_URL has an
// api-version, and is a resource's address or a deployment's.
func (q question) libraryConfig() openai.ClientConfig {
	options := openai.DefaultConfig(q.settings.APIKey.Reveal())
	options.BaseURL, options.APIVersion, _ = strings.Cut(q.settings.BaseURL, config.APIVersionQuery)
	resource, deployment, named := strings.Cut(options.BaseURL, "/openai/deployments/")
	if address, err := url.Parse(resource); err == nil && options.APIVersion != "" && (named || address.Path == "") {
		if !named || q.model != q.settings.Model {
			deployment = q.model
		}
		options.APIType, options.BaseURL = openai.APITypeAzure, resource
		options.AzureModelMapperFunc = func(string) string { return deployment }
	}
	return options
}

// stayOnOrigin follows only a redirect that keeps the key at the configured
// address, and the request a POST.
func stayOnOrigin(next *http.Request, via []*http.Request) error {
	if first := via[0]; next.URL.Scheme != first.URL.Scheme || next.URL.Host != first.URL.Host || next.Method != first.Method || len(via) > 3 {
		return http.ErrUseLastResponse
	}
	return nil
}

// exchange is go-openai's HTTP client for one request. It adds what the library's
// types cannot say, bounds the reply, masks the key in it, and keeps it for the
// fields that those types lack.
type exchange struct {
	http *http.Client
	question
	request request

	sent       bool
	status     int // 0 until a whole reply has come
	retryAfter time.Duration
	body       []byte
}

// Do implements openai.HTTPDoer.
func (e *exchange) Do(request *http.Request) (*http.Response, error) {
	e.sent = true
	request.Header.Set(AgentHeader, string(e.agent))
	encoded, _ := io.ReadAll(request.Body) // it is in memory
	encoded = e.request.addMissingFields(encoded)
	request.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(encoded)), nil }
	request.Body, request.ContentLength = io.NopCloser(bytes.NewReader(encoded)), int64(len(encoded))

	response, err := e.http.Do(request)
	if err != nil {
		return nil, e.unreachable(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes+1))
	if err != nil {
		return nil, e.unreachable(err)
	}
	if len(body) > maxReplyBytes && response.StatusCode == http.StatusOK {
		return nil, fmt.Errorf("%w: it is larger than 1 MiB", ErrBadReply)
	}
	e.status, e.retryAfter = response.StatusCode, wait.RetryAfter(response.Header, maxRetryAfter)
	e.body = quoteNonStrings([]byte(e.mask(strings.TrimPrefix(string(body), "\ufeff"))))
	response.Body = io.NopCloser(bytes.NewReader(e.body))
	return response, nil
}

var nonString = regexp.MustCompile(`"(?:arguments|content|id)"\s*:\s*[{\d]`)

// quoteNonStrings mends the fields for which go-openai would reject a whole reply.
// llama.cpp and TGI can send a call's arguments as an object, TGI its id as a
// number, and Cloudflare a JSON answer as an object.
func quoteNonStrings(body []byte) []byte {
	var mended []byte
	for at := nonString.FindIndex(body); at != nil; at = nonString.FindIndex(body) {
		start := at[1] - 1
		var value json.RawMessage
		if json.NewDecoder(bytes.NewReader(body[start:])).Decode(&value) != nil {
			break
		}
		mended, body = append(append(mended, body[:start]...), loose.JSON(string(value))...), body[start+len(value):]
	}
	return slices.Concat(mended, body)
}

// statusError explains a reply that holds no completion, given what go-openai made of it.
func (e *exchange) statusError(err error) *StatusError {
	body := Clip(strings.Join(strings.Fields(string(e.body)), " "), 4096)
	text := body
	if explained, ok := errors.AsType[*openai.APIError](err); ok {
		text = cmp.Or(explained.Message, body)
	}
	text = strconv.Quote(Clip(text, 300))
	switch {
	case e.status/100 == 3:
		text = "a redirect that is not followed; set LLM_BASE_URL to the final address"
	case strings.HasPrefix(body, "<"):
		body = "" // a proxy's web page says nothing of the request
	case e.status == http.StatusOK: // some servers send their errors so
		var reply struct{ Error json.RawMessage }
		_ = json.Unmarshal(e.body, &reply)
		text, body = "no completion in: "+text, string(reply.Error)
	}
	return &StatusError{Code: e.status, Text: text, RetryAfter: e.retryAfter, body: body}
}

// unreachable leaves out the URL, where some people put their key.
func (e *exchange) unreachable(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err
	}
	return fmt.Errorf("%w: %s", errUnreachable, e.mask(err.Error()))
}

// mask hides the key, however JSON has escaped its characters. Servers quote a
// key that they reject, and a proxy can echo one into an answer.
func (e *exchange) mask(text string) string {
	key := e.settings.APIKey
	if key == "" || len(key) < shortestKey && e.status == http.StatusOK {
		return text
	}
	var pattern strings.Builder
	for i, r := range key.Reveal() {
		escapes := `\\*`
		if i == 0 {
			escapes = "" // backslashes before the key belong to the text round it
		}
		fmt.Fprintf(&pattern, `(?:%s%s|\\+u(?i:%04x))`, escapes, regexp.QuoteMeta(string(r)), r)
	}
	return regexp.MustCompile(pattern.String()).ReplaceAllLiteralString(text, key.String())
}
