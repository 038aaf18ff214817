package proposals

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/operator/control"
)

var errNoChange = errors.New("that would change nothing")

// Request is one change: an edit of the settings, a message to a rival, or announced rules.
type Request struct {
	From  Origin           `json:"from"`
	Edit  *control.Edit    `json:"edit,omitempty"`
	Say   *control.Message `json:"say,omitempty"`
	Rules game.Rules       `json:"rules,omitempty"`
}

// Outcome is what a Request would do, or did.
type Outcome struct {
	Preview []string `json:"preview"`
	// Effect is what changes, without the forecast and the words on when, which vary as play goes on.
	Effect string `json:"effect"`
	// The profit of a turn, without the change and with it. They are nil before the first plan, and for a message.
	ProfitBefore *int `json:"profit_before,omitempty"`
	ProfitAfter  *int `json:"profit_after,omitempty"`
}

// Preview says what a request would do now. One that would change nothing is an error.
func (d *Desk) Preview(ctx context.Context, request Request) (Outcome, error) {
	outcome, err := d.do(ctx, request, false)
	if err == nil && outcome.Effect == "" {
		err = errNoChange
	}
	return outcome, err
}

func (d *Desk) do(ctx context.Context, r Request, commit bool) (Outcome, error) {
	byModel := r.From == FromChat || r.From == FromMCP
	switch {
	case byModel && r.Edit != nil:
		return d.edit(*r.Edit, commit)
	case byModel && r.Say != nil:
		return d.say(ctx, *r.Say, commit)
	case r.From == FromAnnouncement && len(r.Rules) > 0:
		return d.follow(r.Rules, commit), nil
	}
	return Outcome{}, fmt.Errorf("a proposal is from %q or %q, and has an edit or a message to say", FromChat, FromMCP)
}

func (d *Desk) edit(edit control.Edit, commit bool) (Outcome, error) {
	apply := d.options.Control.Preview
	if commit {
		apply = func(edit control.Edit) (control.Result, error) { return d.options.Control.Apply(edit, control.Chat) }
	}
	result, err := apply(edit)
	var effects []string
	for _, change := range result.Changes {
		effects = append(effects, fmt.Sprintf("to change %s from %q to %q", change.Setting, change.From, change.To))
	}
	effect := strings.Join(append(effects, result.Lifted...), " and ")
	if effect != "" && edit.Turns > 0 {
		effect += " for " + english.Plural(edit.Turns, "turn", "")
	}
	return Outcome{Preview: result.Sentences(), Effect: effect, ProfitBefore: result.ProfitBefore, ProfitAfter: result.ProfitAfter}, err
}

func (d *Desk) say(ctx context.Context, message control.Message, commit bool) (Outcome, error) {
	verb := "Send"
	said, err := d.options.Control.PreviewSay(message)
	if commit {
		verb = "Sent"
		said, err = d.options.Control.Say(ctx, message, control.Chat)
	}
	return Outcome{
		Preview: []string{fmt.Sprintf("%s to restaurant %d, %.80q: %q", verb, said.Rival, said.RivalName, said.Text)},
		Effect:  fmt.Sprintf("to write %q to restaurant %d", said.Text, said.Rival),
	}, err
}
