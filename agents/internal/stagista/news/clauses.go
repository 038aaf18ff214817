package news

import (
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// clause is a part of a sentence that says one thing.
type clause []term

func (c clause) has(roles ...role) bool {
	return slices.ContainsFunc(c, func(t term) bool { return t.is(roles...) })
}

func (c clause) hasTopic() bool { return slices.ContainsFunc(c, term.isTopic) }

// hasStatement reports whether the clause says anything about its topics, and does not only name them.
func (c clause) hasStatement() bool {
	return slices.ContainsFunc(c, term.isSigned) || c.has(steady, negation, denial, stance)
}

// at is the term at i. Past either end there is a stop.
func (c clause) at(i int) term {
	if i < 0 || i >= len(c) {
		return term{meaning: meaning{role: stop}}
	}
	return c[i]
}

// beyond is the place of the next term from i, forwards or backwards, that has none of the roles.
func (c clause) beyond(i, step int, skipped ...role) int {
	for i += step; c.at(i).is(skipped...); {
		i += step
	}
	return i
}

func (c clause) ingredients() (names []string) {
	for i, t := range c {
		compared := len(names) > 0 && c.at(i-1).is(of) && c.at(i-2).is(state) // A è più raro di B
		if t.ingredient != "" && !compared {
			names = append(names, t.ingredient)
		}
	}
	return names
}

// splitClauses cuts a sentence at its punctuation and conjunctions, except
// within a list. Each clause but the first begins with the term that cut it off.
func splitClauses(sentence []term) []clause {
	clauses := []clause{nil}
	for _, t := range sentence {
		if t.is(stop, comma, and, that) {
			clauses = append(clauses, nil)
		}
		clauses[len(clauses)-1] = append(clauses[len(clauses)-1], t)
	}
	// "E" binds closer than a comma: calano A e B, C abbonda.
	for _, joint := range []role{and, comma} {
		for i := len(clauses) - 1; i > 0; i-- {
			if clauses[i][0].is(joint) && continuesList(clauses[i-1], clauses[i]) {
				clauses[i][0].role = and
				clauses = slices.Replace(clauses, i-1, i+1, slices.Concat(clauses[i-1], clauses[i]))
			}
		}
	}
	return clauses
}

// continuesList reports whether two clauses are really one list of topics with one
// verb, as in "calano A e B".
func continuesList(left, right clause) bool {
	first := right.beyond(0, 1, article, of, filler, preposition)
	last, next := left.at(len(left)-1), right.at(first)
	switch {
	case !last.isTopic() || !next.isTopic():
		return false
	case right[0].is(comma) && (last.ingredient == "") != (next.ingredient == ""):
		return false
	}
	return !left.hasStatement() || !right.hasStatement() && !right.at(first+1).is(unknown)
}

// context is what earlier clauses of a sentence leave to a later one.
type context struct {
	topics      clause // those of the last clause that had any
	measure     term
	ingredients []string
	atAuction   bool // the sentence names the auction
	ofCustomers bool // the sentence names customers
	understood  bool // the lexicon has every word of the sentence
	negated     bool // the last clause was
	denied      bool // a negation reaches this far: non è vero che A e B
}

// complete fills in what a clause leaves unsaid: "lo Slurm non cala, anzi abbonda".
func (x *context) complete(c clause) clause {
	for i, t := range c {
		if t.is(pronoun) && x.measure.isTopic() {
			c[i] = x.measure
		} else if t.is(pronoun) {
			c[i].role = filler
		}
	}
	x.denied = c.at(0).is(that) && x.negated || c.at(0).is(and) && x.denied
	if x.denied {
		c = append(c, term{meaning: meaning{role: denial}})
	}
	switch {
	case !c.hasTopic() && !c.hasOwnNoun():
		c = slices.Concat(x.topics, c)
	case c.at(1).is(grade) && c.at(2).is(preposition) && x.measure.isTopic(): // ottima annata per A, pessima per B
		c = slices.Concat(clause{x.measure}, c)
	}
	x.remember(c)
	return c
}

// hasOwnNoun reports whether a noun that we do not know comes before the
// clause's first sign, or is what its people like.
func (c clause) hasOwnNoun() bool {
	for i, t := range c {
		if t.isSigned() {
			break
		}
		if t.is(article) && c.at(i+1).is(unknown) && !c.at(i-1).is(preposition) ||
			t.is(stance) && c.at(c.beyond(i, 1, article, of, preposition)).is(unknown) {
			return true
		}
	}
	return false
}

func (x *context) remember(c clause) {
	x.negated = c.has(negation, denial)
	var topics clause
	for i, t := range c {
		if t.isTopic() && !c.belongsToUnknown(i) {
			topics = append(topics, t)
		}
		if t.is(measure, price) {
			x.measure = t
		}
	}
	if len(topics) > 0 {
		x.topics = topics
	}
	allGoods := slices.ContainsFunc(c, func(t term) bool { return t.is(bearer) && t.subject == game.AboutSupply })
	if names := c.ingredients(); len(names) > 0 || allGoods {
		x.ingredients = names
	}
}

// belongsToUnknown reports whether the topic at i only owns something that we do
// not know: la pazienza dei clienti.
func (c clause) belongsToUnknown(i int) bool {
	link := c.beyond(i, -1, article, filler, amount, grade)
	return c[i].is(bearer) && c.at(link).is(of) && c.at(link-1).is(unknown, stance)
}
