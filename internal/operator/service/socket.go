package service

import (
	"context"
	"net"
	"net/http"
	"time"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/operator/control"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/platform/wait"
	"github.com/brigata-di-cucina/cucina/internal/play/daemon"
)

const socketPoll = 200 * time.Millisecond

// ServeSocket answers other commands until ctx ends. Daemons of one game may
// share a data folder: the one that plays takes the socket, and a standby has it
// only while nobody else answers there.
func ServeSocket(ctx context.Context, d *daemon.Daemon, settings config.Settings, log *zap.Logger) {
	complaints, _ := zap.NewStdLogAt(log, zap.DebugLevel) // fails only for an unknown level
	server := &http.Server{
		Handler: d.SocketHandler(), ReadTimeout: 10 * time.Second, ErrorLog: complaints,
		BaseContext: func(net.Listener) context.Context { return ctx },
	}
	context.AfterFunc(ctx, func() { _ = server.Close() })

	// claim reports whether there is nothing left to try.
	claim := func() bool {
		playing := d.Playing()
		if !playing && control.SocketAnswers(ctx, settings) {
			return false
		}
		listener, err := control.Listen(settings)
		if err != nil {
			log.Warn("socket_unavailable", zap.Error(err), zap.String("fix", "commands will use HTTP_ADDR; or make DATA_DIR writable"))
			return true
		}
		go func() { _ = server.Serve(listener) }() // it ends with ctx
		return playing
	}
	// The first try is over before systemd hears that we are ready.
	if done := claim(); !done {
		go func() {
			for !done && wait.Sleep(ctx, socketPoll) == nil {
				done = claim()
			}
		}()
	}
}
