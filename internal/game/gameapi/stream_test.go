package gameapi

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

const (
	started = `{"type":"game_started","data":{"turn_id":7}}`
	ready   = `{"type":"preparation_complete","data":{"dish":"Ragù"}}`
)

var startedAndReady = []game.Event{game.GameStarted{Turn: 7}, game.DishReady{Dish: "Ragù"}}

func replayAll(t testing.TB, stream io.Reader) (events []game.Event, skipped int) {
	t.Helper()
	var skips atomic.Int64
	err := Replay(context.Background(), stream, Listener{
		Event:   func(event game.Event) { events = append(events, event) },
		Skipped: func(string) { skips.Add(1) },
	})
	if err != nil {
		t.Fatal(err)
	}
	return events, int(skips.Load())
}

func TestEveryFramingGivesTheSameEventsInAnyChunking(t *testing.T) {
	t.Parallel()
	for name, stream := range map[string]string{
		"bare":                    "data: connected\n" + started + "\n" + ready + "\n",
		"bare with blanks":        "data: connected\n\n" + started + "\n\n" + ready + "\n\n",
		"no last newline":         started + "\n" + ready,
		"standard":                ": hello\nretry: 5\n\nid: 1\ndata: " + started + "\n\ndata:" + ready + "\n\n",
		"data without blanks":     "data: " + started + "\ndata: " + ready + "\n",
		"data on several lines":   "data: {\"type\":\"game_started\",\ndata: \"data\":{\"turn_id\":7}\ndata: }\n\n" + ready + "\n",
		"named":                   "event: game_started\ndata: {\"turn_id\":\"7\"}\n\nevent: preparation_complete\ndata: {\"dish_name\":\"Ragù\"}\n\n",
		"indented JSON":           "{\n  \"type\": \"game_started\",\n  \"data\": {\n    \"turn_id\": 7\n  }\n}\n" + ready + "\n",
		"a batch":                 "[" + started + "," + ready + "]\n",
		"named, with bare values": "event: game_started\ndata: 7\n\nevent: preparation_complete\ndata: Ragù\n\n",
		"BOM and indent":          "\ufeffdata: connected \n" + started + "\n  " + ready + " \n",
	} {
		for _, newline := range []string{"\n", "\r\n", "\r"} {
			text := strings.ReplaceAll(stream, "\n", newline)
			for _, reader := range []io.Reader{strings.NewReader(text), iotest.OneByteReader(strings.NewReader(text))} {
				events, skipped := replayAll(t, reader)
				if diff := cmp.Diff(startedAndReady, events); diff != "" || skipped > 0 {
					t.Errorf("%s with %q: %d skipped (-want +got):\n%s", name, newline, skipped, diff)
				}
			}
		}
	}
}

func notice(bytes int) string {
	const start, end = `{"type":"message","data":{"payload":"`, `"}}`
	return start + strings.Repeat("x", bytes-len(start)-len(end)) + end
}

func TestABadEventIsSkippedAndTheStreamGoesOn(t *testing.T) {
	t.Parallel()
	for name, bad := range map[string]string{
		"one byte too long":   notice(maxValueBytes + 1),
		"far too long":        "data: " + notice(maxValueBytes+1<<20),
		"not JSON":            "<html>",
		"half an event":       ready[:20],
		"half a data line":    "data: " + ready[:20],
		"unknown type":        `{"type":"solar_wind","data":{}}`,
		"nameless phase":      `{"type":"game_phase_changed","data":{}}`,
		"turn in words":       `{"type":"game_started","data":{"turn_id":"soon"}}`,
		"wrong type of field": `{"type":"client_spawned","data":{"clientName":3}}`,
		"empty order":         `{"type":"client_spawned","data":{}}`,
	} {
		events, skipped := replayAll(t, strings.NewReader(started+"\n"+bad+"\n"+ready+"\n"))
		if diff := cmp.Diff(startedAndReady, events); diff != "" || skipped != 1 {
			t.Errorf("%s: %d skipped (-want +got):\n%.500s", name, skipped, diff)
		}
	}
}

func TestAnEventOfExactlyTheLimitArrivesAndACutOffOneDoesNot(t *testing.T) {
	t.Parallel()
	events, skipped := replayAll(t, strings.NewReader(notice(maxValueBytes)+"\n"+ready[:30]))
	if len(events) != 1 || skipped != 1 {
		t.Errorf("%d events and %d skipped, want one of each", len(events), skipped)
	}
}

func TestOddPayloadsAreKept(t *testing.T) {
	t.Parallel()
	events, _ := replayAll(t, strings.NewReader(`{"type":"message","data":{"sender":4,"payload":{"a":1}}}
{"type":"game_started","data":{}}
{"type":"game_reset"}
{"type":"preparation_complete","data":{"dishName":"Ragù"}}`))
	want := []game.Event{game.Notice{Sender: "4", Text: `{"a":1}`}, game.GameStarted{}, game.GameReset{}, game.DishReady{Dish: "Ragù"}}
	if diff := cmp.Diff(want, events); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestListenOutlastsEveryKindOfOutage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var attempts atomic.Int64
		outageEnds := time.Now().Add(time.Hour) // the library alone gives up after 15 minutes
		client := serve(t, 0, func(w http.ResponseWriter, r *http.Request) {
			switch n := attempts.Add(1); {
			case n == 1:
				w.WriteHeader(http.StatusConflict)
			case n == 2: // ends cleanly
				fmt.Fprintln(w, started)
			case n == 3: // goes silent
				w.(http.Flusher).Flush()
				<-r.Context().Done()
			case n == 4: // too late to be a wrong setting
				w.WriteHeader(http.StatusUnauthorized)
			case time.Now().Before(outageEnds):
				w.WriteHeader(http.StatusBadGateway)
			default:
				fmt.Fprintln(w, ready)
			}
		})
		ctx, cancel := context.WithCancel(t.Context())
		var events []game.Event
		err := client.Listen(ctx, Listener{Event: func(event game.Event) {
			if events = append(events, event); len(events) == 2 {
				cancel()
			}
		}})
		if diff := cmp.Diff(startedAndReady, events); diff != "" || !errors.Is(err, context.Canceled) {
			t.Errorf("ended with %v (-want +got):\n%s", err, diff)
		}
		if n := attempts.Load(); n > 3600 {
			t.Errorf("%d attempts in an hour is no backoff", n)
		}
	})
}

func TestAWrongSettingAtStartIsNamed(t *testing.T) {
	for status, setting := range map[int]string{401: "TEAM_API_KEY", 403: "TEAM_ID", 404: "GAME_BASE_URL"} {
		synctest.Test(t, func(t *testing.T) {
			client := serve(t, 0, answer(status, "application/json", `{"message":"Restaurant not found"}`))
			err := client.Listen(t.Context(), Listener{})
			if _, ok := errors.AsType[*SettingError](err); !ok || !strings.Contains(err.Error(), setting) {
				t.Errorf("%d: got %v, want it to name %s", status, err, setting)
			}
		})
	}
}

// FuzzReframer checks that chunking changes nothing, that no input swallows the
// event after it, and that a recording of the events replays as the same events.
func FuzzReframer(f *testing.F) {
	f.Add([]byte("data: connected\n" + started + "\r\n"))
	f.Add([]byte("event: heartbeat\ndata: {\ndata: }\n\n: comment\r" + ready[:9]))
	f.Fuzz(func(t *testing.T, stream []byte) {
		stream = append(bytes.Clone(stream), "\n"+ready+"\n"...)
		var events []game.Event
		var recording bytes.Buffer
		err := Replay(t.Context(), bytes.NewReader(stream), Listener{
			Event: func(event game.Event) { events = append(events, event) },
			Line:  func(line []byte) { recording.Write(line) },
		})
		if err != nil || len(events) == 0 || events[len(events)-1] != startedAndReady[1] {
			t.Fatalf("the last event was lost: %v, %v", events, err)
		}
		if chunked, _ := replayAll(t, iotest.OneByteReader(bytes.NewReader(stream))); !cmp.Equal(events, chunked) {
			t.Errorf("byte by byte: %v, whole: %v", chunked, events)
		}
		if again, _ := replayAll(t, &recording); len(again) != len(events) {
			t.Errorf("replayed: %v, live: %v", again, events)
		}
	})
}
