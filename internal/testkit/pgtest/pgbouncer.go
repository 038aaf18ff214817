package pgtest

import (
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

// PgBouncer starts the real pooler, in a pool_mode, before the database at
// address, and returns its own address. It skips the test where there is none.
func PgBouncer(t testing.TB, address, mode string) string {
	t.Helper()
	program, err := exec.LookPath("pgbouncer")
	if err != nil {
		program, err = exec.LookPath("/usr/sbin/pgbouncer")
	}
	if err != nil {
		skipWithout(t, "PgBouncer is not installed")
	}
	server, err := pgconn.ParseConfig(address)
	if err != nil {
		t.Fatal(err)
	}
	dir, owner := socketDir(t)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	settings := fmt.Sprintf("[databases]\n* = host=%s port=%d user=cucina\n[pgbouncer]\nunix_socket_dir = %s\nauth_type = any\npool_mode = %s\n",
		server.Host, server.Port, dir, mode)
	if err := os.WriteFile(filepath.Join(dir, "pgbouncer.ini"), []byte(settings), 0o644); err != nil {
		t.Fatal(err)
	}
	process := exec.CommandContext(t.Context(), program, filepath.Join(dir, "pgbouncer.ini"))
	process.SysProcAttr = &syscall.SysProcAttr{Credential: owner}
	if err := process.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = process.Wait() })
	network, address := pgconn.NetworkAddress(dir, 6432)
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if conn, err := net.Dial(network, address); err == nil {
			_ = conn.Close()
			return "postgres://cucina@/" + server.Database + "?sslmode=disable&port=6432&host=" + url.QueryEscape(dir)
		}
	}
	t.Fatal("PgBouncer did not start")
	return ""
}
