package guard

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"unicode"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
)

func (p proposal) checkSecrets() error {
	if p.leaks() {
		return errors.New("the text holds a key or a password")
	}
	return nil
}

func (p proposal) leaks() bool {
	message, ok := p.Call.(game.SendMessage)
	return ok && holdsSecret(message.Text, p.settings)
}

// publicArguments is the call's arguments as they may be stored and shown.
func (p proposal) publicArguments() json.RawMessage {
	if !p.leaks() {
		return p.arguments
	}
	message := p.Call.(game.SendMessage)
	message.Text = "(withheld)"
	withheld, _ := json.Marshal(message) // a string and an integer always encode
	return withheld
}

// holdsSecret reports whether text holds one of our keys or passwords, in any
// case and however it is spaced or punctuated.
func holdsSecret(text string, settings config.Settings) bool {
	// A shorter secret turns up inside ordinary words, so it counts only as a word of its own.
	const distinctive = 6
	words := wordsOf(text)
	joined := strings.Join(words, "")
	return slices.ContainsFunc(settings.Secrets(), func(secret string) bool {
		secret = strings.Join(wordsOf(secret), "")
		if len(secret) < distinctive {
			return slices.Contains(words, secret)
		}
		return strings.Contains(joined, secret)
	})
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(game.Fold(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
