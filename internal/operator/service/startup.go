package service

import (
	"errors"
	"fmt"
	"io/fs"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/agents"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
)

// startup is the settings that the daemon starts on.
type startup struct {
	loaded   *config.Loaded
	refused  error            // why loaded is the last good settings, and not the env file
	lastGood *config.LastGood // nil if the copy is another daemon's, or cannot be kept
}

// loadStartup falls back on the last good settings if the env file or a prompt
// is bad and the daemon's last run ended in a crash.
func loadStartup(source config.Source) (startup, error) {
	source.NeedGame = true
	loaded, err := config.Load(source)
	refused := err
	if err == nil {
		refused = checkPrompts(loaded)
	}
	s := startup{loaded: loaded}
	if s.lastGood, _ = config.ClaimLastGood(loaded); s.lastGood == nil || refused == nil {
		return s, err
	}
	saved, unusable := s.lastGood.Load(loaded, source)
	if unusable != nil {
		if err != nil && !errors.Is(unusable, fs.ErrNotExist) {
			err = fmt.Errorf("%w\nThe last good settings cannot stand in: %w", err, unusable)
		}
		return s, err // daemon.New reports bad prompts
	}
	if checkPrompts(saved) != nil {
		saved.LLM.SoulsDir = ""
	}
	s.loaded, s.refused = saved, refused
	return s, nil
}

func checkPrompts(loaded *config.Loaded) error {
	_, err := agents.LoadSouls(loaded.LLM.SoulsDir)
	return err
}

// keepLastGood copies settings that were accepted, for a start after a crash.
func (s *service) keepLastGood(loaded *config.Loaded) {
	if s.lastGood == nil {
		return
	}
	if err := s.lastGood.Save(loaded); err != nil {
		s.log.Warn("last_good_not_saved", zap.Error(err))
	}
}

// releaseLastGood keeps the copy only after a failure that systemd answers with a restart.
func (s *service) releaseLastGood(err error) {
	if s.lastGood != nil {
		s.lastGood.Release(err != nil && ExitCode(err) == ExitFailure)
	}
}
