// Package doctor checks what a match depends on, and says how to mend what it
// finds. It only reads: it calls no tool, opens no stream, and neither creates
// nor migrates a database, so it is safe beside a running daemon.
package doctor

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/brigata-di-cucina/cucina/agents"
	"github.com/brigata-di-cucina/cucina/internal/operator/control"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
)

// Status is how a check came out.
type Status string

// The outcomes of a check.
const (
	OK      Status = "ok"
	Warning Status = "warning"
	Failed  Status = "failed"
	Skipped Status = "skipped"
)

// Check is one finding. A failure always has a Fix, or a Detail that holds one.
type Check struct {
	Name   string `json:"name"`
	Status Status `json:"status"`
	Detail string `json:"detail"`
	Fix    string `json:"fix,omitempty"`
}

// Report is every finding, with no secret in it.
type Report struct {
	OK       bool           `json:"ok"`
	Checks   []Check        `json:"checks"`
	Settings []config.Value `json:"settings,omitempty"`
}

const settingsCheck = "settings"

// BadSettings reports whether `cucina run` would refuse the settings as written.
func (r Report) BadSettings() bool {
	return slices.ContainsFunc(r.Checks, func(c Check) bool { return c.Name == settingsCheck && c.Status == Failed })
}

type examination struct {
	name string
	run  func(context.Context, config.Settings) Check
}

// Examine runs every check that the settings allow, all at the same time. With
// notify, it sends a test to NOTIFY_URL.
func Examine(ctx context.Context, source config.Source, notify bool) Report {
	examinations := []examination{
		{"game", checkGame},
		{"tools", checkTools},
		{"policy", checkPolicy},
		{"database", checkDatabase},
		{"blog", checkBlog},
		{"model json", checkModelJSON},
		{"model tools", checkModelTools},
		{"notices", checkNotice(notify)},
	}
	loaded, checks := checkSettings(ctx, source)
	found := make([]Check, len(examinations))
	var running sync.WaitGroup
	for i, examination := range examinations {
		running.Go(func() {
			found[i] = skipped("mend the settings first")
			if loaded != nil {
				found[i] = examination.run(ctx, loaded.Settings)
			}
			found[i].Name = examination.name
		})
	}
	running.Wait()

	report := Report{Checks: append(checks, found...)}
	report.OK = !slices.ContainsFunc(report.Checks, func(c Check) bool { return c.Status == Failed })
	if loaded != nil {
		report.Settings = loaded.Values()
		redactor := loaded.Redactor()
		for i := range report.Checks {
			check := &report.Checks[i]
			// A driver's error or a server's page is made one line, but a traceback needs its own.
			if check.Detail = redactor.Replace(check.Detail); check.Name != "policy" {
				check.Detail = strings.Join(strings.Fields(check.Detail), " ")
			}
		}
	}
	return report
}

// checkSettings returns settings even when the game's are missing, so that the
// database and the model can be tried before there is a game.
func checkSettings(ctx context.Context, source config.Source) (*config.Loaded, []Check) {
	var checks []Check
	note := func(status Status, detail string) {
		checks = append(checks, Check{Name: settingsCheck, Status: status, Detail: detail})
	}
	source.NeedGame = true
	loaded, err := config.Load(source)
	for _, problem := range config.Problems(err) {
		note(Failed, problem.String())
	}
	warnings := loaded.Warnings
	source.NeedGame = false
	if loaded, err = config.Load(source); err != nil { // any problem here was among those
		loaded = nil
	} else {
		loaded.Export()
		overrides, unread := control.LeftSet(ctx, loaded.Settings)
		var ignored []config.Problem
		loaded, ignored = loaded.WithUsable(overrides)
		warnings = slices.Concat(warnings, unread, ignored, leftSet(loaded))
		if _, err := agents.LoadSouls(loaded.LLM.SoulsDir); err != nil {
			note(Failed, err.Error())
		}
	}
	if len(checks) == 0 {
		note(OK, "all valid; --verbose lists them")
	}
	for _, warning := range warnings {
		note(Warning, warning.String())
	}
	return loaded, checks
}

// leftSet warns of each override, since one from an earlier match is easily forgotten.
func leftSet(loaded *config.Loaded) (warnings []config.Problem) {
	for _, v := range loaded.Values() {
		if v.Origin == config.FromSet {
			warnings = append(warnings, config.Problem{Setting: v.Name, Origin: v.Origin, Text: fmt.Sprintf("it is %s until `cucina unset %s`", v.Value, v.Name)})
		}
	}
	return warnings
}

func passed(format string, args ...any) Check {
	return Check{Status: OK, Detail: fmt.Sprintf(format, args...)}
}

func skipped(why string) Check { return Check{Status: Skipped, Detail: why} }

func failed(cause error, fix string) Check {
	return Check{Status: Failed, Detail: cause.Error(), Fix: fix}
}
