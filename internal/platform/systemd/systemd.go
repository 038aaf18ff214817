// Package systemd tells the service manager how the daemon is doing: ready,
// reloading, stopping, a status line, and the watchdog. Outside systemd it
// sends nothing.
package systemd

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/coreos/go-systemd/v22/daemon"
	"go.uber.org/zap"
)

const (
	statusPeriod = time.Second
	// exitTime is what flushing and closing may take after the grace period.
	exitTime = 15 * time.Second
)

// Notifier speaks the notify protocol on NOTIFY_SOCKET.
type Notifier struct {
	Log *zap.Logger
}

// Ready says that the daemon has started, or has finished a reload.
func (n Notifier) Ready() { n.send(daemon.SdNotifyReady) }

// Reloading says that a reload has begun. Ready ends it, even a refused one.
func (n Notifier) Reloading() { n.send(daemon.SdNotifyReloading) }

// Stopping asks for time to serve what is cooking, which may be more than the
// unit's TimeoutStopSec.
func (n Notifier) Stopping(grace time.Duration) {
	n.send(daemon.SdNotifyStopping, fmt.Sprintf("EXTEND_TIMEOUT_USEC=%d", (grace+exitTime).Microseconds()))
}

// Watch keeps the status line up to date until ctx ends, and feeds the watchdog
// for as long as progress returns nil.
func (n Notifier) Watch(ctx context.Context, status func() string, progress func() error) {
	period := statusPeriod
	watchdog, err := daemon.SdWatchdogEnabled(false)
	if err != nil {
		n.Log.Warn("watchdog_unusable", zap.Error(err))
	}
	if watchdog > 0 {
		period = min(period, max(watchdog/4, time.Millisecond))
	}
	ticker := time.NewTicker(period)
	defer ticker.Stop()

	shown, starving := "", false
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		line, stuck := status(), progress()
		if stuck != nil {
			line += "; " + stuck.Error()
		}
		if line != shown {
			// A line break would start another field of the protocol.
			n.send("STATUS=" + strings.Join(strings.Fields(line), " "))
			shown = line
		}
		if watchdog == 0 {
			continue
		}
		if stuck == nil {
			n.send(daemon.SdNotifyWatchdog)
		} else if !starving {
			n.Log.Warn("watchdog_withheld", zap.Error(stuck), zap.Duration("restart_in", watchdog))
		}
		starving = stuck != nil
	}
}

func (n Notifier) send(fields ...string) {
	if _, err := daemon.SdNotify(false, strings.Join(fields, "\n")); err != nil {
		n.Log.Debug("notify_failed", zap.Error(err))
	}
}
