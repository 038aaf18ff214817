package config

import (
	"errors"
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Problem is one thing wrong with the settings. It never holds a secret.
type Problem struct {
	Setting string `json:"setting,omitempty"`
	Origin  string `json:"origin,omitempty"` // a flag, the environment, or a file and line
	Text    string `json:"text"`             // what is wrong, and the fix
}

func (p Problem) String() string {
	switch {
	case p.Setting != "" && p.Origin != "":
		return fmt.Sprintf("%s (%s): %s", p.Setting, p.Origin, p.Text)
	case p.Setting == "" && p.Origin == "":
		return p.Text
	}
	return p.Setting + p.Origin + ": " + p.Text
}

// Error is every problem that makes the settings unusable.
type Error struct {
	Problems []Problem
	// Warnings may hold the cause: a setting is missing because it was misspelt.
	Warnings []Problem
}

// Problems returns those of an *Error, and none for nil.
func Problems(err error) []Problem {
	if invalid, ok := errors.AsType[*Error](err); ok {
		return invalid.Problems
	}
	return nil
}

func (e *Error) Error() string {
	var lines []string
	indent := ""
	if len(e.Problems) > 1 {
		lines, indent = []string{fmt.Sprintf("%d problems in the settings:", len(e.Problems))}, "  "
	}
	for _, problem := range e.Problems {
		lines = append(lines, indent+problem.String())
	}
	for _, warning := range e.Warnings {
		lines = append(lines, "  warning: "+warning.String())
	}
	return strings.Join(lines, "\n")
}

// nearest returns the choice that text is probably a misspelling of, or "".
func nearest[T ~string](text T, choices []T) T {
	best, least := T(""), 3
	if len(text) <= len("TEAM_ID") {
		least = 2 // two edits turn a short word into a different one
	}
	for _, choice := range choices {
		if max(len(text)-len(choice), len(choice)-len(text)) >= least {
			continue
		}
		if distance := levenshtein.ComputeDistance(string(text), string(choice)); distance < least {
			best, least = choice, distance
		}
	}
	return best
}
