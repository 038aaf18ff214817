package cli_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/testkit/notifytest"
	"github.com/brigata-di-cucina/cucina/internal/testkit/rig"
)

// patience is only ever used up by a test that fails.
const patience = 30 * time.Second

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// process is a real `cucina run`, started as systemd would start it.
type process struct {
	t       *testing.T
	command *exec.Cmd
	systemd *notifytest.Socket
	logFile string
	ended   chan struct{}
}

// logLine has the fields that the tests look at.
type logLine struct {
	Agent, Event, Setting, From, To, Error, URL string
	Turn                                        *int
	Phase                                       *string
	Trace                                       string `json:"trace_id"`
}

func startProcess(t *testing.T, environment []string, args ...string) *process {
	t.Helper()
	p := &process{
		t: t, command: exec.Command("cucina", append([]string{"run"}, args...)...),
		systemd: notifytest.Listen(t), logFile: filepath.Join(t.TempDir(), "log"), ended: make(chan struct{}),
	}
	log, err := os.Create(p.logFile)
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	p.command.Stdout, p.command.Stderr = log, log
	p.command.Env = slices.Concat(environment, []string{"NOTIFY_SOCKET=" + p.systemd.Path, "WATCHDOG_USEC=200000", "GORACE=atexit_sleep_ms=0"})
	if err := p.command.Start(); err != nil {
		t.Fatal(err)
	}
	go func() {
		defer close(p.ended)
		_ = p.command.Wait() // exitCode reads the outcome
	}()
	t.Cleanup(func() {
		p.kill()
		p.checkLog()
	})
	return p
}

func (p *process) signal(signal os.Signal) {
	p.t.Helper()
	if err := p.command.Process.Signal(signal); err != nil {
		p.t.Fatal(err)
	}
}

func (p *process) kill() {
	_ = p.command.Process.Kill() // it may have ended already
	<-p.ended
}

func (p *process) wantExit(code int) {
	p.t.Helper()
	select {
	case <-p.ended:
	case <-time.After(patience):
		p.t.Fatal("the daemon did not exit")
	}
	if got := p.command.ProcessState.ExitCode(); got != code {
		p.t.Errorf("exit code %d, want %d", got, code)
	}
}

func (p *process) output() string {
	text, _ := os.ReadFile(p.logFile) // startProcess made it
	return string(text)
}

// logged lists the lines of one event so far.
func (p *process) logged(event string) (lines []logLine) {
	for text := range strings.Lines(p.output()) {
		var line logLine
		if json.Unmarshal([]byte(text), &line) == nil && line.Event == event {
			lines = append(lines, line)
		}
	}
	return lines
}

func (p *process) awaitLog(event string) logLine {
	p.t.Helper()
	eventually(p.t, event+" is logged", func() bool { return len(p.logged(event)) > 0 })
	return p.logged(event)[0]
}

// checkLog holds every process of every test to the log's promises. A report of
// a data race fails here too, since it is not JSON.
func (p *process) checkLog() {
	output := p.output()
	if strings.Contains(output, rig.Team.Key) {
		p.t.Error("the key is in the log")
	}
	for text := range strings.Lines(output) {
		var line logLine
		err := json.Unmarshal([]byte(text), &line)
		if err != nil || line.Turn == nil || line.Phase == nil || slices.Contains([]string{line.Agent, line.Event}, "") {
			p.t.Errorf("not a log line: %s", text)
			break
		}
	}
	if p.t.Failed() {
		p.t.Logf("the log of process %d:\n%s", p.command.Process.Pid, output)
	}
}
