package pgtest

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"net"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

// Proxy stands between a client and the server, on loopback, as a network would.
type Proxy struct {
	URL string // of the same database, through the proxy

	latency    time.Duration
	roundTrips atomic.Int64
	generation atomic.Int64 // connections of an earlier one are silent
	cutWrite   atomic.Bool
}

// NewProxy starts a proxy to the database at url, which adds latency to each round trip.
func NewProxy(t testing.TB, url string, latency time.Duration) *Proxy {
	t.Helper()
	config, err := pgconn.ParseConfig(url)
	if err != nil {
		t.Fatal(err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	p := &Proxy{URL: fmt.Sprintf("postgres://cucina@%s/%s?sslmode=disable", listener.Addr(), config.Database), latency: latency}
	var accepting, relaying sync.WaitGroup
	var open []net.Conn
	network, address := pgconn.NetworkAddress(config.Host, config.Port)
	accepting.Go(func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			open = append(open, client)
			if server, err := net.Dial(network, address); err == nil {
				open = append(open, server)
				p.relay(&relaying, client, server)
			}
		}
	})
	t.Cleanup(func() {
		_ = listener.Close()
		accepting.Wait()
		for _, conn := range open {
			_ = conn.Close()
		}
		relaying.Wait()
	})
	return p
}

// RoundTrips counts the times that clients have asked for an answer.
func (p *Proxy) RoundTrips() int { return int(p.roundTrips.Load()) }

// Silence kills the open connections without telling either end, so the server
// keeps their sessions. Later connections work.
func (p *Proxy) Silence() { p.generation.Add(1) }

// SilenceMidWrite calls Silence just after the next statement has been passed on,
// and before the end of its batch.
func (p *Proxy) SilenceMidWrite() { p.cutWrite.Store(true) }

func (p *Proxy) relay(relaying *sync.WaitGroup, client, server net.Conn) {
	born := p.generation.Load()
	alive := func() bool { return p.generation.Load() == born }
	type packet struct {
		bytes []byte
		due   time.Time
	}
	inFlight := make(chan packet, 1<<15)
	relaying.Go(func() {
		defer close(inFlight)
		messages := bufio.NewReader(client)
		// The first message has a length but no type.
		for message, err := readMessage(messages, 0); err == nil; message, err = readMessage(messages, 1) {
			if message[0] == 'S' || message[0] == 'Q' { // Sync, and a simple Query
				p.roundTrips.Add(1)
			}
			if alive() {
				inFlight <- packet{message, time.Now().Add(p.latency)}
			}
			if message[0] == 'E' && p.cutWrite.CompareAndSwap(true, false) { // Execute
				p.Silence()
			}
		}
	})
	relaying.Go(func() {
		for packet := range inFlight {
			time.Sleep(time.Until(packet.due))
			_, _ = server.Write(packet.bytes)
		}
		if alive() {
			_ = server.Close()
		}
	})
	relaying.Go(func() {
		buffer := make([]byte, 32<<10)
		for n, err := server.Read(buffer); err == nil && alive(); n, err = server.Read(buffer) {
			_, _ = client.Write(buffer[:n])
		}
		if alive() {
			_ = client.Close()
		}
	})
}

func readMessage(r *bufio.Reader, typeBytes int) ([]byte, error) {
	header, err := r.Peek(typeBytes + 4)
	if err != nil {
		return nil, err
	}
	message := make([]byte, typeBytes+int(binary.BigEndian.Uint32(header[typeBytes:])))
	_, err = io.ReadFull(r, message)
	return message, err
}
