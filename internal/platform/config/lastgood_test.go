package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const goodFile = "ENABLE_SCALPING=on\nREGOLO_API_KEY=hunter2a\nHTTP_TOKEN=hunter2b\nOTEL_EXPORTER_OTLP_HEADERS=key=hunter2c\n"

// crash leaves the copy that a daemon on goodFile keeps, and returns what a
// start would make of it, once the file has been edited.
func crash(t *testing.T) (before *Loaded, resume func(edited string) (*Loaded, error)) {
	t.Helper()
	t.Setenv("DATA_DIR", t.TempDir())
	before = mustLoad(t, envFile(t, goodFile))
	kept, err := ClaimLastGood(before)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { kept.Release(false) })
	if err := kept.Save(before); err != nil {
		t.Fatal(err)
	}
	return before, func(edited string) (*Loaded, error) {
		rewrite(t, before.source, edited)
		refused, _ := Load(before.source)
		return kept.Load(refused, before.source)
	}
}

func TestTheLastGoodSettingsTakeTheirSecretsFromTheEnvFile(t *testing.T) {
	t.Setenv("RUNTIME_DIRECTORY", "")
	before, resume := crash(t)
	after, err := resume(goodFile + "ENABLE_SCALPING=maybe\nPAUSED=on")
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(before.Settings, after.Settings); diff != "" {
		t.Error(diff)
	}
	_, err = resume(strings.Replace(goodFile, "=hunter2b", `="hunter2b`, 1))
	wantText(t, err, "HTTP_TOKEN is kept only in the env file") // and the console is not left open without it

	files, _ := filepath.Glob(filepath.Join(before.DataDir, "*"))
	for _, file := range files {
		if content, _ := os.ReadFile(file); strings.Contains(string(content), "hunter2") {
			t.Errorf("a secret is in %s", file)
		}
	}
}

func TestUnderSystemdTheLastGoodSettingsOutliveARuinedFile(t *testing.T) {
	t.Setenv("RUNTIME_DIRECTORY", t.TempDir())
	before, resume := crash(t)
	after, err := resume("\x00\x00")
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(before.Settings, after.Settings); diff != "" {
		t.Error(diff)
	}
	if _, err := ClaimLastGood(before); err == nil {
		t.Error("a second daemon claimed the copy of one that is running")
	}
}
