package tournament

import (
	"fmt"
	"io"
	"math"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// WriteTable writes the result for a person to read.
func (r Result) WriteTable(w io.Writer) error {
	var b strings.Builder
	section := func(title string, standings []Standing) {
		const row = "%-16s %12s %10s %6s %7s %6s\n"
		fmt.Fprintf(&b, "\n"+row, title, "mean profit", "± 95%", "wins", "served", "waste")
		for _, s := range standings {
			interval := credits(s.Interval)
			if r.Matches == 1 {
				interval = "-"
			}
			fmt.Fprintf(&b, row, s.label(), credits(s.MeanProfit), interval, fmt.Sprint(s.Wins), percent(s.ServedShare), percent(s.WasteShare))
		}
	}
	fmt.Fprintln(&b, r.title())
	section("player", r.Players)
	if len(r.Baselines) > 0 {
		section("baseline", r.Baselines)
	}
	fmt.Fprintln(&b, "\n* played in our seat; each baseline in matches of its own, with the same seeds")
	_, err := io.WriteString(w, b.String())
	return err
}

func (r Result) title() string {
	if r.Matches == 1 {
		return fmt.Sprintf("World %s: one simulated match of %d turns, seed %d", r.World, r.Turns, r.Seed)
	}
	return fmt.Sprintf("World %s: %d simulated matches of %d turns, seeds %d to %d", r.World, r.Matches, r.Turns, r.Seed, r.Seed+uint64(r.Matches)-1)
}

func (s Standing) label() string {
	if s.Ours {
		return s.Name + " *"
	}
	return s.Name
}

func credits(amount float64) string {
	return message.NewPrinter(language.English).Sprint(int(math.Round(amount)))
}

func percent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }
