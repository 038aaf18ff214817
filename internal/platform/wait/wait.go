// Package wait holds the program's one way to pause, and its one reading of how
// long a server asked for.
package wait

import (
	"context"
	"net/http"
	"strconv"
	"time"
)

// Sleep pauses for d. It returns ctx's error if that ends first.
func Sleep(ctx context.Context, d time.Duration) error {
	if d <= 0 {
		return ctx.Err()
	}
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// RetryAfter reads a reply's Retry-After header, in seconds or as a date. The
// result is at most limit, and zero if the server asked for no pause.
func RetryAfter(header http.Header, limit time.Duration) time.Duration {
	text := header.Get("Retry-After")
	if date, err := http.ParseTime(text); err == nil {
		return max(0, min(time.Until(date), limit))
	}
	if seconds, err := strconv.ParseFloat(text, 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, limit.Seconds()) * float64(time.Second))
	}
	return 0
}
