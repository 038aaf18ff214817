package config

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

type reload struct {
	Next        *Loaded
	NeedRestart []Change
	Masked      []Problem
}

func reloaded(t *testing.T, loaded *Loaded, content string) reload {
	t.Helper()
	rewrite(t, loaded.source, content)
	next, needRestart, err := loaded.Reload()
	if err != nil {
		t.Fatal(err)
	}
	return reload{next, needRestart, next.Masked(loaded)}
}

func TestAReloadAppliesWhatIsLiveAndHoldsBackTheRest(t *testing.T) {
	loaded := mustLoad(t, envFile(t, "TEAM_API_KEY=old\nLOG_LEVEL=debug"))
	const edited = "TEAM_API_KEY=new\nENABLE_SCALPING=yes"
	reload := reloaded(t, loaded, edited)

	want := loaded.Settings
	want.Flags.Scalping, want.LogLevel = true, "info"
	if diff := cmp.Diff(want, reload.Next.Settings); diff != "" {
		t.Error(diff)
	}

	again := reloaded(t, reload.Next, edited)
	if diff := cmp.Diff([]Change{{"TEAM_API_KEY", "***", "***"}}, again.NeedRestart); diff != "" || !cmp.Equal(want, again.Next.Settings) {
		t.Errorf("a second reload gave %v, and still needs a restart for: %s", again.Next.Settings, diff)
	}
}

func TestOneBadLineRefusesTheWholeEdit(t *testing.T) {
	loaded := mustLoad(t, envFile(t, ""))
	rewrite(t, loaded.source, "ENABLE_SCALPING=on\nMAX_AUCTION_SHARE=lots")
	_, _, err := loaded.Reload()
	wantText(t, err, "MAX_AUCTION_SHARE")
	if loaded.Flags.Scalping {
		t.Error("the good line took effect")
	}
}

func TestAnEditThatTheEnvironmentMasksIsReported(t *testing.T) {
	t.Setenv("ENABLE_SCALPING", "on")
	t.Setenv("LOG_LEVEL", "warn")
	loaded := mustLoad(t, envFile(t, "ENABLE_SCALPING=on"))
	for content, masked := range map[string]bool{
		"ENABLE_SCALPING=off": true, "ENABLE_SCALPING=maybe": true, "": true, "ENABLE_SCALPING=true": false,
	} {
		reload := reloaded(t, loaded, content)
		if (len(reload.Masked) == 1) != masked || !cmp.Equal(loaded.Settings, reload.Next.Settings) {
			t.Errorf("%q: masked %v, in force %v", content, reload.Masked, reload.Next.Settings)
		}
		if masked {
			wantText(t, reload.Masked, "ENABLE_SCALPING (environment)")
		}
	}
}

func TestTheModelCanBeSwitchedOffLiveButNotMoved(t *testing.T) {
	loaded := mustLoad(t, envFile(t, "LLM_BASE_URL=http://m.test"))
	if reloaded(t, loaded, "LLM_BASE_URL=http://m.test\nLLM_MODE=off").Next.LLM.Live {
		t.Error("the model stayed on")
	}
	if reloaded(t, mustLoad(t, envFile(t, "")), "LLM_BASE_URL=http://m.test\nLLM_MODE=live").Next.LLM.Live {
		t.Error("the model went live before its address was in force")
	}
}
