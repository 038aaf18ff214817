package config

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// withheld stands for a value that the copy in the data folder leaves out.
const withheld = "***"

// LastGood keeps a copy of the env file as it was last accepted, so that a bad
// edit cannot keep a crashed daemon down. A clean stop removes the copy, so
// one that is found at a start means a crash.
//
// The copy in the data folder has no secret, nor an address that one is sent
// to. A whole copy goes only to systemd's RUNTIME_DIRECTORY, which is in memory
// and private to the service.
type LastGood struct {
	lock           *flock.Flock
	onDisk, inFull string // inFull is empty outside systemd
}

// ClaimLastGood takes charge of the copy of l's env file. It fails while
// another daemon runs from that file, since the copy is that daemon's.
func ClaimLastGood(l *Loaded) (*LastGood, error) {
	envFile, err := filepath.Abs(l.source.path())
	if err == nil {
		err = os.MkdirAll(l.DataDir, 0o700)
	}
	if err != nil {
		return nil, err
	}
	name := fmt.Sprintf("last-good-%.4x", sha256.Sum256([]byte(envFile)))
	g := &LastGood{lock: flock.New(filepath.Join(l.DataDir, name+".lock")), onDisk: filepath.Join(l.DataDir, name+".env")}
	if dirs := filepath.SplitList(os.Getenv("RUNTIME_DIRECTORY")); len(dirs) > 0 {
		g.inFull = filepath.Join(dirs[0], name+".env")
	}
	if held, err := g.lock.TryLock(); err != nil {
		return nil, err
	} else if !held {
		return nil, errors.New("another daemon runs from this env file")
	}
	return g, nil
}

// Save replaces the copy with the env file that l was read from.
func (g *LastGood) Save(l *Loaded) error {
	const comment = "The env file as it was last accepted, for a start after a crash. Do not edit it."
	full, public := map[string]string{}, map[string]string{}
	for name, line := range l.file {
		full[line.name], public[line.name] = line.text, line.text
		if d, known := lookup(name); line.text != "" && (d.sensitive || !known) {
			public[line.name] = withheld
		}
	}
	err := writeEnvFile(g.onDisk, comment, public)
	if g.inFull != "" {
		err = errors.Join(err, writeEnvFile(g.inFull, comment, full))
	}
	return err
}

// Load reads the copy in place of the env file that refused was read from.
// What the copy leaves out must still be in that file.
func (g *LastGood) Load(refused *Loaded, source Source) (*Loaded, error) {
	saved, err := readFileLayer(g.inFull)
	if err != nil {
		if saved, err = readFileLayer(g.onDisk); err != nil {
			return nil, err
		}
	}
	for name, line := range saved.lines {
		line.origin = "last good settings"
		if line.text == withheld {
			if line = refused.file[name]; line.text == "" {
				return nil, fmt.Errorf("%s is kept only in the env file, where it cannot be read", name)
			}
		}
		saved.lines[name] = line
	}
	return load(source, saved)
}

// Release lets another daemon claim the copy. Unless this one has crashed, it removes the copy first.
func (g *LastGood) Release(crashed bool) {
	if !crashed {
		_, _ = os.Remove(g.onDisk), os.Remove(g.inFull) // either may be absent
	}
	_ = g.lock.Close()
}
