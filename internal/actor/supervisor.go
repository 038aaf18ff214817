package actor

import (
	"context"
	"time"

	"github.com/thejerf/suture/v4"
	"go.uber.org/zap"
)

// NewSupervisor returns a supervisor that restarts what fails: at once the
// first few times, and then after a pause.
func NewSupervisor(log *zap.Logger) *suture.Supervisor {
	return suture.New("crew", suture.Spec{
		FailureThreshold: 3,
		FailureBackoff:   time.Second,
		Timeout:          5 * time.Second,
		EventHook:        func(event suture.Event) { logEvent(log, event) },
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
