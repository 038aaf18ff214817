package gameapi

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
)

// MaxEventBytes bounds one event. The largest real one was 74 KB.
const MaxEventBytes = 4 << 20

const (
	handshake = "connected"
	// maxLineBytes leaves room for a field's name before the largest event.
	maxLineBytes = MaxEventBytes + len("\ufeffdata: ")
	maxNameBytes = 64
	// maxFrameBytes is the most that the reframer writes for one event.
	maxFrameBytes = MaxEventBytes + maxNameBytes + len("event: \ndata: \n\n")
)

// reframer turns the game's stream into the standard SSE that r3labs/sse needs.
// The real server sends bare JSON lines, which that library drops in silence.
// Standard SSE passes through too, and whatever comes out is whole and bounded.
type reframer struct {
	in      *bufio.Reader
	out     bytes.Buffer
	skipped func(reason string)

	afterCR  bool   // a line just ended in CR, so an LF now belongs to it
	name     []byte // the pending event's "event:" field
	data     []byte // its "data:" fields so far
	tooLong  bool   // it has outgrown MaxEventBytes
	indented bool   // it is bare JSON on several lines
	err      error  // why the input ended
}

func newReframer(in io.Reader, skipped func(reason string)) *reframer {
	return &reframer{in: bufio.NewReaderSize(in, 32<<10), skipped: skipped}
}

func (r *reframer) Read(p []byte) (int, error) {
	for r.out.Len() == 0 {
		if r.err != nil {
			return 0, r.err
		}
		r.advance()
	}
	return r.out.Read(p)
}

func (r *reframer) advance() {
	line, tooLong, err := r.readLine()
	if tooLong {
		r.tooLong = true
		r.flush()
	} else {
		r.take(bytes.TrimPrefix(line, []byte("\ufeff")), err != nil)
	}
	r.err = err
}

// take files one line. After the last, only an event that is whole may pass.
func (r *reframer) take(line []byte, last bool) {
	field, value, _ := bytes.Cut(line, []byte(":"))
	value = bytes.TrimSpace(value)
	var complete bool
	switch string(field) {
	case "":
		complete = len(line) == 0 // a blank line, as against a comment
	case "id", "retry":
		complete = false
	case "event":
		r.name, complete = value[:min(len(value), maxNameBytes)], false
	case "data":
		// A server that leaves out blank lines must not make us wait for one.
		complete = len(r.data) == 0 && isWhole(value)
		r.add(value)
	default:
		complete = r.takeBare(line)
	}
	if last && len(r.data) > 0 && !isWhole(r.data) {
		r.skipped("the stream ended in the middle of an event")
		r.data = nil
	}
	if complete || last {
		r.flush()
	}
}

// takeBare files a line of bare JSON, and reports whether that ends its event.
// Only indented JSON, which opens with a brace on a line of its own, goes on.
func (r *reframer) takeBare(line []byte) (complete bool) {
	continues := r.indented && bytes.IndexAny(line, " \t}") == 0
	if !continues {
		r.flush()
		r.indented = string(bytes.TrimSpace(line)) == "{"
	}
	r.add(bytes.TrimSpace(line))
	return !r.indented || line[0] == '}'
}

func isWhole(data []byte) bool {
	return string(data) == handshake || bytes.HasPrefix(data, []byte("{")) && json.Valid(data)
}

// add joins data lines with a space, which means the same in JSON as a newline.
func (r *reframer) add(value []byte) {
	if len(r.data) > 0 {
		r.data = append(r.data, ' ')
	}
	if r.tooLong = r.tooLong || len(r.data)+len(value) > MaxEventBytes; r.tooLong {
		r.data = nil
		return
	}
	r.data = append(r.data, value...)
}

func (r *reframer) flush() {
	switch {
	case r.tooLong:
		r.skipped(fmt.Sprintf("an event is longer than %d MiB", MaxEventBytes>>20))
	case len(r.data) > 0:
		fmt.Fprintf(&r.out, "event: %s\ndata: %s\n\n", r.name, r.data)
	}
	r.name, r.data, r.tooLong, r.indented = nil, nil, false, false
}

// readLine reads up to the next CR, LF or CRLF. It never waits to see what
// follows a CR, and it holds no more of a line than an event may be.
func (r *reframer) readLine() (line []byte, tooLong bool, err error) {
	for {
		if _, err := r.in.Peek(1); err != nil {
			return line, tooLong, err
		}
		chunk, _ := r.in.Peek(r.in.Buffered())
		if r.afterCR {
			if r.afterCR = false; chunk[0] == '\n' {
				_, _ = r.in.Discard(1) // already buffered
				continue
			}
		}
		end := bytes.IndexAny(chunk, "\r\n")
		text := chunk
		if end >= 0 {
			text, chunk = chunk[:end], chunk[:end+1]
			r.afterCR = chunk[end] == '\r'
		}
		if tooLong = tooLong || len(line)+len(text) > maxLineBytes; tooLong {
			line = nil
		} else {
			line = append(line, text...)
		}
		_, _ = r.in.Discard(len(chunk)) // already buffered
		if end >= 0 {
			return line, tooLong, nil
		}
	}
}
