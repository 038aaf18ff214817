package config

import (
	"crypto/sha256"
	"fmt"
)

// Tag names the game in the names of its files in the data folder.
func (g Game) Tag() string { return fmt.Sprintf("%d-%.4x", g.TeamID, sha256.Sum256([]byte(g.ID()))) }
