package store

import (
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"
)

// ExportFile is Export to a file, compressed if its name ends in .gz. A failure leaves
// neither half a file nor a spoilt earlier one. Only force replaces what is no export.
func (s *Store) ExportFile(ctx context.Context, match, path string, force bool) (done Transfer, err error) {
	compress := strings.HasSuffix(strings.ToLower(path), ".gz")
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if err := checkReplaceable(path, force); err != nil {
		return done, err
	}
	file, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)))
	if err != nil {
		return done, fmt.Errorf("write %s: %w", path, errors.Unwrap(err))
	}
	defer func() { _ = file.Cleanup() }() // does nothing once the file is in place

	if compress {
		zipped := gzip.NewWriter(file)
		if done, err = s.Export(ctx, match, zipped); err == nil {
			err = zipped.Close()
		}
	} else {
		done, err = s.Export(ctx, match, file)
	}
	if err != nil {
		return done, err
	}
	return done, file.CloseAtomicallyReplace()
}

// checkReplaceable keeps a slip of the hand from destroying a database or a
// settings file.
func checkReplaceable(path string, force bool) error {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, os.ErrNotExist):
		return nil
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is not a regular file: name a file, or - for standard output", path)
	case force || info.Size() == 0:
		return nil
	}
	old, err := os.Open(path)
	if err != nil {
		return err
	}
	defer old.Close()
	if !IsMatchFile(old) {
		return fmt.Errorf("%s exists and is not an export: choose another name, or give --force to replace it", path)
	}
	return nil
}
