package control

import (
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"github.com/brigata-di-cucina/cucina/internal/platform/config"
)

// tokenFile holds the secret that a write over HTTP needs when HTTP_TOKEN is not
// set. It outlives the daemon, so that an open page does too.
const tokenFile = "http-token"

// HoldToken gives the settings the data folder's secret, and makes one if there is none.
// Until release is called, the owner's commands may send it to HTTP_ADDR.
func HoldToken(s *config.Settings) (release func(), err error) {
	path := filepath.Join(s.DataDir, tokenFile)
	lock := flock.New(path)
	release = func() { _ = lock.Close() }
	if s.HTTPAddr == "" || s.HTTPToken != "" {
		return release, nil
	}
	if err := os.MkdirAll(s.DataDir, 0o700); err != nil {
		return release, err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return release, err
	}
	if readToken(path) == "" {
		_, err = file.WriteString(rand.Text() + "\n")
	}
	s.WriteToken = readToken(path)
	return release, errors.Join(err, file.Close(), lock.RLock())
}

// readToken takes the first word, since two daemons that start together may each add one.
func readToken(path string) config.Secret {
	content, _ := os.ReadFile(path)
	if words := strings.Fields(string(content)); len(words) > 0 {
		return config.Secret(words[0])
	}
	return ""
}

// heldToken returns the secret only while a daemon of ours holds it. At any other
// time, whoever listens at HTTP_ADDR is somebody else.
func heldToken(dataDir string) config.Secret {
	path := filepath.Join(dataDir, tokenFile)
	lock := flock.New(path, flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	if free, err := lock.TryLock(); free || err != nil {
		return ""
	}
	return readToken(path)
}
