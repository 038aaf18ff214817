package game_test

import (
	"testing"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

func TestAGameIsNamedByItsServerAndTeamHoweverTheAddressIsSpelt(t *testing.T) {
	for address, want := range map[string]game.ID{
		"https://example.org":            "example.org#7",
		"HTTPS://Example.org:443/":       "example.org#7",
		"http://user:secret@example.org": "example.org#7",
		"http://example.org:443":         "example.org:443#7",
		"https://example.org/Finals/":    "example.org/Finals#7",
		"http://localhost:8080":          "127.0.0.1:8080#7",
		"http://[::1]:8080":              "[::1]:8080#7",
	} {
		if got := game.NewID(address, 7); got != want {
			t.Errorf("%s is named %q, want %q", address, got, want)
		}
	}
}
