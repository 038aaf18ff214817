package systemd_test

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/brigata-di-cucina/cucina/internal/platform/systemd"
	"github.com/brigata-di-cucina/cucina/internal/testkit/notifytest"
)

func listen(t *testing.T) *notifytest.Socket {
	socket := notifytest.Listen(t)
	t.Setenv("NOTIFY_SOCKET", socket.Path)
	t.Setenv("WATCHDOG_USEC", "8000")
	t.Setenv("WATCHDOG_PID", "")
	return socket
}

func watch(t *testing.T, log *zap.Logger, status func() string, progress func() error) {
	var running sync.WaitGroup
	running.Go(func() { systemd.Notifier{Log: log}.Watch(t.Context(), status, progress) })
	t.Cleanup(running.Wait)
}

func TestTheLifeCycleIsAnnounced(t *testing.T) {
	socket := listen(t)
	notifier := systemd.Notifier{Log: zap.NewNop()}
	notifier.Ready()
	notifier.Reloading()
	notifier.Ready()
	notifier.Stopping(time.Minute)

	got := socket.Await(t, "EXTEND_TIMEOUT_USEC=75000000")
	if want := []string{"READY=1", "RELOADING=1", "READY=1", "STOPPING=1"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheWatchdogIsFedOnlyDuringProgress(t *testing.T) {
	socket := listen(t)
	core, logs := observer.New(zap.WarnLevel)
	var ticks atomic.Int64
	watch(t, zap.New(core), func() string { return fmt.Sprint("tick ", ticks.Add(1)) }, func() error {
		if tick := ticks.Load(); tick >= 3 && tick < 8 {
			return errors.New("chef is stuck")
		}
		return nil
	})

	if before := socket.Await(t, "STATUS=tick 3; chef is stuck"); !slices.Contains(before, "WATCHDOG=1") {
		t.Errorf("not fed during progress: %q", before)
	}
	if during := socket.Await(t, "STATUS=tick 8"); slices.Contains(during, "WATCHDOG=1") {
		t.Errorf("fed while stuck: %q", during)
	}
	socket.Await(t, "WATCHDOG=1")
	if n := logs.FilterMessage("watchdog_withheld").Len(); n != 1 {
		t.Errorf("one stall was logged %d times", n)
	}
}

func TestAStatusIsSentOnceAndOnOneLine(t *testing.T) {
	socket := listen(t)
	watch(t, zap.NewNop(), func() string { return "turn 1\nREADY=1" }, func() error { return nil })

	socket.Await(t, "STATUS=turn 1 READY=1")
	for range 3 {
		if between := socket.Await(t, "WATCHDOG=1"); len(between) > 0 {
			t.Errorf("sent %q with nothing changed", between)
		}
	}
}
