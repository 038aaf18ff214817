package server_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/arena/server"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

// suffer injects a fault as the first auction opens.
func suffer(t *testing.T, fault server.Fault, check func(*table, *ear)) {
	t.Run(string(fault), func(t *testing.T) {
		t.Parallel()
		sit(t, small(), func(tb *table) {
			stream := tb.listen()
			tb.until(game.ClosedBid)
			stream.take("")
			if err := tb.server.Inject(us, fault); err != nil {
				tb.t.Fatal(err)
			}
			check(tb, stream)
		})
	})
}

func TestStreamsThatBreakCanBeReopened(t *testing.T) {
	t.Parallel()
	for fault, lastWords := range map[server.Fault]string{
		server.DroppedStream: "",
		server.CosmicRay:     `{"type":"raggio_cosmico","data":{"reason":"raggio_cosmico"}}`,
		server.CutOffEvent:   `{"type":"game_phase_changed","data":{"phase":"sto`,
	} {
		suffer(t, fault, func(tb *table, stream *ear) {
			equal(tb.t, "ended", stream.over(), true)
			equal(tb.t, "last words", strings.Join(stream.take(""), ""), lastWords)
			tb.listen()
		})
	}
	suffer(t, server.Conflict, func(tb *table, stream *ear) {
		equal(tb.t, "ended", stream.over(), true)
		time.Sleep(4 * time.Second)
		equal(tb.t, "reconnecting early", tb.get("/events/7").status, 409)
		time.Sleep(16 * time.Second)
		tb.listen()
	})
	suffer(t, server.SilentStream, func(tb *table, stream *ear) {
		time.Sleep(74 * time.Second)
		equal(tb.t, "lines, and ended", fmt.Sprint(stream.take(""), stream.over()), "[] false")
		time.Sleep(16 * time.Second)
		equal(tb.t, "ended at last", stream.over(), true)
	})
}

func TestTurnStartsGoWrongOnce(t *testing.T) {
	t.Parallel()
	for fault, want := range map[server.Fault]string{
		server.MissedStart: `started{"turn_id":3}`,
		server.EmptyStart:  `started{} started{"turn_id":3}`,
		server.SkippedTurn: `started{"turn_id":3} started{"turn_id":4}`,
		server.Reset:       `reset{} started{"turn_id":1} started{"turn_id":2}`,
		server.MissedReset: `started{"turn_id":1} started{"turn_id":2}`,
	} {
		suffer(t, fault, func(tb *table, stream *ear) {
			tb.until(game.Speaking)
			tb.until(game.Speaking)
			lines := slices.DeleteFunc(stream.take(`"game_`), func(line string) bool { return strings.Contains(line, "phase") })
			brief := strings.NewReplacer(`{"type":"game_`, "", `","data":`, "", "}}", "}")
			equal(tb.t, "events", brief.Replace(strings.Join(lines, " ")), want)
		})
	}
}

func TestNoiseLeavesTheStreamOpen(t *testing.T) {
	t.Parallel()
	for fault, heard := range map[server.Fault]func(lines []string) bool{
		server.Flood:          func(lines []string) bool { return len(lines) == 2000 },
		server.OversizedEvent: func(lines []string) bool { return len(lines[0]) > 4<<20 },
		server.UnknownEvent:   func(lines []string) bool { return json.Valid([]byte(lines[0])) },
		server.MalformedEvent: func(lines []string) bool { return len(lines) == 1 },
		server.RepeatedEvent: func(lines []string) bool {
			return strings.HasSuffix(lines[0], `"closed_bid"}}`) || strings.HasSuffix(lines[0], `"turn_id":1}}`)
		},
	} {
		suffer(t, fault, func(tb *table, stream *ear) {
			if lines := stream.take(""); len(lines) == 0 || !heard(lines) {
				tb.t.Errorf("heard %.200s", fmt.Sprint(lines))
			}
			tb.until(game.Waiting)
			equal(tb.t, "phases heard afterwards", len(stream.take(`"waiting"`)), 1)
		})
	}
}

func TestALostCallMayOrMayNotHaveHappened(t *testing.T) {
	t.Parallel()
	for fault, want := range map[server.Fault]string{
		server.LostRequest: "false 0s", server.LostReply: "true 0s", server.HungRequest: "false 30s", server.HungReply: "true 30s",
	} {
		suffer(t, fault, func(tb *table, _ *ear) {
			equal(tb.t, "listing the tools", tb.send("POST", "/mcp", `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`).status, 200)
			start := time.Now()
			if got := tb.send("POST", "/mcp", callBody(game.ToolSetOpen, `{"is_open":true}`)); got.status != 502 && got.status != 504 {
				tb.t.Errorf("got %+v", got)
			}
			equal(tb.t, "opened, and after", fmt.Sprint(read[struct{ IsOpen bool }](tb, "/restaurant/7").IsOpen, time.Since(start)), want)
			tb.must(game.SetOpen{Open: true})
		})
	}
}

func TestErrorSpellsHitOneKindOfRequestAndPass(t *testing.T) {
	t.Parallel()
	for fault, want := range map[server.Fault]string{server.ThrottledReads: "4 2", server.ThrottledCalls: "2 4", server.FailingReads: "5 2"} {
		suffer(t, fault, func(tb *table, _ *ear) {
			kinds := map[string]bool{}
			try := func() string {
				get, call := tb.get("/restaurant/7/menu"), tb.send("POST", "/mcp", callBody(game.ToolSetOpen, `{"is_open":true}`))
				kinds[get.body+call.body+get.header.Get("Retry-After")+call.header.Get("Retry-After")] = true
				return fmt.Sprint(get.status/100, call.status/100)
			}
			for range 10 {
				equal(tb.t, "the classes of a read's and a call's status", try(), want)
			}
			equal(tb.t, "the errors vary", len(kinds) > 2, true)
			time.Sleep(10 * time.Second)
			equal(tb.t, "afterwards", try(), "2 2")
		})
	}
}

func TestSeededFaultsRepeatAreSelectableAndStopWhenCalmed(t *testing.T) {
	t.Parallel()
	struck := func(faults ...server.Fault) (got []server.AuditedFault) {
		config := small()
		config.Faults, config.Seats = faults, 1
		sit(t, config, func(tb *table) {
			for range 60 {
				tb.until(game.Speaking)
			}
			tb.server.Calm()
			got = tb.server.Audit(us).Faults
			time.Sleep(time.Hour)
			equal(tb.t, "faults once calmed", len(tb.server.Audit(us).Faults), len(got))
		})
		return got
	}
	all := struck(server.AllFaults()...)
	if !reflect.DeepEqual(all, struck(server.AllFaults()...)) {
		t.Error("the same seed gave other faults")
	}
	rounds := func(faults []server.AuditedFault) map[server.Fault][]int {
		byFault := map[server.Fault][]int{}
		for _, f := range faults {
			byFault[f.Fault] = append(byFault[f.Fault], f.Round)
		}
		return byFault
	}
	equal(t, "kinds that struck", len(rounds(all)), len(server.AllFaults()))
	equal(t, "floods alone", fmt.Sprint(rounds(struck(server.Flood))), fmt.Sprintf("map[flood:%v]", rounds(all)[server.Flood]))
}
