package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/brigata-di-cucina/cucina/internal/arena/players"
	"github.com/brigata-di-cucina/cucina/internal/arena/tournament"
	"github.com/brigata-di-cucina/cucina/strategy/policy"
)

// playerList is a flag that takes players, separated by commas or by repeating
// the flag. A comma belongs to an exec: command if it is inside quotes, or if
// what follows it is no player.
type playerList struct {
	names *[]string
	given bool
}

func addRivalsFlag(cmd *cobra.Command, rivals *[]string) {
	cmd.Flags().Var(&playerList{names: rivals}, "rivals", "the field, a seat for each: "+strings.Join(players.Names(), ", ")+
		", exec:COMMAND; "+players.Usual+" fills the other seats (default: as the world decides)")
}

func (l *playerList) Type() string   { return "players" }
func (l *playerList) String() string { return strings.Join(*l.names, ",") }

func (l *playerList) Set(text string) error {
	if !l.given {
		*l.names, l.given = nil, true
	}
	var items []string
	for piece := range strings.SplitSeq(text, ",") {
		if last := len(items) - 1; last >= 0 && continues(items[last], piece) {
			items[last] += "," + piece
		} else {
			items = append(items, piece)
		}
	}
	for _, item := range items {
		if item = unquoted(item); item != "" {
			*l.names = append(*l.names, item)
		}
	}
	return nil
}

// continues reports whether the piece after a comma is more of the item before it.
func continues(item, piece string) bool {
	if endsInsideQuotes(item) {
		return true
	}
	next := strings.Trim(piece, ` "`)
	return isProgram(strings.TrimSpace(item)) && next != "" && next != players.Usual && !isProgram(next) && !tournament.IsEntrant(next)
}

func endsInsideQuotes(text string) bool {
	var open rune
	for _, r := range text {
		if r == open {
			open = 0
		} else if open == 0 && (r == '"' || r == '\'') {
			open = r
		}
	}
	return open != 0
}

// unquoted takes off the double quotes that CSV puts round a whole item.
func unquoted(item string) string {
	if item = strings.TrimSpace(item); len(item) > 1 && item[0] == '"' && item[len(item)-1] == '"' {
		return strings.ReplaceAll(item[1:len(item)-1], `""`, `"`)
	}
	return item
}

func isProgram(entry string) bool {
	_, player := players.SplitLabel(entry)
	return policy.IsProgram(player)
}
