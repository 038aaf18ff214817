package policy

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/kballard/go-shellquote"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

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

// parseCommand splits exec:COMMAND into words as a shell would, but expands only a leading ~/.
func parseCommand(name string) ([]string, error) {
	words, err := shellquote.Split(strings.TrimPrefix(name, execPrefix))
	if err != nil {
		return nil, fmt.Errorf("cannot split the command into words: %w", err)
	}
	if len(words) == 0 {
		return nil, errors.New("write a command after exec:, as in exec:python3 policy.py")
	}
	for i, word := range words {
		if strings.HasPrefix(word, "~/") {
			if words[i], err = config.ReadPath(word); err != nil {
				return nil, err
			}
		}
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
	files  string // the versions of the files that its command names
	pid    int
	stdin  io.WriteCloser
	stdout *os.File
	stderr *stderrLog

	loadedBy        time.Time
	asked, answered atomic.Bool

	asking  chan struct{} // full from a request until its answer
	writing chan struct{} // full while a request is being written
	answers chan json.RawMessage
	broken  error // why answers is closed

	exited chan struct{}
	status *os.ProcessState // set once exited is closed
}

// fileVersions changes when a file that the command names is saved.
func fileVersions(name string) (versions string) {
	words, _ := parseCommand(name)
	for _, word := range words {
		if info, err := os.Stat(word); err == nil && !info.IsDir() {
			versions += fmt.Sprintln(info.Size(), info.ModTime().UnixNano())
		}
	}
	return versions
}

func (r *Runner) startProcess(name string) (*process, error) {
	words, err := parseCommand(name)
	if err != nil {
		return nil, err
	}
	p := &process{
		name: name, files: fileVersions(name), stderr: &stderrLog{print: r.printStderr}, loadedBy: time.Now().Add(r.loadTime),
		asking: make(chan struct{}, 1), writing: make(chan struct{}, 1), answers: make(chan json.RawMessage), exited: make(chan struct{}),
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

// notANumber finds what Python prints for a NaN or an infinity, with its key and its row.
var notANumber = regexp.MustCompile(`\{[^{}]{0,200}"(\w+)"\s*:\s*(NaN|-?Infinity)[^{}]{0,200}\}?`)

// readAnswers reads one answer ahead and no further, so a flood fills the pipe
// and not our memory.
func (p *process) readAnswers() {
	defer close(p.answers)
	const byteOrderMark = '\uFEFF'
	limited := &io.LimitedReader{R: transform.NewReader(p.stdout, runes.Remove(runes.Predicate(func(r rune) bool { return r == byteOrderMark })))}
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
			if found := notANumber.FindSubmatch(text); found != nil {
				p.broken = fmt.Errorf("its %q is %s, which JSON cannot hold, in %s", found[1], found[2], printable(found[0]))
			}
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

// loadTimeLeft is above zero while a program that has yet to answer may be loading.
func (p *process) loadTimeLeft() time.Duration {
	if p.answered.Load() {
		return 0
	}
	return time.Until(p.loadedBy)
}

// ask sends a request and waits for the answer, or for stop. It waits for the
// answer even if ctx has ended, so that a late one is not taken for the next.
func (p *process) ask(ctx context.Context, request []byte) (json.RawMessage, error) {
	p.asked.Store(true)
	select {
	case p.asking <- struct{}{}:
		defer func() { <-p.asking }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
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
	p.answered.Store(true)
	return answer, nil
}

func (p *process) hasExited() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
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
	if !p.hasExited() { // else its id may be another's by now
		_ = syscall.Kill(-p.pid, syscall.SIGKILL) // it may have just ended
		p.exitsWithin(2 * exitGrace)
	}
	p.stdout.Close()
	for range p.answers { // lets readAnswers finish
	}
}
