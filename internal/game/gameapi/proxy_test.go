package gameapi

import (
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
)

// tlsProxy stands before a game on loopback. It speaks HTTP/2, and compresses
// whatever it may, without flushing.
type tlsProxy struct {
	net.Listener
	era atomic.Int64 // a connection of an earlier era is dead, and does not say so
}

func (p *tlsProxy) Accept() (net.Conn, error) {
	connection, err := p.Listener.Accept()
	return mortal{connection, p, p.era.Load()}, err
}

type mortal struct {
	net.Conn
	proxy *tlsProxy
	era   int64
}

func (m mortal) Write(p []byte) (int, error) {
	if m.era < m.proxy.era.Load() {
		return len(p), nil
	}
	return m.Conn.Write(p)
}

type compressed struct {
	http.ResponseWriter
	body io.Writer
}

func (c compressed) Write(p []byte) (int, error) { return c.body.Write(p) }
func (c compressed) Unwrap() http.ResponseWriter { return c.ResponseWriter }

func behindProxy(t *testing.T, handler http.HandlerFunc) (*Client, *tlsProxy) {
	origin := httptest.NewServer(handler)
	t.Cleanup(origin.Close)
	target, _ := url.Parse(origin.URL)
	forward := httputil.NewSingleHostReverseProxy(target)
	front := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.ProtoMajor != 2 {
			t.Errorf("the client spoke %s", r.Proto)
		}
		if strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
			w.Header().Set("Content-Encoding", "gzip")
			body := gzip.NewWriter(w)
			defer body.Close()
			w = compressed{w, body}
		}
		forward.ServeHTTP(w, r)
	}))
	proxy := &tlsProxy{Listener: front.Listener}
	front.Listener, front.EnableHTTP2 = proxy, true
	front.StartTLS()
	t.Cleanup(func() {
		front.CloseClientConnections()
		front.Close()
	})
	settings := config.Game{BaseURL: front.URL, TeamID: 4, APIKey: testKey, Speed: 100}
	network := newTransport(settings)
	network.TLSClientConfig = front.Client().Transport.(*http.Transport).TLSClientConfig
	return New(Options{Game: settings, Transport: network}), proxy
}

func TestTheStreamPassesACompressingProxyAndOutlivesADeadConnection(t *testing.T) {
	t.Parallel()
	client, proxy := behindProxy(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprintln(w, started)
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	_ = client.Listen(ctx, Listener{Event: func(game.Event) {
		if proxy.era.Add(1) == 2 {
			cancel()
		}
	}})
	if heard := proxy.era.Load(); heard != 2 {
		t.Errorf("heard %d events, want one before the connection died and one after", heard)
	}
}
