package control

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/google/renameio/v2"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/store"
)

// What was set is kept twice, for each game. A file in the data folder outlives a
// crash while the database is down, and the database reaches a standby that has
// a folder of its own. Whoever reads both takes the newer copy of each setting.

// databasePatience is how long an edit, or the start of play, waits for the database.
const databasePatience = 2 * time.Second

// FilePattern matches the names of the files that keep what was set.
const FilePattern = "overrides-*"

func scheduleFile(s config.Settings) string {
	return filepath.Join(s.DataDir, "overrides-"+s.Game.Tag()+".json")
}

// releasedFile is where release 5d4c077 kept a team's overrides, whatever the
// server. The first game that is played from the folder takes them over.
func releasedFile(s config.Settings) string {
	return filepath.Join(s.DataDir, fmt.Sprintf("overrides-%d.env", s.Game.TeamID))
}

// readFiles returns the data folder's copy. No fault in it keeps the daemon from playing.
func readFiles(settings config.Settings) (saved schedule, problems []config.Problem) {
	if settings.DataDir == "" {
		return nil, nil
	}
	note := func(path string, err error) {
		if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
			problems = append(problems, config.Problem{Origin: path, Text: err.Error()})
		}
	}
	content, err := os.ReadFile(scheduleFile(settings))
	if err == nil {
		err = json.Unmarshal(content, &saved)
	}
	note(scheduleFile(settings), err)

	released, doubtful, err := config.ReadOverrides(releasedFile(settings))
	note(releasedFile(settings), err)
	if file, err := os.Stat(releasedFile(settings)); err == nil {
		for name, value := range released {
			saved = saved.merge(schedule{name: {file.ModTime().UnixMicro(), []override{{Value: value, Via: Terminal}}}})
		}
	}
	return saved, append(problems, doubtful...)
}

// writeFile replaces the data folder's copy in one step.
func writeFile(settings config.Settings, saved schedule) error {
	if settings.DataDir == "" {
		return errors.New("DATA_DIR is not set")
	}
	content, err := json.MarshalIndent(saved, "", "  ")
	if err := errors.Join(err, os.MkdirAll(settings.DataDir, 0o700)); err != nil {
		return err
	}
	if err := renameio.WriteFile(scheduleFile(settings), content, 0o600); err != nil {
		return err
	}
	if err := os.Rename(releasedFile(settings), releasedFile(settings)+".old"); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func readDatabase(ctx context.Context, db *store.Store, id game.ID) (saved schedule, err error) {
	rows, err := db.Overrides(ctx, id)
	for _, row := range rows {
		e := entry{Revision: row.Revision}
		if err := json.Unmarshal(row.Values, &e.Overrides); err != nil {
			return saved, fmt.Errorf("what was set for %s is damaged: %w", row.Setting, err)
		}
		saved = saved.merge(schedule{row.Setting: e})
	}
	return saved, err
}

// writeDatabase stores the entries that are newer than those stored.
func writeDatabase(ctx context.Context, db *store.Store, id game.ID, ours, stored schedule) error {
	var rows []store.Override
	for name, e := range ours {
		if e.Revision > stored[name].Revision {
			values, _ := json.Marshal(e.Overrides) // text and integers cannot fail
			rows = append(rows, store.Override{Game: id, Setting: name, Revision: e.Revision, Values: values})
		}
	}
	if len(rows) == 0 {
		return nil
	}
	return db.SaveOverrides(ctx, rows)
}

// LeftSet returns the values that a daemon on these settings would find set
// until they are unset. It writes nothing, and passes over a database that is down.
func LeftSet(ctx context.Context, settings config.Settings) (config.Overrides, []config.Problem) {
	saved, problems := readFiles(settings)
	if db, err := store.New(store.Options{URL: settings.DatabaseURL, Dir: settings.DataDir, ReadOnly: true}); err == nil {
		defer db.Close()
		ctx, cancel := context.WithTimeout(ctx, databasePatience)
		defer cancel()
		stored, _ := readDatabase(ctx, db, settings.Game.ID())
		saved = saved.merge(stored)
	}
	return saved.at(place{}), problems
}
