package game

// Event is one message of the game's stream. Its JSON form is the line's
// "data" object.
type Event interface {
	// Type is the line's "type".
	Type() string
}

// GameStarted begins a turn, and stands for the speaking phase.
type GameStarted struct {
	Turn int `json:"turn_id,omitempty"` // 0 when the server left it out
}

// PhaseChanged begins a phase. It does not say of which turn.
type PhaseChanged struct {
	Phase Phase `json:"phase"`
}

// UnknownPhase is a change of phase under a name that we do not know.
type UnknownPhase struct {
	Name string `json:"phase"`
}

// ClientSpawned is a customer's order. It carries no customer id.
type ClientSpawned struct {
	Customer string `json:"clientName"`
	Order    string `json:"orderText"`
}

// DishReady says that a dish has finished cooking, but not for whom.
type DishReady struct {
	Dish string `json:"dish"`
}

// DirectMessage is a rival's message to us.
type DirectMessage struct {
	ID         int    `json:"messageId"`
	SenderID   int    `json:"senderId"`
	SenderName string `json:"senderName"`
	Text       string `json:"text"`
	SentAt     string `json:"datetime"`
}

// Notice is a broadcast: mostly market news and auction results.
type Notice struct {
	Sender string `json:"sender"`
	Text   string `json:"payload"` // an object's JSON, when the payload is not text
}

// Heartbeat comes every 15 seconds.
type Heartbeat struct {
	UnixMilli int64 `json:"ts"`
}

// GameReset ends the match: balances and turn ids start again.
type GameReset struct{}

// CosmicRay warns that the server is about to drop the stream.
type CosmicRay struct {
	Reason string `json:"reason"`
}

func (GameStarted) Type() string   { return "game_started" }
func (PhaseChanged) Type() string  { return "game_phase_changed" }
func (UnknownPhase) Type() string  { return PhaseChanged{}.Type() }
func (ClientSpawned) Type() string { return "client_spawned" }
func (DishReady) Type() string     { return "preparation_complete" }
func (DirectMessage) Type() string { return "new_message" }
func (Notice) Type() string        { return "message" }
func (Heartbeat) Type() string     { return "heartbeat" }
func (GameReset) Type() string     { return "game_reset" }
func (CosmicRay) Type() string     { return "raggio_cosmico" }
