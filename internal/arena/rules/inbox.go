package rules

import "github.com/brigata-di-cucina/cucina/internal/game"

// inboxSize is the most unread messages kept for a seat with a Waiter.
const inboxSize = 100

// deliver sends a message down a seat's stream, or keeps it if the seat has none.
func (g *Game) deliver(to int, message game.DirectMessage) {
	g.tell(to, message)
	if r := g.restaurant(to); r.Waiter {
		r.inbox = append(r.inbox[max(0, len(r.inbox)-inboxSize+1):], message)
	}
}

// Inbox hands over the messages to a seat with a Waiter since the last call.
func (g *Game) Inbox(id int) []game.DirectMessage {
	r := g.restaurant(id)
	inbox := r.inbox
	r.inbox = nil
	return inbox
}

// OpenEntries is the market's entries that can still be taken, oldest first.
func (g *Game) OpenEntries() (open []game.MarketEntry) {
	for _, entry := range g.market {
		if entry.Status == game.EntryOpen {
			open = append(open, entry)
		}
	}
	return open
}
