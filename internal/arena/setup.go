// Package arena is the local game. A Match seats built-in players and guests
// at the rules, and plays either in memory or, through package server, over
// the real game's protocol. The same Setup gives the same match both ways.
package arena

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/brigata-di-cucina/cucina/internal/arena/players"
	"github.com/brigata-di-cucina/cucina/internal/arena/rules"
	"github.com/brigata-di-cucina/cucina/internal/arena/world"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

const (
	// FieldSize is how many restaurants the real game had.
	FieldSize = 25

	maxSeats     = 1000
	maxCustomers = 100_000
	// auctionShare is the daemon's default MAX_AUCTION_SHARE.
	auctionShare = 0.2
)

// Setup describes a match. Its zero value is the real game's size, in the
// recorded world.
type Setup struct {
	World string      // one of world.All, or the name of Spec
	Spec  *world.Spec // a world of the user's; nil for a built-in one
	// Rivals is the field, as players.Named takes it. Empty leaves it to the world.
	Rivals    []string
	Rulebook  world.Rulebook // a contest's, on top of the world's own
	Seed      uint64
	Recipes   []game.Recipe // nil for a catalogue generated from the seed
	Seats     int           // in all: rivals take those that guests leave. 0 for FieldSize
	Customers int           // in each turn, over all restaurants; 0 leaves it to the world
	FirstTurn int           // the first turn's id; 0 for 1
}

// Guest takes a seat that would otherwise go to a rival.
type Guest struct {
	ID   int
	Name string // "Restaurant <ID>" when empty
	// Player decides for the seat. It is nil for an outside client, which makes
	// its own tool calls and does its own service.
	Player players.Player
	// Limits and AuctionShare are the settings that a Player plays by. A nil share is the default.
	Limits       game.Limits
	AuctionShare *float64

	rival bool
}

func (s Setup) validate() error {
	switch {
	case s.Seats < 0 || s.Seats > maxSeats:
		return fmt.Errorf("a match has from 1 to %d seats, not %d", maxSeats, s.Seats)
	case len(s.Rivals) >= maxSeats:
		return fmt.Errorf("a match has at most %d rivals, not %d", maxSeats-1, len(s.Rivals))
	case s.Customers < 0 || s.Customers > maxCustomers:
		return fmt.Errorf("a turn has from 1 to %d customers, not %d", maxCustomers, s.Customers)
	case s.FirstTurn < 0:
		return fmt.Errorf("the first turn's id must be positive, not %d", s.FirstTurn)
	case s.Recipes != nil && len(s.Recipes) == 0:
		return errors.New("the catalogue has no recipes")
	}
	return nil
}

func (s Setup) world() (*world.World, error) {
	recipes := s.Recipes
	if recipes == nil {
		recipes = world.Recipes(s.Seed, world.CatalogueSize)
	}
	if s.Spec != nil {
		return s.Spec.Build(s.Seed, game.NewCatalogue(recipes)), nil
	}
	return world.New(cmp.Or(s.World, world.Names[0]), s.Seed, game.NewCatalogue(recipes))
}

// rivals is the field for so many free seats. Only the user's own list may take more.
func (s Setup) rivals(w *world.World, free int) ([]players.Rival, error) {
	switch {
	case len(s.Rivals) > 0:
		return players.Named(s.Rivals, s.Seed, free)
	case len(w.Rivals) == 0:
		return players.Field(s.Seed, free), nil
	}
	field, err := players.Named(w.Rivals, s.Seed, free)
	return field[:min(free, len(field))], err
}

// seat gives the rivals the lowest ids that the guests leave free.
func (s Setup) seat(w *world.World, guests []Guest) ([]Guest, error) {
	var all []Guest
	taken := map[int]bool{}
	for _, guest := range guests {
		if guest.ID < 1 || taken[guest.ID] {
			return nil, fmt.Errorf("restaurant id %d cannot be seated: ids must be positive and all different", guest.ID)
		}
		taken[guest.ID] = true
		guest.Name = cmp.Or(guest.Name, fmt.Sprintf("Restaurant %d", guest.ID))
		all = append(all, guest)
	}
	rivals, err := s.rivals(w, max(0, cmp.Or(s.Seats, FieldSize)-len(guests)))
	if err != nil {
		return nil, err
	}
	id, forgeries := 0, w.Forgeries()
	for _, rival := range rivals {
		for id++; taken[id]; {
			id++
		}
		// The server's notices quote the names of those who post on the market.
		if _, posts := rival.Player.(players.Meddler); posts && len(forgeries) > 0 {
			rival.Name, forgeries = forgeries[0], forgeries[1:]
		}
		all = append(all, Guest{ID: id, Name: rival.Name, Player: rival.Player, rival: true})
	}
	return all, nil
}

func (g Guest) seat() rules.Seat {
	_, listens := g.Player.(players.Listener)
	return rules.Seat{ID: g.ID, Name: g.Name, Waiter: g.Player != nil, Listens: listens}
}
