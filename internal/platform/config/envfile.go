package config

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/google/renameio/v2"
	"golang.org/x/text/transform"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// The env file has a parser of its own because viper's cuts a value short at
// # and $, and quotes a bad line, secret and all.

const maxFileSize = 1 << 20

// writeEnvFile replaces the file in one step, so that a crash leaves the old
// one or the new. Only its owner can read it.
func writeEnvFile(path, comment string, values map[string]string) error {
	lines := []string{"# " + comment + "\n"}
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`)
	for _, name := range slices.Sorted(maps.Keys(values)) {
		lines = append(lines, name+`="`+escape.Replace(values[name])+"\"\n")
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return renameio.WriteFile(path, []byte(strings.Join(lines, "")), 0o600)
}

func readEnvFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	decoded := transform.NewReader(file, game.AsUTF8())
	data, err := io.ReadAll(io.LimitReader(decoded, maxFileSize+1))
	switch {
	case err != nil:
		return "", err
	case len(data) > maxFileSize:
		return "", fmt.Errorf("%s is over 1 MiB, so it is not a settings file", path)
	case strings.ContainsRune(string(data), 0):
		return "", fmt.Errorf("%s is not text; save it as UTF-8", path)
	}
	return string(data), nil
}

var (
	lineBreak      = regexp.MustCompile(`\r\n|\r|\n`)
	assignmentHead = regexp.MustCompile(`^(?i:(?:export|set)[\s\pZ]+)?([\w.-]+)[\s\pZ]*=`)
	leadingName    = regexp.MustCompile(`^(?i:(?:export|set)\s+)?(\w*)`)
	valueEnd       = regexp.MustCompile(`[\s\pZ](#|(` + strings.Join(Names(), "|") + `)=)`)
)

// parseEnvFile returns what it could read, and a problem for each line that it could not.
func parseEnvFile(path, content string) (assignments []given, problems []Problem) {
	for i, line := range lineBreak.Split(content, -1) {
		origin := fmt.Sprintf("%s:%d", path, i+1)
		for line = trim(line); line != "" && line[0] != '#' && line[0] != ';'; {
			name, value, rest, err := cutAssignment(line)
			if err != nil {
				problems = append(problems, Problem{knownName(line), origin, err.Error()})
				break
			}
			assignments, line = append(assignments, given{name, value, origin}), rest
		}
	}
	return assignments, problems
}

// cutAssignment reads a line's first NAME=value. The rest is empty, a comment,
// or another setting, as in the line that `cucina arena` prints for a shell.
func cutAssignment(line string) (name, value, rest string, err error) {
	head := assignmentHead.FindStringSubmatch(line)
	if head == nil {
		return "", "", "", errors.New("write NAME=value, or start the line with # to make it a comment")
	}
	name, value = head[1], line[len(head[0]):]
	if inner, rest, quoted, err := cutQuoted(trim(value)); quoted {
		if end := valueEnd.FindStringIndex(" " + rest); err == nil && rest != "" && (end == nil || end[0] > 0) {
			err = errors.New("text follows the closing quote; put the whole value inside the quotes")
		}
		return name, trim(inner), rest, err
	}
	if end := valueEnd.FindStringIndex(value); end != nil {
		value, rest = value[:end[0]], value[end[0]:]
	}
	return name, trim(value), trim(rest), nil
}

// quotePairs has the curly ones too, which word processors and chat programs put in.
var quotePairs = [][2]string{{`"`, `"`}, {`'`, `'`}, {"“", "”"}, {"‘", "’"}}

// cutQuoted splits text that starts with a quote into the quoted value and what
// follows. Inside double quotes, a backslash escapes what it does in a shell.
func cutQuoted(text string) (value, rest string, quoted bool, err error) {
	for _, pair := range quotePairs {
		body, ok := strings.CutPrefix(text, pair[0])
		if !ok {
			continue
		}
		var out strings.Builder
		for i := 0; i < len(body); i++ {
			if after, closed := strings.CutPrefix(body[i:], pair[1]); closed {
				return out.String(), trim(after), true, nil
			}
			if pair[0] == `"` && body[i] == '\\' && i+1 < len(body) && strings.IndexByte("\"\\$`", body[i+1]) >= 0 {
				i++
			}
			out.WriteByte(body[i])
		}
		return "", "", true, errors.New("a quote is opened and never closed; close it on the same line")
	}
	return "", "", false, nil
}

// unquote cleans a value from the environment, where tools such as
// `docker --env-file` leave quotes and carriage returns in place.
func unquote(text string) string {
	text = trim(text)
	if value, rest, quoted, err := cutQuoted(text); quoted && err == nil && rest == "" {
		return trim(value)
	}
	return text
}

// trim removes spaces, and the invisible marks that pasting leaves.
func trim(text string) string {
	return strings.TrimFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) || r == '\x1a'
	})
}

// knownName returns the setting that a line starts with, if any. No other part
// of a bad line is safe to repeat.
func knownName(line string) string {
	name := canonical(leadingName.FindStringSubmatch(line)[1])
	if _, known := lookup(name); known {
		return name
	}
	return ""
}

func canonical(name string) string {
	return strings.ToUpper(strings.NewReplacer("-", "_", ".", "_").Replace(name))
}
