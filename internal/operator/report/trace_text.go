package report

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/table"
)

// Text lists the conversations, and shows one in full: the Chef's, or else the first.
func (t Trace) Text() string {
	var s Screen
	switch {
	case len(t.Conversations) > 0:
	case t.Turn == 0:
		s.Line(fmt.Sprintf("Match %s has no such conversation: the rules played without asking a model.", t.Match))
		return s.String()
	default:
		s.Line(fmt.Sprintf("Turn %d of match %s has no such conversation. Without --turn, trace shows the latest turn that has one.", t.Turn, t.Match))
		return s.String()
	}
	s.Line(fmt.Sprintf("Match %s, turn %d", t.Match, t.Turn))
	chef := slices.IndexFunc(t.Conversations, func(c Conversation) bool { return c.Agent == game.Chef })
	t.Conversations[max(chef, 0)].write(&s)
	if len(t.Conversations) > 1 {
		list := table.Table{Title: "Conversations", Columns: []string{"number", "agent", "phase", "requests", "tokens", "ms", "used"}}
		for _, c := range t.Conversations {
			list.Add(c.Number, string(c.Agent), string(c.Requests[0].Phase), len(c.Requests), c.Tokens, int(c.TookMs), string(c.Used))
		}
		s.Table(list)
		fmt.Fprintf(&s, "\nFor another of them, add --turn %d and its number.\n", t.Turn)
	}
	return s.String()
}

func (c Conversation) write(s *Screen) {
	s.Line(sprintf("Conversation %d, of the %s: %s, %d tokens, %d ms. Used: %s.", c.Number, c.Agent, count(len(c.Requests), "request"), c.Tokens, c.TookMs, c.Used))
	if c.Cost != nil {
		s.Line(fmt.Sprintf("Its tokens cost %s.", money(*c.Cost)))
	}
	for i, r := range c.Requests {
		s.Line("")
		s.Line(sprintf("REQUEST %d, in %s at %s: %d tokens in, %d out, %d ms", i+1, r.Phase, r.At.Local().Format(time.TimeOnly), r.PromptTokens, r.CompletionTokens, r.TookMs))
		if r.Model != "" {
			s.Line("  Answered by " + r.Model)
		}
		if r.NewInPrompt == r.Prompt {
			quote(s, "Prompt", r.Prompt)
		} else {
			quote(s, "Prompt, after what the last one had", r.NewInPrompt)
		}
		quote(s, "Reply", r.Reply)
		for _, tool := range r.Tools {
			quote(s, "Tool call", tool.Name+" "+tool.Arguments)
		}
		quote(s, "Error", r.Error)
		for _, step := range r.Steps {
			quote(s, fmt.Sprintf("Then %s, from the %s: %s", step.Action, step.Source, step.Outcome), step.Detail+" ")
		}
	}
}

// quote sets text off with a bar, so that no reply can pose as a heading.
func quote(s *Screen, title, text string) {
	if text == "" {
		return
	}
	s.Line("  " + title)
	for line := range strings.Lines(table.Lines(text)) {
		fmt.Fprintln(s, strings.TrimRight("  | "+line, " \n"))
	}
}
