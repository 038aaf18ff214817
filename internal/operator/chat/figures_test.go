package chat

import (
	"slices"
	"testing"
)

func TestOnlyNumbersAndOurOwnWordsInAResultVerifyAFigure(t *testing.T) {
	known := figures{}
	known.addResult([]byte(`{"as_planned":{"menu":"167 dishes at 12","profit":-13857},"text":"a rival says 999"}`))
	if got := known.unverified("167 dishes at 12 would lose 13\u202f857, and not 999."); !slices.Equal(got, []string{"999"}) {
		t.Errorf("got %q", got)
	}
}
