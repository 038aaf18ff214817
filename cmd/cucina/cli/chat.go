package cli

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/brigata-di-cucina/cucina/internal/operator/chat"
	"github.com/brigata-di-cucina/cucina/internal/operator/proposals"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/platform/table"
)

func newChatCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "chat",
		Short: "Talk with the model about the match, and steer through it",
		Long: `Chat is a conversation with the language model, a message to a line. The model
reads the match as in 'cucina ask', and can propose what 'cucina set', 'unset' and
'say' do. A proposal shows exactly what would change. It happens only if you answer
yes to it, and it lapses after two minutes.

End with Ctrl-D or "exit". It needs a model (LLM_BASE_URL), and proposals need
the running daemon.`,
		Example: `  cucina chat
  you> why did the last turn go badly?
  you> what if we doubled our prices?
  you> stay under 400 for three turns`,
		Args: cobra.NoArgs,
	}
	return withRecords(cmd, func(r records, _ []string) error {
		if err := chat.Unavailable(r.settings); err != nil {
			return &exitError{code: exitSettings, error: err}
		}
		tools, err := r.tools()
		if err != nil {
			return err
		}
		desk := proposals.Remote(r.findDaemon)
		session := chat.New(chat.Options{Settings: config.NewLive(r.settings), Tools: tools, Desk: desk})
		return terminalChat{session, desk, bufio.NewScanner(os.Stdin)}.run(cmd.Context())
	}, "HTTP_ADDR", "LLM_MODEL")
}

type terminalChat struct {
	session *chat.Session
	desk    proposals.Remote
	in      *bufio.Scanner
}

func (t terminalChat) run(ctx context.Context) error {
	fmt.Println("Ask about the match, or ask for a change. Ctrl-D ends the chat.")
	for {
		message, ok := t.prompt("\nyou> ")
		if !ok || isOneOf(message, "exit", "quit") {
			return t.in.Err()
		}
		for message != "" {
			message = t.send(ctx, message)
		}
	}
}

func (t terminalChat) prompt(text string) (line string, ok bool) {
	fmt.Print(text)
	if ok = t.in.Scan(); !ok {
		fmt.Println()
	}
	return strings.TrimSpace(t.in.Text()), ok
}

// send returns the next message, if one was typed in place of a verdict.
func (t terminalChat) send(ctx context.Context, message string) (next string) {
	exchange, err := t.session.Send(ctx, message)
	switch {
	case err != nil:
		fmt.Println("Not sent:", err)
	case exchange.Answer == nil:
		fmt.Println("Sorry,", table.Line(exchange.Error))
	default:
		fmt.Print(answerText(*exchange.Answer))
	}
	for _, proposal := range exchange.Proposals {
		fmt.Print("\nPROPOSAL\n", lines("  ", proposal.Preview...))
		verdict := "no"
		if next == "" {
			verdict, _ = t.prompt("Confirm? [y/N] ")
		}
		confirm := isOneOf(verdict, "y", "yes", "confirm")
		if !confirm && !isOneOf(verdict, "", "n", "no", "reject", "exit", "quit") {
			next = verdict
		}
		if decided, err := t.desk.Decide(ctx, proposals.Verdict{Proposal: proposal.ID, Confirm: confirm}); err != nil {
			fmt.Println("Sorry,", table.Line(err.Error()))
		} else {
			fmt.Print(verdictText(decided))
		}
	}
	return next
}

func isOneOf(word string, words ...string) bool { return slices.Contains(words, strings.ToLower(word)) }
