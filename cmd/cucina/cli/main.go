// Package cli is the cucina command: flags and output, a file for each
// subcommand. A program that registers a policy of its own calls Main, and so
// has every subcommand with that policy in it.
package cli

import (
	"errors"
	"fmt"
	"net/http"
	"os"

	"github.com/brigata-di-cucina/cucina/internal/game/gameapi"
	"github.com/brigata-di-cucina/cucina/internal/operator/control"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/platform/table"
	"github.com/brigata-di-cucina/cucina/internal/store"
)

// The exit codes. The systemd unit restarts after all but exitSettings.
const (
	exitFailure  = 1
	exitUsage    = 2
	exitSettings = 78  // EX_CONFIG in sysexits.h
	exitSignal   = 128 // plus the signal's number, as in a shell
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
	if exit, ok := errors.AsType[*exitError](err); !ok || !exit.reported {
		fmt.Fprintln(os.Stderr, "cucina:", table.Lines(redact(cmd, err.Error())))
	}
	if code == exitUsage {
		fmt.Fprintf(os.Stderr, "See '%s --help'.\n", cmd.CommandPath())
	}
	os.Exit(code)
}

// exitError is an error with an exit code of its own.
type exitError struct {
	error
	code     int
	reported bool // the user has been told already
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
	_, badSetting := errors.AsType[*config.Error](err)
	_, refusedSetting := errors.AsType[*gameapi.SettingError](err)
	refusal, _ := errors.AsType[*control.Refusal](err)
	badSetting = badSetting || refusal != nil && refusal.Status == http.StatusUnprocessableEntity
	if badSetting || refusedSetting || store.Unusable(err) {
		return exitSettings
	}
	return exitFailure
}
