package game

import "time"

// Ticket follows one order from the customer's arrival to payment.
type Ticket struct {
	Number      int         `json:"number"` // from 1 in each turn, in order of arrival
	Customer    string      `json:"customer"`
	CustomerID  int         `json:"customer_id"` // 0 until /meals shows it
	MealID      int         `json:"meal_id"`
	Order       string      `json:"order"`
	Dish        string      `json:"dish"`        // empty until the order is understood
	Intolerance string      `json:"intolerance"` // stated or remembered
	Source      Source      `json:"source"`      // who understood the order
	Price       int         `json:"price"`       // paid only if State is TicketServed
	State       TicketState `json:"state"`
	Failure     Failure     `json:"failure,omitempty"`

	OrderedAt time.Time `json:"ordered_at"`
	CookingAt time.Time `json:"cooking_at,omitzero"`
	ReadyAt   time.Time `json:"ready_at,omitzero"`
	ClosedAt  time.Time `json:"closed_at,omitzero"`
}

// TicketState says how far an order has come.
type TicketState string

// The states of a ticket.
const (
	TicketReading  TicketState = "reading"  // the Maitre is working out the dish
	TicketQueued   TicketState = "queued"   // waiting for a look at the kitchen or the stock
	TicketShopping TicketState = "shopping" // an emergency buy is under way
	TicketCooking  TicketState = "cooking"
	TicketReady    TicketState = "ready"
	TicketServing  TicketState = "serving" // serve_dish was sent, and not yet answered
	TicketServed   TicketState = "served"
	TicketFailed   TicketState = "failed"
)

// Closed reports whether nothing more will happen to the ticket.
func (s TicketState) Closed() bool { return s == TicketServed || s == TicketFailed }

// Failure is why an order was not served.
type Failure string

// The reasons for a failed ticket.
const (
	NotUnderstood Failure = "not_understood"
	Intolerant    Failure = "intolerance"
	OutOfStock    Failure = "out_of_stock"
	CustomerLeft  Failure = "customer_left"
	ServiceEnded  Failure = "service_ended"
	CallRefused   Failure = "refused"

	// Only the Evaluator finds these two, by reading /meals.
	NeverSeen Failure = "never_seen"
	WrongDish Failure = "wrong_dish"
)
