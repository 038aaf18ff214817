// Package matchfile exports a match to a file, and imports one into any database.
package matchfile

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"hash"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/store/engine"
	"github.com/brigata-di-cucina/cucina/internal/store/tables"
)

// A match file is JSON Lines: a fileHeader, then a tableHeader and its rows
// for each table, then a fileTrailer. A row is a list of values.
const (
	fileFormat  = "cucina-match"
	fileVersion = 1
)

type fileHeader struct {
	Format    string `json:"format"`
	Version   int    `json:"version"`
	Schema    int    `json:"schema"`
	Match     string `json:"match"`
	TeamID    int    `json:"team_id"`
	StartedAt int64  `json:"started_at"`
}

type tableHeader struct {
	Table   string   `json:"table"`
	Columns []string `json:"columns"`
}

type fileTrailer struct {
	Rows   int    `json:"rows"`
	SHA256 string `json:"sha256"`
}

// Transfer says what an export or an import moved.
type Transfer struct {
	Match  string `json:"match"`
	Origin string `json:"origin,omitempty"` // of an import: the match's id in the file
	Rows   int    `json:"rows"`
}

// fileTable is a table that goes into a match file.
type fileTable struct {
	*tables.Table
	only   string // narrows which of the match's rows go
	shared bool   // its key has no match in it, so an import may find a row there already
}

// fileTables leaves out checkpoints, so that no daemon resumes an imported
// match, and blog pages still to be read, so that none takes them for news.
var fileTables = []fileTable{
	{Table: tables.Summaries}, {Table: tables.Service}, {Table: tables.Intolerances}, {Table: tables.Steps},
	{Table: tables.ModelCalls}, {Table: tables.Messages}, {Table: tables.Notes},
	{Table: tables.Snapshots}, {Table: tables.Rankings}, {Table: tables.Menus}, {Table: tables.Meals}, {Table: tables.Traffic},
	{Table: tables.Bids}, {Table: tables.OwnBids}, {Table: tables.Benchmarks}, {Table: tables.Entries}, {Table: tables.History},
	{Table: tables.Facts}, {Table: tables.Profiles, shared: true},
	{Table: tables.BlogPages, only: "AND processed", shared: true},
}

// column is a column's name and its type, as the driver calls it.
type column struct{ name, kind string }

// columnsOf asks the database for a table's columns, all but match_id.
func columnsOf(ctx context.Context, tx *engine.Tx, table string) ([]column, error) {
	rows, err := tx.QueryContext(ctx, "SELECT * FROM "+table+" LIMIT 0")
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	types, err := rows.ColumnTypes()
	if err != nil {
		return nil, err
	}
	var columns []column
	for _, t := range types {
		if t.Name() != "match_id" {
			columns = append(columns, column{t.Name(), t.DatabaseTypeName()})
		}
	}
	return columns, rows.Err()
}

// newRow returns a pointer to a new value of each column's type, for a driver
// or for JSON to fill.
func newRow(columns []column) []any {
	row := make([]any, len(columns))
	for i, c := range columns {
		switch c.kind {
		case "BIGINT", "INT8":
			row[i] = new(int64)
		case "DOUBLE PRECISION", "FLOAT8":
			row[i] = new(float64)
		case "BOOLEAN", "BOOL":
			row[i] = new(bool)
		default:
			row[i] = new(string)
		}
	}
	return row
}

// cleanRow applies CleanText to a row's text, which an operator's own SQL may
// have put there.
func cleanRow(row []any) []any {
	for _, value := range row {
		if text, ok := value.(*string); ok {
			*text = engine.CleanText(*text)
		}
	}
	return row
}

func columnNames(columns []column) []string {
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = c.name
	}
	return names
}

// pickColumns returns the columns that a file names, in its order.
func pickColumns(columns []column, names []string) ([]column, error) {
	picked := make([]column, len(names))
	for i, name := range names {
		at := slices.Index(columnNames(columns), name)
		if at < 0 || slices.Index(names, name) < i {
			return nil, fmt.Errorf("the column %.60q is unknown or repeated", name)
		}
		picked[i] = columns[at]
	}
	return picked, nil
}

// checksum covers a file's values and not its bytes, so that a change of line
// ends or of encoding is not taken for damage.
type checksum struct {
	hash    hash.Hash
	encoder *json.Encoder
}

func newChecksum() checksum {
	sum := sha256.New()
	return checksum{sum, json.NewEncoder(sum)}
}

func (c checksum) add(line any) error { return c.encoder.Encode(line) }

func (c checksum) String() string { return hex.EncodeToString(c.hash.Sum(nil)) }
