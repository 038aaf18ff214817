package cli

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/brigata-di-cucina/cucina/internal/arena"
	"github.com/brigata-di-cucina/cucina/internal/arena/rules"
	"github.com/brigata-di-cucina/cucina/internal/arena/scoreboard"
	"github.com/brigata-di-cucina/cucina/internal/arena/server"
)

type arenaFlags struct {
	match          matchFlags
	addr, blogAddr string
	clients        int
	resetAfter     int
	json           *bool
}

func newArenaCommand() *cobra.Command {
	var f arenaFlags
	cmd := &cobra.Command{
		Use:   "arena",
		Short: "Host a local game that any bot can join",
		Long: `Arena serves a match over the real game's protocol, with built-in rivals in the
seats that your clients leave. It prints the settings for each client, starts
once all of them have connected, and prints the standings at the end or on Ctrl-C.
A scoreboard page shows the balances, and why each client's calls were refused.

The same seed gives the same recipes, customers, rivals and faults.

Faults for --chaos:` + faultList(),
		Example: `  cucina arena --speed 20 --turns 12            # a match in five minutes
  cucina arena --clients 3 --world volatile     # three bots, in a world that shifts
  cucina arena --rivals trader,adaptive,usual   # a rival that trades, and one like us
  cucina arena --speed 20 --chaos               # every fault
  cucina arena --chaos=dropped-stream,conflict  # only these`,
		RunE: func(cmd *cobra.Command, _ []string) error { return runArena(cmd, f) },
	}
	f.match.add(cmd, 0, 1)
	flags, config := cmd.Flags(), &f.match.config
	flags.StringVar(&f.addr, "addr", "127.0.0.1:8780", "serve the game on this `address`")
	flags.StringVar(&f.blogAddr, "blog-addr", "127.0.0.1:0", "serve the blog on this `address`; port 0 is any free one")
	flags.IntVar(&f.clients, "clients", 1, "how many seats are played from outside")
	flags.IntVar(&f.resetAfter, "reset-after", 0, "reset the game each time the `turn` with this id is over")
	flags.IntVar(&config.Seats, "seats", arena.FieldSize, "how many restaurants there are, clients included")
	flags.IntVar(&config.Customers, "customers", 0, "customers in each turn, over all restaurants (default: as the world decides)")
	flags.IntVar(&config.FirstTurn, "first-turn", 1, "the first turn's `id`")
	flags.DurationVar(&config.MealLag, "meal-lag", 0, "how long after its event a /meals row appears")
	flags.BoolVar(&config.WaitForClients, "wait", true, "hold the first turn until every client has connected")
	f.json = addJSONFlag(cmd)
	return cmd
}

func faultList() string {
	var list strings.Builder
	for row := range slices.Chunk(server.AllFaults(), 5) {
		list.WriteString("\n  " + strings.Trim(fmt.Sprint(row), "[]"))
	}
	return list.String()
}

// invitation is what a client needs in order to play.
type invitation struct {
	URL           string          `json:"url"`
	BlogURL       string          `json:"blog_url"`
	ScoreboardURL string          `json:"scoreboard_url"`
	World         string          `json:"world"`
	Seed          uint64          `json:"seed"`
	Speed         float64         `json:"speed"`
	Clients       []server.Client `json:"clients"`
}

func runArena(cmd *cobra.Command, f arenaFlags) error {
	config, err := f.match.resolve(cmd)
	if err != nil {
		return err
	}
	if config.Seats < 1 || f.clients < 0 || f.clients > config.Seats {
		return usageErrorf("%d clients cannot sit in %d seats: change --clients or --seats", f.clients, config.Seats)
	}
	gameListener, err := net.Listen("tcp", f.addr)
	if err != nil {
		return fmt.Errorf("%w: choose another --addr", err)
	}
	defer gameListener.Close()
	blogListener, err := net.Listen("tcp", f.blogAddr)
	if err != nil {
		return fmt.Errorf("%w: choose another --blog-addr", err)
	}
	defer blogListener.Close()

	out := cmd.OutOrStdout()
	if *f.json {
		out = cmd.ErrOrStderr()
	}
	var match *server.Server
	config.Clients = arenaClients(f.clients, gameListener)
	config.OnTurn = func(standings []rules.Tally) {
		printArenaTurn(out, standings, f.clients)
		warnOfRivalFault(cmd, match)
		if standings[0].Turn == f.resetAfter {
			match.Reset()
		}
	}
	board := scoreboard.New(&config)
	if match, err = server.New(config); err != nil {
		return usageErrorf("%w", err)
	}
	defer match.Close()

	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	url := "http://" + gameListener.Addr().String()
	invited := invitation{
		url, "http://" + blogListener.Addr().String(), url + scoreboard.Path,
		config.World, config.Seed, config.Speed, config.Clients,
	}
	if !*f.json {
		invited.print(out, config.WaitForClients)
	} else if err := printJSON(cmd, invited); err != nil {
		return err
	}
	if err := hostMatch(ctx, match, board.Handler(match), gameListener, blogListener); err != nil {
		return err
	}
	return printStandings(out, match.Standings())
}

// hostMatch serves the game and its blog until the match or ctx ends.
func hostMatch(ctx context.Context, match *server.Server, game http.Handler, gameListener, blogListener net.Listener) error {
	ctx, end := context.WithCancel(ctx)
	defer end()
	go func() {
		defer end()
		_ = match.Play(ctx) // it fails only when ctx ends
	}()
	return serveMatch(ctx, game, match.Blog(), gameListener, blogListener)
}

// arenaClients gives out keys that are the same in every run, so that an env
// file keeps working, unless other machines can reach the listener.
func arenaClients(n int, listener net.Listener) []server.Client {
	clients := make([]server.Client, n)
	for i := range clients {
		clients[i] = server.Client{ID: i + 1, Key: fmt.Sprintf("arena-key-%d", i+1)}
		if !listener.Addr().(*net.TCPAddr).IP.IsLoopback() {
			clients[i].Key = rand.Text()
		}
	}
	return clients
}

func (i invitation) print(out io.Writer, waiting bool) {
	fmt.Fprintf(out, "The arena is at %s: world %s, seed %d, speed %g.\nScoreboard: %s\n\n", i.URL, i.World, i.Seed, i.Speed, i.ScoreboardURL)
	for _, client := range i.Clients {
		fmt.Fprintf(out, "Restaurant %d:\n  GAME_BASE_URL=%s TEAM_ID=%d TEAM_API_KEY=%s GAME_SPEED=%g BLOG_URL=%s\n\n",
			client.ID, i.URL, client.ID, client.Key, i.Speed, i.BlogURL)
	}
	if waiting && len(i.Clients) > 0 {
		fmt.Fprintln(out, "The match starts when every client has opened its event stream.")
	}
}

// printArenaTurn names the leader, and says how the clients did. They have the lowest ids.
func printArenaTurn(out io.Writer, standings []rules.Tally, clients int) {
	fmt.Fprintf(out, "turn %d: %s leads with %d\n", standings[0].Turn, standings[0].Name, standings[0].Balance)
	for _, t := range standings {
		if t.ID <= clients {
			fmt.Fprintf(out, "  %s: served %d of %d (stock for %d), %d wrong, %d calls refused, profit %+d, balance %d\n",
				t.Name, t.Served, t.Orders, t.Coverable, t.Wrong, t.Refused, t.Profit(), t.Balance)
		}
	}
}
