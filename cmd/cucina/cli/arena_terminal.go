package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/arena/server"
)

const organiserHelp = `While it runs, you can type:
  start          begin without the clients that are missing
  pause, resume  stop the game's clock, and start it again
  announce TEXT  tell every client something, in the server's name
  status         show the turn, and whom the game is waiting for`

// takeCommands obeys the organiser's lines until the input ends.
func (h *host) takeCommands(ctx context.Context) {
	// A shell stops a background job that reads its terminal. With the signal
	// ignored, the read fails instead, until the job is in the foreground.
	signal.Ignore(syscall.SIGTTIN)
	for ctx.Err() == nil {
		lines := bufio.NewScanner(h.cmd.InOrStdin())
		for lines.Scan() {
			if reply, err := obey(h.match, lines.Text()); err != nil {
				fmt.Fprintf(h.out, "Not done: %v.\n", err)
			} else if reply != "" {
				fmt.Fprintln(h.out, reply)
			}
		}
		if !errors.Is(lines.Err(), syscall.EIO) {
			return
		}
		time.Sleep(time.Second)
	}
}

func obey(match *server.Server, line string) (reply string, err error) {
	verb, text, _ := strings.Cut(strings.TrimSpace(line), " ")
	switch strings.ToLower(verb) {
	case "":
		return "", nil
	case "start":
		return "Started.", match.Start()
	case "pause":
		return "Paused. Type resume to go on.", match.Pause()
	case "resume":
		return "Resumed.", match.Resume()
	case "announce":
		if text = strings.TrimSpace(text); text == "" {
			return "", errors.New("type what to say after announce")
		}
		return "Announced.", match.Announce(text)
	case "status":
		return describeMatch(match.Overview()), nil
	}
	return organiserHelp, nil
}

func describeMatch(o server.Overview) string {
	text := fmt.Sprintf("Turn %d, %s.", o.Turn, o.Phase)
	switch {
	case o.Over:
		return "The match is over."
	case len(o.Missing) > 0:
		text = waitingFor(o.Missing)
	case o.Turn == 0:
		text = "No turn has begun."
	case len(o.Busy) > 0:
		text += " Not done yet: " + strings.Join(o.Busy, ", ") + "."
	}
	if o.Paused {
		text += " The match is paused."
	}
	return text
}

func waitingFor(missing []string) string {
	return "Waiting for " + strings.Join(missing, ", ") + " to connect. Type start to begin without them, or help."
}
