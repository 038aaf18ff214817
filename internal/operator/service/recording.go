package service

import (
	"fmt"
	"os"
	"sync"
)

// recording is the file of --record. It can be opened again, for a log rotator.
type recording struct {
	path string // empty if nothing is recorded

	mu   sync.Mutex
	file *os.File
}

// reopen leaves the old file in use if it fails. Appending keeps what was
// recorded before a restart, and the stream holds private messages.
func (r *recording) reopen() error {
	if r.path == "" {
		return nil
	}
	file, err := os.OpenFile(r.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return fmt.Errorf("--record: %w", err)
	}
	r.replace(file)
	return nil
}

func (r *recording) replace(file *os.File) {
	r.mu.Lock()
	defer r.mu.Unlock()
	_ = r.file.Close() // it may be nil, and nothing is buffered
	r.file = file
}

func (r *recording) Write(line []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.file.Write(line)
}
