package store

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"hash"
	"reflect"
	"slices"
	"strings"

	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

// A match file is JSON Lines: a fileHeader, then a tableHeader and its rows
// for each table, then a fileTrailer. A row is a list of values.
const (
	fileFormat  = "cucina-match"
	fileVersion = 1
)

type fileHeader struct {
	Format    string       `json:"format"`
	Version   int          `json:"version"`
	Schema    int          `json:"schema"`
	Match     string       `json:"match"`
	TeamID    int          `json:"team_id"`
	StartedAt int64        `json:"started_at"`
	Setup     record.Setup `json:"setup,omitzero"`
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

// fileTables is the tables that go into a match file: all that belong to a match but
// the checkpoints, so that no daemon resumes an imported one.
func fileTables() []*layout {
	tables := slices.DeleteFunc(slices.Clone(layouts), func(l *layout) bool {
		return l == matches.layout || l == checkpoints.layout || !slices.Contains(l.names, "match_id")
	})
	slices.SortFunc(tables, func(a, b *layout) int { return strings.Compare(b.name, a.name) }) // the summaries first
	return tables
}

// fileColumns is a table's columns in a file, whose header names the match once.
func (t *layout) fileColumns() []string {
	return slices.DeleteFunc(slices.Clone(t.names), func(name string) bool { return name == "match_id" })
}

// newRow returns a pointer to a new value of each column's type, for a driver
// or for JSON to fill.
func (t *layout) newRow(names []string) []any {
	row := make([]any, len(names))
	for i, name := range names {
		row[i] = reflect.New(reflect.TypeOf(t.zeros[slices.Index(t.names, name)])).Interface()
	}
	return row
}

// cleanRow applies CleanText to a row's text, which an operator's own SQL may
// have put there.
func cleanRow(row []any) []any {
	for _, value := range row {
		if text, ok := value.(*string); ok {
			*text = CleanText(*text)
		}
	}
	return row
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
