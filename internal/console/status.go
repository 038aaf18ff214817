package console

import (
	"net/http"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/config"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/state"
)

// status is the answer of /api/status. Scripts depend on its names.
type status struct {
	Version   string    `json:"version"`
	StartedAt time.Time `json:"started_at"`
	TeamID    int       `json:"team_id"`
	game.Moment
	Unsure        bool      `json:"unsure"` // events may have been missed, so the turn and phase are a guess
	Connected     bool      `json:"connected"`
	LastHeartbeat time.Time `json:"last_heartbeat,omitzero"`

	Balance     int  `json:"balance"`
	Rank        int  `json:"rank"` // 0 until the standings are read
	Restaurants int  `json:"restaurants"`
	Reputation  int  `json:"reputation"`
	Open        bool `json:"open"`

	Strategy  string       `json:"strategy"`
	Model     string       `json:"model"` // empty when none is used
	Approvals bool         `json:"approvals"`
	DryRun    bool         `json:"dry_run"`
	Flags     config.Flags `json:"flags"`
}

func (c *Console) serveStatus(w http.ResponseWriter, _ *http.Request) {
	writeJSON(w, http.StatusOK, c.status(c.options.Board.View()))
}

func (c *Console) status(view state.View) status {
	settings := c.options.Settings.Get()
	s := status{
		Version: c.options.Version, StartedAt: c.started, TeamID: view.Me.ID, Moment: view.Moment,
		Unsure: view.Unsure, Connected: view.Connected, LastHeartbeat: view.LastHeartbeat,
		Balance: c.options.Board.Balance(), Rank: game.Rank(view.Restaurants, view.Me.ID), Restaurants: len(view.Restaurants),
		Reputation: view.Me.Reputation, Open: view.Me.Open,
		Strategy: settings.Strategy, Approvals: settings.Approvals, DryRun: c.options.DryRun, Flags: settings.Flags,
	}
	if settings.LLM.Live {
		s.Model = settings.LLM.Model
	}
	return s
}
