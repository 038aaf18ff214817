package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"github.com/dustin/go-humanize/english"

	"github.com/brigata-di-cucina/cucina/internal/arena/contest"
	"github.com/brigata-di-cucina/cucina/internal/arena/server"
)

func (h *host) readContest() error {
	f, given := &h.flags, h.cmd.Flags().Changed
	if slices.ContainsFunc([]string{f.contest, f.state, f.match.config.World, f.match.recipes}, func(other string) bool { return sameFile(f.results, other) }) {
		return usageErrorf("--results would overwrite %s: give it a file of its own", f.results)
	}
	if f.contest == "" {
		return nil
	}
	file, err := os.Open(f.contest)
	if err != nil {
		return usageErrorf("cannot read the contest: %w", err)
	}
	defer file.Close()
	c, err := contest.Read(file)
	if err != nil {
		return usageErrorf("%s: %w", f.contest, err)
	}
	if given("clients") && f.clients != len(c.Teams) {
		return usageErrorf("%s names %d teams, so leave out --clients", f.contest, len(c.Teams))
	}
	if f.clients = len(c.Teams); !given("seats") {
		h.config.Seats = max(h.config.Seats, f.clients)
	}
	if !given("seed") {
		// A team could find a short seed by trying each against the recipes. JSON holds 53 bits exactly.
		h.config.Seed = rand.Uint64N(1 << 53)
	}
	h.teams, h.config.Clients, h.config.Rulebook = c.Teams, c.Clients(), c.Rulebook
	return nil
}

func sameFile(a, b string) bool {
	first, _ := filepath.Abs(a)
	second, _ := filepath.Abs(b)
	return a != "" && b != "" && first == second
}

// readState has the match go on from the state file, if there is one, with its seed and keys.
func (h *host) readState() error {
	path := h.flags.state
	if path == "" {
		return nil
	}
	saved, err := contest.ReadState(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil {
		if h.resumed = saved; !h.cmd.Flags().Changed("seed") {
			h.config.Seed = saved.Seed
		}
		if err = saved.CheckSame(h.stateOf(saved.Match)); err != nil && saved.Match.Game.Round == 0 {
			h.keepDrawnKeys() // no turn was played, so the organiser may still change anything
			return nil
		}
	}
	if err != nil {
		return usageErrorf("cannot go on from %s: %w. To start a new match, give --state another file", path, err)
	}
	h.config.Clients, h.config.Resume = saved.Clients, &saved.Match
	return nil
}

// keepDrawnKeys gives each team the key that it may already have been sent.
func (h *host) keepDrawnKeys() {
	for _, old := range h.resumed.Clients {
		if i := slices.IndexFunc(h.teams, func(t contest.Team) bool { return t.Name == old.Name && t.Key == "" }); i >= 0 {
			h.config.Clients[i].Key = old.Key
		}
	}
}

func (h *host) stateOf(match server.Saved) contest.State {
	return contest.NewState(h.config.Setup, h.teams, h.flags.clients, match)
}

func (h *host) describeResume() string {
	o := h.match.Overview()
	if h.config.Turns > 0 && o.Round >= h.config.Turns {
		return fmt.Sprintf("The match in %s is over. To play on, raise --turns above %d.", h.flags.state, o.Round)
	}
	text := fmt.Sprintf("Going on from %s, after %s.", h.flags.state, english.Plural(o.Round, "finished turn", ""))
	if o.Turn > 0 && !slices.Contains(o.Turns, o.Turn) {
		text += fmt.Sprintf(" Turn %d was cut short and does not count, so the next is turn %d.", o.Turn, o.Turn+1)
	}
	if o.Paused {
		text += " The match is paused. Type resume to go on."
	}
	return text
}

// openFiles writes the state and the results once, so that a bad path shows before the match begins.
func (h *host) openFiles() error {
	if h.flags.state != "" {
		if err := h.writeState(h.match.Saved()); err != nil {
			return err
		}
		h.match.OnSave(func(saved server.Saved) {
			if err := h.writeState(saved); err != nil {
				warn(err) // a match in which clients are playing goes on
			}
		})
	}
	return h.writeResults()
}

func (h *host) writeState(saved server.Saved) error {
	state := h.stateOf(saved)
	state.Clients, state.Addr, state.BlogAddr = h.config.Clients, h.game.Addr().String(), h.blog.Addr().String()
	if err := state.Write(h.flags.state); err != nil {
		return fmt.Errorf("cannot save the game to %s: %w", h.flags.state, err)
	}
	return nil
}

func (h *host) writeResults() error {
	if h.flags.results == "" {
		return nil
	}
	if err := contest.NewResults(h.config, h.match.Overview()).Write(h.flags.results); err != nil {
		return fmt.Errorf("cannot write the results to %s: %w", h.flags.results, err)
	}
	return nil
}
