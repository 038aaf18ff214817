package policy

import "github.com/brigata-di-cucina/cucina/strategy"

// author is a policy as its author wrote it, before any check.
type author interface {
	plan(s strategy.Snapshot) (strategy.Plan, error)
	menu(stock strategy.Stock) (strategy.Menu, error)
	forecast(menu strategy.Menu, stock strategy.Stock) strategy.Forecast
	// abandon stops what it can after a fault, and adds what it knows to the cause.
	abandon(cause error) error
}

// registered is a policy in this process.
type registered struct {
	name   string
	policy strategy.Policy
}

func (p *registered) plan(s strategy.Snapshot) (_ strategy.Plan, err error) {
	if p.policy, err = strategy.Fit(p.name, s); err != nil {
		return strategy.Plan{}, err
	}
	return p.policy.Plan(), nil
}

func (p *registered) menu(stock strategy.Stock) (strategy.Menu, error) {
	return p.policy.Menu(stock), nil
}

func (p *registered) forecast(menu strategy.Menu, stock strategy.Stock) strategy.Forecast {
	return p.policy.Forecast(menu, stock)
}

func (p *registered) abandon(cause error) error { return cause }
