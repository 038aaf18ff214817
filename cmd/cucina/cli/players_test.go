package cli

import (
	"slices"
	"testing"
)

func TestACommaEndsAPlayerUnlessItBelongsToACommand(t *testing.T) {
	for text, want := range map[string][]string{
		"":                                  nil,
		"classic, flat-400,":                {"classic", "flat-400"},
		"exec:sh a.sh,classic,exec:sh b.sh": {"exec:sh a.sh", "classic", "exec:sh b.sh"},
		"exec:sh a.sh --w 1,2,usual":        {"exec:sh a.sh --w 1,2", "usual"},
		"exec:sh a.sh 'x,classic',idle":     {"exec:sh a.sh 'x,classic'", "idle"},
		`"exec:sh a.sh x,classic",idle`:     {"exec:sh a.sh x,classic", "idle"},
	} {
		got := []string{"the default"}
		if err := (&playerList{names: &got}).Set(text); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %q, %v", text, got, err)
		}
	}
}
