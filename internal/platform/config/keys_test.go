package config

import (
	"fmt"
	"strings"
	"testing"
)

func TestAKeyGoesOnlyWhereItsOwnerSaid(t *testing.T) {
	for _, test := range []struct{ environment, file, want string }{
		{"BASE_URL=http://shell.test", "GAME_BASE_URL=http://game.test", "http://game.test||"},
		{"BASE_URL=http://shell.test", "BASE_URL=http://game.test", "http://game.test||"},
		{"BASE_URL=http://shell.test", "", "||"},
		{"GAME_BASE_URL=http://game.test", "BASE_URL=http://old.test", "http://game.test||"},
		{"REGOLO_BASE_URL=http://shell.test", "LLM_BASE_URL=http://m.test\nLLM_API_KEY=own", "|http://m.test|own"},
		{"REGOLO_API_KEY=regolo", "LLM_BASE_URL=http://m.test\nLLM_API_KEY=own", "|http://m.test|own"},
		{"REGOLO_API_KEY=regolo", "LLM_BASE_URL=http://m.test", "|http://m.test|"},
		{"LLM_BASE_URL=http://m.test", "REGOLO_API_KEY=regolo\nREGOLO_BASE_URL=http://r.test", "|http://m.test|"},
		{"", "REGOLO_API_KEY=regolo\nLLM_BASE_URL=https://api.regolo.ai.m.test/v1", "|https://api.regolo.ai.m.test/v1|"},
		{"", "REGOLO_API_KEY=regolo\nLLM_BASE_URL=http://api.regolo.ai/v1", "|http://api.regolo.ai/v1|"},
		{"", "REGOLO_API_KEY=regolo\nLLM_BASE_URL=https://API.regolo.ai/v1/", "|https://API.regolo.ai/v1|regolo"},
		{"", "REGOLO_API_KEY=regolo\nREGOLO_BASE_URL=http://r.test/", "|http://r.test|regolo"},
	} {
		t.Run(test.environment+" "+test.file, func(t *testing.T) {
			if name, value, ok := strings.Cut(test.environment, "="); ok {
				t.Setenv(name, value)
			}
			loaded := mustLoad(t, envFile(t, test.file))
			for _, l := range []*Loaded{loaded, reloaded(t, loaded, test.file+"\nPAUSED=on").Next} {
				if got := fmt.Sprintf("%s|%s|%s", l.Game.BaseURL, l.LLM.BaseURL, l.LLM.APIKey.Reveal()); got != test.want {
					t.Errorf("got %s, want %s", got, test.want)
				}
			}
			if loaded.LLM.Live && loaded.LLM.APIKey == "" {
				wantText(t, loaded.Warnings, "REGOLO_API_KEY", "not sent")
			}
		})
	}
}

func TestEachAgentHasItsOwnModelOrNone(t *testing.T) {
	model := mustLoad(t, envFile(t, "LLM_BASE_URL=http://m.test\nLLM_MODEL=big\nLLM_MODEL_CHEF=small\nLLM_MODEL_PR=Off\nLLM_MODEL_CHAT=talker")).LLM
	got := fmt.Sprintln(model.ModelFor("chef")) + fmt.Sprintln(model.ModelFor("pr")) + fmt.Sprintln(model.ModelFor("maitre")) + fmt.Sprintln(model.ModelFor("analyst"))
	if want := "small true\n false\nbig true\ntalker true\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEveryPathIsReadInOneWay(t *testing.T) {
	t.Setenv("HOME", "/home/cook")
	for _, typed := range []string{"~/a b", ` "~/a b" `, "'/home/cook/a b'", "/home/cook/a b\r"} {
		var flag string
		err := PathValue(&flag).Set(typed)
		loaded := mustLoad(t, envFile(t, "DATA_DIR="+typed+"\nSOULS_DIR="+typed+"\nSSL_CERT_FILE="+typed))
		for _, got := range []string{flag, loaded.DataDir, loaded.LLM.SoulsDir, loaded.Standard["SSL_CERT_FILE"].Reveal()} {
			if got != "/home/cook/a b" || err != nil {
				t.Errorf("%q was read as %q (%v)", typed, got, err)
			}
		}
	}
}

func TestAKeyPastedIntoAnotherLineIsNotShown(t *testing.T) {
	loaded, err := Load(envFile(t, "TEAM_API_KEY=hunter2abc\nLLM_MODEL=hunter2abc\nLOG_LEVEL=hunter2abc"))
	if shown := fmt.Sprint(loaded.Values(), err); err == nil || strings.Contains(shown, "hunter2") {
		t.Errorf("got %s", shown)
	}
}

func TestTheServicesRelativePathsStartWhereItRuns(t *testing.T) {
	source := envFile(t, "DATA_DIR=match\nSOULS_DIR=prompts")
	source.Service = true
	if loaded := mustLoad(t, source); loaded.DataDir != "/var/lib/cucina/match" || loaded.LLM.SoulsDir != "/var/lib/cucina/prompts" {
		t.Errorf("got %s and %s", loaded.DataDir, loaded.LLM.SoulsDir)
	}
}
