package console

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"net"
	"net/http"
	"net/url"
	"time"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/operator/console/access"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/platform/wait"
)

const listenAgainAfter = time.Second

// processToken stands in when the data folder could not keep a secret.
var processToken = config.Secret(rand.Text())

// Serve answers HTTP on HTTP_ADDR until ctx ends. With no address it only
// waits. A port that cannot be had is a warning, and is tried again: whoever
// holds it may be the daemon that this one is about to replace.
func (c *Console) Serve(ctx context.Context) error {
	c.recall(ctx)
	settings := c.options.Settings.Get()
	if settings.HTTPAddr == "" {
		<-ctx.Done()
		return nil
	}
	listener := c.listen(ctx, settings.HTTPAddr)
	if listener == nil {
		return nil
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

// listen returns nil if ctx ends first.
func (c *Console) listen(ctx context.Context, address string) net.Listener {
	for warned := false; ; warned = true {
		listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
		if err == nil {
			return listener
		}
		if !warned && ctx.Err() == nil {
			c.log.Warn("console_unavailable", zap.Error(err),
				zap.String("fix", "play goes on, and the address is tried until it is free; or change HTTP_ADDR"))
		}
		if wait.Sleep(ctx, listenAgainAfter) != nil {
			return nil
		}
	}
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
