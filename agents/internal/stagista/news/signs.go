package news

import (
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// combineSigns merges words whose signs work together, such as "meno raro", and
// blanks those that are about something else. Each sign that is left then says
// by itself which way a topic moves.
func combineSigns(c clause) clause {
	c = slices.Clone(c)
	for _, step := range []func(clause, int){markNoun, markNoLonger, applyDegree, dropIfAboutUnknown, dropIfActedOn, applyToNoun} {
		for i := range c {
			step(c, i)
		}
	}
	return c
}

func (c clause) blank(i int) { c[i] = term{meaning: meaning{role: filler}} }

// markNoun takes a word of change that follows an article for a noun: la sospensione, il limite.
func markNoun(c clause, i int) {
	if c[i].is(change, harm) && c.at(i-1).is(article) {
		c[i].role = trend
	}
}

// markNoLonger reads the più of "non è più raro" as "no longer", and not as "more".
func markNoLonger(c clause, i int) {
	verb := c.beyond(i, -1, filler)
	if c[i].is(degree) && c[i].sign > 0 && (c.at(verb).is(negation) || c.at(c.beyond(verb, -1, filler)).is(negation)) {
		c[i].meaning = meaning{role: noLonger}
	}
}

// applyDegree reads "meno raro" as one sign, and "tre volte meno" too.
func applyDegree(c clause, i int) {
	if c[i].is(amount) && c.at(i+1).is(state) { // troppo cari
		c[i].role = degree
	}
	if !c[i].is(degree) {
		return
	}
	switch next, last := c.beyond(i, 1, filler), c.beyond(i, -1, filler); {
	case c.at(next).is(state, amount, grade, stance, condition), c.at(next).is(presence) && c[next].sign != 0:
		c[next].sign *= c[i].sign
		c.blank(i)
	case (c.at(last).is(change, state) || c.at(i+1).is(negation)) && c[i].sign > 0: // cala sempre più, più difficile
		c.blank(i)
	case c.at(last).is(state):
		c[last].sign = -c[last].sign
		c.blank(i)
	}
}

// dropIfAboutUnknown blanks a sign that is followed by a word of its own which
// we do not know: cresce il malcontento, carenza di personale, più felici.
func dropIfAboutUnknown(c clause, i int) {
	if c[i].subject != "" && c[i].subject != aboutPrice && c[i].subject != aboutWealth {
		return
	}
	next := c.beyond(i, 1, filler, amount, grade, article, of)
	if !c.at(next).is(unknown) {
		return
	}
	switch link := c.at(c.beyond(next, -1, amount, grade)); {
	case c[i].is(change, harm, state, presence, figure) && link.is(article),
		c[i].is(trend, condition, state) && link.is(of),
		c[i].is(state) && c.at(i-1).is(article) && next == i+1,
		c[i].is(degree, amount, grade) && (next == i+1 || link.is(of)) && !c.at(next+1).isTopic():
		c.blank(i)
	}
}

// dropIfActedOn blanks a shortage or a fall that goes with a verb we do not know,
// since the verb may say that it has ended: debellata la penuria.
func dropIfActedOn(c clause, i int) {
	if the := c.at(c.beyond(i, -1, grade, filler)); !c[i].is(condition, trend) || !the.is(article) || the.sign == 0 {
		return
	}
	verb := c.beyond(i, -1, grade, filler, article)
	isObject := c.at(verb).is(unknown) && !c.at(verb-1).is(article, of, preposition)
	owner := c.beyond(i, 1, of, bearer, measure)
	participle := c.beyond(owner-1, 1, filler)
	if a := c.at(participle); a.is(article) && a.sign == 0 { // la carenza è un ricordo
		participle++
	}
	if isPassive := participle > owner && c.at(participle).is(unknown); isObject || isPassive {
		c.blank(i)
	}
}

// applyToNoun reads "cresce la scarsità" and "la carenza è finita" as one sign.
// A trend that itself falls, as in "rallenta il calo", says nothing.
func applyToNoun(c clause, i int) {
	if !c[i].is(change, trend) {
		return
	}
	noun := c.beyond(i, 1, article, of, filler, amount, grade)
	// A state that holds its own topic is a noun too: calano i tavoli vuoti.
	if c.at(noun).is(state) && c[noun].subject == game.AboutCustomers && c.at(noun-1).is(article, of) {
		c[noun].role = condition
	}
	if !c.at(noun).is(condition, trend) {
		if c.at(noun).isTopic() {
			return
		}
		noun = c.subjectNoun(i)
	}
	switch {
	case c.at(noun).is(condition):
		c[noun].sign *= c[i].sign
		c.blank(i)
	case c.at(noun).is(trend) && c[i].sign < 0:
		c[noun].meaning = meaning{role: steady}
	case c.at(noun).is(trend):
		c.blank(i)
	}
}

// subjectNoun goes back from a verb over "di Slurm", to the noun that owns it.
func (c clause) subjectNoun(verb int) int {
	i := c.beyond(verb, -1, filler, preposition, unknown, article, auction, presence)
	for c.at(i).isTopic() {
		link := c.beyond(i, -1, article, filler)
		if !c.at(link).is(of, and) {
			break
		}
		i = c.beyond(link, -1, filler, amount, grade)
	}
	return i
}
