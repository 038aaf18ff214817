package store

import (
	"bufio"
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/brigata-di-cucina/cucina/migrations"
)

// Export streams a match to w, as it stood at one instant, even while a daemon
// is writing to it. The id is read as FindMatch reads it.
func (s *Store) Export(ctx context.Context, id string, w io.Writer) (Transfer, error) {
	match, err := s.FindMatch(ctx, id)
	if err != nil {
		return Transfer{}, err
	}
	tx, err := s.db.BeginTx(ctx, &sql.TxOptions{ReadOnly: true, Isolation: sql.LevelRepeatableRead})
	if err != nil {
		return Transfer{}, err
	}
	defer func() { _ = tx.Rollback() }() // it only read

	buffer := bufio.NewWriterSize(w, 64<<10)
	e := exporter{tx: tx, match: match.ID, sum: newChecksum()}
	e.lines = json.NewEncoder(io.MultiWriter(buffer, e.sum.hash))
	header := fileHeader{fileFormat, fileVersion, migrations.Latest, match.ID, match.TeamID, micros(match.StartedAt)}
	if err := e.lines.Encode(header); err != nil {
		return Transfer{}, err
	}
	for _, table := range fileTables {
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
	tx    *sql.Tx
	match string
	lines *json.Encoder
	sum   checksum
	rows  int
}

func (e *exporter) writeTable(ctx context.Context, table fileTable) error {
	columns, err := columnsOf(ctx, e.tx, table.name)
	if err != nil {
		return err
	}
	names := columnNames(columns)
	if err := e.lines.Encode(tableHeader{table.name, names}); err != nil {
		return err
	}
	rows, err := e.tx.QueryContext(ctx, fmt.Sprintf("SELECT %s FROM %s WHERE match_id = $1 %s ORDER BY %s",
		strings.Join(names, ", "), table.name, table.only, strings.Join(table.key, ", ")), e.match)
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
