package cli

import (
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"
	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/operator/control"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/platform/logging"
	"github.com/brigata-di-cucina/cucina/internal/platform/systemd"
	"github.com/brigata-di-cucina/cucina/internal/platform/tracing"
	"github.com/brigata-di-cucina/cucina/internal/play/daemon"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
)

// gcPercent trades a little CPU, of which a match needs next to none, for memory.
const gcPercent = 50

func newRunCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run",
		Short: "Play a match: the daemon",
		Long: `Run plays the game at GAME_BASE_URL as restaurant TEAM_ID, with TEAM_API_KEY,
until it is stopped. It logs to standard error: JSON lines, or columns on a terminal.

'cucina set' changes a live setting, and 'cucina reload' or SIGHUP reads the env file
again, and reopens the file of --record.
After a crash, a bad env file gives way to the last good settings.
SIGTERM or Ctrl-C serves what is cooking and exits 0; a second one exits at once.
If this team already plays from this database, run stands by to take over.`,
		Example: `  cucina run --env-file my.env
  cucina run --record stream.log   # keep the events, for cucina replay
  cucina run --dry-run --log-level debug`,
		Args: cobra.NoArgs,
	}
	addSettingsFlags(cmd, "STRATEGY", "HTTP_ADDR", "LOG_LEVEL", "LOG_FORMAT")
	var record string
	cmd.Flags().Var(config.PathValue(&record), "record", "append the event stream to this `file`, in the form that replay reads")
	dryRun := cmd.Flags().Bool("dry-run", false, "decide and log, but call no tool")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return runDaemon(cmd, record, *dryRun) }
	return cmd
}

func runDaemon(cmd *cobra.Command, record string, dryRun bool) (err error) {
	signals := make(chan os.Signal, 8)
	signal.Notify(signals, syscall.SIGHUP, syscall.SIGINT, syscall.SIGTERM)
	defer signal.Stop(signals)
	signal.Ignore(syscall.SIGPIPE) // the match goes on when the log's reader has gone

	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}

	start, err := loadStartup(settingsSource(cmd))
	if err != nil {
		return err
	}
	defer func() { start.end(err) }()
	loaded := start.loaded
	if err := loaded.Export(); err != nil {
		return err
	}
	var tokenErr error
	var releaseToken func()
	loaded.WriteToken, releaseToken, tokenErr = holdToken(loaded.Settings)
	defer releaseToken()
	s := &service{settings: config.NewLive(loaded.Settings), board: state.New(loaded.Game.TeamID)}
	log, stopLog := logging.New(logging.Options{Settings: s.settings, Moment: s.board.Moment, Out: cmd.ErrOrStderr()})
	defer stopLog()
	s.log, s.systemd = log.Named("service"), systemd.Notifier{Log: log.Named("systemd")}
	s.logStart(loaded, dryRun)
	if tokenErr != nil {
		s.log.Warn("token_not_saved", zap.Error(tokenErr), zap.String("fix", "make DATA_DIR writable, or set HTTP_TOKEN"))
	}
	defer startTracing(loaded.Settings, log)()

	options := daemon.Options{
		Settings: s.settings, Board: s.board, Log: log, DryRun: dryRun, Version: buildVersion(),
		Loaded: loaded, Accepted: func(reloaded *config.Loaded) {
			start.keep(reloaded, s.log)
			s.reopenRecording()
		},
	}
	if record != "" {
		s.recording = &recording{path: record}
		if err := s.recording.reopen(); err != nil {
			return s.fail(err, exitSettings)
		}
		defer s.recording.replace(nil)
		options.Record = s.recording
	}
	if s.daemon, err = daemon.New(options); err != nil {
		return s.fail(err, exitSettings) // it has contacted nothing yet
	}
	if start.refused != nil {
		s.daemon.Control().RunningOnLastGood(start.refused)
	}
	start.keep(loaded, s.log)
	go s.printLink(cmd.Context(), cmd.OutOrStdout())
	if err := s.serve(cmd.Context(), signals); err != nil {
		return s.fail(err, exitCode(err))
	}
	s.log.Info("stopped")
	return nil
}

// holdToken keeps the secret for writes over HTTP, unless HTTP_TOKEN does its job.
func holdToken(settings config.Settings) (token config.Secret, release func(), err error) {
	if settings.HTTPAddr == "" || settings.HTTPToken != "" {
		return "", func() {}, nil
	}
	return control.HoldToken(settings.DataDir)
}

// fail puts the last word in the log, so that every line of it stays JSON.
func (s *service) fail(err error, code int) error {
	s.log.Error("exiting", zap.Error(err), zap.Int("exit_code", code))
	return &exitError{error: err, code: code, reported: true}
}

func startTracing(settings config.Settings, log *zap.Logger) (stop func()) {
	return tracing.Start(tracing.Options{Version: buildVersion(), TeamID: settings.Game.TeamID, Redact: settings.Redactor().Replace, Log: log})
}
