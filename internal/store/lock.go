package store

import (
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/wait"
)

const (
	lockPoll = 400 * time.Millisecond
	// headStart is how long a standby leaves the lock alone once the database
	// is back, for the daemon that was playing to take it again.
	headStart = 5 * lockPoll
)

// ErrLockLost means that another daemon now holds the game's lock.
var ErrLockLost = errors.New("another daemon holds this game's lock")

// gameLock is a lock that ends with the process that holds it.
type gameLock interface {
	// try takes the lock, or checks that it is still ours. After an error the
	// lock is not held, and the next try starts afresh.
	try(ctx context.Context) (held bool, err error)
	release()
}

// Lock decides which of a game's daemons plays. Use it from one goroutine at a time.
type Lock struct {
	db   *Store
	lock gameLock
}

// Lock returns a game's lock, not yet taken.
func (s *Store) Lock(id game.ID) *Lock {
	key := fnv.New64a()
	key.Write([]byte(id))
	return &Lock{db: s, lock: s.dialect.gameLock(int64(key.Sum64() >> 1))}
}

// Try takes the lock if it is free. False with no error means that another
// daemon holds it; an error means that nobody can tell.
func (l *Lock) Try(ctx context.Context) (bool, error) {
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	held, err := l.lock.try(ctx)
	if err != nil {
		return false, fmt.Errorf("lock %s: %w", l.db, err)
	}
	return held, nil
}

// Wait stands by until the lock is ours, or ctx ends.
func (l *Lock) Wait(ctx context.Context) error {
	for outage := false; ; {
		held, err := l.Try(ctx)
		pause := lockPoll
		if held {
			if !outage {
				l.db.reconnect() // the last holder may have replaced a damaged file
				return nil
			}
			l.Release()
			pause = headStart
		}
		outage = err != nil
		if err := wait.Sleep(ctx, pause); err != nil {
			return err
		}
	}
}

// Keep holds the lock until ctx ends, and takes it as soon as it can after an
// outage. It returns ErrLockLost if another daemon got there first.
func (l *Lock) Keep(ctx context.Context) error {
	// One refusal proves nothing: the holder may be our own dropped session,
	// or a standby that is about to give way.
	const patience = 3
	for refusals := 0; refusals < patience; {
		if err := wait.Sleep(ctx, lockPoll); err != nil {
			return err
		}
		// Cancelling a check would drop the connection, and the lock with it.
		if held, err := l.Try(context.WithoutCancel(ctx)); held || err != nil {
			refusals = 0
		} else {
			refusals++
		}
	}
	return ErrLockLost
}

// Release gives the lock up, if it is held.
func (l *Lock) Release() { l.lock.release() }
