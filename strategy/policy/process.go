package policy

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/kballard/go-shellquote"

	"github.com/brigata-di-cucina/cucina/internal/platform/config"
)

const (
	execPrefix = "exec:"

	longestAnswer = 4 << 20 // bytes; a menu of every recorded dish takes 25,000
	// exitGrace is how long a program has to exit once its input has ended.
	exitGrace = time.Second

	// watchdogScript kills a process group when its own input ends, as it does
	// however the daemon dies. Linux's parent-death signal would spare the
	// program's children, and macOS has none.
	watchdogScript = `trap '' HUP INT TERM; read group || exit; read _; kill -s KILL -- "-$group"`
)

// private matches the variables that hold somebody's secret or that speak for the daemon.
var private = regexp.MustCompile(`(?i)KEY|TOKEN|SECRET|PASS|CREDENTIAL|(^|_)AUTH(_|$)|^(PG|OTEL_|WATCHDOG_|NOTIFY_SOCKET$)`)

// parseCommand splits exec:COMMAND into words as a shell would, but expands nothing.
func parseCommand(name string) ([]string, error) {
	words, err := shellquote.Split(strings.TrimPrefix(name, execPrefix))
	if err != nil {
		return nil, fmt.Errorf("cannot split the command into words: %w", err)
	}
	if len(words) == 0 {
		return nil, errors.New("write a command after exec:, as in exec:python3 policy.py")
	}
	if _, err := exec.LookPath(words[0]); err != nil {
		return nil, fmt.Errorf("cannot run %q: %w; name a program, as in exec:python3 policy.py or exec:./policy", words[0], errors.Unwrap(err))
	}
	return words, nil
}

// environment is ours without the settings and secrets. It has Python send each
// print at once and in UTF-8, so that a policy needs no flush.
func environment() []string {
	settings := config.Names()
	kept := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(settings, name) || private.MatchString(name)
	})
	return append(kept, "PYTHONUNBUFFERED=1", "PYTHONIOENCODING=utf-8")
}

// process is a running policy program, with the children that it starts.
type process struct {
	name   string
	pid    int
	stdin  io.WriteCloser
	stdout *os.File
	stderr *stderrLog

	asking  sync.Mutex
	writing chan struct{} // full while a request is being written
	answers chan json.RawMessage
	broken  error // why answers is closed

	exited chan struct{}
	status *os.ProcessState // set once exited is closed
}

func startProcess(name string, printStderr func(line string)) (*process, error) {
	words, err := parseCommand(name)
	if err != nil {
		return nil, err
	}
	p := &process{
		name: name, stderr: &stderrLog{print: printStderr},
		writing: make(chan struct{}, 1), answers: make(chan json.RawMessage), exited: make(chan struct{}),
	}
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Env, cmd.Stderr, cmd.WaitDelay = environment(), p.stderr, exitGrace
	// A session of its own keeps Ctrl-C from it, and gives its children one group to kill.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}

	watchdog := exec.Command("/bin/sh", "-c", watchdogScript)
	watchdog.Env, watchdog.SysProcAttr = []string{}, cmd.SysProcAttr
	lifeline, err := watchdog.StdinPipe()
	if err == nil {
		err = watchdog.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot start its watchdog: %w", err)
	}
	dismiss := func() {
		lifeline.Close()
		_ = watchdog.Wait() // it fails when there is nobody left to kill
	}
	if err := p.start(cmd); err != nil {
		dismiss()
		return nil, err
	}
	fmt.Fprintln(lifeline, p.pid)

	go p.readAnswers()
	go func() {
		_ = cmd.Wait() // the status tells
		dismiss()
		p.stderr.flush()
		p.status = cmd.ProcessState
		close(p.exited)
	}()
	return p, nil
}

// start connects the pipes and starts cmd. The output pipe is our own, because
// Wait would close its pipe with the last answer still in it.
func (p *process) start(cmd *exec.Cmd) error {
	stdout, theirs, err := os.Pipe()
	if err != nil {
		return err
	}
	defer theirs.Close()
	cmd.Stdout = theirs
	if p.stdin, err = cmd.StdinPipe(); err == nil {
		err = cmd.Start()
	}
	if err != nil {
		stdout.Close()
		return err
	}
	p.stdout, p.pid = stdout, cmd.Process.Pid
	return nil
}

// readAnswers reads one answer ahead and no further, so a flood fills the pipe
// and not our memory.
func (p *process) readAnswers() {
	defer close(p.answers)
	limited := &io.LimitedReader{R: p.stdout}
	decoder := json.NewDecoder(limited)
	for {
		var answer json.RawMessage
		limited.N = longestAnswer
		err := decoder.Decode(&answer)
		if err == nil {
			p.answers <- answer
			continue
		}
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			text, _ := io.ReadAll(decoder.Buffered()) // it reads from memory
			p.broken = notAnAnswer(text, syntax.Error())
		} else if limited.N == 0 {
			p.broken = fmt.Errorf("it printed more than %d MiB for one answer", longestAnswer>>20)
		} else {
			p.broken = p.whySilent()
		}
		return
	}
}

func (p *process) whySilent() error {
	if p.exitsWithin(2 * exitGrace) {
		return fmt.Errorf("it ended before the match did (%v)", p.status)
	}
	return errors.New("it closed its standard output")
}

func notAnAnswer(text []byte, why string) error {
	line, _, _ := bytes.Cut(bytes.TrimSpace(text), []byte("\n"))
	return fmt.Errorf("it printed %.100q, which is not an answer (%s); print one JSON object for each request, and anything else to standard error", line, why)
}

// ask sends a request and waits for the answer, or for stop.
func (p *process) ask(request []byte) (json.RawMessage, error) {
	p.asking.Lock()
	defer p.asking.Unlock()
	select {
	case early, ok := <-p.answers:
		if !ok {
			return nil, p.broken
		}
		return nil, notAnAnswer(early, "nothing had been asked")
	default:
	}
	// A program that prints without reading would block the write for ever. If
	// the write fails, the end of the answers says why.
	go func() {
		p.writing <- struct{}{}
		_, _ = p.stdin.Write(append(request, '\n'))
		<-p.writing
	}()
	answer, ok := <-p.answers
	if !ok {
		return nil, p.broken
	}
	return answer, nil
}

func (p *process) exitsWithin(wait time.Duration) bool {
	select {
	case <-p.exited:
		return true
	case <-time.After(wait):
		return false
	}
}

// stop ends the program's input, and kills it and its children after the grace.
func (p *process) stop(grace time.Duration) {
	defer p.stdin.Close()
	// Half a request would have the program die of an error that is not its own.
	// The write is waited for, since a quick answer can arrive before it returns.
	end := time.Now().Add(grace)
	select {
	case p.writing <- struct{}{}:
		p.stdin.Close()
		<-p.writing
		p.exitsWithin(time.Until(end))
	case <-time.After(grace):
	}
	select {
	case <-p.exited: // its id may be another's by now
	default:
		_ = syscall.Kill(-p.pid, syscall.SIGKILL) // it may have just ended
		p.exitsWithin(2 * exitGrace)
	}
	p.stdout.Close()
	for range p.answers { // lets readAnswers finish
	}
}
