package matchfile

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/brigata-di-cucina/cucina/internal/store/engine"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/internal/store/tables"
	"github.com/brigata-di-cucina/cucina/migrations"
)

// Export streams a match to w, as it stood at one instant, even while a daemon
// is writing to it.
func Export(ctx context.Context, db *engine.DB, match record.Match, w io.Writer) (done Transfer, err error) {
	err = db.View(ctx, func(tx *engine.Tx) error {
		done, err = export(ctx, tx, match, w)
		return err
	})
	return done, err
}

func export(ctx context.Context, tx *engine.Tx, match record.Match, w io.Writer) (Transfer, error) {
	buffer := bufio.NewWriterSize(w, 64<<10)
	e := exporter{tx: tx, match: match.ID, sum: newChecksum()}
	e.lines = json.NewEncoder(io.MultiWriter(buffer, e.sum.hash))
	header := fileHeader{fileFormat, fileVersion, migrations.Latest, match.ID, match.TeamID, tables.Micros(match.StartedAt)}
	if err := e.lines.Encode(header); err != nil {
		return Transfer{}, err
	}
	for _, table := range fileTables {
		if err := e.writeTable(ctx, table); err != nil {
			return Transfer{}, fmt.Errorf("export %s: %w", table.Name, err)
		}
	}
	if err := e.lines.Encode(fileTrailer{Rows: e.rows, SHA256: e.sum.String()}); err != nil {
		return Transfer{}, err
	}
	return Transfer{Match: match.ID, Rows: e.rows}, buffer.Flush()
}

type exporter struct {
	tx    *engine.Tx
	match string
	lines *json.Encoder
	sum   checksum
	rows  int
}

func (e *exporter) writeTable(ctx context.Context, table fileTable) error {
	columns, err := columnsOf(ctx, e.tx, table.Name)
	if err != nil {
		return err
	}
	names := columnNames(columns)
	if err := e.lines.Encode(tableHeader{table.Name, names}); err != nil {
		return err
	}
	rows, err := e.tx.QueryContext(ctx, fmt.Sprintf("SELECT %s FROM %s WHERE match_id = $1 %s ORDER BY %s",
		strings.Join(names, ", "), table.Name, table.only, strings.Join(table.Key, ", ")), e.match)
	if err != nil {
		return err
	}
	defer rows.Close()
	for row := newRow(columns); rows.Next(); e.rows++ {
		if err := rows.Scan(row...); err != nil {
			return err
		}
		if err := e.lines.Encode(cleanRow(row)); err != nil {
			return err
		}
	}
	return rows.Err()
}
