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
	view := j.Board.View()
	recallErr := j.recall(ctx, view.Match) // the board wants the open entries, with or without a database
	entries, err := j.Game.MarketEntriesExcept(ctx, j.isStored)
	if err != nil {
		return err
	}
	j.noteSuccess()
	if now := j.Board.View(); recallErr != nil || view.Unsure || now.Unsure || now.Match != view.Match {
		return recallErr
	}
	changed := slices.DeleteFunc(entries, j.isStored)
	for chunk := range slices.Chunk(changed, marketChunk) {
		if err := j.write(ctx, record.Market{Match: view.Match, Turn: view.Turn, At: time.Now(), Entries: chunk}); err != nil {
			return err
		}
	}
	j.Log.Debug("market_scraped", zap.Int("written", len(changed)))
	return nil
}

func (j *marketJob) isStored(entry game.MarketEntry) bool {
	status, ok := j.stored[entry.ID]
	return ok && entryStatuses[status] == entry.Status
}

// recall learns what the table holds, once for each match.
func (j *marketJob) recall(ctx context.Context, match string) error {
	if match == j.match {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	stored := map[int]int8{}
	j.stored = nil // the last match's ids mean other entries
	for i, status := range entryStatuses {
		ids, err := j.Store.EntryIDs(ctx, match, status)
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
	if err := j.Store.Write(ctx, market); err != nil {
		return err
	}
	for _, entry := range market.Entries {
		j.stored[entry.ID] = int8(slices.Index(entryStatuses, entry.Status))
	}
	return nil
}
