package cli

import (
	"fmt"
	"os"
	"sync"

	"github.com/spf13/cobra"
	"golang.org/x/text/transform"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/game/gameapi"
)

// replayComplaints is how many unusable events and orders are shown one by one.
const replayComplaints = 20

func newReplayCommand() *cobra.Command {
	var recipes string
	cmd := &cobra.Command{
		Use:   "replay FILE --recipes FILE",
		Short: "Feed a recorded event stream through the reader and the order parser",
		Long: `Replay reads a stream that 'cucina run --record' saved, or one captured from the
game in any other way, with the same code that reads a live one. It counts the
events, and shows those that it skipped and the orders that the rules do not
resolve. It contacts nothing. FILE may be - for standard input.`,
		Example: "  cucina replay stream.log --recipes recipes.json\n  cucina replay stream.log --recipes recipes.json --json",
		Args:    cobra.ExactArgs(1),
	}
	cmd.Flags().StringVar(&recipes, "recipes", "", "the game's recipes: a `file` with a saved reply of GET /recipes")
	_ = cmd.MarkFlagRequired("recipes")
	addJSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		count, err := replay(cmd, args[0], recipes)
		if err != nil {
			return err
		}
		return show(cmd, count, fmt.Sprintf("%d events, %d skipped\n%d of %d orders resolved\n", count.Events, count.Skipped, count.Resolved, count.Orders))
	}
	return cmd
}

// replayCount is what `replay --json` prints.
type replayCount struct {
	Events   int            `json:"events"`
	Skipped  int            `json:"skipped"`
	Orders   int            `json:"orders"`
	Resolved int            `json:"orders_resolved"`
	ByType   map[string]int `json:"by_type"`

	catalogue *game.Catalogue
	mu        sync.Mutex
}

func replay(cmd *cobra.Command, path, recipesPath string) (*replayCount, error) {
	recipes, err := readRecipes(recipesPath)
	if err != nil {
		return nil, err
	}
	recording, err := openInput(path)
	if err != nil {
		return nil, err
	}
	defer recording.Close()
	count := &replayCount{ByType: map[string]int{}, catalogue: game.NewCatalogue(recipes)}
	listener := gameapi.Listener{Event: count.event, Skipped: count.skipped}
	if err := gameapi.Replay(cmd.Context(), transform.NewReader(recording, game.AsUTF8()), listener); err != nil {
		return nil, err
	}
	if count.Events == 0 && count.Skipped > 0 {
		return nil, fmt.Errorf("%s holds no event of the game: expected one JSON object a line, in UTF-8", path)
	}
	return count, nil
}

func (c *replayCount) event(event game.Event) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.Events++
	c.ByType[event.Type()]++
	arrival, isOrder := event.(game.ClientSpawned)
	if !isOrder {
		return
	}
	c.Orders++
	if c.catalogue.ReadOrder(arrival.Order).Settled() || c.catalogue.ReadLoosely(arrival.Order).Settled() {
		c.Resolved++
	} else {
		c.complain("not resolved: %.300q", arrival.Order)
	}
}

func (c *replayCount) skipped(reason string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.Skipped++
	c.complain("skipped: %s", reason)
}

func (c *replayCount) complain(format string, detail string) {
	switch complaints := c.Skipped + c.Orders - c.Resolved; {
	case complaints <= replayComplaints:
		fmt.Fprintf(os.Stderr, format+"\n", detail)
	case complaints == replayComplaints+1:
		fmt.Fprintln(os.Stderr, "(no more are shown)")
	}
}
