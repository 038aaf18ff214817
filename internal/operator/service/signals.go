package service

import (
	"context"
	"errors"
	"fmt"
	"os"
	"syscall"
	"time"

	"go.uber.org/zap"
	"golang.org/x/term"
)

const (
	// readyPatience lets a wrong key fail `systemctl start`, without holding it
	// up for a game that is not running yet.
	readyPatience = 3 * time.Second
	readyPoll     = 20 * time.Millisecond
)

// serve runs the daemon until it ends, and acts on signals meanwhile.
func (s *service) serve(ctx context.Context, signals <-chan os.Signal) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go s.systemd.Watch(ctx, s.status, s.daemon.Alive)
	go s.printLink(ctx)
	ServeSocket(ctx, s.daemon, s.settings.Get(), s.log)

	playing, stopPlaying := context.WithCancel(ctx)
	defer stopPlaying()
	ended := make(chan error, 1)
	go func() { ended <- s.daemon.Run(playing) }()

	began, starting := time.Now(), time.NewTicker(readyPoll)
	defer starting.Stop()
	for {
		select {
		case err := <-ended:
			return err
		case <-starting.C:
			if s.board.View().Connected || s.daemon.Standby() || time.Since(began) > readyPatience {
				starting.Stop()
				s.systemd.Ready()
			}
		case received := <-signals:
			switch stopping := playing.Err() != nil; {
			case received != syscall.SIGHUP && stopping:
				return Exit{errors.New("told twice to stop"), ExitSignal + int(received.(syscall.Signal))}
			case received != syscall.SIGHUP:
				starting.Stop()
				s.systemd.Stopping(s.settings.Get().ShutdownGrace)
				stopPlaying()
			case !stopping:
				s.reload()
			}
		}
	}
}

// status is the line that `systemctl status` shows.
func (s *service) status() string {
	view := s.board.View()
	line := fmt.Sprintf("turn %d, %s, balance %d", view.Turn, view.Phase, s.board.Balance())
	switch {
	case s.daemon.Standby():
		line = "standing by for another daemon"
	case !view.Connected:
		line = "waiting for the game to answer"
	case !view.Phase.Known():
		line = "connected, waiting for a turn"
	}
	if s.settings.Get().Paused {
		line += "; paused"
	}
	if s.daemon.Control().Refused() {
		line += "; the last reload was refused"
	}
	return line
}

// reload answers SIGHUP. Reload itself logs how it went.
func (s *service) reload() {
	s.systemd.Reloading()
	defer s.systemd.Ready()
	s.reopenRecording() // even if the env file is refused
	_, _ = s.daemon.Control().Reload()
}

func (s *service) reopenRecording() {
	if err := s.recording.reopen(); err != nil {
		s.log.Warn("recording_not_reopened", zap.Error(err))
	}
}

// printLink shows the dashboard's link to a person. It holds a secret, so it
// never goes to a file or the journal.
func (s *service) printLink(ctx context.Context) {
	if link, err := s.daemon.DashboardURL(ctx); err == nil && term.IsTerminal(int(os.Stdout.Fd())) {
		fmt.Println("Dashboard:", link)
	}
}
