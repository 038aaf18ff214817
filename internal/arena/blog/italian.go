package blog

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/brigata-di-cucina/cucina/internal/arena/dice"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

// italianAngles are the headline and the first sentence of a story, by its subject.
var italianAngles = map[game.Subject]struct {
	up, down []angle
	subjects []string // ways to name what changes, in the singular
}{
	game.AboutCustomers: {
		[]angle{{"Moli affollati", "Tre navi da crociera hanno chiesto di attraccare."}, {"Arriva il pellegrinaggio", "La 42ª marcia delle comete farà tappa da noi."}},
		[]angle{{"Sale vuote in vista", "Una tempesta ionica di grado 7 tiene tutti a casa."}, {"Sciopero dei traghetti", "Da stanotte i piloti incrociano le braccia."}},
		[]string{"il numero dei clienti", "l'affluenza nei ristoranti", "il viavai degli avventori"},
	},
	game.AboutBudgets: {
		[]angle{{"Tasche piene", "Le gilde minerarie hanno pagato i dividendi."}, {"Arriva la tredicesima", "La Federazione ha anticipato gli stipendi."}}, //nolint:misspell // Italian
		[]angle{{"Si stringe la cinghia", "La nuova tassa d'attracco svuota i portafogli."}, {"Crolla la borsa di Vega", "In 3 ore sono sfumati i risparmi di molti."}},
		[]string{"la cifra che i clienti sono disposti a spendere", "il budget di chi mangia fuori"},
	},
	game.AboutPrestige: {
		[]angle{{"Festival dell'alta cucina", "I critici di 12 sistemi sono attesi in città."}, {"Tutti buongustai", "Una serie di successo ha reso di moda i grandi cuochi."}},
		[]angle{{"Torna la cucina povera", "Il pubblico è stanco dei piatti da esposizione."}, {"Basta fronzoli", "Le trattorie alla buona fanno tendenza."}},
		[]string{"l'interesse per i piatti prestigiosi", "il peso del prestigio nella scelta del ristorante"}, //nolint:misspell // Italian
	},
	game.AboutSupply: {
		[]angle{{"Raccolto da primato", "I cargo rientrano con le stive colme."}, {"Riapre la rotta di Sirio", "Dopo 9 mesi i mercantili tornano a passare."}},
		[]angle{{"Penuria ai moli", "I cargo sono fermi alla dogana."}, {"Gelata sulle serre orbitali", "Un guasto ha portato le serre a 40 gradi sotto zero."}},
		[]string{"la disponibilità di {goods} all'asta", "la scorta di {goods} in vendita"},
	},
	game.AboutBids: {
		[]angle{{"Aste più care", "Un regolamento sarebbe già alla firma."}, {"Stretta sulle aste", "I fornitori hanno ottenuto quanto chiedevano."}},
		[]angle{{"Aste più leggere", "Un regolamento sarebbe già alla firma."}},
		[]string{"l'offerta minima all'asta", "la base d'asta"},
	},
}

var (
	italianTimes = []string{"Dal prossimo turno", "Con il turno che viene", "Alla riapertura dei locali", "Secondo gli esperti, già dal prossimo turno"}
	// italianAsides end a story. Their figures have nothing to do with it.
	italianAsides = []string{
		"Le Cronache lo apprendono da fonti che chiedono l'anonimato.", "L'abbonamento alle Cronache è scontato del 30% fino a domenica.",
		"L'ultima volta era accaduto 15 anni fa.", "Intanto alla taverna del molo 4 si serve un brodo con lo 0,1% di assenzio.",
	}
	italianVerbs = map[float64]string{
		0.1: "si ridurrà a un decimo", 0.25: "si ridurrà a un quarto", 0.5: "si dimezzerà", 0.75: "perderà un quarto",
		1.5: "crescerà della metà", 2: "raddoppierà", 3: "triplicherà", 4: "quadruplicherà", 5: "quintuplicherà", 10: "decuplicherà",
	}
)

// italianStory tells a claim in one of many ways.
func italianStory(d dice.Dice, claim game.Fact) Story {
	about := italianAngles[claim.Subject]
	chosen, changes := dice.Pick(d, about.up), []string{
		fmt.Sprintf("aumenterà del %.0f%%", 100*(claim.Factor-1)),
		strings.Replace(fmt.Sprintf("arriverà a %g volte il livello di oggi", claim.Factor), ".", ",", 1),
	}
	if percent := math.Round(100 * claim.Factor); claim.Factor < 1 {
		chosen, changes = dice.Pick(d, about.down), []string{
			fmt.Sprintf("calerà del %g%%", 100-percent), fmt.Sprintf("scenderà al %g per cento del livello di oggi", percent),
		}
	}
	if verb, ok := italianVerbs[claim.Factor]; ok {
		changes = append(changes, verb, verb)
	}
	subject := strings.ReplaceAll(dice.Pick(d, about.subjects), "{goods}", cmp.Or(claim.Ingredient, "tutti gli ingredienti"))
	text := fmt.Sprintf("%s %s %s %s.", chosen.text, dice.Pick(d, italianTimes), subject, dice.Pick(d, changes))
	return Story{chosen.title, []string{text, dice.Pick(d, italianAsides)}}
}
