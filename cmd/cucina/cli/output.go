package cli

import (
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/brigata-di-cucina/cucina/internal/platform/table"
)

func addJSONFlag(cmd *cobra.Command) *bool {
	return cmd.Flags().Bool("json", false, "print one JSON object on standard output")
}

func wantsJSON(cmd *cobra.Command) bool {
	asJSON, _ := cmd.Flags().GetBool("json")
	return asJSON
}

func printJSON(cmd *cobra.Command, object any) error {
	return table.WriteJSON(cmd.OutOrStdout(), object)
}

// show prints a command's result: the object with --json, and otherwise the text.
func show(cmd *cobra.Command, object any, text string) error {
	if wantsJSON(cmd) {
		return printJSON(cmd, object)
	}
	_, err := fmt.Fprint(cmd.OutOrStdout(), text)
	return err
}

type texter interface{ Text() string }

// lines gives each sentence a line of its own, whatever characters others put in it.
func lines(prefix string, sentences ...string) string {
	var text strings.Builder
	for _, sentence := range sentences {
		fmt.Fprintln(&text, prefix+table.Line(sentence))
	}
	return text.String()
}

func warn[T any](warnings ...T) {
	for _, warning := range warnings {
		fmt.Fprintln(os.Stderr, "cucina: warning:", table.Lines(redactor.Replace(fmt.Sprint(warning))))
	}
}

// progress shows a bar if someone is watching. A size of -1 is one that is not known.
func progress(size int, of string) (step, end func()) {
	bar := progressbar.NewOptions(size, progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetVisibility(term.IsTerminal(int(os.Stderr.Fd()))),
		progressbar.OptionSetDescription(of), progressbar.OptionShowCount(), progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
	// A bar that cannot be drawn is no reason to stop.
	return func() { _ = bar.Add(1) }, func() { _ = bar.Finish() }
}
