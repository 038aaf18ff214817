package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/brigata-di-cucina/cucina/internal/operator/chat"
	"github.com/brigata-di-cucina/cucina/internal/operator/report/toolbox"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/platform/table"
)

var errNoModel = &exitError{code: exitSettings, error: errors.New(
	"ask needs a language model, and none is set up: set LLM_BASE_URL, and leave LLM_MODE at auto or live\n" +
		"Without one, 'cucina report' shows a turn's figures, and 'cucina report --all' the whole match's")}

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
		Args: cobra.ArbitraryArgs,
	}
	query, asJSON := addQueryFlags(cmd, "LLM_MODEL"), addJSONFlag(cmd)
	verbose := cmd.Flags().BoolP("verbose", "v", false, "show the model's plan, and each query's result, on standard error")
	cmd.RunE = func(cmd *cobra.Command, words []string) error {
		progress := io.Discard
		if *verbose {
			progress = cmd.ErrOrStderr()
		}
		answer, err := askModel(cmd, query, strings.TrimSpace(strings.Join(words, " ")), progress)
		switch {
		case err != nil:
			return err
		case *asJSON:
			return printJSON(cmd, answer)
		}
		printAnswer(cmd.OutOrStdout(), answer)
		return nil
	}
	return cmd
}

func askModel(cmd *cobra.Command, query *queryFlags, question string, progress io.Writer) (chat.Answer, error) {
	if question == "" {
		return chat.Answer{}, usageErrorf(`ask needs a question, such as "why did turn 12 lose money?"`)
	}
	settings, err := loadSettings(cmd)
	if err != nil {
		return chat.Answer{}, err
	}
	if !settings.LLM.Live {
		return chat.Answer{}, errNoModel
	} else if err := chat.Unavailable(settings); err != nil {
		return chat.Answer{}, &exitError{code: exitSettings, error: err}
	}
	s, err := query.open(settings)
	if err != nil {
		return chat.Answer{}, err
	}
	defer s.Close()
	match, err := query.find(cmd.Context(), s, settings)
	if err != nil {
		return chat.Answer{}, err
	}
	session := chat.New(chat.Options{
		Settings: config.NewLive(settings), Tools: toolbox.New(s, match.ID), Progress: func(q chat.Query) { printQuery(progress, q) },
	})
	exchange, err := session.Send(cmd.Context(), question)
	switch {
	case err != nil:
		return chat.Answer{}, usageErrorf("%w", err)
	case exchange.Answer == nil:
		return chat.Answer{}, fmt.Errorf("%s\n'cucina doctor' checks the model, and 'cucina report' needs none", table.Line(exchange.Error))
	}
	return *exchange.Answer, nil
}

func printQuery(w io.Writer, q chat.Query) {
	if q.Plan != "" {
		fmt.Fprintln(w, "plan:  ", table.Lines(q.Plan))
	}
	fmt.Fprintln(w, "query: ", q.Tool, table.Line(string(q.Arguments)))
	fmt.Fprintf(w, "result: %s\n\n", table.Line(string(q.Result)))
}

func printAnswer(w io.Writer, answer chat.Answer) {
	fmt.Fprintln(w, table.Lines(answer.Text))
	if len(answer.Queries)+len(answer.Warnings) > 0 {
		fmt.Fprintln(w)
	}
	for _, q := range answer.Queries {
		fmt.Fprintln(w, "From:", q.Tool, table.Line(string(q.Arguments)))
	}
	for _, warning := range answer.Warnings {
		fmt.Fprintln(w, table.Line(warning))
	}
}
