package store

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/brigata-di-cucina/cucina/migrations"
)

// Export streams a match to w, as it stood at one instant, even while a daemon
// is writing to it. The id is read as FindMatch reads it.
func (s *Store) Export(ctx context.Context, id string, w io.Writer) (done Transfer, err error) {
	match, err := s.FindMatch(ctx, id)
	if err != nil {
		return Transfer{}, err
	}
	err = s.view(ctx, func(tx *transaction) error {
		done, err = s.export(ctx, tx, match, w)
		return err
	})
	return done, err
}

func (s *Store) export(ctx context.Context, tx *transaction, match Match, w io.Writer) (Transfer, error) {
	buffer := bufio.NewWriterSize(w, 64<<10)
	e := exporter{store: s, tx: tx, match: match.ID, sum: newChecksum()}
	e.lines = json.NewEncoder(io.MultiWriter(buffer, e.sum.hash))
	header := fileHeader{fileFormat, fileVersion, migrations.Latest, match.ID, match.TeamID, micros(match.StartedAt), match.Setup}
	if err := e.lines.Encode(header); err != nil {
		return Transfer{}, err
	}
	for _, table := range fileTables() {
		if err := e.writeTable(ctx, table); err != nil {
			return Transfer{}, fmt.Errorf("export %s: %w", table.name, err)
		}
	}
	if err := e.lines.Encode(fileTrailer{Rows: e.rows, SHA256: e.sum.String()}); err != nil {
		return Transfer{}, err
	}
	return Transfer{Match: match.ID, Rows: e.rows}, buffer.Flush()
}

type exporter struct {
	store *Store
	tx    *transaction
	match string
	lines *json.Encoder
	sum   checksum
	rows  int
}

func (e *exporter) writeTable(ctx context.Context, table *layout) error {
	names := table.fileColumns()
	if err := e.lines.Encode(tableHeader{table.name, names}); err != nil {
		return err
	}
	rows, err := e.tx.QueryContext(ctx, e.store.asLatest+fmt.Sprintf("SELECT %s FROM %s WHERE match_id = $1 ORDER BY %s",
		strings.Join(names, ", "), table.name, table.key()), e.match)
	if err != nil {
		return err
	}
	defer rows.Close()
	for row := table.newRow(names); rows.Next(); e.rows++ {
		if err := rows.Scan(row...); err != nil {
			return err
		}
		if err := e.lines.Encode(cleanRow(row)); err != nil {
			return err
		}
	}
	return rows.Err()
}
