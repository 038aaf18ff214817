package llm

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/google/renameio/v2"
	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/game/loose"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

// Cache keeps answers in a folder, one file for each question. Clients may share one.
type Cache struct {
	dir string
	// locks makes those who ask one question at once wait for the first, so that all get the answer that is kept.
	locks sync.Map
}

// OpenCache makes the folder if need be. For "" it returns nil, which is no cache.
func OpenCache(dir string) (*Cache, error) {
	if dir == "" {
		return nil, nil
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("the cache needs a folder: %w", err)
	}
	probe, err := renameio.TempFile(dir, filepath.Join(dir, "probe"))
	if err != nil {
		return nil, fmt.Errorf("the cache's folder cannot be written: %w", err)
	}
	return &Cache{dir: dir}, probe.Cleanup()
}

// cachedAnswer is how a question ended, and the requests that it took.
type cachedAnswer struct {
	Reply    Message            `json:"reply"`
	Unusable string             `json:"unusable,omitempty"` // why, if the reply was
	Calls    []record.ModelCall `json:"calls"`
}

// path names a question's file by the server and the whole request in its usual
// form, so that what the server needs changed makes no difference.
func (c *Cache) path(q question) string {
	request := q.request(dialect{})
	key := loose.JSON([]any{q.settings.BaseURL, request.forLibrary(), request.temperature})
	return filepath.Join(c.dir, fmt.Sprintf("%x.json", sha256.Sum256(key)))
}

// askThroughCache keeps what the model said, usable or not. A failure of the
// server is not kept, since it may pass.
func (c *Client) askThroughCache(ctx context.Context, q question) (Message, error) {
	path := c.options.Cache.path(q)
	lock, _ := c.options.Cache.locks.LoadOrStore(path, new(sync.Mutex))
	lock.(*sync.Mutex).Lock()
	defer lock.(*sync.Mutex).Unlock()

	var answer cachedAnswer
	if data, err := os.ReadFile(path); err == nil && json.Unmarshal(data, &answer) == nil && len(answer.Calls) > 0 {
		return c.replay(ctx, q, answer)
	}
	reply, calls, err := c.ask(ctx, q)
	answer = cachedAnswer{Reply: reply, Calls: calls}
	if errors.Is(err, ErrBadReply) {
		answer.Unusable = strings.TrimPrefix(err.Error(), ErrBadReply.Error())
	} else if err != nil {
		return reply, err
	}
	if err := renameio.WriteFile(path, loose.JSON(answer), 0o600); err != nil {
		c.options.Log.Named("llm").Warn("model_answer_not_cached", zap.Error(err))
	}
	return reply, err
}

// replay charges and records a kept answer as if it had just come, so that a
// budget runs out at the same point as in the first run.
func (c *Client) replay(ctx context.Context, q question, answer cachedAnswer) (Message, error) {
	for _, call := range answer.Calls {
		call.Moment, call.At, call.Agent = c.options.Moment(), time.Now(), q.agent
		if string(call.ToolCalls) == "null" { // as JSON writes no calls
			call.ToolCalls = nil
		}
		settle, err := c.budget.reserve(ctx, call, q.settings)
		if err != nil {
			return Message{}, err
		}
		settle(Usage{Prompt: call.PromptTokens, Completion: call.CompletionTokens, Cached: call.PromptTokens + call.CompletionTokens})
		c.record(call)
	}
	if answer.Unusable != "" {
		return Message{}, fmt.Errorf("%w%s", ErrBadReply, answer.Unusable)
	}
	return answer.Reply, nil
}
