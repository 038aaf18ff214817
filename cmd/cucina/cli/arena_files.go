package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/brigata-di-cucina/cucina/internal/arena/contest"
	"github.com/brigata-di-cucina/cucina/internal/arena/server"
)

// contestFiles is what the arena holds of --contest and --state.
type contestFiles struct {
	teams []contest.Team
	state contest.State
}

func (h *host) readContest() error {
	f, given := &h.flags, h.cmd.Flags().Changed
	if sameFile(f.results, f.contest) || sameFile(f.results, f.state) {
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
	h.files.teams, h.config.Clients, h.config.Rulebook = c.Teams, c.Clients(), c.Rulebook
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
	if err == nil && !h.cmd.Flags().Changed("seed") {
		h.config.Seed = saved.Seed
	}
	h.files.state = contest.NewState(h.config.Setup, h.files.teams, h.flags.clients)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil {
		err = saved.CheckSame(h.files.state)
	}
	if err != nil {
		return usageErrorf("cannot go on from %s: %w. To start a new match, give --state another file", path, err)
	}
	h.files.state, h.config.Clients, h.config.Resume = saved, saved.Clients, &saved.Match
	return nil
}

// openFiles writes the state and the results once, so that a bad path shows before the match begins.
func (h *host) openFiles() error {
	if h.flags.state != "" {
		state := &h.files.state
		state.Clients, state.Addr, state.BlogAddr = h.config.Clients, h.game.Addr().String(), h.blog.Addr().String()
		if err := h.writeState(h.match.Saved()); err != nil {
			return err
		}
		h.match.OnSave(func(saved server.Saved) { h.warn(h.writeState(saved)) })
	}
	return h.writeResults()
}

func (h *host) writeState(saved server.Saved) error {
	h.files.state.Match = saved
	if err := h.files.state.Write(h.flags.state); err != nil {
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

// warn reports a fault that must not end a match in which clients are playing.
func (h *host) warn(err error) {
	if err != nil {
		fmt.Fprintln(h.cmd.ErrOrStderr(), "cucina: warning:", err)
	}
}
