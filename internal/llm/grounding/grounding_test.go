package grounding_test

import (
	"slices"
	"testing"

	"github.com/brigata-di-cucina/cucina/internal/llm/grounding"
)

func TestAQuoteMayDifferOnlyInTypography(t *testing.T) {
	const text = "Dal turno 4, l’Alga Blu-Viola è bandita: multa di 5.000."
	for quote, want := range map[string]bool{
		"l'alga blu\u2011viola e\u202fbandita": true, "Dal turno 4 … multa di 5.000": true,
		"": false, "…": false, "Alga Viola": false, "multa di 50": false, "turno 4 ... permessa": false,
	} {
		if grounding.Quotes(text, quote) != want {
			t.Errorf("%q: want %v", quote, want)
		}
	}
}

func TestFiguresAreReadHoweverTheyAreGrouped(t *testing.T) {
	got := grounding.Figures("1,646 or 1.646 or 1\u202f646; 5 000; in turn 3 200 came; \u201154, −7; 0.125, 2,5 and 1,234.5. Then 12.3456.")
	if want := []float64{1646, 1646, 1646, 5000, 3, 200, -54, -7, 0.125, 2.5, 1234.5, 12.3456}; !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestSpeltNumbersAreRead(t *testing.T) {
	for text, want := range map[string]float64{
		"Duecentocinquanta": 250, "centottanta": 180, "ventitré": 23, "trentuno": 31, "milleduecento": 1200, "quindicimila": 15_000,
		"5 mila": 5000, "una dozzina": 12, "two hundred and fifty": 250, "twenty-five": 25,
	} {
		if got := grounding.Numbers("fino a " + text + " crediti"); !slices.Contains(got, want) {
			t.Errorf("%s gave %v", text, got)
		}
	}
	if got := grounding.Numbers("NessunPiattoSopraVenti, tremendo"); got != nil {
		t.Errorf("got %v", got)
	}
}
