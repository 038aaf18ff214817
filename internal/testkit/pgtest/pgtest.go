// Package pgtest gives tests a private PostgreSQL, which listens only on a
// socket in its own folder and leaves nothing behind.
package pgtest

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
)

// Server is one PostgreSQL cluster.
type Server struct {
	bin, dir  string
	owner     *syscall.Credential // nil unless the tests run as root
	databases atomic.Int64

	lifeline *os.File // closing it stops the server
	process  *exec.Cmd
}

// New starts a server for one test, which may stop and start it. It skips the
// test where PostgreSQL is not installed.
func New(t testing.TB) *Server {
	t.Helper()
	server := create(t)
	t.Cleanup(server.remove)
	return server
}

var shared struct {
	sync.Mutex
	server *Server
	users  int
}

// URL returns the address of an empty database, on a server that is shared
// with the tests running at the same time.
func URL(t testing.TB) string {
	t.Helper()
	return share(t).NewDatabase(t)
}

func share(t testing.TB) *Server {
	t.Helper()
	shared.Lock()
	defer shared.Unlock()
	if shared.users == 0 {
		shared.server = create(t)
	}
	shared.users++
	t.Cleanup(func() {
		shared.Lock()
		defer shared.Unlock()
		if shared.users--; shared.users == 0 {
			shared.server.remove()
		}
	})
	return shared.server
}

// NewDatabase creates an empty database and returns its address.
func (s *Server) NewDatabase(t testing.TB) string {
	t.Helper()
	name := fmt.Sprintf("test%d", s.databases.Add(1))
	if err := s.exec("CREATE DATABASE " + name); err != nil {
		t.Fatalf("create a PostgreSQL database: %v", err)
	}
	return s.url(name)
}

func (s *Server) url(database string) string {
	return "postgres://cucina@/" + database + "?sslmode=disable&port=5432&host=" + url.QueryEscape(s.dir)
}

func (s *Server) exec(statement string) error {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	conn, err := pgx.Connect(ctx, s.url("postgres"))
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, statement)
	return err
}

// watchdog runs the server until its own standard input closes. The kernel
// closes that if the tests die, and then the folder goes too.
const watchdog = `"$@" >>log 2>&1 & read -r order; kill -INT $!; wait; [ "$order" = keep ] || rm -rf "$PWD"`

// Start starts a stopped server, and waits until it answers.
func (s *Server) Start(t testing.TB) {
	t.Helper()
	input, lifeline, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer input.Close()
	process := s.command("/bin/sh", "-c", watchdog, "sh", filepath.Join(s.bin, "postgres"), "-D", "data", "-k", s.dir, "-p", "5432",
		"-c", "listen_addresses=", "-c", "fsync=off", "-c", "full_page_writes=off", "-c", "shared_buffers=16MB", "-c", "autovacuum=off", "-c", "jit=off")
	process.Stdin = input
	if err := process.Start(); err != nil {
		t.Fatalf("start PostgreSQL: %v", err)
	}
	s.process, s.lifeline = process, lifeline
	for deadline := time.Now().Add(time.Minute); s.exec("SELECT 1") != nil; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			log, _ := os.ReadFile(filepath.Join(s.dir, "log"))
			t.Fatalf("PostgreSQL did not start:\n%s", log)
		}
	}
}

// Stop shuts the server down, dropping its connections and keeping its data.
func (s *Server) Stop() {
	if s.process == nil {
		return
	}
	_, _ = s.lifeline.WriteString("keep\n")
	_ = s.lifeline.Close()
	_ = s.process.Wait()
	s.process = nil
}

func (s *Server) remove() {
	s.Stop()
	_ = os.RemoveAll(s.dir)
}

func (s *Server) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Dir = s.dir
	// In a group of its own, the watchdog outlives a Ctrl-C and can clean up.
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: s.owner, Setpgid: true}
	return cmd
}
