package router

import (
	"regexp"
	"strings"
	"time"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/llm"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

const (
	// maxAnnouncements bounds a turn's, in case a routine notice is reworded.
	maxAnnouncements  = 20
	announcementBytes = 4000
	// maxAlike is how many of a turn's may begin with the same words.
	maxAlike = 5
)

// announcements is what the organisers have said in one round.
type announcements struct {
	round int
	said  map[string]bool
	alike map[string]int
}

func (a *announcements) file(o Options, notice game.Notice) {
	text := strings.TrimSpace(llm.Clip(notice.Text, announcementBytes))
	view := o.Board.View()
	if a.said == nil || a.round != view.Round {
		*a = announcements{round: view.Round, said: map[string]bool{}, alike: map[string]int{}}
	}
	words := strings.Fields(strings.ToLower(digits.ReplaceAllString(text, "")))
	opening := strings.Join(words[:min(len(words), 3)], " ")
	if a.said[text] || len(a.said) == maxAnnouncements || a.alike[opening] == maxAlike {
		return
	}
	a.said[text], a.alike[opening] = true, a.alike[opening]+1
	text = o.Settings.Get().Redactor().Replace(text)
	o.Log.Warn("announcement", zap.String("text", text))
	o.Journal.Add(record.Message{Moment: view.Moment, At: time.Now(), RivalName: "server", Text: text, Route: record.AnnouncementRoute})
	o.Crew.Announcements.Offer(game.Announcement{Moment: view.Moment, At: time.Now(), Text: text})
}

var digits = regexp.MustCompile(`\d+`)
