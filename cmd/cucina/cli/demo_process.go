package cli

import (
	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/operator/control"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/platform/tracing"
)

func holdToken(settings config.Settings) (token config.Secret, release func(), err error) {
	release, err = control.HoldToken(&settings)
	return settings.WriteToken, release, err
}

func startTracing(settings config.Settings, log *zap.Logger) (stop func()) {
	return tracing.Start(tracing.Options{Version: buildVersion(), TeamID: settings.Game.TeamID, Redact: settings.Redactor().Replace, Log: log})
}
