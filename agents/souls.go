package agents

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"sync/atomic"
	"unicode/utf8"

	"golang.org/x/text/transform"

	"github.com/brigata-di-cucina/cucina/agents/internal/announcements"
	"github.com/brigata-di-cucina/cucina/agents/internal/chef"
	"github.com/brigata-di-cucina/cucina/agents/internal/evaluator"
	"github.com/brigata-di-cucina/cucina/agents/internal/magazzini"
	"github.com/brigata-di-cucina/cucina/agents/internal/maitre"
	"github.com/brigata-di-cucina/cucina/agents/internal/pr"
	"github.com/brigata-di-cucina/cucina/agents/internal/stagista"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

var builtInSouls = map[game.Agent]string{
	game.Chef: chef.Soul, game.Maitre: maitre.Soul, game.Magazzini: magazzini.Soul,
	game.PR: pr.Soul, game.Evaluator: evaluator.Soul, game.Stagista: stagista.Soul, announcements.Name: announcements.Soul,
}

// maxSoulBytes leaves most of a conversation's tokens for the conversation.
const maxSoulBytes = 8 << 10

// Souls holds the agents' system prompts. It is safe for concurrent use.
type Souls struct {
	prompts atomic.Pointer[map[game.Agent]string]
}

// LoadSouls returns the built-in prompts, each replaced by the file of the
// same name in dir if there is one. An empty dir replaces none.
func LoadSouls(dir string) (*Souls, error) {
	souls := &Souls{}
	if err := souls.Reload(dir); err != nil {
		return nil, err
	}
	return souls, nil
}

// Get returns an agent's prompt.
func (s *Souls) Get(agent game.Agent) string { return (*s.prompts.Load())[agent] }

// Reload reads dir again. After an error, the earlier prompts all stay.
func (s *Souls) Reload(dir string) error {
	var names []string
	prompts := map[game.Agent]string{}
	for _, name := range slices.Sorted(maps.Keys(builtInSouls)) {
		names, prompts[name] = append(names, string(name)+".md"), strings.TrimSpace(builtInSouls[name])
	}
	if dir != "" {
		if err := readSouls(os.DirFS(dir), names, prompts); err != nil {
			return fmt.Errorf("SOULS_DIR %s: %w", dir, err)
		}
	}
	s.prompts.Store(&prompts)
	return nil
}

func readSouls(folder fs.FS, known []string, prompts map[game.Agent]string) error {
	entries, err := fs.ReadDir(folder, ".")
	if err != nil {
		// The error's own path is only ".".
		return fmt.Errorf("%w; name a folder of prompts, or unset it", cmp.Or(errors.Unwrap(err), err))
	}
	for _, entry := range entries {
		name := strings.ToLower(entry.Name())
		if path.Ext(name) != ".md" || name == "readme.md" || name[0] == '.' {
			continue
		}
		// A misspelt name would otherwise be ignored without a word.
		if !slices.Contains(known, name) {
			return fmt.Errorf("%s is no agent's prompt; the names are %s", entry.Name(), strings.Join(known, ", "))
		}
		prompt, err := readSoul(folder, entry.Name())
		if err != nil {
			return err
		}
		prompts[game.Agent(strings.TrimSuffix(name, ".md"))] = prompt
	}
	return nil
}

// readSoul takes a file as any editor saves it: with a BOM, as UTF-16, with CRLF.
func readSoul(folder fs.FS, name string) (string, error) {
	data, err := fs.ReadFile(folder, name)
	if err != nil {
		return "", err
	}
	data, _, err = transform.Bytes(game.AsUTF8(), data)
	prompt := strings.TrimSpace(strings.ReplaceAll(string(data), "\r\n", "\n"))
	switch {
	case err != nil || !utf8.ValidString(prompt):
		return "", fmt.Errorf("%s is not UTF-8 text; save it as UTF-8", name)
	case prompt == "":
		return "", fmt.Errorf("%s is empty; delete it to use the built-in prompt", name)
	case len(prompt) > maxSoulBytes:
		return "", fmt.Errorf("%s has %d bytes, and a prompt may have %d", name, len(prompt), maxSoulBytes)
	}
	return prompt, nil
}
