package notices

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/operator/report/live"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

const (
	lookEvery = time.Second
	// settleFor is how long a part of health must stay failed, or recovered, before
	// it is told. A stream that reconnects at once wakes nobody.
	settleFor = 5 * time.Second

	streamPart, playPart = "stream", "play"
)

type turn struct {
	match  string
	number int
}

// watcher remembers what the operator has been told. It alone writes to the outbox.
type watcher struct {
	*Notifier
	view     state.View  // at the latest look
	playing  state.View  // at the latest look during a turn: a limit may end with its turn
	lastSure game.Moment // the latest that was no guess
	away     bool        // the daemon has been stopped or cut off since then

	failed  map[string]bool      // the parts of health that were last told as failed
	differs map[string]time.Time // since when a part has not been as it was told
	waiting map[string]string
	storms  map[Event]*storm

	// A failed step, a lost turn and a collapse of its profit are one event.
	// badTurn is the latest turn of which one has been told.
	badTurn, pausedTurn, lastEnded turn
}

func (w *watcher) watch(ctx context.Context) {
	ticks := time.NewTicker(w.span(lookEvery))
	defer ticks.Stop()
	for w.look(nil); ctx.Err() == nil; {
		select {
		case <-ticks.C:
			w.look(nil)
		case r := <-w.records:
			w.look(r)
		case <-ctx.Done():
		}
	}
	w.judgeRecords()
	w.sumUp(true)
}

// look tells what is new. The record that has just come, if any, is judged ahead of those that wait.
func (w *watcher) look(come record.Record) {
	if w.view = w.options.Board.View(); w.view.Operator.Paused {
		w.pausedTurn = w.now()
	}
	if w.view.Phase != game.Stopped {
		w.playing = w.view
	}
	if !w.view.Standby { // the daemon that plays does the calling
		health := w.options.Health() // first, so that the turn behind its profit is among the records
		w.judgeMissedTurns()
		w.judgeRecord(come)
		w.judgeRecords()
		w.judgeHealth(health)
		w.judgeWaiting()
	}
	w.sumUp(false)
}

func (w *watcher) now() turn { return turn{w.view.Match, w.view.Turn} }

// judgeMissedTurns finds the turns that passed while the daemon was stopped or cut off.
func (w *watcher) judgeMissedTurns() {
	before, wasAway := w.lastSure, w.away
	if w.away = !w.view.Playing || !w.view.Connected || w.view.Unsure; w.away {
		return
	}
	w.lastSure = w.view.Moment
	first, last := before.Turn+1, w.view.Turn-1
	if wasAway && before.Phase.Before(game.Serving) {
		first = before.Turn
	}
	if wasAway && w.view.Turn > before.Turn && !w.view.Phase.Before(game.Waiting) {
		last = w.view.Turn // its auction was missed, so there is nothing to cook
	}
	for _, told := range []turn{w.lastEnded, w.badTurn} {
		if told.match == w.view.Match {
			first = max(first, told.number+1)
		}
	}
	if before.Turn == 0 || before.Match != w.view.Match || first > last || w.view.Operator.Paused {
		return
	}
	turns := fmt.Sprintf("Turns %d to %d were", first, last)
	if first == last {
		turns = fmt.Sprintf("Turn %d was", first)
	}
	w.badTurn = turn{w.view.Match, last}
	w.tell(TurnLost, w.badTurn, "%s lost while the daemon was stopped or cut off from the game.", turns)
}

func (w *watcher) judgeRecords() {
	for range len(w.records) {
		w.judgeRecord(<-w.records)
	}
}

func (w *watcher) judgeRecord(r record.Record) {
	switch r := r.(type) {
	case record.Message:
		w.tell(Announcement, turn{r.Match, r.Turn}, "The organisers announce: %s", r.Text)
	case record.Step:
		w.tell(Announcement, turn{r.Match, r.Turn}, "%s", r.Detail)
	case record.Summary:
		ended, s := turn{r.Match, r.Summary.Turn}, r.Summary
		if ended.match == w.lastEnded.match && ended.number <= w.lastEnded.number {
			return // a summary may be written again
		}
		if w.lastEnded = ended; s.Served == 0 && !w.toldOf(ended) && ended != w.pausedTurn {
			w.badTurn = ended
			w.tell(TurnLost, ended, "Turn %d was lost: nobody was served, of %d orders, and the profit was %d. 'cucina explain' says why.", s.Turn, s.Orders, s.Profit)
		}
	}
}

func (w *watcher) toldOf(t turn) bool {
	return w.badTurn.match == t.match && w.badTurn.number >= t.number
}

// judgeHealth tells of the parts that have changed, in one notice if they changed together.
func (w *watcher) judgeHealth(health live.Health) {
	cutOff := slices.ContainsFunc(health.Parts, func(p live.Part) bool { return p.Name == streamPart && !p.OK })
	var news []string
	for _, part := range health.Parts {
		// Without the stream, other faults only follow from that one. And until the game
		// has said where it stands, a fault of play may be a missed turn, which has its own notice.
		follows := cutOff && part.Name != streamPart || w.away && part.Name == playPart
		if unchanged := part.OK != w.failed[part.Name]; unchanged || follows || part.Name == HealthPart {
			delete(w.differs, part.Name)
		} else if part.Name == live.ProfitPart {
			w.judgeProfit(part)
		} else if w.settled(part) {
			news = append(news, w.healthNews(part)...)
		}
	}
	if len(news) > 0 {
		w.tell(Health, w.now(), "%s Health is %s.", strings.Join(news, " "), health.Status)
	}
}

func (w *watcher) settled(part live.Part) bool {
	if w.differs[part.Name].IsZero() {
		w.differs[part.Name] = time.Now()
	}
	// A step of play fails only once its time has passed, so there is nothing to wait for.
	return part.Name == playPart && !part.OK || time.Since(w.differs[part.Name]) >= w.span(settleFor)
}

func (w *watcher) healthNews(part live.Part) []string {
	w.failed[part.Name] = !part.OK
	delete(w.differs, part.Name)
	switch {
	case part.OK && part.Name == playPart && w.view.Operator.Paused:
		return nil // a pause hides the fault, and has not mended it
	case part.OK:
		return []string{fmt.Sprintf("The %s part has recovered.", part.Name)}
	case part.Name == playPart && w.toldOf(w.now()):
		return nil
	case part.Name == playPart:
		w.badTurn = w.now()
	}
	return []string{fmt.Sprintf("The %s part is failing: %s.", part.Name, strings.TrimSuffix(part.Detail, "."))}
}

func (w *watcher) judgeProfit(part live.Part) {
	switch {
	case w.lastEnded.match != w.view.Match || w.lastEnded.number == 0:
		w.failed[part.Name] = !part.OK // it is an earlier run's news, or a new match has cleared it
	case part.OK:
		w.failed[part.Name] = false
		w.tell(Profit, w.lastEnded, "The profit has recovered: %s.", part.Detail)
	case !w.toldOf(w.lastEnded):
		w.failed[part.Name], w.badTurn = true, w.lastEnded
		w.tell(Profit, w.lastEnded, "%s.%s", part.Detail, describeLimits(w.playing))
	}
}

// describeLimits names a likely cause of a collapse.
func describeLimits(view state.View) string {
	if view.Limits.Equal(view.SchemaLimits) {
		return ""
	}
	return " The limits on that turn: " + strings.Join(view.Limits.Describe(), " ")
}

func (w *watcher) judgeWaiting() {
	waiting := w.options.Waiting()
	for _, key := range slices.Sorted(maps.Keys(waiting)) {
		if _, told := w.waiting[key]; !told {
			w.tell(Confirm, w.now(), "This waits for Confirm on the dashboard: %s", waiting[key])
		}
	}
	w.waiting = waiting
}
