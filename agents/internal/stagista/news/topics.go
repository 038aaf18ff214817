package news

import (
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// topicsOf finds what the sign at i speaks of: one topic, or a list of them.
func (c clause) topicsOf(i int) []term {
	if c[i].subject != "" && c[i].subject != aboutWealth {
		return []term{c[i]} // tirano la cinghia
	}
	at := c.topicOf(i)
	switch {
	case at < 0 && c[i].is(condition):
		return []term{{meaning: meaning{role: measure, subject: game.AboutSupply}}} // of everything
	case at < 0, c.measuresUnknown(at):
		return nil
	case c[i].is(grade) && c[at].is(bearer) && (at < i || !c.at(at-1).is(of)): // "lo Slurm è ottimo", but "gran numero di clienti"
		return nil
	case c[i].subject == aboutWealth && c[at].subject == game.AboutCustomers:
		return []term{{meaning: meaning{role: measure, subject: game.AboutBudgets}}}
	case c[i].subject == aboutWealth && c[at].ingredient != "":
		return nil
	case c[i].is(amount, grade, degree, figure, trend) && i < at && c[at].is(bearer) && c.unknownVerbActsOn(i, at):
		return nil
	case c[i].is(presence) && !c.canArrive(i, at):
		return nil
	}
	topics := []term{c[at]}
	for _, step := range []int{-1, 1} {
		for item := c.nextInList(at, step); item >= 0; item = c.nextInList(item, step) {
			topics = append(topics, c[item])
		}
	}
	return topics
}

// topicOf prefers the topic that comes straight after the sign, then the last
// measure before it, then the last bearer, and then any. It returns -1 for none.
func (c clause) topicOf(sign int) int {
	lastMeasure, lastBearer := -1, -1
	for i, t := range c[:sign] {
		if t.is(measure, implied, price) {
			lastMeasure = i
		} else if t.is(bearer) && !c.belongsToUnknown(i) {
			lastBearer = i
		}
	}
	next := c.beyond(sign, 1, article, of, filler, amount, grade, degree, figure, stance, noLonger)
	// In "costa di più lo Slurm", the ingredient is not what there is more of.
	yields := c.at(next).is(bearer) && lastMeasure >= 0 && c.at(next-1).is(article) && c[sign].is(degree, amount, grade, figure)
	switch {
	case c.at(next).isTopic() && !yields:
		return next
	case lastMeasure >= 0 && (lastMeasure > lastBearer || !c[sign].is(state) || !c[lastMeasure].is(price)):
		return lastMeasure
	case lastBearer >= 0:
		return lastBearer
	}
	// A noun speaks only of its own topic: "la crisi costringe le famiglie" does not count families.
	for i := sign + 1; i < len(c) && !c[sign].is(presence) && (!c[i].is(unknown) || !c[sign].is(trend)); i++ {
		if c[i].isTopic() && !c.belongsToUnknown(i) {
			return i
		}
	}
	return -1
}

// measuresUnknown reports whether the topic at i is the supply or the price of
// goods that the catalogue lacks. That must not be taken for all goods.
func (c clause) measuresUnknown(i int) bool {
	ofGoods := c[i].is(price) || c[i].subject == game.AboutSupply || c[i].subject == game.AboutBids
	return ofGoods && c.at(i+1).is(of) && c.at(i+2).is(unknown) && len(c.ingredients()) == 0
}

// unknownVerbActsOn reports whether a phrase such as "molti clienti" seems to go
// with a verb that we do not know, which may as well send them away as bring them.
func (c clause) unknownVerbActsOn(from, to int) bool {
	before := c.beyond(from, -1, article, amount, grade, degree, figure)
	for c.at(before).is(unknown, filler) && c.at(before-1).is(preposition) { // terrà "in porto" molti clienti
		before = c.beyond(before-1, -1, filler)
	}
	after := c.beyond(to, 1, filler)
	isObject := c.at(before).is(unknown) && !c.at(before-1).is(article, of, preposition, stop, comma)
	isSubject := c[from].is(amount) && c.at(after).is(unknown) && c.at(before).is(stop, comma, and, that, filler)
	return (isObject || isSubject) && !slices.ContainsFunc(c, func(t term) bool { return t.is(presence) && t.sign > 0 })
}

// canArrive reports whether "arriva" or "c'è" is said of the topic itself, and
// not of what it does: tornano i clienti, but not i clienti tornano a lamentarsi.
func (c clause) canArrive(sign, topic int) bool {
	counted := c[topic].subject == game.AboutCustomers || c[topic].subject == game.AboutSupply || c.has(negation)
	goesOn := c.at(sign+1).is(unknown) || c.at(sign+1).is(preposition) && c.at(sign+2).is(unknown) && topic < sign && !c.has(negation)
	return counted && !goesOn && !c.has(state, condition)
}

// nextInList is the topic that "e" joins to the one at i, or -1.
func (c clause) nextInList(i, step int) int {
	joint := c.beyond(i, step, article, filler)
	next := c.beyond(joint, step, article, filler)
	// Ingredients share their measure: i prezzi di A e B.
	if c.at(joint).is(and) && c.at(next).isTopic() && c[next].ingredient == "" {
		return next
	}
	return -1
}
