package logging_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"
	"unicode"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/platform/logging"
)

func options(format string, out io.Writer) logging.Options {
	settings := config.Defaults()
	settings.LogFormat, settings.Game.APIKey, settings.HTTPToken = format, `s3cret"key`, "4242"
	settings.DatabaseURL = "postgres://cook:s3cret%23pw@db/cucina"
	return logging.Options{
		Settings: config.NewLive(settings), Out: out,
		Moment: func() game.Moment { return game.Moment{Turn: 12, Phase: game.Serving} },
	}
}

// logged returns what write logs, without the times.
func logged(format string, write func(*zap.Logger, *config.Live)) string {
	var out bytes.Buffer
	o := options(format, &out)
	log, stop := logging.New(o)
	write(log, o.Settings)
	stop()
	return regexp.MustCompile(`(?m)"time":"[-\d]{10}T[\d:.]{12}Z",|^[\d:.]{12} `).ReplaceAllString(out.String(), "")
}

func want(t *testing.T, got string, lines ...string) {
	t.Helper()
	if want := strings.Join(lines, "\n") + "\n"; got != want {
		t.Errorf("got:\n%swant:\n%s", got, want)
	}
}

func story(log *zap.Logger, _ *config.Live) {
	log.Named("brigata").With(zap.Int("ticket", 3)).Info("served", zap.String("dish", "Pizza Più Bella"), zap.Duration("took", 1500*time.Millisecond))
	log.Warn("stream_down", zap.Strings("tried", []string{"a", "b"}), zap.String("reason", "EOF"))
}

func TestEveryJSONLineHasTheSameHeader(t *testing.T) {
	want(t, logged("auto", story),
		`{"level":"info","agent":"brigata","turn":12,"phase":"serving","event":"served","ticket":3,"dish":"Pizza Più Bella","took":"1.5s"}`,
		`{"level":"warn","agent":"cucina","turn":12,"phase":"serving","event":"stream_down","tried":["a","b"],"reason":"EOF"}`)
}

func TestConsoleLinesAreAligned(t *testing.T) {
	want(t, logged("console", story),
		`INFO    12 serving    brigata    served                 ticket=3 dish="Pizza Più Bella" took=1.5s`,
		`WARN    12 serving    cucina     stream_down            tried=["a","b"] reason=EOF`)
}

func TestAFieldCannotReplaceTheHeader(t *testing.T) {
	want(t, logged("json", func(log *zap.Logger, _ *config.Live) {
		log.Info("report", zap.Int("turn", 11), zap.String("phase", "serving"), zap.String("event", "x"))
	}), `{"level":"info","agent":"cucina","turn":12,"phase":"serving","event":"report","about_turn":11,"about_event":"x"}`)
}

func TestTheLevelFollowsTheSettings(t *testing.T) {
	got := logged("json", func(log *zap.Logger, live *config.Live) {
		log.Debug("before")
		settings := live.Get()
		settings.LogLevel = "debug"
		live.Set(settings)
		log.Debug("after")
	})
	want(t, got, `{"level":"debug","agent":"cucina","turn":12,"phase":"serving","event":"after"}`)
}

func TestSecretsAreRedactedWhereverTheyAre(t *testing.T) {
	got := logged("json", func(log *zap.Logger, _ *config.Live) {
		log.Error(`bad key s3cret"key`,
			zap.Error(errors.New("dial postgres://cook:s3cret%23pw@db/cucina: s3cret#pw is wrong")),
			zap.Any("nested", map[string][]string{"header": {`s3cret"key`}}), zap.Int("balance", 4242),
			zap.Strings("list", []string{`s3cret"key`}), zap.Errors("errors", []error{errors.New("s3cret#pw")}), zap.Any("raw", json.RawMessage(`[4242,"4242"]`)))
	})
	want(t, got, `{"level":"error","agent":"cucina","turn":12,"phase":"serving","event":"bad key ***",`+
		`"error":"dial postgres://cook:***@db/cucina: *** is wrong","nested":{"header":["***"]},"balance":4242,`+
		`"list":["***"],"errors":[{"error":"***"}],"raw":[4242,"***"]}`)
}

func TestARivalsTextCannotForgeALineOrMoveTheCursor(t *testing.T) {
	const text = "hi\"}\n{\"event\":\"forged\"}\r\x1b[2J\u009b1A\x7f\u202e\u2028\U000e0041"
	write := func(log *zap.Logger, _ *config.Live) {
		log.Info(text, zap.String("text", text), zap.Any("names", map[string]string{text: "\xff"}))
	}
	for _, format := range []string{"json", "console"} {
		line := strings.TrimSuffix(logged(format, write), "\n")
		if strings.ContainsFunc(line, func(r rune) bool { return !unicode.IsPrint(r) }) {
			t.Errorf("%s: an unprintable character is in %q", format, line)
		}
	}
	var line struct{ Text string }
	if err := json.Unmarshal([]byte(logged("json", write)), &line); err != nil || line.Text != text {
		t.Errorf("the text reads back as %q (%v)", line.Text, err)
	}
}

func TestLongTextIsClippedAfterItIsRedacted(t *testing.T) {
	got := logged("json", func(log *zap.Logger, _ *config.Live) {
		log.Info("notice", zap.String("text", strings.Repeat("x", 4090)+`s3cret"key`+strings.Repeat("è", 40_000)))
	})
	if len(got) > 4300 || strings.Contains(got, "s3c") || !strings.Contains(got, "x***è… (84093 bytes)") {
		t.Errorf("got %d bytes, ending in %s", len(got), got[len(got)-60:])
	}
}

func TestAStuckOutputCostsLinesButNoTime(t *testing.T) {
	for name, test := range map[string]struct{ lines, texts, size int }{"many lines": {5000, 1, 1}, "big lines": {10, 256, 4096}} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				reader, stuck := io.Pipe()
				log, stop := logging.New(options("json", stuck))
				for range test.lines {
					log.Info("chatter", zap.Strings("texts", slices.Repeat([]string{strings.Repeat("x", test.size)}, test.texts)))
				}
				go func() { stop(); stuck.Close() }()

				written, dropped := 0, 0
				lines := bufio.NewScanner(reader)
				for lines.Buffer(nil, 2<<20); lines.Scan(); {
					var line struct {
						Event string
						Lines int
					}
					if err := json.Unmarshal(lines.Bytes(), &line); err != nil {
						t.Fatal(err)
					}
					if dropped += line.Lines; line.Event == "chatter" {
						written++
					}
				}
				if dropped == 0 || written+dropped != test.lines {
					t.Errorf("%d written and %d reported dropped, of %d", written, dropped, test.lines)
				}
			})
		})
	}
}

func TestStopGivesUpOnAnOutputThatNobodyReads(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		reader, stuck := io.Pipe()
		defer reader.Close()
		log, stop := logging.New(options("json", stuck))
		log.Info("unread")
		began := time.Now()
		stop()
		if waited := time.Since(began); waited != 2*time.Second {
			t.Errorf("stop waited %s", waited)
		}
	})
}

func TestLevelsArePrioritiesOnlyInTheJournal(t *testing.T) {
	stream, err := os.Create(t.TempDir() + "/stream")
	if err != nil {
		t.Fatal(err)
	}
	var stat syscall.Stat_t
	if err := syscall.Stat(stream.Name(), &stat); err != nil {
		t.Fatal(err)
	}
	for _, inode := range []uint64{stat.Ino, stat.Ino + 1} { // the second is a variable that was only inherited
		t.Setenv("JOURNAL_STREAM", fmt.Sprintf("%d:%d", stat.Dev, inode))
		log, stop := logging.New(options("json", stream))
		story(log, nil)
		log.Error("exiting")
		stop()
	}
	written, _ := os.ReadFile(stream.Name())
	want(t, regexp.MustCompile(`"time.*`).ReplaceAllString(string(written), ""), "<6>{", "<4>{", "<3>{", "{", "{", "{")
}
