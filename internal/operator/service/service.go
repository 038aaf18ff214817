// Package service runs the daemon as a process: it reads the settings, answers
// signals and commands, keeps systemd informed, and chooses the exit code.
package service

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/game/gameapi"
	"github.com/brigata-di-cucina/cucina/internal/operator/control"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/platform/logging"
	"github.com/brigata-di-cucina/cucina/internal/platform/systemd"
	"github.com/brigata-di-cucina/cucina/internal/platform/tracing"
	"github.com/brigata-di-cucina/cucina/internal/play/daemon"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/internal/store"
)

// The exit codes. The systemd unit restarts after all but ExitSettings.
const (
	ExitFailure  = 1
	ExitSettings = 78  // EX_CONFIG in sysexits.h
	ExitSignal   = 128 // plus the signal's number, as in a shell
)

// gcPercent trades a little CPU, of which a match needs next to none, for memory.
const gcPercent = 50

// Options is what the command line says.
type Options struct {
	Source  config.Source
	Record  string // the file that gets the event stream, if any
	DryRun  bool
	Version string
}

// Exit is a failure that the user has been told of, and its exit code.
type Exit struct {
	Err  error
	Code int
}

func (e Exit) Error() string { return e.Err.Error() }

// ExitCode tells what a restart may cure from what somebody must fix first.
func ExitCode(err error) int {
	if exit, ok := errors.AsType[Exit](err); ok {
		return exit.Code
	}
	_, badSetting := errors.AsType[*config.Error](err)
	_, refusedSetting := errors.AsType[*gameapi.SettingError](err)
	if badSetting || refusedSetting || store.Unusable(err) {
		return ExitSettings
	}
	return ExitFailure
}

type service struct {
	startup
	daemon    *daemon.Daemon
	board     *state.State
	settings  *config.Live
	log       *zap.Logger
	systemd   systemd.Notifier
	recording recording
}

// Run plays until a signal stops it. Once the log is open a failure goes there,
// so that every line of standard error stays JSON, and is returned as an Exit.
func Run(ctx context.Context, o Options) (err error) {
	signals := make(chan os.Signal, 8)
	signal.Notify(signals, syscall.SIGHUP, syscall.SIGINT, syscall.SIGTERM)
	defer signal.Stop(signals)
	signal.Ignore(syscall.SIGPIPE) // the match goes on when the log's reader has gone
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}

	s := &service{recording: recording{path: o.Record}}
	if s.startup, err = loadStartup(o.Source); err != nil {
		return err
	}
	defer func() { s.releaseLastGood(err) }()
	s.loaded.Export()
	releaseToken, tokenErr := control.HoldToken(&s.loaded.Settings)
	defer releaseToken()

	s.settings, s.board = config.NewLive(s.loaded.Settings), state.New(s.loaded.Game.TeamID)
	log, stopLog := Logs(s.settings, s.board, o.Version)
	defer stopLog()
	s.log, s.systemd = log.Named("service"), systemd.Notifier{Log: log.Named("systemd")}
	s.logStart(o)
	if tokenErr != nil {
		s.log.Warn("token_not_saved", zap.Error(tokenErr), zap.String("fix", "make DATA_DIR writable, or set HTTP_TOKEN"))
	}

	defer s.recording.replace(nil)
	if err = s.newDaemon(o, log); err != nil {
		err = Exit{err, ExitSettings} // it has contacted nothing yet
	} else if err = s.serve(ctx, signals); err == nil {
		s.log.Info("stopped")
		return nil
	}
	s.log.Error("exiting", zap.Error(err), zap.Int("exit_code", ExitCode(err)))
	return Exit{err, ExitCode(err)}
}

// Logs starts the log on standard error, and the traces.
func Logs(settings *config.Live, board *state.State, version string) (log *zap.Logger, stop func()) {
	log, stopLog := logging.New(logging.Options{Settings: settings, Moment: board.Moment, Out: os.Stderr})
	now := settings.Get()
	stopTraces := tracing.Start(tracing.Options{Version: version, TeamID: now.Game.TeamID, Redact: now.Redactor().Replace, Log: log})
	return log, func() { stopTraces(); stopLog() }
}

func (s *service) newDaemon(o Options, log *zap.Logger) (err error) {
	options := daemon.Options{
		Settings: s.settings, Board: s.board, Log: log, DryRun: o.DryRun, Version: o.Version, Loaded: s.loaded,
		Accepted: func(reloaded *config.Loaded) {
			s.keepLastGood(reloaded)
			s.reopenRecording()
		},
	}
	if o.Record != "" {
		options.Record = &s.recording
	}
	if err := s.recording.reopen(); err != nil {
		return err
	}
	if s.daemon, err = daemon.New(options); err != nil {
		return err
	}
	if s.refused != nil {
		s.daemon.Control().RunningOnLastGood(s.refused)
	}
	s.keepLastGood(s.loaded)
	return nil
}

func (s *service) logStart(o Options) {
	given := []zap.Field{zap.String("version", o.Version), zap.Bool("dry_run", o.DryRun)}
	for _, value := range s.loaded.Values() {
		if value.Origin != config.FromDefault {
			given = append(given, zap.String(value.Name, value.Value))
		}
	}
	s.log.Info("starting", given...)
	control.LogProblems(s.log, "setting_doubtful", s.loaded.Warnings)
}
