package stagista

import (
	"regexp"
	"strings"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// wordsPattern matches any of the given patterns as whole words. In them, *
// stands for the rest of a word.
func wordsPattern(patterns ...string) *regexp.Regexp {
	return regexp.MustCompile(`\b(?:` + strings.ReplaceAll(strings.Join(patterns, "|"), "*", `\w*`) + `)\b`)
}

// archetypeWords is the words that give away each archetype.
var archetypeWords = []struct {
	archetype game.Archetype
	words     *regexp.Regexp
}{
	{game.Explorer, wordsPattern("explorers?", "esplorat(?:or[ei]|ric[ei])")},
	{game.Astrobaron, wordsPattern("astrobaron*")},
	{game.Sage, wordsPattern("sages?", "saggi[oa]?")},
	{game.Family, wordsPattern("orbital famil*", "famigli[ae] orbital[ei]")},
}

// trait is the words for a little and for much of one trait.
type trait struct{ low, high *regexp.Regexp }

var (
	speed = trait{
		low:  wordsPattern("patien*", "unhurried", "(?:no|never in a) hurry", "linger*", "pazien*", "calma", "(?:senza|mai di) fretta"),
		high: wordsPattern("hurr*", "impatien*", "rush*", "quick*", "fretta", "frettolos*", "impazien*", "veloc*"),
	}
	thrift = trait{
		low:  wordsPattern("rich", "wealth*", "no object", "ricc[oah]*", "facoltos*", "non bada a spese"),
		high: wordsPattern("poor", "thrift*", "frugal*", "cheap*", "tight budget", "for money", "short of money", "every credit", "pover*", "risparmi*", "economic*", "ogni credito"),
	}
	quality = trait{
		low:  wordsPattern("undemanding", "not fussy", "eats anything", "poche pretese", "si accontenta", "poco esigent*"),
		high: wordsPattern("demand*", "the best", "perfection*", "excellence", "esigent*", "il meglio", "eccellenz*", "perfezion*"),
	}
	rarity = trait{
		low:  wordsPattern("familiar", "plain", "simple", "everyday", "semplic*", "comuni"),
		high: wordsPattern("rare", "rarest", "rarit*", "exotic*", "rar[aoi]", "esotic*"),
	}
	culture = trait{
		low:  wordsPattern("no (?:interest|time) (?:in|for) (?:history|stories|culture)", "ignora la storia"),
		high: wordsPattern("histor*", "tradition*", "cultur*", "scholar*", "stori[ae]", "tradizion*", "studios*"),
	}
)

// indifference is what follows a thing that the customer does not care for.
var indifference = regexp.MustCompile(`^[^.,;:]*\b(?:means? nothing|do(?:es)? not matter|non (?:\w+ )?(?:importa|interessa))`)

// level tries the low words first, since many of them are a high word with a negation.
func (t trait) level(text string) game.Level {
	switch high := t.high.FindStringIndex(text); {
	case t.low.MatchString(text), high != nil && indifference.MatchString(text[high[1]:]):
		return game.Low
	case high != nil:
		return game.High
	}
	return ""
}

func readBio(text string) game.Profile {
	text = game.Fold(text)
	profile := game.Profile{
		SpeedPreference:    speed.level(text),
		PriceSensitivity:   thrift.level(text),
		QualityExpectation: quality.level(text),
		RarityPreference:   rarity.level(text),
		CulturalDepth:      culture.level(text),
	}
	// Haste and thrift alone tell the four apart, where the text names none.
	profile.Archetype = map[[2]game.Level]game.Archetype{
		{game.High, game.High}: game.Explorer, {game.High, game.Low}: game.Astrobaron,
		{game.Low, game.Low}: game.Sage, {game.Low, game.High}: game.Family,
	}[[2]game.Level{profile.SpeedPreference, profile.PriceSensitivity}]

	first := len(text)
	for _, kin := range archetypeWords {
		if at := kin.words.FindStringIndex(text); at != nil && at[0] < first {
			profile.Archetype, first = kin.archetype, at[0]
		}
	}
	return profile
}
