package chef

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/llm"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

const (
	noteTurns = 3 // how many later turns see a note
	noteBytes = 240
	maxNotes  = 6
	// reviewsKept is how many past turns the model sees.
	reviewsKept = 5
)

// noteLine allows for the bullets and bold type that models add.
var noteLine = regexp.MustCompile(`(?m)^[ \t*>-]*NOTE[ \t]+([^:*\n]{1,40})[*]*:[ \t*]*(\S.*)$`)

// takeNotes keeps the NOTE lines of an answer, for the next few turns' briefings.
func (a Adviser) takeNotes(now game.Moment, answer string) {
	for _, line := range noteLine.FindAllStringSubmatch(answer, maxNotes) {
		note := record.Note{
			Match: now.Match, Agent: a.Name, LastTurn: now.Turn + noteTurns,
			Key: game.Fold(line[1]), Text: llm.Clip(strings.TrimSpace(line[2]), noteBytes),
		}
		a.Journal.Add(note)
		a.Notes.InMatch(now.Match, func(notes *[]record.Note) {
			others := slices.DeleteFunc(slices.Clone(*notes), func(old record.Note) bool { return old.Key == note.Key })
			others = append(others, note)
			*notes = others[max(len(others)-maxNotes, 0):]
		})
	}
}

// remember brings the table of turns up to date: this turn's menu and changes, and the last turn's outcome.
func (a Adviser) remember() {
	view := a.Board.View()
	if view.Plan == nil {
		return
	}
	row := state.Review{Turn: view.Turn, Menu: view.Menu.Shape(), Expected: int(math.Round(view.Forecast.Profit()))}
	if verdict := view.Plan.Proposal; verdict != nil {
		row.Changes = []string{fmt.Sprintf("proposed %s: %s", view.Proposal.Shape(), map[bool]string{true: "played", false: "declined"}[verdict.Taken])}
	}
	for _, edit := range view.Edits {
		row.Changes = append(row.Changes, edit.Description)
	}
	a.Reviews.InRound(view.Round, func(reviews *[]state.Review) {
		rows := append(slices.DeleteFunc(slices.Clone(*reviews), func(old state.Review) bool { return old.Turn == row.Turn }), row)
		for i := range rows {
			if last := view.LastSummary; last != nil && last.Turn == rows[i].Turn {
				rows[i].Outcome = fmt.Sprintf("%d of %d orders, profit %d", last.Served, last.Orders, last.Profit)
			}
		}
		*reviews = rows[max(len(rows)-reviewsKept-1, 0):]
	})
}
