package gameapi

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game/loose"
)

const (
	// maxReplyBytes bounds a REST reply. The largest real one, a whole run's
	// market history, was under 1 MiB.
	maxReplyBytes = 32 << 20
	// maxValueBytes bounds what is decoded at once, since that takes many times its
	// size in memory: a row, an event, or a reply that is not a bare list.
	maxValueBytes = 4 << 20
	// maxReplyRows stops a reply of tiny rows from taking far more memory than bytes.
	maxReplyRows = 200_000
)

var (
	errRepeatedRow = errors.New("it is listed twice")
	errUnwantedRow = errors.New("the caller has no use for it")
)

// list describes a route that answers with rows.
type list[Row any, Key comparable] struct {
	kind   string   // requests of one kind share the pause after a 429
	fields []string // a row has at least one of these
	read   func(text []byte) (Row, error)
	key    func(Row) Key // the same for a repeated row, or zero if there is no telling
	// settled, if set, says which of two versions of a row is the later one.
	settled func(Row) bool
}

// decoded makes a reader of a row's text from a reader of its fields.
func decoded[Wire, Row any](read func(Wire) (Row, error)) func(text []byte) (Row, error) {
	return func(text []byte) (row Row, err error) {
		value, err := loose.Parse(text)
		if errors.Is(err, loose.ErrTooManyValues) {
			return row, err
		}
		return read(loose.As[Wire](value)) // which says what a malformed row lacks
	}
}

// decode returns the rows that can be used, each once. It reports each of the
// others, with its position from 1.
func (l list[Row, Key]) decode(body io.Reader, dropped func(position int, row []byte, problem error)) ([]Row, error) {
	rows, kept, position := []Row{}, map[Key]int{}, 0
	err := eachRow(body, l.fields, func(text []byte) error {
		if position++; position > maxReplyRows {
			return fmt.Errorf("the reply has more than %d rows", maxReplyRows)
		}
		row, problem := l.read(text)
		if problem != nil {
			if !errors.Is(problem, errUnwantedRow) {
				dropped(position, text, problem)
			}
			return nil
		}
		var none Key
		key := l.key(row)
		if at, repeated := kept[key]; !repeated || key == none {
			kept[key], rows = len(rows), append(rows, row)
		} else if dropped(position, text, errRepeatedRow); l.settled != nil && l.settled(row) {
			rows[at] = row
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return rows, nil
}

// eachRow takes a bare list one row at a time, so that a long one is never held
// whole. A list in any other form has to be found in the whole reply.
func eachRow(body io.Reader, fields []string, take func(row []byte) error) error {
	in := bufio.NewReader(body)
	start, _ := in.Peek(64) // an error comes again with the next read
	if opening := bytes.TrimLeft(start, "\ufeff \t\r\n"); bytes.HasPrefix(opening, []byte("[")) {
		_, _ = in.Discard(len(start) - len(opening) + 1)
		return splitList(in, take)
	}
	reply, err := parseWhole(in)
	if err != nil {
		return err
	}
	rows := loose.Rows(reply, fields...)
	if len(rows) == 0 && !isEmptyList(reply) {
		return errors.New("the reply is not a list")
	}
	for _, row := range rows {
		if err := take(loose.JSON(row)); err != nil {
			return err
		}
	}
	return nil
}

// splitList cuts what follows a list's opening bracket at the commas between its
// items. A json.Decoder would buffer an item of any size, and stop at a NaN.
func splitList(in io.ByteReader, take func(row []byte) error) error {
	var row []byte
	depth, quoted, escaped := 0, false, false
	for len(row) <= maxValueBytes {
		b, err := in.ReadByte()
		switch {
		case errors.Is(err, io.EOF):
			return io.ErrUnexpectedEOF
		case err != nil:
			return err
		case quoted:
			quoted, escaped = escaped || b != '"', !escaped && b == '\\'
		case depth == 0 && (b == ',' || b == ']'):
			if len(bytes.TrimSpace(row)) > 0 {
				err = take(row)
			}
			if row = row[:0]; err != nil || b == ']' {
				return err
			}
			continue
		case b == '"':
			quoted = true
		case b == '{' || b == '[':
			depth++
		case b == '}' || b == ']':
			depth--
		}
		row = append(row, b)
	}
	return fmt.Errorf("a row is longer than %d MiB", maxValueBytes>>20)
}

// parseWhole reads an empty body as null.
func parseWhole(body io.Reader) (any, error) {
	data, err := io.ReadAll(io.LimitReader(body, maxValueBytes+1))
	switch {
	case err != nil || len(bytes.TrimSpace(data)) == 0:
		return nil, err
	case len(data) > maxValueBytes:
		return nil, fmt.Errorf("the reply is not a list, and is longer than %d MiB", maxValueBytes>>20)
	}
	return loose.Parse(data)
}

// isEmptyList tells a reply with no rows from an error that was sent with status 200.
func isEmptyList(reply any) bool {
	object, isObject := loose.Open(reply).(map[string]any)
	if !isObject {
		return loose.Empty(loose.Open(reply))
	}
	fields := slices.Collect(maps.Values(object))
	saysSomething := slices.ContainsFunc(fields, func(field any) bool { _, isText := field.(string); return isText })
	return failure(object) == "" && (!saysSomething || slices.ContainsFunc(fields, loose.Empty))
}
