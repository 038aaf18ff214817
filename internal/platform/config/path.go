package config

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"
)

// ReadPath reads a path as people type or paste it, for every setting, flag and
// argument that takes one. It drops surrounding spaces and quotes, and expands
// a leading ~, which no shell does in an env file or in --flag=~/path.
func ReadPath(text string) (string, error) {
	text = unquote(text)
	if strings.HasPrefix(text, "$") || strings.Contains(text, "${") {
		return "", errors.New("variables are not expanded; write the full path, or start it with ~/")
	}
	// A file's name may hold any kind of space, but nothing else that cannot be seen.
	if _, err := parseText(strings.Join(strings.Fields(text), " ")); err != nil {
		return "", err
	}
	if text != "~" && !strings.HasPrefix(text, "~/") {
		return text, nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", errors.New("there is no home folder for ~ to stand for; write the full path")
	}
	return filepath.Join(home, text[1:]), nil
}

// PathValue is a flag's value that ReadPath reads into target. What target
// holds is the default.
func PathValue(target *string) pflag.Value { return (*pathValue)(target) }

type pathValue string

func (p *pathValue) String() string { return string(*p) }
func (p *pathValue) Type() string   { return "path" }

func (p *pathValue) Set(text string) error {
	path, err := ReadPath(text)
	*p = pathValue(path)
	return err
}
