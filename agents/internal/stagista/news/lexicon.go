package news

import (
	"embed"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// role is the part that a word or phrase plays in a claim.
type role string

// The roles, as the lexicon's headings name them.
const (
	unknown role = "unknown"

	// Topics: what can move.
	measure role = "measure" // budget, scorte; with a sign, a thing that can be liked: piatti semplici
	implied role = "implied" // a measure whose mere mention is a rise: afflusso, offerta minima
	price   role = "price"   // of bids or of budgets, as the clause shows
	bearer  role = "bearer"  // clienti, an ingredient: their number, if no measure is named
	pronoun role = "pronoun" // quello: the last measure

	// Words with a sign.
	change    role = "change"    // aumenta, cala
	harm      role = "harm"      // distrutto: a change that never eases a condition
	trend     role = "trend"     // a change as a noun: aumento, calo
	state     role = "state"     // raro, generosi
	condition role = "condition" // a state as a noun, which can itself grow or end: carenza
	amount    role = "amount"    // molti, poca: counts only if nothing stronger is said
	grade     role = "grade"     // alto, ottimo: an amount of a measure, and a mere quality of a bearer
	degree    role = "degree"    // più, meno: multiplies the next sign, or else is an amount
	presence  role = "presence"  // arriva, c'è: a fall when negated
	stance    role = "stance"    // accettano, snobbano
	figure    role = "figure"    // 40%, tre volte, raddoppia

	// Words that take a claim back.
	negation role = "negation"
	noLonger role = "no-longer" // smette di, or più soon after a negation
	denial   role = "denial"    // smentito: also reaches back to the clause before
	steady   role = "steady"    // invariato
	doubt    role = "doubt"     // se, chissà: silences the sentence
	past     role = "past"      // l'anno scorso: silences the clause
	after    role = "after"     // dopo: what it introduces is over

	// The frame of a sentence.
	auction     role = "auction" // makes a price a bid
	stop        role = "stop"    // ends a clause
	comma       role = "comma"
	and         role = "and"
	that        role = "that"
	article     role = "article" // with a sign if it is definite
	of          role = "of"
	preposition role = "preposition"
	filler      role = "filler" // says nothing, and is not a topic of its own
)

// Two subjects of the lexicon stand for one of the game's, as the clause shows.
const (
	aboutPrice  game.Subject = "price"  // caro: a bid, or what customers accept
	aboutWealth game.Subject = "wealth" // ricco: of people their budgets, and of a harvest its size
)

// meaning is what the lexicon knows of a phrase.
type meaning struct {
	role    role
	subject game.Subject // empty if the clause decides
	sign    int          // 1 for up, -1 for down
}

// entry is a phrase. Each of its words is a list of patterns, as path.Match reads them.
type entry struct {
	meaning
	words [][]string
	stem  string // what its first word spells out before any wildcard
}

//go:embed lexicon/*.txt
var lexiconFiles embed.FS

// lexicon holds the entries by the first letter of their first word.
var lexicon = sync.OnceValue(func() map[byte][]entry {
	entries := map[byte][]entry{}
	names, _ := fs.Glob(lexiconFiles, "lexicon/*.txt") // the pattern is well formed
	for _, name := range names {
		text, _ := lexiconFiles.ReadFile(name) // it was just listed
		for _, e := range parseLexicon(string(text)) {
			for _, first := range e.words[0] {
				stem := first[:strings.IndexAny(first+"*", "*?[")]
				entries[first[0]] = append(entries[first[0]], entry{e.meaning, slices.Concat([][]string{{first}}, e.words[1:]), stem})
			}
		}
	}
	return entries
})

func parseLexicon(text string) (entries []entry) {
	var current meaning
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(line, "#")
		if heading, ok := strings.CutPrefix(line, "="); ok {
			current = parseHeading(strings.Fields(heading))
			continue
		}
		for phrase := range strings.SplitSeq(line, ",") {
			e := entry{meaning: current}
			for word := range strings.FieldsSeq(phrase) {
				e.words = append(e.words, strings.Split(word, "|"))
			}
			if len(e.words) > 0 {
				entries = append(entries, e)
			}
		}
	}
	return entries
}

func parseHeading(fields []string) meaning {
	m := meaning{role: role(fields[0])}
	for _, field := range fields[1:] {
		if _, err := fmt.Sscan(field, &m.sign); err != nil {
			m.subject = game.Subject(field)
		}
	}
	return m
}

// exactness ranks entries that cover as many words: aument[oi] goes before aument*.
func (e entry) exactness() int {
	if strings.HasSuffix(e.words[0][0], "*") {
		return 2 * len(e.stem)
	}
	return 2*len(e.stem) + 1
}

// match returns how many of the words the entry covers, or 0. It steps over
// articles and small adverbs, so that entries need not list them.
func (e entry) match(words []string) int {
	if !strings.HasPrefix(words[0], e.stem) {
		return 0
	}
	at := 0
	for i, patterns := range e.words {
		for i > 0 && at < len(words) && !fits(patterns, words[at]) && slices.Contains(skippable, words[at]) {
			at++
		}
		if at == len(words) || !fits(patterns, words[at]) {
			return 0
		}
		at++
	}
	return at
}

var skippable = strings.Fields("il lo la l i gli le un uno una loro propri proprio propria suo sua suoi ormai ora sempre quasi molto gia ancora tutti tutte ogni the their its")

func fits(patterns []string, word string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matched, _ := path.Match(pattern, word) // a test checks the patterns
		return matched
	})
}
