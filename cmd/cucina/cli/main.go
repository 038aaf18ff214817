// Package cli is the cucina command: flags and output, a file for each
// subcommand. A program that registers a policy of its own calls Main, and so
// has every subcommand with that policy in it.
package cli

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"

	"github.com/brigata-di-cucina/cucina/internal/operator/control"
	"github.com/brigata-di-cucina/cucina/internal/operator/service"
	"github.com/brigata-di-cucina/cucina/internal/platform/table"
)

const (
	exitUsage    = 2
	exitSettings = service.ExitSettings
)

var (
	version  string                  // what Main was given
	redactor = strings.NewReplacer() // masks the secrets, once a command has loaded any
)

// Main runs the command line in os.Args, and exits the process if that fails.
// The version is what --version prints; if it is empty, the module's is used.
func Main(programVersion string) {
	version = programVersion
	cmd, err := execute()
	if err == nil {
		return
	}
	code := exitCode(err)
	if _, told := errors.AsType[service.Exit](err); !told {
		fmt.Fprintln(os.Stderr, "cucina:", table.Lines(redactor.Replace(err.Error())))
	}
	if code == exitUsage {
		fmt.Fprintf(os.Stderr, "See '%s --help'.\n", cmd.CommandPath())
	}
	os.Exit(code)
}

// exitError is an error with an exit code of its own. Unlike a service.Exit, it is yet to be printed.
type exitError struct {
	error
	code int
}

func (e *exitError) Unwrap() error { return e.error }

// usageErrorf reports a flag or an argument that makes no sense.
func usageErrorf(format string, args ...any) error {
	return &exitError{error: fmt.Errorf(format, args...), code: exitUsage}
}

func exitCode(err error) int {
	if exit, ok := errors.AsType[*exitError](err); ok {
		return exit.code
	}
	if refusal, ok := errors.AsType[*control.Refusal](err); ok && refusal.Status == http.StatusUnprocessableEntity {
		return exitSettings
	}
	return service.ExitCode(err)
}
