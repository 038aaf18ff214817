package console

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"net"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"
	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/operator/console/access"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
)

// processToken stands in when the data folder could not keep a secret.
var processToken = config.Secret(rand.Text())

// Serve answers HTTP on HTTP_ADDR until ctx ends. With no address it only
// waits. A port that cannot be had is a warning, and is tried again: whoever
// holds it may be the daemon that this one is about to replace.
func (c *Console) Serve(ctx context.Context) error {
	if q := c.currentMatch(); q.Match.ID != "" {
		recalling, cancel := context.WithTimeout(ctx, queryTimeout)
		c.monitor.Recall(recalling, q)
		cancel()
	}
	settings := c.options.Settings.Get()
	if settings.HTTPAddr == "" {
		<-ctx.Done()
		return nil
	}
	var warning sync.Once
	listener, err := backoff.Retry(ctx, func() (net.Listener, error) { return new(net.ListenConfig).Listen(ctx, "tcp", settings.HTTPAddr) },
		backoff.WithBackOff(backoff.NewConstantBackOff(time.Second)), backoff.WithMaxElapsedTime(0), backoff.WithNotify(func(err error, _ time.Duration) {
			warning.Do(func() {
				c.log.Warn("console_unavailable", zap.Error(err), zap.String("fix", "play goes on, and the address is tried until it is free; or change HTTP_ADDR"))
			})
		}))
	if err != nil {
		return nil // only the end of ctx stops the tries
	}
	address := listener.Addr().(*net.TCPAddr)
	rules := access.Rules{Remote: !address.IP.IsLoopback(), Token: settings.HTTPToken, WriteToken: cmp.Or(settings.WriteToken, processToken)}
	complaints, _ := zap.NewStdLogAt(c.log, zap.DebugLevel) // fails only for an unknown level
	server := &http.Server{
		Handler:        rules.Protect(c.routes()),
		BaseContext:    func(net.Listener) context.Context { return ctx },
		ReadTimeout:    10 * time.Second,
		WriteTimeout:   20 * time.Second,
		IdleTimeout:    time.Minute,
		MaxHeaderBytes: 64 << 10,
		ErrorLog:       complaints,
	}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()

	home := "http://" + address.String() + "/"
	c.log.Info("console_listening", zap.String("url", home)) // others can read the log, so it has no secret
	c.announce.Do(func() {
		if c.url = home; rules.Token == "" {
			c.url += "#token=" + url.PathEscape(rules.WriteToken.Reveal())
		}
		close(c.listening)
	})
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// URL waits until the console is listening, and returns the dashboard's link, which
// holds the secret that a change needs unless HTTP_TOKEN is set.
func (c *Console) URL(ctx context.Context) (string, error) {
	select {
	case <-c.listening:
		return c.url, nil
	case <-ctx.Done():
		return "", ctx.Err()
	}
}
