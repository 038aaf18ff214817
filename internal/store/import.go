package store

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
)

// Import streams a match file into the database, under a fresh id and in one
// transaction: after an error, nothing has changed.
func (s *Store) Import(ctx context.Context, r io.Reader) (Transfer, error) {
	file, header, err := openMatchFile(r)
	if err != nil {
		return Transfer{}, err
	}
	in := importer{file: file, db: s, match: "import-" + strings.ToLower(rand.Text()[:8])}
	err = s.update(ctx, func(tx *transaction) error {
		in.tx = tx
		var match change
		matches.put(&match, Match{
			ID: in.match, TeamID: header.TeamID, StartedAt: time.UnixMicro(header.StartedAt), ImportedAt: time.Now(), Origin: header.Match, Setup: header.Setup,
		})
		if err := tx.run(ctx, match.Rows[0].SQL, match.Rows[0].Args...); err != nil {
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
	db    *Store
	tx    *transaction
	match string
	rows  int

	// The table being filled, and its rows that wait to share a statement.
	table        *layout
	columns      []string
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
	if err := decodeHeading(line, &heading); err != nil {
		return false, in.file.damaged(err)
	}
	if err := in.insertWaiting(ctx); err != nil {
		return false, err
	}
	if heading.SHA256 != "" {
		return true, in.file.finish(heading.fileTrailer, in.rows)
	}
	return false, in.beginTable(heading.tableHeader)
}

// beginTable lets no name into SQL that the schema does not have.
func (in *importer) beginTable(header tableHeader) error {
	tables := fileTables()
	at := slices.IndexFunc(tables, func(t *layout) bool { return t.name == header.Table })
	if at < 0 {
		return in.file.damaged(fmt.Errorf("a match has no table %.60q", header.Table))
	}
	in.table, in.columns = tables[at], header.Columns
	for i, name := range in.columns {
		if !slices.Contains(in.table.fileColumns(), name) || slices.Index(in.columns, name) < i {
			return in.file.damaged(fmt.Errorf("the column %.60q is unknown or repeated", name))
		}
	}
	return in.file.sum.add(header)
}

func (in *importer) readRow(ctx context.Context, line []byte) error {
	const maxWaitingBytes = 1 << 20
	if len(in.columns) == 0 {
		return in.file.damaged(errors.New("a row comes before any table"))
	}
	row, err := in.file.row(line, in.table, in.columns)
	if err != nil {
		return err
	}
	in.rows++
	in.waiting = append(append(in.waiting, in.match), row...)
	in.waitingRows++
	in.waitingBytes += len(line)
	if in.waitingRows < in.db.dialect.rowsPerInsert() && in.waitingBytes < maxWaitingBytes {
		return nil
	}
	return in.insertWaiting(ctx)
}

func (in *importer) insertWaiting(ctx context.Context) error {
	if in.waitingRows == 0 {
		return nil
	}
	err := in.tx.run(ctx, insertSQL(in.table.name, append([]string{"match_id"}, in.columns...), in.waitingRows), in.waiting...)
	in.waiting, in.waitingRows, in.waitingBytes = in.waiting[:0], 0, 0
	if in.db.dialect.rejects(err) {
		return fmt.Errorf("the file is damaged: a row of %s, at or shortly before line %d, is repeated or incomplete: %w", in.table.name, in.file.number, err)
	}
	return err
}
