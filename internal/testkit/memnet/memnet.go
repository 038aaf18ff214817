// Package memnet serves real HTTP over in-memory connections, which
// testing/synctest can wait on as it cannot on sockets.
package memnet

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"sync"
	"testing"
)

// Network is a set of hosts and a way to reach them, and nothing else.
type Network struct {
	t testing.TB

	mu    sync.Mutex
	hosts map[string]*listener
}

// New returns a network with no hosts. Its connections end with the test.
func New(t testing.TB) *Network {
	return &Network{t: t, hosts: map[string]*listener{}}
}

// Serve puts a handler on the network, and returns its base URL.
func (n *Network) Serve(host string, handler http.Handler) string {
	l := &listener{connections: make(chan net.Conn), closed: make(chan struct{})}
	n.mu.Lock()
	n.hosts[host+":80"] = l
	n.mu.Unlock()

	server := &http.Server{Handler: handler}
	go server.Serve(l) //nolint:errcheck // it ends only when closed below
	n.t.Cleanup(func() { server.Close() })
	return "http://" + host
}

// Transport returns a new pool of connections to the network's hosts.
func (n *Network) Transport() *http.Transport {
	transport := &http.Transport{DialContext: n.dial, MaxIdleConnsPerHost: 128}
	n.t.Cleanup(transport.CloseIdleConnections)
	return transport
}

func (n *Network) dial(ctx context.Context, _, address string) (net.Conn, error) {
	n.mu.Lock()
	l := n.hosts[address]
	n.mu.Unlock()
	if l == nil {
		return nil, fmt.Errorf("dial %s: no such host in memory", address)
	}
	near, far := net.Pipe()
	select {
	case l.connections <- far:
		return near, nil
	case <-l.closed:
		return nil, net.ErrClosed
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

type listener struct {
	connections chan net.Conn
	closed      chan struct{}
	once        sync.Once
}

func (l *listener) Accept() (net.Conn, error) {
	select {
	case connection := <-l.connections:
		return connection, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l *listener) Close() error {
	l.once.Do(func() { close(l.closed) })
	return nil
}

func (l *listener) Addr() net.Addr { return &net.UnixAddr{Net: "memory", Name: "memory"} }
