package news_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/brigata-di-cucina/cucina/agents/internal/stagista/news"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/testkit/property"
)

func lines(t *testing.T, file string) (kept []string) {
	text, err := os.ReadFile("testdata/" + file)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			kept = append(kept, line)
		}
	}
	return kept
}

func catalogue(t *testing.T) *game.Catalogue {
	stock := game.Stock{}
	for _, name := range lines(t, "ingredients.txt") {
		stock[name] = 1
	}
	return game.NewCatalogue([]game.Recipe{{Name: "Tutto", Ingredients: stock}})
}

// labels writes facts as the sentence files do.
func labels(facts []game.Fact) (all []string) {
	for _, fact := range facts {
		way := map[bool]string{true: "up", false: "down"}[fact.Factor > 1]
		all = append(all, strings.TrimSuffix(fmt.Sprintf("%s:%s:%s", fact.Subject, way, fact.Ingredient), ":"))
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// score reads a file's sentences. None may be read the wrong way round.
func score(t *testing.T, file string) (right, total int) {
	known, invented := catalogue(t), 0
	for _, line := range lines(t, file) {
		sentence, labelled, _ := strings.Cut(line, "\t")
		want := slices.DeleteFunc(strings.Split(labelled, "; "), func(label string) bool { return label == "-" })
		slices.Sort(want)
		got := labels(news.Read(sentence, known))
		if total++; slices.Equal(got, want) {
			right++
			continue
		}
		t.Logf("%s\n\tgot %v, want %v", sentence, got, want)
		if slices.ContainsFunc(got, func(label string) bool { return !slices.Contains(want, label) }) {
			invented++
		}
		for _, label := range got {
			if slices.Contains(want, strings.NewReplacer(":up", ":down", ":down", ":up").Replace(label)) {
				t.Errorf("%s is the wrong way round in: %s", label, sentence)
			}
		}
	}
	t.Logf("%s: %d of %d are right, and %d gave a fact that is not labelled", file, right, total, invented)
	return right, total
}

func TestTheDevelopmentSentencesAreAllReadRightly(t *testing.T) {
	t.Parallel()
	if right, total := score(t, "development.tsv"); right != total {
		t.Errorf("%d of %d are right", right, total)
	}
}

func TestFiguresGiveTheFactor(t *testing.T) {
	t.Parallel()
	known := catalogue(t)
	for text, want := range map[string]float64{
		"I clienti aumentano del 30%.":                   1.3,
		"I clienti calano del trenta per cento.":         0.7,
		"I clienti scendono al 40%.":                     0.4,
		"Il 20% di clienti in meno.":                     0.8,
		"Clienti: -25%.":                                 0.75,
		"Affluenza +50%":                                 1.5,
		"Le scorte calano di un quarto.":                 0.75,
		"Scorte ridotte a un quarto.":                    0.25,
		"Scorte ridotte della metà.":                     0.5,
		"Attesi cinque volte i clienti abituali.":        5,
		"In arrivo 2,5 volte più clienti.":               2.5,
		"Verranno quattro volte meno clienti.":           0.25,
		"I clienti sono disposti a pagare il doppio.":    2,
		"L'offerta minima sale da 1.000 a 5.000.":        5,
		"Customers rise by 99999%.":                      10,
		"Budgets will rise to 1.25 times the present.":   1.25,
		"From the next turn, the supply will fall by 8%": 0.92,
	} {
		facts := news.Read(text, known)
		if len(facts) != 1 || !cmp.Equal(facts[0].Factor, want, cmpopts.EquateApprox(0, 1e-9)) || facts[0].Confidence != news.MostConfidence {
			t.Errorf("%s gave %+v, want a factor of %v", text, facts, want)
		}
	}
}

func TestAPassingFigureGivesNoFact(t *testing.T) {
	t.Parallel()
	known := catalogue(t)
	for _, text := range []string{
		"Il brodo contiene Nettare di Sirena (allo 0.1%).",
		"Ingredienti: Slurm al 5%, acqua.",
		"Lo Slurm è puro al 99%.",
		"La ricetta vuole metà Slurm e metà acqua.",
		"Aggiungete il doppio di Slurm nell'impasto.",
		"Il critico ha assaggiato tre volte lo Slurm.",
		"Mescolate lo Slurm da 5 a 10 minuti.",
		"I clienti sono soddisfatti al 90%.",
		"Il 30% dei clienti è vegetariano.",
		"Metà dei clienti legge il nostro blog.",
		"Il buono vale il 20% per i clienti.",
		"The sauce is made with Slurm at 2%.",
		"Half of the customers wear hats.",
		"40% of diners order dessert.",
		"Stir the Slurm three times.",
	} {
		if facts := news.Read(text, known); len(facts) > 0 {
			t.Errorf("%s gave %+v", text, facts)
		}
	}
}

func TestAnyTextGivesOnlyBoundedFacts(t *testing.T) {
	t.Parallel()
	known := catalogue(t)
	words := strings.Fields(strings.Join(lines(t, "development.tsv"), " ") + " - 0 0% 1e999 × \xff ( , e che")
	property.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(words), 0, 20).Draw(t, "words"), " ")
		for _, fact := range news.Read(text, known) {
			if fact.Kind == "" || fact.Factor == 1 || !(fact.Factor >= news.LeastFactor && fact.Factor <= news.MostFactor) {
				t.Fatalf("%q gave %+v", text, fact)
			}
		}
	})
}

// docs/blog.md says which of these files the reader was tuned on. Mend a fault
// with sentences in development.tsv, and measure it on a new file.
func TestMostHeldOutSentencesAreReadRightly(t *testing.T) {
	t.Parallel()
	for n := range 7 {
		file := fmt.Sprintf("held-out-%d.tsv", n+1)
		if right, total := score(t, file); total < 50 || right*100 < total*80 {
			t.Errorf("%s: %d of %d are right, want 80%%", file, right, total)
		}
	}
}
