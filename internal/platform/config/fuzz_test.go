package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode"
)

func FuzzSettings(f *testing.F) {
	f.Add("TEAM_ID=7\r\nexport GAME_SPEED = '2.5' # fast\nMAX_AUCTION_SHARE=20%", "ab#c$d")
	f.Add("\xff\xfeT\x00=\x00", `a"b\c`)
	f.Add("HTTP_ADDR=[::1]:80\nDATABASE_URL=postgres://u:p@h/d\nINTEL_INTERVAL=1h\nBLOG_URL=http://b/", "'")
	f.Add("STRATEGY=\"classik\nENABLE_SCALPNG=on\nLLM_MODE=“off”", "two words")
	source := envFile(f, "")
	f.Fuzz(func(t *testing.T, content, key string) {
		rewrite(t, source, content)
		loaded, err := Load(source)
		if problems, ok := errors.AsType[*Error](err); ok {
			checkPrintable(t, slices.Concat(problems.Problems, problems.Warnings))
		} else if err != nil {
			t.Fatalf("not a settings error: %v", err)
		} else {
			checkPrintable(t, loaded.Warnings)
			checkShownValuesReadBack(t, loaded)
		}
		checkKeySurvivesOrIsRefused(t, source, key)
	})
}

func checkPrintable(t *testing.T, problems []Problem) {
	if text := fmt.Sprint(problems); strings.ContainsFunc(text, unicode.IsControl) {
		t.Errorf("a control character is in %q", text)
	}
}

func checkShownValuesReadBack(t *testing.T, loaded *Loaded) {
	again := new(Settings).table()
	for i, d := range loaded.table() {
		_, secret := d.field.Interface().(Secret)
		if shown := d.show(); !secret && shown != "" && loaded.given[d.name()].text != "" {
			if err := again[i].set(shown); err != nil || !d.same(again[i]) {
				t.Errorf("%s is shown as %q, which reads as %v (%v)", d.name(), shown, again[i].field, err)
			}
		}
	}
}

// A key is never cut short or changed, and never appears in an error.
func checkKeySurvivesOrIsRefused(t *testing.T, source Source, key string) {
	key = "k3y" + key + "k3y"
	if strings.ContainsAny(key, "\r\n") {
		return
	}
	escaped := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(key)
	rewrite(t, source, `TEAM_API_KEY="`+escaped+`"`)
	loaded, err := Load(source)
	if err != nil && strings.Contains(err.Error(), "k3y") {
		t.Errorf("the key is in %q", err)
	}
	if err == nil && loaded.Game.APIKey.Reveal() != key {
		t.Errorf("read %q as %q", key, loaded.Game.APIKey.Reveal())
	}
}
