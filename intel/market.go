package intel

import (
	"context"
	"slices"
	"time"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

const (
	// marketChunk is how many entries share a transaction. Tickets and
	// checkpoints get their turn at the database between two.
	marketChunk  = 200
	storeTimeout = 15 * time.Second
)

var entryStatuses = []game.EntryStatus{game.EntryOpen, game.EntryTraded, game.EntryExpired}

// marketJob stores the entries that are new or have changed. It bypasses the
// journal, whose queue a whole history would flood: the server keeps that
// history, so what is not written now is written by a later scrape.
type marketJob struct {
	*Scraper
	match  string
	stored map[int]int8 // by entry id, an index into entryStatuses
}

func (j *marketJob) run(ctx context.Context) error {
	match := j.board.Moment().Match
	entries, err := j.game.MarketEntries(ctx)
	if err != nil {
		return err
	}
	j.noteSuccess()
	now := j.board.Moment()
	if match == "" || match != now.Match {
		return nil
	}
	if err := j.recall(ctx, match); err != nil {
		return err
	}
	changed := slices.DeleteFunc(entries, func(entry game.MarketEntry) bool {
		status, ok := j.stored[entry.ID]
		return ok && entryStatuses[status] == entry.Status
	})
	for chunk := range slices.Chunk(changed, marketChunk) {
		if err := j.write(ctx, record.Market{Match: match, Turn: now.Turn, At: time.Now(), Entries: chunk}); err != nil {
			return err
		}
	}
	j.log.Debug("market_scraped", zap.Int("entries", len(entries)), zap.Int("written", len(changed)))
	return nil
}

// recall learns what the table holds, once for each match.
func (j *marketJob) recall(ctx context.Context, match string) error {
	if match == j.match {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	stored := map[int]int8{}
	for i, status := range entryStatuses {
		ids, err := j.store.EntryIDs(ctx, match, status)
		if err != nil {
			return err
		}
		for _, id := range ids {
			stored[id] = int8(i)
		}
	}
	j.match, j.stored = match, stored
	return nil
}

func (j *marketJob) write(ctx context.Context, market record.Market) error {
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	if err := j.store.Write(ctx, market); err != nil {
		return err
	}
	for _, entry := range market.Entries {
		j.stored[entry.ID] = int8(slices.Index(entryStatuses, entry.Status))
	}
	return nil
}
