package news

import (
	"cmp"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// claim is what a clause says of one quantity.
type claim struct {
	subject    game.Subject
	ingredient string
	sign       int
	size       size
}

// vote is one sign that is attached to a subject.
type vote struct {
	sign, strength int
	size           size
}

// The strengths of a vote. Of several votes on one subject, only the strongest count, and those must agree.
const (
	byMention  = iota // afflusso
	byPresence        // arriva
	byAmount          // grande
	byWord            // cala
)

func (t term) strength() int {
	switch {
	case t.is(presence):
		return byPresence
	case t.is(amount, grade), t.size.times > 0:
		return byAmount
	}
	return byWord
}

// readSentence returns a sentence's claims, and whether it begins by denying the previous sentence.
func readSentence(sentence []term) (claims []claim, deniesLast bool) {
	if clause(sentence).has(doubt) {
		return nil, false
	}
	x := context{atAuction: clause(sentence).has(auction), ofCustomers: clause(sentence).names(game.AboutCustomers), understood: !clause(sentence).has(unknown)}
	for _, c := range splitClauses(dropWhatIsOver(sentence)) {
		if c.has(denial) && !c.hasTopic() && !c.has(condition) {
			claims, deniesLast = nil, deniesLast || len(x.topics) == 0
		}
		claims = append(claims, x.read(combineSigns(x.complete(c)))...)
	}
	return slices.DeleteFunc(slices.Clone(claims), func(c claim) bool {
		return slices.ContainsFunc(claims, func(other claim) bool {
			return other.subject == c.subject && other.ingredient == c.ingredient && other.sign != c.sign
		})
	}), deniesLast && !clause(sentence).has(that)
}

// dropWhatIsOver blanks a state that has ended, as in "dopo settimane di carenza",
// if the sentence goes on to say what holds now.
func dropWhatIsOver(sentence clause) clause {
	sentence = slices.Clone(sentence)
	for i, t := range sentence {
		if !t.is(after) {
			continue
		}
		over := sentence.beyond(i, 1, article, of, filler, unknown, amount, grade, measure, bearer, price, preposition)
		isState := sentence.at(over).is(trend, condition, implied, state) || sentence.at(over).isSigned() && sentence.at(over+1).is(comma)
		if isState && sentence[over+1:].hasStatement() {
			sentence.blank(over)
		}
	}
	return sentence
}

// read finds the claims of one clause.
func (x *context) read(c clause) (claims []claim) {
	turn := c.polarity()
	if turn == 0 {
		return nil
	}
	votes := x.collectVotes(x.dropPassingFigures(c))
	for _, subject := range subjects {
		agreed := agree(votes[subject.subject])
		if subject.subject == game.AboutBudgets || subject.subject == game.AboutPrestige {
			agreed.sign *= cmp.Or(c.stance(), 1)
			if c.speaksOfFewPeople() {
				continue
			}
		}
		if agreed.sign == 0 {
			continue
		}
		names := []string{""}
		if (subject.subject == game.AboutSupply || subject.subject == game.AboutBids) && len(x.ingredients) > 0 {
			names = x.ingredients
		}
		for _, name := range names {
			claims = append(claims, claim{subject.subject, name, agreed.sign * turn, agreed.size})
		}
	}
	return claims
}

// dropPassingFigures blanks the figures of a clause that names no quantity and no
// change, unless we know every word round them. Otherwise they may measure
// anything, as in "Slurm puro al 99%" or "metà dei clienti legge il blog".
func (x *context) dropPassingFigures(c clause) clause {
	understood := !c.has(unknown) && (x.understood || len(x.ingredients) == 0 && c.names(game.AboutCustomers))
	if understood || c.has(measure, implied, price, change, harm, trend, state, condition, degree) {
		return c
	}
	for i, t := range c {
		arrives := c.at(c.beyond(i, -1, article, filler)).is(presence)                          // ne arriverà la metà
		crowd := t.sign > 0 && c.at(c.beyond(i, 1, article, of)).subject == game.AboutCustomers // il triplo dei clienti
		if t.is(figure) && !t.statesChange && !arrives && !crowd {
			c.blank(i)
		}
	}
	return c
}

// polarity is 1 if the clause means what its signs say, -1 if it means the
// opposite, and 0 if nothing follows from it. That a thing does not fall does not
// make it rise; but what is no longer rare is commoner, and what does not arrive is short.
func (c clause) polarity() int {
	switch {
	case c.has(denial, steady, past):
		return 0
	case !c.has(negation, noLonger):
		return 1
	case c.has(change, harm, trend, figure):
		return 0
	case c.has(noLonger), c.has(presence) && !c.has(state, condition, degree, implied, stance):
		return -1
	}
	return 0
}

// speaksOfFewPeople reports whether the clause is about a minority, as in "pochi
// clienti spendono molto", and so says nothing of customers at large.
func (c clause) speaksOfFewPeople() bool {
	for i, t := range c {
		at := c.beyond(i, 1, article, of, filler)
		people := c.at(at)
		if t.isSigned() && t.sign < 0 && t.is(amount, degree, change) && people.is(bearer) && people.subject == game.AboutCustomers &&
			!c[:i].hasTopic() && !c.at(at+1).is(and) {
			return true
		}
	}
	return false
}

// stance is how the clause's people feel about its topic, or 0 if it does not say.
func (c clause) stance() (sign int) {
	for _, t := range c {
		if t.is(stance) {
			sign = cmp.Or(sign, 1) * t.sign
		}
	}
	return sign
}

func (x *context) collectVotes(c clause) map[game.Subject][]vote {
	votes := map[game.Subject][]vote{}
	cast := func(topic term, v vote) {
		subject := x.subjectOf(c, topic)
		if topic.is(measure) {
			v.sign *= cmp.Or(topic.sign, 1)
		}
		votes[subject] = append(votes[subject], v)
	}
	liked := false
	for i, t := range c {
		v := vote{t.sign, t.strength(), t.size}
		switch {
		case t.is(presence) && c.has(negation):
			v.sign = 1 // the clause's polarity turns it
		case t.is(implied), t.is(measure) && t.sign != 0 && c.has(stance, noLonger) && !liked:
			liked = liked || t.is(measure) // in "preferiscono A a B", B is not
			cast(t, vote{sign: 1, strength: byMention})
			continue
		case !t.isSigned() && !t.is(figure):
			continue
		}
		for _, topic := range c.topicsOf(i) {
			cast(topic, v)
		}
	}
	return votes
}

// subjectOf is the quantity that a topic stands for in a clause, or "" if it is none of ours.
func (x *context) subjectOf(c clause, topic term) game.Subject {
	people := slices.Concat(x.topics, c).names(game.AboutCustomers)
	goods := len(x.ingredients) > 0 || slices.ContainsFunc(c, func(t term) bool { return t.is(bearer) && t.subject == game.AboutSupply })
	isPrice := topic.subject == aboutPrice || topic.is(price)
	switch {
	case (isPrice || topic.subject == game.AboutBudgets) && (c.has(auction) || len(c.ingredients()) > 0) && !people:
		return game.AboutBids // pagare di più per lo Slurm
	case isPrice && (people && c.has(stance) || c.names(game.AboutBudgets)) && len(c.ingredients()) == 0:
		return game.AboutBudgets
	case isPrice && (goods || x.atAuction):
		return game.AboutBids
	case topic.is(measure) && topic.subject == game.AboutBudgets && topic.sign != 0 && !x.ofCustomers && !c.has(stance):
		return "" // someone else is paying
	case isPrice, topic.is(bearer) && c.has(stance) && !c.has(condition, trend):
		return "" // "più clienti amano lo Slurm" counts neither
	}
	return topic.subject
}

func (c clause) names(subject game.Subject) bool {
	return slices.ContainsFunc(c, func(t term) bool { return t.subject == subject })
}

// agree is the strongest votes' sign, or 0 if they differ, with any size that was given.
func agree(votes []vote) (agreed vote) {
	agreed.strength = -1
	for _, v := range votes {
		agreed.size = cmp.Or(agreed.size, v.size)
		switch {
		case v.sign == 0:
		case v.strength > agreed.strength:
			agreed.sign, agreed.strength = v.sign, v.strength
		case v.strength == agreed.strength && v.sign != agreed.sign:
			agreed.sign = 0
		}
	}
	return agreed
}
