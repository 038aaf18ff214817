package llm

import (
	"cmp"
	"slices"
)

// joinPieces makes one assistant's turn of a stream's chunks, or of the several
// choices over which some proxies spread words and calls.
func joinPieces(choices []object) object {
	turn, calls := object{}, []object(nil)
	for _, choice := range choices {
		piece := objectOf([]byte(choice.text("message", "delta")))
		if piece == nil {
			piece = object{"content": choice["text"]}
		}
		for _, call := range objectsOf([]byte(piece.text("tool_calls"))) {
			calls = joinCall(calls, call)
		}
		turn.extend(piece, "content", "reasoning_content", "reasoning")
	}
	if len(calls) > 0 {
		turn["tool_calls"] = encode(calls)
	}
	return turn
}

// joinCall adds a call, or the next part of one: a piece with no name continues
// the latest call of its index.
func joinCall(calls []object, piece object) []object {
	for _, call := range slices.Backward(calls) {
		function := objectOf(call["function"])
		if function != nil && readCall(piece).Function.Name == "" && cmp.Or(piece.text("index"), call.text("index")) == call.text("index") {
			function.extend(objectOf(piece["function"]), "arguments")
			call["function"] = encode(function)
			return calls
		}
	}
	return append(calls, piece)
}

// extend takes a later piece's fields. Those that are named hold text, which it continues.
func (o object) extend(piece object, texts ...string) {
	for name := range piece {
		switch {
		case o.text(name) == "":
			o[name] = piece[name]
		case slices.Contains(texts, name):
			o[name] = encode(o.text(name) + piece.text(name))
		}
	}
}
