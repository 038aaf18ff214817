package policy_test

import (
	"os/exec"
	"testing"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/arena/tournament"
)

// BenchmarkPythonAgainstAdaptive times the same tournament with the example
// policy and with adaptive. The aim is a ratio of 3 at most.
func BenchmarkPythonAgainstAdaptive(b *testing.B) {
	if _, err := exec.LookPath("python3"); err != nil {
		b.Skip("python3 is not installed")
	}
	play := func(name string) float64 {
		start := time.Now()
		if _, err := tournament.Run(b.Context(), tournament.Config{World: "recorded", Seed: 1, Matches: 20, Turns: 12, Policy: name}); err != nil {
			b.Fatal(err)
		}
		return time.Since(start).Seconds()
	}
	var adaptive, python float64
	for b.Loop() {
		adaptive += play("adaptive")
		python += play("exec:python3 ../../examples/python/policy.py")
	}
	b.ReportMetric(adaptive/float64(b.N), "adaptive-s")
	b.ReportMetric(python/float64(b.N), "python-s")
	b.ReportMetric(python/adaptive, "ratio")
}
