package control

import (
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"

	"github.com/brigata-di-cucina/cucina/internal/platform/config"
)

// maxSocketPath is the longest path that a socket's address holds on every system.
const maxSocketPath = 103

// socketPath is where a game's daemon answers commands. Unlike HTTP_ADDR, the
// socket is there whatever the port, and cannot be another program's.
func socketPath(dataDir, tag string) string {
	return filepath.Join(dataDir, "control-"+tag+".sock")
}

// atSocket calls use with a short name for the socket at path. On Linux a long
// path is reached through its open folder.
func atSocket[T any](path string, use func(name string) (T, error)) (result T, err error) {
	if len(path) <= maxSocketPath {
		return use(path)
	}
	dir, err := os.Open(filepath.Dir(path))
	if err != nil {
		return result, err
	}
	defer dir.Close()
	return use(fmt.Sprintf("/proc/self/fd/%d/%s", dir.Fd(), filepath.Base(path)))
}

func dialSocket(ctx context.Context, path string) (net.Conn, error) {
	return atSocket(path, func(name string) (net.Conn, error) { return new(net.Dialer).DialContext(ctx, "unix", name) })
}

// SocketAnswers reports whether a daemon is listening on the game's socket.
func SocketAnswers(ctx context.Context, s config.Settings) bool {
	return answers(ctx, socketPath(s.DataDir, s.Game.Tag()))
}

func answers(ctx context.Context, path string) bool {
	conn, err := dialSocket(ctx, path)
	return err == nil && conn.Close() == nil
}

// Listen opens the game's socket, for this user alone, in place of any that
// was there. Closing it leaves the file, which may by then be a successor's.
func Listen(s config.Settings) (net.Listener, error) {
	if err := os.MkdirAll(s.DataDir, 0o700); err != nil {
		return nil, err
	}
	return atSocket(socketPath(s.DataDir, s.Game.Tag()), func(name string) (net.Listener, error) {
		_ = os.Remove(name) // if one is left, listening says so
		listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: name})
		if err != nil {
			return nil, err
		}
		listener.SetUnlinkOnClose(false)
		if err := os.Chmod(name, 0o600); err != nil {
			_ = listener.Close()
			return nil, err
		}
		return listener, nil
	})
}
