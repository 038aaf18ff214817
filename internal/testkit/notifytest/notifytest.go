// Package notifytest is systemd's end of the notify protocol, on a real socket.
package notifytest

import (
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

// patience is only ever used up by a test that fails.
const patience = time.Minute

// Socket collects what is sent to Path, which goes in NOTIFY_SOCKET.
type Socket struct {
	Path   string
	fields chan string
}

// Listen opens a socket until the test ends.
func Listen(t testing.TB) *Socket {
	t.Helper()
	dir, err := os.MkdirTemp("", "notify") // t.TempDir can be too long for a socket's name
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(dir) })
	s := &Socket{Path: filepath.Join(dir, "s"), fields: make(chan string, 1<<16)}
	conn, err := net.ListenPacket("unixgram", s.Path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	go s.read(conn)
	return s
}

func (s *Socket) read(conn net.PacketConn) {
	datagram := make([]byte, 4096)
	for {
		n, _, err := conn.ReadFrom(datagram)
		if err != nil {
			return
		}
		for field := range strings.SplitSeq(string(datagram[:n]), "\n") {
			s.fields <- field
		}
	}
}

// Await reads up to the next field that the pattern matches whole, and returns
// the fields that came before it.
func (s *Socket) Await(t testing.TB, pattern string) (before []string) {
	t.Helper()
	wanted, deadline := regexp.MustCompile("^(?:"+pattern+")$"), time.After(patience)
	for {
		select {
		case field := <-s.fields:
			if wanted.MatchString(field) {
				return before
			}
			before = append(before, field)
		case <-deadline:
			t.Fatalf("systemd was never told %s; the last that it heard: %q", pattern, before[max(0, len(before)-20):])
		}
	}
}
