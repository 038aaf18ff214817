package table

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
)

// WriteJSON writes a value on one line. It also escapes the controls that JSON
// allows and terminals obey.
func WriteJSON(w io.Writer, value any) error {
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	_, err := fmt.Fprintln(w, Line(strings.TrimSuffix(encoded.String(), "\n")))
	return err
}
