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
	server.dir, server.owner = socketDir(t)
	started := false
	defer func() {
		if !started {
			server.remove()
		}
	}()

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

// socketDir makes a folder for a server, and says whom to run it as. It is not
// t.TempDir: a socket's path must be short, and its owner may not be us.
func socketDir(t testing.TB) (dir string, owner *syscall.Credential) {
	t.Helper()
	dir, err := os.MkdirTemp("/tmp", "cucina-pg-")
	if err == nil && os.Geteuid() == 0 { // the servers will not run as root
		const nobody = 65534
		owner, err = &syscall.Credential{Uid: nobody, Gid: nobody}, os.Chown(dir, nobody, nobody)
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir, owner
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
	skipWithout(t, "PostgreSQL is not installed: initdb is neither in /usr/lib/postgresql/*/bin nor on PATH")
	return ""
}

func skipWithout(t testing.TB, missing string) {
	t.Helper()
	if os.Getenv("CUCINA_REQUIRE_ALL") != "" {
		t.Fatal(missing)
	}
	t.Skip("SKIPPED: " + missing)
}
