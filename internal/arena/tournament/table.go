package tournament

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
)

// WriteTable writes the result for a person to read.
func (r Result) WriteTable(w io.Writer) error {
	rows := [][]string{}
	section := func(title string, standings []Standing) {
		rows = append(rows, nil, []string{title, "mean profit", "± 95%", "wins", "served", "waste"})
		for _, s := range standings {
			rows = append(rows, []string{
				s.label(), credits(s.MeanProfit), r.interval(s.Interval), fmt.Sprint(s.Wins), percent(s.ServedShare), percent(s.WasteShare),
			})
		}
	}
	section("player", r.Players)
	if len(r.Baselines) > 0 {
		section("baseline", r.Baselines)
	}
	var b strings.Builder
	fmt.Fprintln(&b, r.title())
	writeColumns(&b, rows, math.MaxInt)
	fmt.Fprint(&b, "\n* played in our seat; each baseline in matches of its own, with the same seeds\n\n")
	for _, line := range r.findings() {
		fmt.Fprintln(&b, line)
	}
	_, err := io.WriteString(w, b.String())
	return err
}

// findings is what the tournament showed, in sentences.
func (r Result) findings() []string {
	lines := []string{r.Policy + " does not lead the field."}
	if r.Leads {
		lines[0] = r.Policy + " leads the field."
	}
	if miss := r.ours().ForecastError; miss != nil {
		lines[0] += fmt.Sprintf(" From turn %d on, its forecast of its customers was off by %s.", firstCheckedTurn, percent(*miss))
	}
	for _, warning := range r.Warnings {
		lines = append(lines, "  It warned: "+warning)
	}
	for _, s := range slices.Concat([]Standing{r.ours()}, r.Baselines) {
		if s.Rule != "" {
			lines = append(lines, fmt.Sprintf("%s played %s, which did best on other seeds.", s.Name, s.Rule))
		}
		if s.Comparison != nil {
			lines = append(lines, r.verdict(s))
		}
	}
	return lines
}

func (r Result) verdict(s Standing) string {
	difference := fmt.Sprintf("%s ± %s a match", signed(s.Difference), r.interval(s.DifferenceInterval))
	if s.Verdict != CannotTell {
		return fmt.Sprintf("%s is %s than %s: %s.", s.Name, s.Verdict, r.Policy, difference)
	}
	var advice string
	switch {
	case r.Matches == 1:
		difference, advice = signed(s.Difference), "It takes at least two matches."
	case s.Difference == 0 && s.DifferenceInterval == 0:
		advice = "They made the same profit in every match."
	case s.MoreMatches == 0 || s.MoreMatches+r.Matches > maxMatches:
		advice = fmt.Sprintf("Even %s matches would hardly tell them apart.", humanize.Comma(maxMatches))
	default:
		advice = fmt.Sprintf("About %s would tell.", english.Plural(s.MoreMatches, "more match", ""))
	}
	return fmt.Sprintf("We cannot tell %s from %s: %s. %s", s.Name, r.Policy, difference, advice)
}

// WriteTable writes one table of all the worlds, with each group summed up apart.
func (s Series) WriteTable(w io.Writer) error {
	first := s.Worlds[0]
	var rows [][]string
	var summaries []string
	for _, group := range s.Groups {
		rows = append(rows, nil, []string{group.Name + " worlds", "mean profit", "leads", "forecast error", "ratio", "difference", "± 95%", "baseline", "verdict"})
		for _, r := range s.Worlds {
			if slices.Contains(group.Worlds, r.World) {
				rows = append(rows, r.rows()...)
			}
		}
		summaries = append(summaries, group.summary(first.Policy)...)
	}
	var b strings.Builder
	fmt.Fprintf(&b, "%s in %s: %s\n", first.Policy, english.Plural(len(s.Worlds), "world", ""), first.extent())
	writeColumns(&b, rows, 7)
	fmt.Fprint(&b, "\nThe ratio is the policy's profit over the baseline's. The difference and the verdict are the baseline's against the policy.\n\n")
	fmt.Fprintln(&b, strings.Join(summaries, "\n"))
	if last := s.Worlds[len(s.Worlds)-1]; s.Interrupted {
		fmt.Fprintf(&b, "\nInterrupted: %s has %s, and no later world was played.\n", last.World, english.Plural(last.Matches, "match", ""))
	}
	_, err := io.WriteString(w, b.String())
	return err
}

// rows is a world's part of the table of a series: a row for each baseline.
func (r Result) rows() [][]string {
	own := []string{r.World, credits(r.ours().MeanProfit), "no", "-"}
	if r.Leads {
		own[2] = "yes"
	}
	if miss := r.ours().ForecastError; miss != nil {
		own[3] = percent(*miss)
	}
	if len(r.Baselines) == 0 {
		return [][]string{own}
	}
	var rows [][]string
	for i, s := range r.Baselines {
		name, ratio, verdict := s.Name, "-", string(s.Verdict)
		if s.Rule != "" {
			name += " (" + s.Rule + ")"
		}
		if value, ok := r.ratio(i); ok {
			ratio = fmt.Sprintf("%.2f", value)
		}
		if s.MoreMatches > 0 && s.MoreMatches+r.Matches <= maxMatches {
			verdict += fmt.Sprintf(": about %s more", humanize.Comma(int64(s.MoreMatches)))
		}
		rows = append(rows, append(own, ratio, signed(s.Difference), r.interval(s.DifferenceInterval), name, verdict))
		own = make([]string, len(own))
	}
	return rows
}

func (g Group) summary(policy string) []string {
	lines := []string{fmt.Sprintf("%s leads the field in %d of %s.", policy, g.Leads, english.Plural(len(g.Worlds), g.Name+" world", ""))}
	for _, r := range g.Ratios {
		line := fmt.Sprintf("  Its profit over %s's: geometric mean %.2f, worst %.2f (%s)", r.Baseline, r.GeometricMean, r.Worst, r.WorstWorld)
		if r.Worlds < len(g.Worlds) {
			line += fmt.Sprintf(", in the %d where that made a profit", r.Worlds)
		}
		lines = append(lines, line+".")
	}
	return lines
}

// writeColumns aligns figures on the right, which text/tabwriter cannot do
// beside text. The first column is text, and so are those from firstText on.
func writeColumns(b *strings.Builder, rows [][]string, firstText int) {
	widths := map[int]int{}
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	for _, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			width := widths[i]
			if i == 0 || i >= firstText {
				width = -width
			}
			fmt.Fprintf(&line, "%*s  ", width, cell)
		}
		fmt.Fprintln(b, strings.TrimRight(line.String(), " "))
	}
}

func (r Result) title() string {
	title := fmt.Sprintf("World %s: %s", r.World, r.extent())
	if r.Interrupted {
		title += " (interrupted)"
	}
	return title
}

func (r Result) extent() string {
	turns := english.Plural(r.Turns, "turn", "")
	if r.Matches == 1 {
		return fmt.Sprintf("one simulated match of %s, seed %d", turns, r.Seed)
	}
	return fmt.Sprintf("%d simulated matches of %s, seeds %d to %d", r.Matches, turns, r.Seed, r.Seed+uint64(r.Matches)-1)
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
	return s.Name
}

func credits(amount float64) string { return humanize.Comma(int64(math.Round(amount))) }

func signed(amount float64) string {
	if amount > 0 {
		return "+" + credits(amount)
	}
	return credits(amount)
}

func percent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }
