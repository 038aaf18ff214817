package agents_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/brigata-di-cucina/cucina/agents"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

func soulsDir(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestAFolderReplacesOnlyTheSoulsItHolds(t *testing.T) {
	for _, saved := range []string{"Be\nbold.\n", "\ufeffBe\r\nbold.\r\n", "\xff\xfeB\x00e\x00\n\x00b\x00o\x00l\x00d\x00.\x00"} {
		souls, err := agents.LoadSouls(soulsDir(t, map[string]string{"Chef.md": saved, "README.md": "Ours.", "chef.md~": "Old."}))
		if err != nil {
			t.Fatal(err)
		}
		if souls.Get(game.Chef) != "Be\nbold." || !strings.Contains(souls.Get(game.Stagista), "Stagista") {
			t.Errorf("from %q the Chef is %q", saved, souls.Get(game.Chef))
		}
		if err := souls.Reload(""); err != nil || !strings.Contains(souls.Get(game.Chef), "closed_bid") {
			t.Errorf("the built-in prompt did not come back: %v", err)
		}
	}
}

func TestABadSoulsFolderIsRefusedAndTheOldPromptsStay(t *testing.T) {
	souls, err := agents.LoadSouls(soulsDir(t, map[string]string{"chef.md": "Old."}))
	if err != nil {
		t.Fatal(err)
	}
	for cause, dir := range map[string]string{
		"missing: no such file": filepath.Join(t.TempDir(), "missing"),
		"shef.md is no agent":   soulsDir(t, map[string]string{"chef.md": "New.", "shef.md": "New."}),
		"is empty":              soulsDir(t, map[string]string{"chef.md": " \n"}),
		"not UTF-8":             soulsDir(t, map[string]string{"chef.md": "caff\xe8 nero"}),
		"may have 8192":         soulsDir(t, map[string]string{"chef.md": strings.Repeat("a", 9000)}),
	} {
		if err := souls.Reload(dir); !strings.Contains(fmt.Sprint(err), cause) || souls.Get(game.Chef) != "Old." {
			t.Errorf("want %q, got %v and the prompt %q", cause, err, souls.Get(game.Chef))
		}
	}
}
