package cli_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/brigata-di-cucina/cucina/internal/arena/contest"
	"github.com/brigata-di-cucina/cucina/internal/arena/server"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

type invited struct {
	URL     string
	BlogURL string `json:"blog_url"`
	Seed    uint64
	Clients []server.Client
}

// organiser is a real `cucina arena`, and its terminal.
type organiser struct {
	invited
	t        *testing.T
	command  *exec.Cmd
	keyboard io.Writer
	screen   string // a file
}

func organise(t *testing.T, args ...string) *organiser {
	t.Helper()
	o := &organiser{t: t, command: exec.Command("cucina", args...), screen: filepath.Join(t.TempDir(), "screen")}
	screen, err := os.Create(o.screen)
	if err != nil {
		t.Fatal(err)
	}
	defer screen.Close()
	o.command.Stderr = screen
	o.keyboard, _ = o.command.StdinPipe() // these fail only once it has started
	invitation, _ := o.command.StdoutPipe()
	if err := o.command.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(o.kill)
	if err := json.NewDecoder(invitation).Decode(&o.invited); err != nil {
		t.Fatal(err, o.shown())
	}
	return o
}

func (o *organiser) kill() {
	_ = o.command.Process.Kill() // it may have ended already
	_ = o.command.Wait()
}

func (o *organiser) shown() string {
	text, _ := os.ReadFile(o.screen) // organise made it
	return string(text)
}

func (o *organiser) await(text string) {
	o.t.Helper()
	eventually(o.t, "the terminal shows "+text, func() bool { return strings.Contains(o.shown(), text) })
}

func (o *organiser) enter(line, reply string) {
	o.t.Helper()
	fmt.Fprintln(o.keyboard, line)
	o.await(reply)
}

func (o *organiser) settings(team int) []string {
	return []string{"GAME_BASE_URL=" + o.URL, fmt.Sprint("TEAM_ID=", team), "TEAM_API_KEY=" + o.Clients[team-1].Key}
}

// send makes a request as team 3.
func (o *organiser) send(method, path string) *http.Response {
	o.t.Helper()
	request, _ := http.NewRequestWithContext(o.t.Context(), method, o.URL+path, nil)
	request.Header.Set("x-api-key", o.Clients[2].Key)
	response, err := (&http.Client{Timeout: 4 * patience}).Do(request)
	if err != nil {
		o.t.Fatal(err)
	}
	return response
}

func (o *organiser) read(method, path string) string {
	o.t.Helper()
	response := o.send(method, path)
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	return string(body)
}

// pacemaker is team 3. It plays nothing, and holds each phase until the test moves on.
type pacemaker struct {
	*organiser
	lines *bufio.Reader
	heard string
	turn  int
	phase game.Phase
}

func (o *organiser) join() *pacemaker {
	o.read("GET", "/lockstep")
	stream := o.send("GET", "/events/3")
	o.t.Cleanup(func() { stream.Body.Close() })
	return &pacemaker{organiser: o, lines: bufio.NewReader(stream.Body), phase: game.Stopped}
}

func (p *pacemaker) done() {
	p.read("POST", fmt.Sprintf("/lockstep?turn_id=%d&phase=%s", p.turn, p.phase))
}

func (p *pacemaker) until(turn int, phase game.Phase) {
	p.t.Helper()
	for p.done(); p.turn != turn || p.phase != phase; {
		line, err := p.lines.ReadString('\n')
		if p.heard += line; err != nil || p.turn > turn {
			p.t.Fatalf("turn %d never came to %s: %v\n%s", turn, phase, err, p.shown())
		}
		var event struct {
			Data struct {
				Turn  int `json:"turn_id"`
				Phase game.Phase
			}
		}
		_ = json.Unmarshal([]byte(line), &event) // other lines change nothing
		switch {
		case event.Data.Turn > 0:
			p.turn, p.phase = event.Data.Turn, game.Speaking
		case event.Data.Phase != "":
			p.phase = event.Data.Phase
		default:
			continue
		}
		if p.turn != turn || p.phase != phase {
			p.done()
		}
	}
}

func (o *organiser) startPythonClient() {
	client := exec.CommandContext(o.t.Context(), "python3", "../../../examples/python/client.py")
	client.Env = append(os.Environ(), o.settings(2)...)
	if err := client.Start(); err != nil {
		o.t.Fatal(err)
	}
	o.t.Cleanup(func() { _ = client.Wait() }) // it ends with the arena
}

func readResults(t *testing.T, path string) (results contest.Results, text string) {
	t.Helper()
	data, _ := os.ReadFile(path)
	if err := json.Unmarshal(data, &results); err != nil {
		t.Fatal(err)
	}
	slices.SortFunc(results.Standings, func(a, b server.Standing) int { return a.ID - b.ID })
	return results, string(data)
}

func TestAContestOfThreeSurvivesAPauseAndAKill(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("python3"); err != nil {
		t.Skip("python3 is not on the PATH")
	}
	dir := t.TempDir()
	results := filepath.Join(dir, "results.json")
	command := []string{
		"arena", "--contest", "../../../examples/contest.yaml", "--state", filepath.Join(dir, "state.json"), "--results", results,
		"--addr", "127.0.0.1:0", "--turns", "3", "--seats", "4", "--customers", "20", "--speed", "400", "--lockstep", "--stay", "--json",
	}
	first := organise(t, command...)
	first.await("Waiting for Osteria del Faro, Trattoria Sirio, Da Nonna Androide to connect")
	own := []string{"HOME=" + dir, "DATA_DIR=" + dir, "HTTP_ADDR=off", "GAME_SPEED=400"}
	daemon := startProcess(t, slices.Concat(first.settings(1), own))
	first.startPythonClient()
	first.await("Waiting for Da Nonna Androide to connect")

	team := first.join()
	team.until(1, game.Waiting)
	first.enter("pause", "Paused.")
	first.enter("announce È arrivata la pizza", "Announced.")
	team.done()
	first.enter("status", "Turn 1, waiting.")
	first.enter("resume", "Resumed.")
	team.until(2, game.Serving)
	for _, said := range []string{"È arrivata la pizza", "nessun piatto sopra 200"} {
		if !strings.Contains(team.heard, said) {
			t.Errorf("team 3 never heard %q", said)
		}
	}
	first.kill()
	before, _ := readResults(t, results)

	second := organise(t, command...)
	if diff := cmp.Diff(first.invited, second.invited); diff != "" {
		t.Fatalf("the addresses, the seed or the keys changed:\n%s", diff)
	}
	second.startPythonClient()
	team = second.join()
	team.until(4, game.Stopped)
	team.done()
	second.await("The scoreboard stays up")

	after, public := readResults(t, results)
	if !after.Finished || !slices.Equal(after.Turns, []int{1, 3, 4}) || strings.Contains(team.heard, "game_reset") {
		t.Errorf("the results: %s", public)
	}
	for i, standing := range after.Standings {
		if standing.Balances[0] != before.Standings[i].Balance {
			t.Errorf("%s had %d after turn 1, and then %v", standing.Name, before.Standings[i].Balance, standing.Balances)
		}
	}
	if idle := after.Standings[2]; idle.Name != "Da Nonna Androide" || !slices.Equal(idle.Balances, []int{2000, 3000, 4000}) {
		t.Errorf("the team that only drew its stipend: %+v", idle)
	}
	public += second.read("GET", "/scoreboard/state")
	for _, client := range second.Clients {
		if strings.Contains(public, client.Key) {
			t.Errorf("the key of %s is public", client.Name)
		}
	}

	eventually(t, "the daemon has summed up the last turn", func() bool {
		return slices.ContainsFunc(daemon.logged("turn_summary"), func(line logLine) bool { return *line.Turn == 4 })
	})
	if matches := daemon.logged("match_started"); len(matches) != 1 {
		t.Errorf("the daemon saw %d matches", len(matches))
	}
}

func TestAContestCanBeChangedUntilATurnIsPlayed(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	host := func(teams string) invited {
		file := filepath.Join(dir, "contest.yaml")
		if err := os.WriteFile(file, []byte("teams: "+teams), 0o600); err != nil {
			t.Fatal(err)
		}
		o := organise(t, "arena", "--contest", file, "--state", filepath.Join(dir, "state.json"), "--addr", "127.0.0.1:0", "--json")
		o.kill()
		return o.invited
	}
	first, second := host("[{name: Osteria}]"), host("[{name: Osteria}, {name: Latecomer}]")
	if second.Clients = second.Clients[:1]; !cmp.Equal(first, second) {
		t.Errorf("the first team was told %+v, and then %+v", first, second)
	}
}
