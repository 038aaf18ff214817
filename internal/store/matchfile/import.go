package matchfile

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/store/engine"
	"github.com/brigata-di-cucina/cucina/internal/store/tables"
)

// Import streams a match file into the database, under a fresh id and in one
// transaction: after an error, nothing has changed.
func Import(ctx context.Context, db *engine.DB, r io.Reader) (Transfer, error) {
	file, header, err := openMatchFile(r)
	if err != nil {
		return Transfer{}, err
	}
	in := importer{file: file, db: db, match: "import-" + strings.ToLower(rand.Text()[:8])}
	err = db.Update(ctx, func(tx *engine.Tx) error {
		in.tx = tx
		_, err := tx.ExecContext(ctx, `INSERT INTO matches (match_id, team_id, started_at, imported_at, origin) VALUES ($1, $2, $3, $4, $5)`,
			in.match, header.TeamID, header.StartedAt, tables.Micros(time.Now()), header.Match)
		if err != nil {
			return err
		}
		return in.readAll(ctx)
	})
	if err != nil {
		return Transfer{}, err
	}
	return Transfer{Match: in.match, Origin: header.Match, Rows: in.rows}, nil
}

type importer struct {
	file  *fileReader
	db    *engine.DB
	tx    *engine.Tx
	match string
	rows  int

	// The table being filled, and its rows that wait to share a statement.
	table        fileTable
	columns      []column
	waiting      []any
	waitingRows  int
	waitingBytes int
}

func (in *importer) readAll(ctx context.Context) error {
	for closed := false; !closed; {
		line, err := in.file.next()
		switch {
		case errors.Is(err, io.EOF):
			err = errCutShort
		case err != nil:
		case line[0] == '[':
			err = in.readRow(ctx, line)
		default:
			closed, err = in.readHeading(ctx, line)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// readHeading reads a line that begins a table or closes the file.
func (in *importer) readHeading(ctx context.Context, line []byte) (closed bool, err error) {
	var heading struct {
		tableHeader
		fileTrailer
	}
	if err := json.Unmarshal(line, &heading); err != nil {
		return false, in.file.damaged(err)
	}
	if err := in.insertWaiting(ctx); err != nil {
		return false, err
	}
	if heading.SHA256 != "" {
		return true, in.file.finish(heading.fileTrailer, in.rows)
	}
	return false, in.beginTable(ctx, heading.tableHeader)
}

// beginTable lets no name into SQL that the schema does not have.
func (in *importer) beginTable(ctx context.Context, header tableHeader) error {
	at := slices.IndexFunc(fileTables, func(t fileTable) bool { return t.Name == header.Table })
	if at < 0 {
		return in.file.damaged(fmt.Errorf("a match has no table %.60q", header.Table))
	}
	in.table = fileTables[at]
	columns, err := columnsOf(ctx, in.tx, in.table.Name)
	if err != nil {
		return err
	}
	if in.columns, err = pickColumns(columns, header.Columns); err != nil {
		return in.file.damaged(err)
	}
	return in.file.sum.add(header)
}

func (in *importer) readRow(ctx context.Context, line []byte) error {
	const maxWaitingBytes = 1 << 20
	if in.columns == nil {
		return in.file.damaged(errors.New("a row comes before any table"))
	}
	row, err := in.file.row(line, in.columns)
	if err != nil {
		return err
	}
	in.rows++
	in.waiting = append(append(in.waiting, in.match), row...)
	in.waitingRows++
	in.waitingBytes += len(line)
	if in.waitingRows < in.db.RowsPerInsert() && in.waitingBytes < maxWaitingBytes {
		return nil
	}
	return in.insertWaiting(ctx)
}

func (in *importer) insertWaiting(ctx context.Context) error {
	if in.waitingRows == 0 {
		return nil
	}
	err := in.tx.Run(ctx, in.query(), in.waiting...)
	in.waiting, in.waitingRows, in.waitingBytes = in.waiting[:0], 0, 0
	if in.db.Rejects(err) {
		return fmt.Errorf("the file is damaged: a row of %s, at or shortly before line %d, is repeated or incomplete: %w", in.table.Name, in.file.number, err)
	}
	return err
}

func (in *importer) query() string {
	query := tables.InsertSQL(in.table.Name, append([]string{"match_id"}, columnNames(in.columns)...), in.waitingRows)
	if in.table.shared {
		query += " ON CONFLICT DO NOTHING"
	}
	return query
}
