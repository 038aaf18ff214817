package game

import (
	"strings"
	"unicode"

	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

// AsUTF8 undoes what Windows editors and shells do to a saved file: it drops a
// byte order mark, and converts the UTF-16 that one announces.
func AsUTF8() transform.Transformer { return encoding.BOMOverride(transform.Nop) }

// Fold removes the differences that do not change a name: case, accents, runs of
// space, invisible characters, compatibility forms such as ligatures, and the kind
// of dash, apostrophe or quotation mark.
func Fold(text string) string {
	// The marks go first, because decomposing turns ´ into a space and an accent.
	folded := strings.Map(foldLetter, norm.NFKD.String(strings.Map(foldMark, text)))
	return strings.Join(strings.Fields(folded), " ")
}

func foldMark(r rune) rune {
	switch {
	case r <= unicode.MaxASCII && r != '`':
		return r
	case strings.ContainsRune("`´‘’‚‛′ʹʻʼ‹›", r):
		return '\''
	case strings.ContainsRune("“”„‟″«»", r):
		return '"'
	case unicode.Is(unicode.Dash, r):
		return '-'
	}
	return r
}

func foldLetter(r rune) rune {
	if r > unicode.MaxASCII && unicode.In(r, unicode.Mn, unicode.Cf) {
		return -1
	}
	return unicode.ToLower(r)
}
