package contest

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2"
	"go.yaml.in/yaml/v3"

	"github.com/brigata-di-cucina/cucina/internal/arena"
	"github.com/brigata-di-cucina/cucina/internal/arena/server"
	"github.com/brigata-di-cucina/cucina/internal/arena/world"
)

const stateVersion = 1

// State is the file that a match goes on from. It holds the teams' keys.
type State struct {
	Version int    `json:"arena_state"`
	Seed    uint64 `json:"seed"`
	// Fingerprints tells this contest from another, part by part.
	Fingerprints map[string]string `json:"fingerprints"`
	Clients      []server.Client   `json:"clients"`
	// The addresses are kept so that ports that were picked at random stay the same.
	Addr     string       `json:"addr"`
	BlogAddr string       `json:"blog_addr"`
	Match    server.Saved `json:"match"`
}

// NewState describes a match as far as it has been played. It leaves out the script's
// later steps, so that an organiser can stop the arena, change those, and go on.
func NewState(setup arena.Setup, teams []Team, clients int, match server.Saved) State {
	played := setup.Rulebook
	played.Script = slices.DeleteFunc(slices.Clone(played.Script), func(step world.Step) bool { return step.Turn > match.Game.Turn })
	var spec any = setup.World
	if setup.Spec != nil { // a file's name may be spelt in many ways
		spec = setup.Spec
	}
	parts := map[string]any{
		"teams": []any{teams, clients}, "rules or script": played, "world": spec, "rivals": setup.Rivals, "recipes": setup.Recipes,
		"seats": setup.Seats, "customers": setup.Customers, "first turn": setup.FirstTurn,
	}
	s := State{Version: stateVersion, Seed: setup.Seed, Fingerprints: map[string]string{}, Match: match}
	for name, part := range parts {
		text, _ := yaml.Marshal(part) // it is plain data
		s.Fingerprints[name] = fmt.Sprintf("%x", sha256.Sum256(text))
	}
	return s
}

// ReadState reads a state file. The error is fs.ErrNotExist if there is none yet.
func ReadState(path string) (s State, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return s, err
	}
	if len(data) == 0 { // as mktemp or touch leaves it
		return s, os.ErrNotExist
	}
	if err := json.Unmarshal(data, &s); err != nil {
		return s, fmt.Errorf("it is not an arena's state, or it is damaged: %w", err)
	}
	if s.Version != stateVersion {
		return s, fmt.Errorf("it is not an arena's state of version %d", stateVersion)
	}
	return s, nil
}

// CheckSame says how the match that was saved differs from the one asked for, if it does.
func (s State) CheckSame(asked State) error {
	if s.Seed != asked.Seed {
		return fmt.Errorf("it was saved by a match with seed %d, not %d", s.Seed, asked.Seed)
	}
	for _, part := range slices.Sorted(maps.Keys(s.Fingerprints)) {
		if s.Fingerprints[part] != asked.Fingerprints[part] {
			return fmt.Errorf("it was saved by another contest, which differs in its %s (only the script after turn %d may change)", part, s.Match.Game.Turn)
		}
	}
	return nil
}

// Write replaces the file in one step, and lets only its owner read it.
func (s State) Write(path string) error {
	data, err := json.Marshal(s)
	if err != nil {
		return err
	}
	return replace(path, data, 0o600)
}

func replace(path string, data []byte, mode os.FileMode) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return errors.New("it is not a regular file")
	}
	// renameio.WriteFile would keep the mode of a file that is already there.
	file, err := renameio.NewPendingFile(path, renameio.WithStaticPermissions(mode), renameio.WithTempDir(filepath.Dir(path)))
	if err != nil {
		return err
	}
	defer file.Cleanup() //nolint:errcheck // it only removes what a failure left
	if _, err := file.Write(data); err != nil {
		return err
	}
	return file.CloseAtomicallyReplace()
}
