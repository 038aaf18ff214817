package logging

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"go.uber.org/zap"
)

// maxText is the most bytes of one string that a line shows. The journal
// splits a line of over 48 KiB, and neither half would be JSON.
const maxText = 4096

var jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// scrub masks the secrets in a JSON value's strings, and clips long ones. It
// leaves the rest alone, so that a secret which looks like a number cannot break the line.
func scrub(value string, redactor *strings.Replacer) string {
	return jsonString.ReplaceAllStringFunc(value, func(literal string) string {
		var text string
		_ = json.Unmarshal([]byte(literal), &text) // the encoder has just written it
		masked := redactor.Replace(text)
		if len(masked) > maxText {
			masked = fmt.Sprintf("%s… (%d bytes)", strings.ToValidUTF8(masked[:maxText], ""), len(masked))
		}
		if masked == text {
			return literal
		}
		return encode(zap.String("", masked)).value
	})
}
