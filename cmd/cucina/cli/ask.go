package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/brigata-di-cucina/cucina/internal/operator/chat"
	"github.com/brigata-di-cucina/cucina/internal/operator/report/toolbox"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/platform/table"
)

func newAskCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "ask QUESTION",
		Short: "Ask the model about a match",
		Long: `Ask has the language model answer a question from the records. The model chooses
among the read-only tools of 'cucina mcp', and never writes SQL. Below the answer
are the queries that it made, and any figure that their results do not hold.

It needs a model (LLM_BASE_URL). Without one, use 'cucina explain' or 'cucina
report'. 'cucina chat' holds a longer conversation, and can propose changes.`,
		Example: `  cucina ask "why did turn 12 lose money?"
  cucina ask --verbose "who has the dearest menu?"
  cucina ask --demo --json "which ingredient did we waste most?"`,
		Args: func(_ *cobra.Command, words []string) error {
			if strings.TrimSpace(strings.Join(words, "")) == "" {
				return errors.New(`ask needs a question, such as "why did turn 12 lose money?"`)
			}
			return nil
		},
	}
	addJSONFlag(cmd)
	verbose := cmd.Flags().BoolP("verbose", "v", false, "show the model's plan, and each query's result, on standard error")
	return withRecords(cmd, func(r records, words []string) error {
		if err := chat.Unavailable(r.settings); err != nil {
			return &exitError{code: exitSettings, error: err}
		}
		match, err := r.find()
		if err != nil {
			return err
		}
		options := chat.Options{Settings: config.NewLive(r.settings), Tools: toolbox.New(r.Store, match.ID)}
		if *verbose {
			options.Progress = printQuery
		}
		exchange, err := chat.New(options).Send(cmd.Context(), strings.Join(words, " "))
		switch {
		case err != nil:
			return usageErrorf("%w", err)
		case exchange.Answer == nil:
			return fmt.Errorf("%s\n'cucina doctor' checks the model, and 'cucina report' needs none", table.Line(exchange.Error))
		}
		return show(cmd, exchange.Answer, answerText(*exchange.Answer))
	}, "LLM_MODEL")
}

func printQuery(q chat.Query) {
	if q.Plan != "" {
		fmt.Fprintln(os.Stderr, "plan:  ", table.Lines(q.Plan))
	}
	fmt.Fprintln(os.Stderr, lines("", "query:  "+q.Tool+" "+string(q.Arguments), "result: "+string(q.Result)))
}

func answerText(answer chat.Answer) string {
	var notes []string
	for _, q := range answer.Queries {
		notes = append(notes, "From: "+q.Tool+" "+string(q.Arguments))
	}
	return strings.TrimSpace(table.Lines(answer.Text)+"\n\n"+lines("", append(notes, answer.Warnings...)...)) + "\n"
}
