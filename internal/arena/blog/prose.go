package blog

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/brigata-di-cucina/cucina/internal/arena/dice"
	"github.com/brigata-di-cucina/cucina/internal/arena/world"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

// angle is a story's headline, and its text with a place for the change.
type angle struct{ title, text string }

var angles = map[game.Subject]struct{ up, down angle }{
	game.AboutCustomers: {
		angle{"Crowds on their way", "A convoy has been cleared to dock. From the next turn, the number of customers will %s."},
		angle{"Quiet days ahead", "An ion storm is keeping travellers at home. From the next turn, the number of customers will %s."},
	},
	game.AboutBudgets: {
		angle{"Dividend day", "The mining guilds have paid out. From the next turn, diners' budgets will %s."},
		angle{"Belts tighten", "A new docking tax is emptying purses. From the next turn, diners' budgets will %s."},
	},
	game.AboutPrestige: {
		angle{"A festival of high cuisine", "The festival opens with the next turn, and the taste for prestige will %s."},
		angle{"Plain food is in fashion", "Diners have tired of showpieces. From the next turn, the taste for prestige will %s."},
	},
	game.AboutSupply: {
		angle{"A bumper harvest", "The freighters are coming in full. From the next auction, the supply of {goods} will %s."},
		angle{"Shortage at the docks", "A shortage looms, with freighters held at the border. From the next auction, the supply of {goods} will %s."},
	},
	game.AboutBids: {
		angle{"The Federation sets a floor", "By a new regulation, the minimum bid at the auction will %s."},
		angle{"The Federation lowers the floor", "By a new regulation, the minimum bid at the auction will %s."},
	},
}

// Story is a news post.
type Story struct {
	Title      string
	Paragraphs []string
}

// News tells a world's news of a round, true or not.
func News(w *world.World, round int) (stories []Story) {
	for i, claim := range w.News(round) {
		if w.Words {
			stories = append(stories, italianStory(dice.For(w.Seed, "prose", round, i), claim))
		} else {
			stories = append(stories, englishStory(claim))
		}
	}
	return stories
}

func englishStory(claim game.Fact) Story {
	chosen, change := angles[claim.Subject].up, fmt.Sprintf("rise to %g times the present level", claim.Factor)
	if claim.Factor < 1 {
		chosen, change = angles[claim.Subject].down, fmt.Sprintf("fall by %g%%", math.Round(100*(1-claim.Factor)))
	}
	goods := cmp.Or(claim.Ingredient, "all ingredients")
	text := strings.ReplaceAll(fmt.Sprintf(chosen.text, change), "{goods}", goods)
	return Story{chosen.title, []string{text, "The Cronache have this from sources who asked not to be named."}}
}

var portraits = map[game.Archetype][]string{
	game.Explorer: {
		"%s is an Esploratore Galattico, back from the rim and about to leave again.",
		"Always in a hurry and short of money, this traveller looks for something cheap and quick. Anything edible will do: rare ingredients and old traditions mean nothing.",
	},
	game.Astrobaron: {
		"%s is an Astrobarone, with interests on a dozen moons.",
		"Very rich and very impatient, this magnate will not wait, and never looks at the price. Only dishes of the finest quality will do, made from rare ingredients.",
	},
	game.Sage: {
		"%s is a Saggio del Cosmo, and has studied the history and culture of a hundred cuisines.",
		"Patient and wealthy, this scholar has all the time in the world, and never looks at the price. Only the best will do: rare ingredients, and a tradition behind them.",
	},
	game.Family: {
		"%s heads a Famiglia Orbitale, and eats out with all of it.",
		"They are patient and happy to wait, but keep to a tight budget. What they want is value for money: decent, familiar food.",
	},
}

func biographies(customers []world.Customer) []post {
	posts := make([]post, len(customers))
	for i, customer := range customers {
		portrait := portraits[customer.Profile.Archetype]
		posts[i] = post{"bio", slugOf(customer.Name), customer.Name, []string{fmt.Sprintf(portrait[0], customer.Name), portrait[1]}}
	}
	return posts
}
