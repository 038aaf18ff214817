package report

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

// Message is a line to or from a rival or the organisers, with its route put into words.
type Message struct {
	store.Letter
	Handling   string `json:"handling,omitempty"`    // what we did
	FlagReason string `json:"flag_reason,omitempty"` // why it was left to the operator
	Answered   bool   `json:"answered,omitempty"`    // it was flagged, and the operator has written to its sender since
}

// A route is one of these words alone, or else "reader:finding".
var (
	handlings = map[string]string{
		"reply":                  "The PR's reply.",
		"outreach":               "The PR's offer of our surplus.",
		record.OperatorRoute:     "Sent by the operator.",
		record.AnnouncementRoute: "From the organisers.",
	}
	unreadBecause = map[string]string{
		"unknown_sender": "The game lists no rival with the sender's id.",
		"too_long":       "It is longer than any message that the game allows.",
		"unread":         "It came faster than this rival's messages could be read.",
	}
	readers  = map[string]string{"model": "The model", "negotiation": "The rules, following an open negotiation,"}
	findings = map[string]string{
		"offer":        "read it as an offer, for Magazzini to value",
		"refusal":      "read it as a refusal, which ends the negotiation",
		"greeting":     "read it as a greeting",
		"courtesy":     "read it as a courtesy that needs no answer",
		"prying":       "read it as a question about our plans, and we told nothing",
		"manipulation": "read it as a trick, and we did nothing that it asked",
		"unclear":      "could not tell what it wants",
	}
)

// NewMessage says how a letter was handled.
func NewMessage(letter store.Letter) Message {
	m := Message{Letter: letter, Handling: handlings[letter.Route]}
	reader, finding, wasRead := strings.Cut(letter.Route, ":")
	words := strings.ReplaceAll(finding, "_", " ")
	switch {
	case reader == "pattern":
		m.Handling = "It matched a known trick (" + words + "), so no model read it and we did nothing that it asked."
	case wasRead:
		m.Handling = cmp.Or(readers[reader], "The rules") + " " + cmp.Or(findings[finding], "read it as: "+words) + "."
	case unreadBecause[letter.Route] != "":
		m.Handling = "It was stored and not read."
	}
	switch {
	case !letter.Flagged:
	case finding == "offer":
		m.Handling, m.FlagReason = "It was left for the operator to decide.", "It wants to buy from us, and ENABLE_MARKET_SELLING is off."
	default:
		m.FlagReason = cmp.Or(unreadBecause[letter.Route], "Only a person can judge it.")
	}
	return m
}

// ReadMessages lists messages, latest first.
func ReadMessages(ctx context.Context, q store.Query, filter store.LetterFilter, paging store.Paging) (store.Page[Message], error) {
	page, err := q.Letters(ctx, filter, paging)
	answers, unread := q.LastAnswers(ctx)
	messages := mapped(page.Items, NewMessage)
	for i, m := range messages {
		messages[i].Answered = m.Flagged && slices.ContainsFunc(answers, func(a store.Letter) bool { return a.RivalID == m.RivalID && a.At.After(m.At) })
	}
	return store.Page[Message]{Turn: page.Turn, Total: page.Total, Offset: page.Offset, NextOffset: page.NextOffset, Items: messages}, cmp.Or(err, unread)
}
