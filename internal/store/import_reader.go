package store

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"

	"golang.org/x/text/transform"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/migrations"
)

const (
	// maxLineBytes allows for the largest record with every character escaped.
	maxLineBytes    = 6 * maxRecordBytes
	maxHeadingBytes = 64 << 10
	maxColumns      = 64
)

var (
	errNotAMatch = errors.New("it is not a match file: those are made by `cucina export`, and hold one JSON value a line")
	errCutShort  = errors.New("the file is cut short: its closing line is missing")
)

// fileReader reads a match file line by line.
type fileReader struct {
	lines  *bufio.Reader
	number int // of the last line read
	sum    checksum
}

// IsMatchFile reports whether r begins as a match file does.
func IsMatchFile(r io.Reader) bool {
	_, _, err := openMatchFile(r)
	return err == nil
}

// openMatchFile reads the header. The file may have been through gzip, or
// through a Windows editor or shell.
func openMatchFile(r io.Reader) (*fileReader, fileHeader, error) {
	buffered := bufio.NewReader(r)
	r = buffered
	magic, err := buffered.Peek(2)
	if string(magic) == "\x1f\x8b" {
		r, err = gzip.NewReader(buffered)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, fileHeader{}, err
	}
	file := &fileReader{lines: bufio.NewReader(transform.NewReader(r, game.AsUTF8())), sum: newChecksum()}
	header, err := file.header()
	return file, header, err
}

func (f *fileReader) header() (header fileHeader, err error) {
	line, err := f.next()
	switch {
	case errors.Is(err, io.EOF):
		return header, errors.New("the file is empty")
	case err != nil:
		return header, err
	}
	err = decodeHeading(line, &header)
	switch {
	case header.Format != fileFormat && !bytes.Contains(line, []byte(fileFormat)):
		return header, errNotAMatch
	case header.Version > fileVersion || header.Schema > migrations.Latest:
		return header, fmt.Errorf("a newer release of cucina made it (file version %d and schema %d, where this release knows %d and %d): upgrade cucina",
			header.Version, header.Schema, fileVersion, migrations.Latest)
	case err != nil || header.Version < 1 || header.Match == "" || strings.ContainsFunc(header.Match, unicode.IsControl):
		return header, f.damaged(cmp.Or(err, errors.New("the header has no usable version or match id")))
	}
	return header, f.sum.add(header)
}

// decodeHeading reads a line that is not a row. Those are short, and a long one
// could decode to many times its size.
func decodeHeading[T any](line []byte, into *T) error {
	if len(line) > maxHeadingBytes {
		return fmt.Errorf("a heading may have %d KiB", maxHeadingBytes>>10)
	}
	return json.Unmarshal(line, into)
}

// next returns the next line that is not blank, or io.EOF.
func (f *fileReader) next() ([]byte, error) {
	for {
		line, err := f.readLine()
		if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF"))); len(line) > 0 && (err == nil || errors.Is(err, io.EOF)) {
			return line, nil
		}
		switch {
		case errors.Is(err, io.EOF):
			return nil, io.EOF
		case errors.Is(err, io.ErrUnexpectedEOF):
			return nil, errCutShort
		case err != nil:
			return nil, fmt.Errorf("line %d: %w", f.number, err)
		}
	}
}

// readLine is no bufio.Scanner, which searches a long line afresh after each read.
func (f *fileReader) readLine() (line []byte, err error) {
	f.number++
	for err = bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
		var part []byte
		if part, err = f.lines.ReadSlice('\n'); len(line)+len(part) > maxLineBytes {
			return nil, fmt.Errorf("it is longer than %d MiB", maxLineBytes>>20)
		}
		line = append(line, part...)
	}
	return line, err
}

// damaged blames the last line read. When that stops in mid-value and nothing
// follows, the likely cause is a copy that ended early.
func (f *fileReader) damaged(cause error) error {
	number := f.number
	if strings.HasPrefix(cause.Error(), "unexpected end of JSON") {
		if _, err := f.next(); errors.Is(err, io.EOF) || errors.Is(err, errCutShort) {
			return fmt.Errorf("the file is cut short, in line %d", number)
		}
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](cause); ok && wrong.Field != "" {
		cause = fmt.Errorf("%s cannot hold a %.40s", wrong.Field, wrong.Value)
	}
	return fmt.Errorf("line %d is damaged: %w", number, cause)
}

// row reads a line as values of the columns' types.
func (f *fileReader) row(line []byte, table *layout, names []string) ([]any, error) {
	var values [maxColumns]json.RawMessage // an array, so that surplus values take no memory
	if err := json.Unmarshal(line, &values); err != nil {
		return nil, f.damaged(err)
	}
	if n := len(names); values[n] != nil || values[n-1] == nil {
		return nil, f.damaged(fmt.Errorf("it does not have a value for each of its %d columns", n))
	}
	row, size := table.newRow(names), 0
	for i, name := range names {
		if string(values[i]) == "null" || json.Unmarshal(values[i], row[i]) != nil {
			return nil, f.damaged(fmt.Errorf("the column %s cannot hold %.40q", name, values[i]))
		}
		if text, ok := row[i].(*string); ok {
			size += len(*text)
		}
	}
	if size > maxRecordBytes {
		return nil, f.damaged(fmt.Errorf("a row may hold %d MiB", maxRecordBytes>>20))
	}
	return row, f.sum.add(cleanRow(row))
}

// finish checks the trailer against what came before it, and that nothing follows.
func (f *fileReader) finish(trailer fileTrailer, rows int) error {
	if trailer.Rows != rows {
		return fmt.Errorf("the file is damaged: it should hold %d rows, and holds %d", trailer.Rows, rows)
	}
	if !strings.EqualFold(trailer.SHA256, f.sum.String()) {
		return errors.New("the file is damaged: its checksum does not match, so a value has changed since the export")
	}
	switch _, err := f.next(); {
	case err == nil:
		return fmt.Errorf("line %d comes after the closing line: a file holds one match", f.number)
	case !errors.Is(err, io.EOF):
		return err
	}
	return nil
}
