package gameapi

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
)

const (
	handshake = "connected"
	// maxFrameBytes leaves room for the names of fields round the largest event.
	// The largest real one was 74 KB.
	maxFrameBytes = maxValueBytes + 1<<10
)

// reframer adds what the game's stream lacks to be standard SSE: a "data:" before
// each bare line of JSON, which r3labs/sse would drop in silence, and a blank
// line after each event. Reading the fields is left to the library.
type reframer struct {
	io.Closer
	in      *bufio.Reader
	out     bytes.Buffer
	skipped func(reason string)

	afterCR  bool  // a line just ended in CR, so an LF now belongs to it
	unended  bool  // an event has data, and no blank line yet
	indented bool  // that event is bare JSON on several lines
	err      error // why the input ended
}

func (r *reframer) Read(p []byte) (int, error) {
	for r.out.Len() == 0 {
		if r.err != nil {
			return 0, r.err
		}
		var line []byte
		if line, r.err = r.readLine(); len(line) > maxValueBytes {
			r.skipped(fmt.Sprintf("an event is longer than %d MiB", maxValueBytes>>20))
			line = nil
		}
		r.pass(bytes.TrimPrefix(line, []byte("\ufeff")))
	}
	return r.out.Read(p)
}

func (r *reframer) pass(line []byte) {
	name, value, _ := bytes.Cut(line, []byte(":"))
	switch string(name) {
	case "", "id", "retry", "event":
		r.write("", line, len(line) == 0)
	case "data":
		// A server that leaves out blank lines must not make us wait for one.
		whole := !r.unended && isWhole(bytes.TrimSpace(value))
		r.unended = true
		r.write("", line, whole)
	default:
		// Indented JSON opens with a brace on a line of its own, and closes with one.
		if !r.indented || bytes.IndexAny(line, " \t}") != 0 {
			r.write("", nil, r.unended)
			r.indented = string(bytes.TrimSpace(line)) == "{"
		}
		r.unended = true
		r.write("data: ", line, !r.indented || line[0] == '}')
	}
}

func (r *reframer) write(prefix string, line []byte, endsEvent bool) {
	if len(line) > 0 {
		fmt.Fprintf(&r.out, "%s%s\n", prefix, line)
	}
	if endsEvent {
		r.out.WriteByte('\n')
		r.unended, r.indented = false, false
	}
}

func isWhole(data []byte) bool {
	return string(data) == handshake || bytes.HasPrefix(data, []byte("{")) && json.Valid(data)
}

// readLine reads up to the next CR, LF or CRLF. It never waits to see what
// follows a CR, and it keeps only enough of a long line to show that it is too long.
func (r *reframer) readLine() (line []byte, err error) {
	for {
		b, err := r.in.ReadByte()
		completesCRLF := r.afterCR && b == '\n'
		switch r.afterCR = b == '\r'; {
		case completesCRLF:
		case err != nil, b == '\r', b == '\n':
			return line, err
		case len(line) <= maxValueBytes:
			line = append(line, b)
		}
	}
}
