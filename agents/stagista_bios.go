package agents

import (
	"regexp"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// stagistaKin is the words that give away each archetype.
var stagistaKin = []struct {
	archetype game.Archetype
	words     *regexp.Regexp
}{
	{game.Explorer, stagistaWords("explorers?", "esplorat(?:or[ei]|ric[ei])")},
	{game.Astrobaron, stagistaWords("astrobaron*")},
	{game.Sage, stagistaWords("sages?", "saggi[oa]?")},
	{game.Family, stagistaWords("orbital famil*", "famigli[ae] orbital[ei]")},
}

// stagistaTrait is the words for a little and for much of one trait.
type stagistaTrait struct{ low, high *regexp.Regexp }

var (
	stagistaSpeed = stagistaTrait{
		low:  stagistaWords("patien*", "unhurried", "(?:no|never in a) hurry", "linger*", "pazien*", "calma", "(?:senza|mai di) fretta"),
		high: stagistaWords("hurr*", "impatien*", "rush*", "quick*", "fretta", "frettolos*", "impazien*", "veloc*"),
	}
	stagistaThrift = stagistaTrait{
		low:  stagistaWords("rich", "wealth*", "no object", "ricc[oah]*", "facoltos*", "non bada a spese"),
		high: stagistaWords("poor", "thrift*", "frugal*", "cheap*", "tight budget", "for money", "short of money", "every credit", "pover*", "risparmi*", "economic*", "ogni credito"),
	}
	stagistaQuality = stagistaTrait{
		low:  stagistaWords("undemanding", "not fussy", "eats anything", "poche pretese", "si accontenta", "poco esigent*"),
		high: stagistaWords("demand*", "the best", "perfection*", "excellence", "esigent*", "il meglio", "eccellenz*", "perfezion*"),
	}
	stagistaRarity = stagistaTrait{
		low:  stagistaWords("familiar", "plain", "simple", "everyday", "semplic*", "comuni"),
		high: stagistaWords("rare", "rarest", "rarit*", "exotic*", "rar[aoi]", "esotic*"),
	}
	stagistaCulture = stagistaTrait{
		low:  stagistaWords("no (?:interest|time) (?:in|for) (?:history|stories|culture)", "ignora la storia"),
		high: stagistaWords("histor*", "tradition*", "cultur*", "scholar*", "stori[ae]", "tradizion*", "studios*"),
	}
)

// stagistaIndifference is what follows a thing that the customer does not care for.
var stagistaIndifference = regexp.MustCompile(`^[^.,;:]*\b(?:means? nothing|do(?:es)? not matter|non (?:\w+ )?(?:importa|interessa))`)

// level tries the low words first, since they are often the high ones denied.
func (t stagistaTrait) level(text string) game.Level {
	switch high := t.high.FindStringIndex(text); {
	case t.low.MatchString(text), high != nil && stagistaIndifference.MatchString(text[high[1]:]):
		return game.Low
	case high != nil:
		return game.High
	}
	return ""
}

func stagistaSkimBio(text string) game.Profile {
	text = game.Fold(text)
	profile := game.Profile{
		SpeedPreference:    stagistaSpeed.level(text),
		PriceSensitivity:   stagistaThrift.level(text),
		QualityExpectation: stagistaQuality.level(text),
		RarityPreference:   stagistaRarity.level(text),
		CulturalDepth:      stagistaCulture.level(text),
	}
	// Haste and thrift alone tell the four apart, where the text names none.
	profile.Archetype = map[[2]game.Level]game.Archetype{
		{game.High, game.High}: game.Explorer, {game.High, game.Low}: game.Astrobaron,
		{game.Low, game.Low}: game.Sage, {game.Low, game.High}: game.Family,
	}[[2]game.Level{profile.SpeedPreference, profile.PriceSensitivity}]

	first := len(text)
	for _, kin := range stagistaKin {
		if at := kin.words.FindStringIndex(text); at != nil && at[0] < first {
			profile.Archetype, first = kin.archetype, at[0]
		}
	}
	return profile
}
