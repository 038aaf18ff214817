package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"

	"github.com/brigata-di-cucina/cucina/internal/arena"
	"github.com/brigata-di-cucina/cucina/internal/arena/contest"
	"github.com/brigata-di-cucina/cucina/internal/arena/rules"
	"github.com/brigata-di-cucina/cucina/internal/arena/scoreboard"
	"github.com/brigata-di-cucina/cucina/internal/arena/server"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
)

const lockstepLimit = 5 * time.Minute

type arenaFlags struct {
	match                   matchFlags
	addr, blogAddr          string
	clients, resetAfter     int
	contest, state, results string
	lockstep, stay          bool
	lockstepLimit           time.Duration
	json                    *bool
}

func newArenaCommand() *cobra.Command {
	var f arenaFlags
	cmd := &cobra.Command{
		Use:   "arena",
		Short: "Host a local game or a contest that any bot can join",
		Long: `Arena serves a match over the real game's protocol, with built-in rivals in the
seats that your clients leave. It prints the settings for each client, starts
once all of them have connected, and prints the standings at the end or on Ctrl-C.
A scoreboard page shows the balances, and why each client's calls were refused.

` + organiserHelp + `

The same seed gives the same recipes, customers, rivals and faults.

Faults for --chaos:` + faultList(),
		Example: `  cucina arena --speed 20 --turns 12            # a match in five minutes
  cucina arena --clients 3 --world volatile     # three bots, in a world that shifts
  cucina arena --rivals trader,adaptive,usual   # a rival that trades, and one like us
  cucina arena --lockstep --speed 100           # as fast or as slow as the clients are
  cucina arena --speed 20 --chaos               # every fault
  cucina arena --chaos=dropped-stream,conflict  # only these
  cucina arena --contest contest.yaml --state state.json --results results.json`,
		RunE: func(cmd *cobra.Command, _ []string) error { return runArena(cmd, f) },
	}
	f.match.add(cmd, 0, 1)
	flags, match := cmd.Flags(), &f.match.config
	flags.StringVar(&f.addr, "addr", "127.0.0.1:8780", "serve the game on this `address`")
	flags.StringVar(&f.blogAddr, "blog-addr", "", "serve the blog on this `address` (default: a free port on the game's host)")
	flags.IntVar(&f.clients, "clients", 1, "how many seats are played from outside")
	flags.IntVar(&f.resetAfter, "reset-after", 0, "reset the game each time the `turn` with this id is over")
	flags.IntVar(&match.Seats, "seats", arena.FieldSize, "how many restaurants there are, clients included")
	flags.IntVar(&match.Customers, "customers", 0, "customers in each turn, over all restaurants (default: as the world decides)")
	flags.IntVar(&match.FirstTurn, "first-turn", 1, "the first turn's `id`")
	flags.DurationVar(&match.MealLag, "meal-lag", 0, "how long after its event a /meals row appears")
	flags.BoolVar(&match.WaitForClients, "wait", true, "hold the first turn until every client has connected")
	flags.Var(config.PathValue(&f.contest), "contest", "take the teams, rules and script from this `file`")
	flags.Var(config.PathValue(&f.state), "state", "save the game to this `file` as each turn ends, and go on from it if it exists")
	flags.Var(config.PathValue(&f.results), "results", "write the standings and each turn's balances to this `file`, as JSON")
	flags.BoolVar(&f.stay, "stay", false, "keep the scoreboard up after the match, until Ctrl-C")
	flags.BoolVar(&f.lockstep, "lockstep", false, "end each phase as soon as every client has said that it is done")
	flags.DurationVar(&f.lockstepLimit, "lockstep-limit", lockstepLimit, "the longest that a phase in lockstep waits for a client that takes part")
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

// host is a match as `cucina arena` serves it.
type host struct {
	cmd    *cobra.Command
	flags  arenaFlags
	out    io.Writer // for people; with --json, standard error
	config server.Config

	teams   []contest.Team // of --contest
	resumed contest.State  // as --state held it, if it did

	game, blog net.Listener
	match      *server.Server
}

func runArena(cmd *cobra.Command, f arenaFlags) (err error) {
	h := &host{cmd: cmd, flags: f, out: cmd.OutOrStdout()}
	if *f.json {
		h.out = cmd.ErrOrStderr()
	}
	if err := h.configure(); err != nil {
		return err
	}
	if h.game, err = listenAgain(f.addr, h.resumed.Addr); err != nil {
		return fmt.Errorf("%w: choose another --addr", err)
	}
	defer h.game.Close()
	gameHost, _, _ := net.SplitHostPort(f.addr) // it has just been listened on
	if h.blog, err = listenAgain(cmp.Or(f.blogAddr, net.JoinHostPort(gameHost, "0")), h.resumed.BlogAddr); err != nil {
		return fmt.Errorf("%w: choose another --blog-addr", err)
	}
	defer h.blog.Close()
	if h.config.Clients == nil {
		h.config.Clients = arenaClients(f.clients, h.game)
	}
	if h.match, err = server.New(h.config); err != nil {
		return usageErrorf("%w", err)
	}
	defer h.match.Close()
	if err := h.openFiles(); err != nil {
		return err
	}

	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if err := h.invite(); err != nil {
		return err
	}
	go h.takeCommands(ctx)
	return h.play(ctx)
}

func (h *host) configure() (err error) {
	f, given := &h.flags, h.cmd.Flags().Changed
	if h.config, err = f.match.resolve(h.cmd); err != nil {
		return err
	}
	if err := h.readContest(); err != nil {
		return err
	}
	if h.config.Seats < 1 || f.clients < 0 || f.clients > h.config.Seats {
		return usageErrorf("%d clients cannot sit in %d seats: change --clients or --seats", f.clients, h.config.Seats)
	}
	if f.lockstep {
		h.config.Lockstep = &server.Lockstep{Limit: f.lockstepLimit}
	} else if given("lockstep-limit") {
		return usageErrorf("--lockstep-limit does nothing without --lockstep")
	}
	h.config.OnTurn = h.turnEnded
	h.config.OnWaiting = func(missing []string) { fmt.Fprintln(h.out, waitingFor(missing)) }
	return h.readState()
}

// listenAgain takes the port that a saved match had, in place of any free one, since its clients know that one.
func listenAgain(addr, saved string) (net.Listener, error) {
	host, port, _ := net.SplitHostPort(addr)
	if _, savedPort, err := net.SplitHostPort(saved); err == nil && port == "0" {
		addr = net.JoinHostPort(host, savedPort)
	}
	return net.Listen("tcp", addr)
}

// play serves the game and its blog until the match or ctx ends.
func (h *host) play(ctx context.Context) error {
	ctx, end := context.WithCancel(ctx)
	defer end()
	served := make(chan error, 1)
	go func() {
		defer end()
		served <- serveMatch(ctx, scoreboard.Handler(h.match, h.config, h.flags.contest != ""), h.match.Blog(), h.game, h.blog)
	}()
	_ = h.match.Play(ctx) // it fails only when ctx ends
	err := errors.Join(h.writeResults(), printStandings(h.out, h.match))
	if h.flags.stay && ctx.Err() == nil {
		fmt.Fprintln(h.out, "\nThe scoreboard stays up. Press Ctrl-C to end.")
		<-ctx.Done()
	}
	end()
	return errors.Join(err, <-served)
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

func (h *host) invite() error {
	url := publicURL(h.game.Addr())
	i := invitation{url, publicURL(h.blog.Addr()), url + scoreboard.Path, h.config.World, h.config.Seed, h.config.Speed, h.config.Clients}
	if *h.flags.json {
		if err := printJSON(h.cmd, i); err != nil {
			return err
		}
	} else {
		i.print(h.out)
	}
	if h.config.Resume != nil {
		fmt.Fprintln(h.out, h.describeResume())
	}
	return nil
}

// publicURL names this machine in place of 0.0.0.0, which other machines cannot call.
func publicURL(addr net.Addr) string {
	tcp := addr.(*net.TCPAddr)
	if name, err := os.Hostname(); err == nil && tcp.IP.IsUnspecified() {
		return fmt.Sprintf("http://%s:%d", name, tcp.Port)
	}
	return "http://" + addr.String()
}

func (i invitation) print(out io.Writer) {
	fmt.Fprintf(out, "The arena is at %s: world %s, seed %d, speed %g.\nScoreboard: %s\n\n", i.URL, i.World, i.Seed, i.Speed, i.ScoreboardURL)
	for _, client := range i.Clients {
		fmt.Fprintf(out, "%s:\n  GAME_BASE_URL=%s TEAM_ID=%d TEAM_API_KEY=%s GAME_SPEED=%g BLOG_URL=%s\n\n",
			client.Title(), i.URL, client.ID, shellquote.Join(client.Key), i.Speed, i.BlogURL)
	}
}

// turnEnded names the leader, and says how the clients did. They have the lowest ids.
func (h *host) turnEnded(standings []rules.Tally) {
	if err := h.writeResults(); err != nil {
		warn(err)
	}
	fmt.Fprintf(h.out, "turn %d: %s leads with %d\n", standings[0].Turn, standings[0].Name, standings[0].Balance)
	for _, t := range standings {
		if t.ID <= len(h.config.Clients) {
			fmt.Fprintf(h.out, "  %s: served %d of %d (stock for %d), %d wrong, %d calls refused, %sprofit %+d, balance %d\n",
				t.Name, t.Served, t.Orders, t.Coverable, t.Wrong, t.Refused, fined(t), t.Profit(), t.Balance)
		}
	}
	if standings[0].Turn == h.flags.resetAfter {
		h.match.Reset()
	}
}

func fined(t rules.Tally) string {
	if t.Fines == 0 {
		return ""
	}
	return fmt.Sprintf("fined %d, ", t.Fines)
}
