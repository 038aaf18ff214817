package actor

import (
	"context"
	"fmt"
	"math"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/thejerf/suture/v4"
	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/platform/wait"
)

// A part that fails is restarted at once the first time. The pause then doubles
// with each failure, until the part has run for a calm spell.
const (
	firstPause   = 25 * time.Millisecond
	longestPause = 5 * time.Second
	calmSpell    = time.Minute
)

// Supervise runs the parts until ctx ends, and restarts any that fails. The
// channel yields when all have stopped.
func Supervise(ctx context.Context, log *zap.Logger, parts ...suture.Service) <-chan error {
	supervisor := suture.New("crew", suture.Spec{
		FailureThreshold: math.MaxFloat64, // suture's own pause is fixed, and would hold up every part
		Timeout:          5 * time.Second,
		EventHook:        func(event suture.Event) { logEvent(log, event) },
	})
	for _, part := range parts {
		supervisor.Add(withPauses(part))
	}
	return supervisor.ServeBackground(ctx)
}

func withPauses(part suture.Service) suture.Service {
	pauses := backoff.ExponentialBackOff{InitialInterval: firstPause, Multiplier: 2, MaxInterval: longestPause}
	var pause time.Duration // the first restart is at once
	var began time.Time
	return Service(fmt.Sprint(part), func(ctx context.Context) error {
		if time.Since(began) > calmSpell {
			pause = 0
			pauses.Reset()
		}
		if err := wait.Sleep(ctx, pause); err != nil {
			return err
		}
		if !began.IsZero() {
			pause = pauses.NextBackOff()
		}
		began = time.Now()
		return part.Serve(ctx)
	})
}

func logEvent(log *zap.Logger, event suture.Event) {
	switch event := event.(type) {
	case suture.EventServiceTerminate:
		if event.Restarting || event.Err != nil {
			log.Error("restarting", zap.String("part", event.ServiceName), zap.Any("cause", event.Err))
		}
	case suture.EventServicePanic:
		log.Error("restarting", zap.String("part", event.ServiceName),
			zap.String("cause", event.PanicMsg), zap.String("stack", event.Stacktrace))
	case suture.EventStopTimeout:
		log.Warn("slow_to_stop", zap.String("part", event.ServiceName))
	}
}

// Service names a function for a supervisor to run.
func Service(name string, serve func(context.Context) error) suture.Service {
	return service{name, serve}
}

type service struct {
	name  string
	serve func(context.Context) error
}

func (s service) Serve(ctx context.Context) error { return s.serve(ctx) }
func (s service) String() string                  { return s.name }
