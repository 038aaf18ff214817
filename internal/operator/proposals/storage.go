package proposals

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

const (
	flushTimeout = 2 * time.Second
	restored     = 200
)

// Serve reads back the proposals of earlier runs. Then it prices the waiting
// announcements again whenever a plan is made, until ctx ends.
func (d *Desk) Serve(ctx context.Context) error {
	if err := d.restore(ctx); err != nil {
		return err
	}
	for {
		priced := d.options.Board.View().Snapshot
		d.reprice(ctx)
		if !d.options.Board.Await(ctx, func(v state.View) bool { return v.Snapshot != priced }) {
			return ctx.Err()
		}
	}
}

func (d *Desk) restore(ctx context.Context) error {
	rows, err := d.options.Store.Proposals(ctx, d.options.Settings.Get().Game.ID(), restored)
	d.mu.Lock()
	defer d.mu.Unlock()
	for i, row := range rows {
		p := &Proposal{}
		known := slices.ContainsFunc(d.all, func(p *Proposal) bool { return p.ID == row.ID })
		if known || json.Unmarshal(row.Body, p) != nil || i >= kept && p.State != Pending {
			continue
		}
		if p.State == Applying {
			p.State, p.Result = Failed, []string{"The daemon stopped while doing this, so it may have been done or not."}
		}
		d.all, d.lastID = append(d.all, p), max(d.lastID, p.ID)
	}
	slices.SortFunc(d.all, func(a, b *Proposal) int { return cmp.Compare(a.ID, b.ID) })
	return err
}

func (d *Desk) reprice(ctx context.Context) {
	all, _ := d.List(ctx)
	for _, proposal := range all {
		if proposal.From != FromAnnouncement || proposal.State != Pending {
			continue
		}
		preview, err := d.Preview(ctx, proposal.Request)
		d.move(proposal.ID, Pending, func(p *Proposal) {
			if errors.Is(err, errNoChange) {
				p.State, p.Result = Lapsed, []string{"These rules have ended, or later ones have replaced them."}
			} else if err == nil {
				p.Outcome = preview
			}
		})
	}
}

func (d *Desk) save(p *Proposal) {
	body, _ := json.Marshal(p) // strings and integers
	d.options.Journal.Add(record.Proposal{Game: d.options.Settings.Get().Game.ID(), ID: p.ID, Body: body})
}

// flush stores a verdict before it is acted on, so that a crash cannot offer the
// proposal a second time. A database that is away must not keep the operator from steering.
func (d *Desk) flush(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, flushTimeout)
	defer cancel()
	_ = d.options.Journal.Flush(ctx)
}
