package tournament

import (
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/brigata-di-cucina/cucina/internal/platform/table"
)

// WriteTable writes the result for a person to read, with the verdicts first.
func (r Result) WriteTable(w io.Writer) error {
	paragraphs := []string{lines(r.findings()), lines(append([]string{r.title()}, r.settings()...)), r.standings("player", r.Players)}
	if len(r.Baselines) > 0 {
		paragraphs = append(paragraphs, r.standings("baseline", r.Baselines))
	}
	paragraphs = append(paragraphs, "* played in our seat; each baseline in matches of its own, with the same seeds\n")
	_, err := io.WriteString(w, strings.Join(paragraphs, "\n"))
	return err
}

func lines(sentences []string) (text string) {
	for _, sentence := range sentences {
		text += table.Line(sentence) + "\n"
	}
	return text
}

func (r Result) standings(title string, standings []Standing) string {
	t, idle := table.Table{Columns: []string{title, "mean profit", "± 95%", "wins", "served", "waste"}}, 0
	spent := slices.ContainsFunc(slices.Concat(r.Players, r.Baselines), func(s Standing) bool { return s.Tokens > 0 })
	if spent {
		t.Columns = append(t.Columns, "tokens", "cost")
	}
	add := func(name string, s Standing) {
		row := []any{name, table.Figure(credits(s.MeanProfit)), table.Figure(r.interval(s.Interval)), s.Wins, table.Figure(percent(s.ServedShare)), table.Figure(percent(s.WasteShare))}
		if spent {
			row = append(row, s.spending()...)
		}
		t.Add(row...)
	}
	for _, s := range standings {
		if s.idle && !s.Ours {
			idle++
		} else {
			add(s.label(), s)
		}
	}
	if idle > 0 {
		add(english.Plural(idle, "idle rival", ""), Standing{})
	}
	return t.String()
}

// spending is the cells for a match's tokens and their cost.
func (s Standing) spending() []any {
	cost := table.Figure("-")
	if s.Cost > 0 {
		cost = table.Figuref("%.4f", s.Cost)
	}
	return []any{int(math.Round(s.Tokens)), cost}
}

// findings is what the tournament showed, in sentences.
func (r Result) findings() (findings []string) {
	for _, s := range r.Baselines {
		findings = append(findings, r.verdict(s))
	}
	findings = append(findings, r.leadSentence())
	if miss := r.ours().ForecastError; miss != nil {
		findings = append(findings, fmt.Sprintf("From turn %d on, its forecast of its customers was off by %s.", firstCheckedTurn, percent(*miss)))
	}
	for _, warning := range r.Warnings {
		findings = append(findings, "  It warned: "+warning)
	}
	for _, s := range slices.Concat([]Standing{r.ours()}, r.Baselines) {
		if s.Rule != "" {
			findings = append(findings, fmt.Sprintf("%s played %s, which did best on other seeds.", s.Name, s.Rule))
		}
	}
	return findings
}

func (r Result) leadSentence() string {
	if r.Lead == nil {
		return r.Policy + " has no rival."
	}
	against := fmt.Sprintf("%s against %s", r.difference(r.Lead.Comparison), clip(r.Lead.Over))
	switch r.Lead.Verdict {
	case Better:
		return fmt.Sprintf("%s leads the field: %s, its nearest rival.", r.Policy, against)
	case Worse:
		return fmt.Sprintf("%s does not lead the field: %s.", r.Policy, against)
	}
	return fmt.Sprintf("We cannot tell whether %s is first: %s.", r.Policy, against)
}

func (r Result) verdict(s Standing) string {
	difference := r.difference(*s.Comparison)
	advice := "Raise --matches, or let --until-sure play on."
	switch {
	case s.Verdict == Equal:
		return fmt.Sprintf("%s is equal to %s, within a margin of %.3g%%: %s.", s.Name, r.Policy, 100*r.margin, difference)
	case s.Verdict != CannotTell:
		return fmt.Sprintf("%s is %s than %s: %s.", s.Name, s.Verdict, r.Policy, difference)
	case r.Matches == 1:
		advice = "It takes at least two matches."
	case s.Difference == 0 && s.DifferenceInterval == 0:
		advice = "They made the same profit in every match."
	case r.margin > 0:
		advice = "It takes more matches."
	}
	return fmt.Sprintf("We cannot tell %s from %s: %s. %s", s.Name, r.Policy, difference, advice)
}

func (r Result) difference(c Comparison) string {
	if r.Matches == 1 {
		return signed(c.Difference)
	}
	return fmt.Sprintf("%s ± %s a match", signed(c.Difference), credits(c.DifferenceInterval))
}

func (r Result) settings() []string {
	var settings []string
	for _, name := range slices.Sorted(maps.Keys(r.Settings)) {
		settings = append(settings, name+"="+r.Settings[name])
	}
	if len(settings) == 0 {
		return nil
	}
	return []string{"Our seat played with " + english.OxfordWordSeries(settings, "and") + "."}
}

// WriteTable sums up each group of worlds, and then gives each group's table.
func (s Series) WriteTable(w io.Writer) error {
	first := s.Worlds[0]
	var summaries, tables []string
	for _, group := range s.Groups {
		t := table.Table{Columns: []string{group.Name + " worlds", "matches", "mean profit", "leads", "forecast error", "ratio", "difference", "±", "baseline", "verdict"}}
		for _, r := range s.Worlds {
			if slices.Contains(group.Worlds, r.World) {
				t.Rows = append(t.Rows, r.rows()...)
			}
		}
		summaries, tables = append(summaries, group.summary(first.Policy)...), append(tables, t.String())
	}
	if last := s.Worlds[len(s.Worlds)-1]; s.Interrupted {
		summaries = append(summaries, fmt.Sprintf("Interrupted: %s has %s, and no later world was played.", last.World, english.Plural(last.Matches, "match", "")))
	}
	title := fmt.Sprintf("%s in %s: simulated matches of %s, from seed %d", first.Policy, english.Plural(len(s.Worlds), "world", ""), english.Plural(first.Turns, "turn", ""), first.Seed)
	_, err := io.WriteString(w, strings.Join(slices.Concat(
		[]string{lines(summaries), lines(append([]string{title}, first.settings()...))}, tables,
		[]string{"The ratio is the policy's profit over the baseline's. The difference and the verdict are the baseline's against the policy.\n"},
	), "\n"))
	return err
}

// rows is a world's part of the table of a series: a row for each baseline.
func (r Result) rows() (rows [][]any) {
	leads, miss := "yes", table.Figure("-")
	if r.Lead != nil {
		leads = map[Verdict]string{Better: "yes", Worse: "no", CannotTell: "unsure"}[r.Lead.Verdict]
	}
	if share := r.ours().ForecastError; share != nil {
		miss = table.Figure(percent(*share))
	}
	own := []any{r.World, r.Matches, table.Figure(credits(r.ours().MeanProfit)), leads, miss}
	if len(r.Baselines) == 0 {
		return [][]any{append(own, "", "", "", "", "")}
	}
	for i, s := range r.Baselines {
		name, ratio := s.Name, table.Figure("-")
		if s.Rule != "" {
			name += " (" + s.Rule + ")"
		}
		if value, ok := r.ratio(i); ok {
			ratio = table.Figuref("%.2f", value)
		}
		rows = append(rows, append(own, ratio, table.Figure(signed(s.Difference)), table.Figure(r.interval(s.DifferenceInterval)), name, string(s.Verdict)))
		own = []any{"", "", "", "", ""}
	}
	return rows
}

func (g Group) summary(policy string) []string {
	summary := []string{fmt.Sprintf("%s leads the field in %d of %s.", policy, g.Leads, english.Plural(len(g.Worlds), g.Name+" world", ""))}
	for _, r := range g.Ratios {
		line := fmt.Sprintf("  Its profit over %s's: geometric mean %.2f (%.2f with none counted above %v), tenth percentile %.2f, worst %.2f (%s)",
			r.Baseline, r.GeometricMean, r.CappedMean, ratioCap, r.TenthPercentile, r.Worst, r.WorstWorld)
		if r.Worlds < len(g.Worlds) {
			line += fmt.Sprintf(", in the %d where that made a profit", r.Worlds)
		}
		summary = append(summary, line+".")
	}
	return summary
}

func (r Result) title() string {
	turns := english.Plural(r.Turns, "turn", "")
	title := fmt.Sprintf("World %s: %d simulated matches of %s, seeds %d to %d", r.World, r.Matches, turns, r.Seed, r.Seed+uint64(r.Matches)-1)
	if r.Matches == 1 {
		title = fmt.Sprintf("World %s: one simulated match of %s, seed %d", r.World, turns, r.Seed)
	}
	if r.Interrupted {
		title += " (interrupted)"
	}
	return title
}

func (r Result) interval(half float64) string {
	if r.Matches == 1 {
		return "-"
	}
	return credits(half)
}

func (s Standing) label() string {
	if s.Ours {
		return s.Name + " *"
	}
	return clip(s.Name)
}

// clip shortens a rival's name, which can be a whole sentence.
func clip(name string) string {
	const most = 40
	if letters := []rune(name); len(letters) > most {
		return string(letters[:most-1]) + "…"
	}
	return name
}

func credits(amount float64) string { return humanize.Comma(int64(math.Round(amount))) }

func signed(amount float64) string {
	if amount > 0 {
		return "+" + credits(amount)
	}
	return credits(amount)
}

func percent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }
