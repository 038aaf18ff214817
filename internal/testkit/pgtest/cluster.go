package pgtest

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
)

// create makes a cluster and starts it. The caller removes it.
func create(t testing.TB) *Server {
	t.Helper()
	server := &Server{bin: binaries(t)}
	// Not t.TempDir: a socket's path must be short, and its owner may not be us.
	dir, err := os.MkdirTemp("/tmp", "cucina-pg-")
	if err != nil {
		t.Fatal(err)
	}
	server.dir = dir
	started := false
	defer func() {
		if !started {
			server.remove()
		}
	}()

	if os.Geteuid() == 0 { // PostgreSQL will not run as root
		const nobody = 65534
		server.owner = &syscall.Credential{Uid: nobody, Gid: nobody}
		if err := os.Chown(dir, nobody, nobody); err != nil {
			t.Fatal(err)
		}
	}
	initdb := server.command(filepath.Join(server.bin, "initdb"), "-D", "data", "-U", "cucina", "-A", "trust",
		"-E", "UTF8", "--no-locale", "--no-sync", "--wal-segsize=1")
	initdb.Env = append(os.Environ(), "TZ=UTC") // spares it a search of every time zone
	if output, err := initdb.CombinedOutput(); err != nil {
		t.Fatalf("initdb: %v\n%s", err, output)
	}
	server.Start(t)
	started = true
	return server
}

// binaries finds the folder of the server's programs, or ends the test.
func binaries(t testing.TB) string {
	t.Helper()
	if debian, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb"); len(debian) > 0 {
		return filepath.Dir(debian[len(debian)-1])
	}
	if initdb, err := exec.LookPath("initdb"); err == nil {
		return filepath.Dir(initdb)
	}
	const missing = "PostgreSQL is not installed: initdb is neither in /usr/lib/postgresql/*/bin nor on PATH"
	if os.Getenv("CUCINA_REQUIRE_ALL") != "" {
		t.Fatal(missing)
	}
	t.Skip("SKIPPED: " + missing)
	return ""
}
