package llm

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"regexp"
	"slices"

	"go.uber.org/zap"
)

// maxChanges bounds the changes to one question's dialect.
const maxChanges = 10

// negotiate asks in the dialect that last worked, changes it for as long as the
// server says what it refuses, and remembers the one that gets an answer. A rescue
// starts from a dialect that leaves the server nothing to parse.
func (c *Client) negotiate(ctx context.Context, q question, rescue bool) (Message, error) {
	first := c.dialect(q)
	if rescue {
		first = first.unparsed(q)
	}

	d := first
	reply, err := c.attempt(ctx, q, d)
	for range maxChanges {
		next, ok := c.nextDialect(q, d, err)
		if !ok {
			break
		}
		d = next
		reply, err = c.attempt(ctx, q, d)
	}
	answered := err == nil || errors.Is(err, ErrCutOff) && reply.Content != ""
	if answered && c.ignoresJSONMode(q, reply, err) {
		d.schemaForJSON = true
	}
	if answered && !d.plainTools && c.ignoresTools(q, reply) {
		plain := d
		plain.plainTools = true
		if second, fault := c.attempt(ctx, q, plain); fault == nil && len(second.ToolCalls) > 0 {
			reply, d, err = second, plain, nil
		}
	}
	if err == nil && !q.lostByParser(reply) || errors.Is(err, ErrBadReply) {
		c.remember(q, d, d != first, rescue, reply)
	}
	return reply, err
}

func (c *Client) dialect(q question) dialect { return c.memory.update(q.settings, nil).dialect }

// lostByParser reports whether a reply looks like the work of a server that cannot
// parse its model's output: it is empty, or has a call in markup that we cannot read.
func (q question) lostByParser(reply Message) bool {
	if len(reply.ToolCalls) > 0 {
		return false
	}
	empty := reply.Content == "" && (!q.wantsJSON || len(findObjects(reply.misplaced)) == 0)
	return empty || slices.ContainsFunc(markedName.FindAllStringSubmatch(reply.Content, -1), func(name []string) bool {
		return q.offers(cmp.Or(name[1:]...))
	})
}

// markedName finds the name in <tool_call>name, <invoke name="name"> or name(key=1).
var markedName = regexp.MustCompile(`(?:>\s*|name="|call:)(\w+)|(\w+)\(\w+ ?=`)

// remember keeps the dialect that got a reply, if this question changed it.
func (c *Client) remember(q question, d dialect, changed, rescued bool, reply Message) {
	c.memory.update(q.settings, func(s *server) {
		s.refusals, s.callsTools = 0, s.callsTools || len(reply.ToolCalls) > 0 && !d.plainTools
		if rescued {
			s.rescues++ // the first may have been an outage that passed
		}
		if (changed || rescued && s.rescues > 1) && d != s.dialect {
			s.dialect = d
			c.options.Log.Named("llm").Info("model_requests_adapted", zap.Strings("changes", d.describe()))
		}
	})
}

// ignoresTools reports whether a server has more than once given words where a
// call was needed, and never a call. Its chat template may have no place for tools.
func (c *Client) ignoresTools(q question, reply Message) bool {
	if !q.needsCall() || len(reply.ToolCalls) > 0 {
		return false
	}
	known := c.memory.update(q.settings, func(s *server) { s.missedCalls++ })
	return known.missedCalls > 1 && !known.callsTools
}

// ignoresJSONMode reports whether a server has more than once let its model write
// prose in place of JSON. Some builds of llama.cpp enforce only a schema.
func (c *Client) ignoresJSONMode(q question, reply Message, err error) bool {
	if !q.wantsJSON || err == nil && len(findObjects(cmp.Or(reply.Content, reply.misplaced))) > 0 {
		return false
	}
	return c.memory.update(q.settings, func(s *server) { s.missedJSON++ }).missedJSON > 1
}

// nextDialect is the one to try after an error, if any may do better.
func (c *Client) nextDialect(q question, d dialect, err error) (dialect, bool) {
	if blamesRequest(err) {
		return d.amended(q, err)
	}
	// One refusal with no reason may be the prompt's fault. Two in a row are more likely the form's.
	if hasStatus(err, http.StatusBadRequest, http.StatusUnprocessableEntity) &&
		c.memory.update(q.settings, func(s *server) { s.refusals++ }).refusals > 1 {
		return d.plainest(), q.differs(d, d.plainest())
	}
	return d, false
}
