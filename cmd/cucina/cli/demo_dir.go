package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/brigata-di-cucina/cucina/internal/operator/control"
	"github.com/brigata-di-cucina/cucina/internal/store"
)

// claimDemoDir empties the demos' folder for this one: another demo's
// checkpoint and blog would pass for its own. If the folder cannot be had, the
// demo plays in a temporary one.
func claimDemoDir(dir string) (claimed string, release func(), err error) {
	lock := flock.New(filepath.Join(dir, "demo.lock"))
	if err = emptyDemoDir(dir, lock); err == nil {
		return dir, func() { _ = lock.Close() }, nil
	}
	_ = lock.Close()
	warn(fmt.Errorf("this demo's records will not be kept: %w", err))
	dir, err = os.MkdirTemp("", "cucina-demo-")
	return dir, func() { _ = os.RemoveAll(dir) }, err
}

func emptyDemoDir(dir string, lock *flock.Flock) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	if held, err := lock.TryLock(); err != nil {
		return err
	} else if !held {
		return fmt.Errorf("another demo is using %s", dir)
	}
	database := filepath.Join(dir, store.FileName)
	files := []string{database, database + "-wal", database + "-shm"}
	overrides, _ := fs.Glob(os.DirFS(dir), control.FilePattern) // it fails only for a bad pattern
	for _, name := range overrides {
		files = append(files, filepath.Join(dir, name))
	}
	for _, file := range files {
		if err := os.Remove(file); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
