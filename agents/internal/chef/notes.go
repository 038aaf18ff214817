package chef

import (
	"regexp"
	"slices"
	"strings"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/llm"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

const (
	noteTurns = 3 // how many later turns see a note
	noteBytes = 240
	maxNotes  = 6
)

// noteLine allows for the bullets and bold type that models add.
var noteLine = regexp.MustCompile(`(?m)^[ \t*>-]*NOTE[ \t]+([^:*\n]{1,40})[*]*:[ \t*]*(\S.*)$`)

// takeNotes keeps the NOTE lines of an answer, for the next few turns' briefings.
func (c *chef) takeNotes(now game.Moment, answer string) {
	for _, line := range noteLine.FindAllStringSubmatch(answer, maxNotes) {
		note := record.Note{
			Match: now.Match, Agent: c.Name, LastTurn: now.Turn + noteTurns,
			Key: game.Fold(line[1]), Text: llm.Clip(strings.TrimSpace(line[2]), noteBytes),
		}
		c.Journal.Add(note)
		c.Notes.InMatch(now.Match, func(notes *[]record.Note) {
			others := slices.DeleteFunc(slices.Clone(*notes), func(old record.Note) bool { return old.Key == note.Key })
			others = append(others, note)
			*notes = others[max(len(others)-maxNotes, 0):]
		})
	}
}
