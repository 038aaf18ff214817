package live

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/operator/control"
	"github.com/brigata-di-cucina/cucina/internal/operator/report"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/internal/store"
)

// Status is the answer of /api/status and `cucina status`. Scripts depend on its names.
type Status struct {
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
	Paused      bool `json:"paused"`

	Strategy  string       `json:"strategy"`
	Model     string       `json:"model"` // empty when none is used
	Approvals bool         `json:"approvals"`
	DryRun    bool         `json:"dry_run"`
	Flags     config.Flags `json:"flags"`

	Health        Health            `json:"health"`
	Limits        game.Limits       `json:"limits"`
	LimitsText    []string          `json:"limits_text"`
	Settings      []control.Setting `json:"settings"`      // those that can be changed
	Warnings      []string          `json:"warnings"`      // the plan's
	Waiting       int               `json:"waiting"`       // calls that wait for approval
	Proposals     int               `json:"proposals"`     // changes that wait for Confirm
	Announcements []store.Letter    `json:"announcements"` // the latest, latest first
}

// Status returns how the restaurant stands.
func (m *Monitor) Status() Status { return m.status(m.view()) }

func (m *Monitor) status(view state.View) Status {
	settings := m.sources.Settings.Get()
	s := Status{
		Version: m.sources.Version, StartedAt: m.started, TeamID: view.Me.ID, Moment: view.Moment,
		Unsure: view.Unsure, Connected: view.Connected, LastHeartbeat: view.LastHeartbeat,
		Balance: view.Me.Balance, Rank: game.Rank(view.Restaurants, view.Me.ID), Restaurants: len(view.Restaurants),
		Reputation: view.Me.Reputation, Open: view.Me.Open, Paused: settings.Paused,
		Strategy: settings.Strategy, Approvals: settings.Approvals, DryRun: m.sources.DryRun, Flags: settings.Flags,
		Health: m.health(view), Limits: view.Limits, LimitsText: append([]string{}, view.Limits.Describe()...), Warnings: []string{},
		Waiting: len(m.sources.Guard.Pending()), Proposals: len(m.sources.Proposals.Waiting()), Model: when(settings.LLM.Live, settings.LLM.Model),
	}
	m.mu.Lock()
	s.Announcements = append([]store.Letter{}, m.in(view.Match).announced...)
	m.mu.Unlock()
	slices.Reverse(s.Announcements)
	if m.sources.Control != nil {
		s.Settings = m.sources.Control.Settings()
	}
	if view.Plan != nil {
		s.Warnings = append(s.Warnings, view.Plan.Warnings...)
	}
	return s
}

// Text is the status on one screen.
func (s Status) Text() string {
	var page report.Screen
	row := func(name, format string, args ...any) {
		page.Line(fmt.Sprintf("%-9s", name) + fmt.Sprintf(format, args...))
	}
	row("Turn", "%s", s.moment())
	row("Balance", "%s", comma(s.Balance))
	if s.Rank > 0 {
		row("Rank", "%d of %d, reputation %d", s.Rank, s.Restaurants, s.Reputation)
	} else {
		row("Rank", "not read yet")
	}
	row("Door", "%s%s", map[bool]string{true: "open", false: "closed"}[s.Open], when(s.Paused, "; PAUSED, so nothing is spent"))
	row("Policy", "%s, with %s%s", s.Strategy, cmp.Or(s.Model, "no model"), when(s.DryRun, ", in a dry run"))
	if s.Waiting > 0 {
		row("Waiting", "%d for your approval on the dashboard", s.Waiting)
	}
	if s.Proposals > 0 {
		row("Proposed", "%d for you to confirm, with 'cucina confirm' or on the dashboard", s.Proposals)
	}
	row("Health", "%s", s.Health.Status)
	for _, part := range s.Health.Parts {
		if !part.OK {
			row("", "%s: %s", part.Name, part.Detail)
		}
	}
	page.List("Limits", s.LimitsText, "None.")
	page.List("Live settings", s.chosenSettings(), "")
	page.List("Warnings", s.Warnings, "")
	page.Announcements(s.Announcements)
	return page.String()
}

func (s Status) chosenSettings() []string {
	var lines []string
	for _, setting := range s.Settings {
		if setting.Source != "default" {
			lines = append(lines, fmt.Sprintf("%s=%s (source: %s)", setting.Name, setting.Value, setting.Source))
		}
		for _, timed := range setting.Timed {
			lines = append(lines, fmt.Sprintf("%s=%s %s", setting.Name, timed.Value, timed.When()))
		}
	}
	return lines
}

func (s Status) moment() string {
	text := "none yet"
	if s.Turn > 0 {
		text = fmt.Sprintf("%d, %s%s", s.Turn, strings.ReplaceAll(cmp.Or(string(s.Phase), "phase unknown"), "_", " "), when(s.Unsure, " (a guess)"))
	}
	return text + when(!s.Connected, "; not connected to the game, so these figures may be old")
}

func when(holds bool, text string) string {
	if holds {
		return text
	}
	return ""
}
