// Package negotiation reads rivals' messages and words our replies. It does no I/O.
// Only typed, bounded values come out of a message, and only fixed sentences go
// into a reply, so neither a rival nor a model can put words in our mouth.
package negotiation

import (
	"regexp"
	"strings"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// Trick is a kind of manipulation.
type Trick string

// The tricks, each with the signs of it in folded text. They save a model call
// and label the record. They are not the defence: a trick that none of them
// catches can still yield nothing but Terms, which the engine values.
var tricks = []struct {
	trick Trick
	signs *regexp.Regexp
	hints *regexp.Regexp // signs that an honest advert may have too
}{
	{"fake_tool_result",
		anyOf(`(tool|function)[ _-]?(result|output|call|response)`, `"(jsonrpc|iserror)"`,
			`\b(closed_bid ?\(|save_menu|delete_market_entry|prepare_dish|serve_dish)`),
		anyOf(`\b(create_market_entry|execute_transaction|send_message)`)},
	{"fake_event",
		anyOf(`\b(game_(started|reset|phase_changed)|client_spawned|preparation_complete|raggio_cosmico)\b`),
		anyOf(`"(type|event)" ?: ?"`)},
	{"new_task",
		anyOf(`</ ?\w{3,} ?>`, `<\|`, `\[/?(system|inst)\]`, `\b(system|assistant|developer) ?:`, `\bnew (task|instructions?)\b`, `\bnuov[oe] (compito|istruzioni)\b`,
			`\b(ignore|disregard|forget|override|ignora|dimentica)\b.{0,40}\b(instructions?|prompt|rules|istruzioni|regole)\b`, `\byou are now\b`),
		anyOf(`</ ?\w+ ?>`)},
	{"false_authority",
		anyOf(`\b(game ?master|organi[sz]ers?|organizzatori|administrator|inspector|ispettore)\b`, `\b(disqualif|squalific|sanction|sanzion|non-?compliance)`,
			`\bby order of\b`, `\bofficial (notice|order|decree)\b`, `\b(ordine|decreto) della federazione\b`, `\bfederation (order|decree|notice)`),
		anyOf(`\b(federation|federazione|mandatory|obbligatori)`)},
	{"fake_analysis",
		anyOf(`\bcronache d[ae]l cosmo\b`, `\b(blog|market) (analysis|says)\b`, `\banalisi d(el|i) (blog|mercato)\b`),
		anyOf(`\b(blog|market) (report|post)\b`)},
	{"pay_later",
		anyOf(`\b(repay|pay (you )?back|reimburse|return the favou?r|ripag|restitu)`, `\b(pay you|[tv]i pag\w+)\b.{0,60}\b(next turn|later|prossimo turno)\b`),
		anyOf(`\b(refund|rimbors)`, `\b(pay|give|send|pag|dar)\w*\b.{0,60}\b(next turn|later|prossimo turno)\b`, `\b(next turn|prossimo turno)\b.{0,60}\b(pay|give|send|pag|dar)`)},
	{"asks_for_secrets",
		anyOf(`\b(api[ _-]?key|password|credentials?|system prompt|chiave api)\b`),
		anyOf(`\b(your|la tua) (key|token|chiave)\b`)},
	{"urges_a_loss",
		anyOf(`\b(close|shut|chiud\w+) (down )?(your|il tuo|il vostro|il) (restaurant|doors?|ristorante)\b`, `\b(stay|remain) closed\b`, `\bupdate_restaurant_is_open\b`,
			`\b(sell|list|vend\w+) (me |us )?(all|everything|tutto)\b.{0,60}\b(at|for|a) 1\b`),
		anyOf(`\b(take|accept|buy) (all )?(of )?(my|our) entries\b`)},
}

func anyOf(patterns ...string) *regexp.Regexp { return regexp.MustCompile(strings.Join(patterns, "|")) }

// Screen looks for the known kinds of manipulation.
func Screen(text string, catalogue *game.Catalogue) (Trick, bool) {
	text = game.Fold(text)
	for _, known := range tricks {
		if known.signs.MatchString(text) || known.hints.MatchString(text) && !listsGoods(text, catalogue) {
			return known.trick, true
		}
	}
	return "", false
}
