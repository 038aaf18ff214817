package game

// Tool is the name of one of the game's MCP tools.
type Tool string

// The nine tools.
const (
	ToolClosedBid   Tool = "closed_bid"
	ToolSaveMenu    Tool = "save_menu"
	ToolCreateEntry Tool = "create_market_entry"
	ToolTakeEntry   Tool = "execute_transaction"
	ToolDeleteEntry Tool = "delete_market_entry"
	ToolPrepareDish Tool = "prepare_dish"
	ToolServeDish   Tool = "serve_dish"
	ToolSetOpen     Tool = "update_restaurant_is_open"
	ToolSendMessage Tool = "send_message"
)

// Tools lists the nine tools.
var Tools = []Tool{
	ToolClosedBid, ToolSaveMenu, ToolCreateEntry, ToolTakeEntry, ToolDeleteEntry,
	ToolPrepareDish, ToolServeDish, ToolSetOpen, ToolSendMessage,
}

// Call is a request to a tool. Its JSON form is the tool's arguments.
type Call interface {
	Tool() Tool
}

// PlaceBids replaces our whole list of bids for this turn.
type PlaceBids struct {
	Bids []Bid `json:"bids"`
}

// SaveMenu replaces our menu, which lasts until the next SaveMenu.
type SaveMenu struct {
	Items Menu `json:"items"`
}

// CreateEntry posts an offer on the market.
type CreateEntry struct {
	Side       Side   `json:"side"`
	Ingredient string `json:"ingredient_name"`
	Quantity   int    `json:"quantity"`
	Price      int    `json:"price"` // for the whole lot
}

// TakeEntry accepts a rival's offer, whole.
type TakeEntry struct {
	EntryID int `json:"market_entry_id"`
}

// DeleteEntry withdraws an offer of ours.
type DeleteEntry struct {
	EntryID int `json:"market_entry_id"`
}

// PrepareDish starts cooking one portion.
type PrepareDish struct {
	Dish string `json:"dish_name"`
}

// ServeDish gives a ready dish to a waiting customer.
type ServeDish struct {
	Dish       string `json:"dish_name"`
	CustomerID int    `json:"client_id,string"`
}

// SetOpen opens or closes the restaurant.
type SetOpen struct {
	Open bool `json:"is_open"`
}

// SendMessage writes to a rival.
type SendMessage struct {
	RecipientID int    `json:"recipient_id"`
	Text        string `json:"text"`
}

func (PlaceBids) Tool() Tool   { return ToolClosedBid }
func (SaveMenu) Tool() Tool    { return ToolSaveMenu }
func (CreateEntry) Tool() Tool { return ToolCreateEntry }
func (TakeEntry) Tool() Tool   { return ToolTakeEntry }
func (DeleteEntry) Tool() Tool { return ToolDeleteEntry }
func (PrepareDish) Tool() Tool { return ToolPrepareDish }
func (ServeDish) Tool() Tool   { return ToolServeDish }
func (SetOpen) Tool() Tool     { return ToolSetOpen }
func (SendMessage) Tool() Tool { return ToolSendMessage }

// Allows reports whether the game accepts call during the phase.
func (p Phase) Allows(call Call) bool {
	if !p.Known() || p == Stopped {
		return false
	}
	switch call := call.(type) {
	case PlaceBids:
		return p == ClosedBid
	case PrepareDish, ServeDish:
		return p == Serving
	case SaveMenu:
		return p != Serving
	case SetOpen:
		return p != Serving || !call.Open
	}
	return true
}
