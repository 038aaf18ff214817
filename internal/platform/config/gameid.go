package config

import "github.com/brigata-di-cucina/cucina/internal/game"

// ID names the game that these settings play.
func (g Game) ID() game.ID { return game.NewID(g.BaseURL, g.TeamID) }
