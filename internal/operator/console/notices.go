package console

import (
	"context"
	"fmt"
	"strings"

	"github.com/brigata-di-cucina/cucina/internal/operator/notices"
	"github.com/brigata-di-cucina/cucina/internal/operator/proposals"
)

// newNotifier returns nil when there is no NOTIFY_URL.
func (c *Console) newNotifier() *notices.Notifier {
	o := c.options
	if o.Settings.Get().NotifyURL == "" {
		return nil
	}
	notifier := notices.New(notices.Options{
		Settings: o.Settings, Board: o.Board, Health: c.monitor.Health, Waiting: c.waiting, Transport: o.Transport, Log: c.log,
	})
	o.Faults[notices.HealthPart] = notifier.Fault
	o.Journal.Observe(notifier.Observe)
	return notifier
}

// waiting leaves out the chat's proposals, which the operator is looking at.
func (c *Console) waiting() map[string]string {
	waiting := map[string]string{}
	for _, call := range c.options.Guard.Pending() {
		waiting[fmt.Sprint("call ", call.ID)] = call.Preview.Description
	}
	all, _ := c.options.Proposals.List(context.Background()) // the desk's own list cannot fail
	for _, p := range all {
		if p.State == proposals.Pending && p.From != proposals.FromChat {
			waiting[fmt.Sprint("proposal ", p.ID)] = strings.Join(p.Preview, " ")
		}
	}
	return waiting
}

// Notifier is nil when there is no NOTIFY_URL.
func (c *Console) Notifier() *notices.Notifier { return c.notifier }
