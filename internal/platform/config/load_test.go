package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/pflag"
	"golang.org/x/text/encoding/unicode"
)

// TestMain keeps the developer's own settings out of the tests.
func TestMain(m *testing.M) {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); nearest(canonical(name), Names()) != "" {
			os.Unsetenv(name)
		}
	}
	os.Setenv("STATE_DIRECTORY", "/state")
	startingEnvironment = nil
	os.Exit(m.Run())
}

func envFile(t testing.TB, content string) Source {
	t.Helper()
	source := Source{EnvFile: filepath.Join(t.TempDir(), "env"), Strategy: ParseChoice("adaptive", "classic")}
	rewrite(t, source, content)
	return source
}

func rewrite(t testing.TB, source Source, content string) {
	t.Helper()
	if err := os.WriteFile(source.EnvFile, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func mustLoad(t *testing.T, source Source) *Loaded {
	t.Helper()
	loaded, err := Load(source)
	if err != nil {
		t.Fatal(err)
	}
	return loaded
}

func wantText(t *testing.T, got any, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(fmt.Sprint(got), phrase) {
			t.Errorf("no %q in: %v", phrase, got)
		}
	}
}

func TestSettingsAreReadAsPeopleWriteThem(t *testing.T) {
	for _, test := range []struct {
		line string
		want any
	}{
		{"ENABLE_SCALPING=on", true},
		{"ENABLE_SCALPING=Yes", true},
		{"ENABLE_SCALPING=TRUE", true},
		{"ENABLE_SCALPING=1", true},
		{"ENABLE_MARKET_BUYING=OFF", false},
		{"ENABLE_MARKET_BUYING='no'", false},
		{"ENABLE_MARKET_BUYING=0 # for now", false},
		{"ENABLE_MARKET_BUYING=", true},
		{"ENABLE_MARKET_BUYING= # unset", true},
		{"  export  TEAM_ID = 7\t", 7},
		{"team_id=007", 7},
		{"TEAM_ID\u00a0=\u00a07\u200b", 7},
		{"TEAM_API_KEY=ab#cd", Secret("ab#cd")},
		{"TEAM_API_KEY=#ab", Secret("#ab")},
		{"TEAM_API_KEY=pa$SW0RD", Secret("pa$SW0RD")},
		{"TEAM_API_KEY=YQ== # padded", Secret("YQ==")},
		{`TEAM_API_KEY="pa$SW#0RD" # "mine"`, Secret("pa$SW#0RD")},
		{`TEAM_API_KEY="a\"b\$c\n"`, Secret(`a"b$c\n`)},
		{`TEAM_API_KEY='a\$b'`, Secret(`a\$b`)},
		{"TEAM_API_KEY=“curly”", Secret("curly")},
		{"GAME_BASE_URL=https://game.test/api//", "https://game.test/api"},
		{"BASE_URL=http://127.0.0.1:9/", "http://127.0.0.1:9"},
		{"LLM_BASE_URL=http://localhost:9/v1/chat/completions", "http://localhost:9/v1"},
		{"LLM_BASE_URL=https://a.test/openai/deployments/d/chat/completions?api-version=2024-10-21", "https://a.test/openai/deployments/d?api-version=2024-10-21"},
		{"REGOLO_MODEL=small", "small"},
		{"LLM_MODE=No", "off"},
		{"GAME_RATE_LIMIT=0", 0.0},
		{"MAX_AUCTION_SHARE=.35", 0.35},
		{"MAX_AUCTION_SHARE=35 %", 0.35},
		{"INTEL_INTERVAL=1m 30S", 90 * time.Second},
		{"STRATEGY=Classic", "classic"},
		{"LOG_LEVEL=WARNING", "warn"},
		{"PAUSED=Yes", true},
		{"MAX_PRICE= 300 ", 300},
		{"MAX_PRICE=None", 0},
		{"BANNED_DISHES= Pasta, e  Fagioli ;L'Uovo;; pasta, E fagioli; # tonight", []string{"Pasta, e Fagioli", "L'Uovo"}},
		{`BANNED_INGREDIENTS="Sale; Pepe"`, []string{"Sale", "Pepe"}},
		{"BANNED_INGREDIENTS=none", []string(nil)},
		{"CHEF_AUTHORITY=Decide", authority(true)},
		{"LLM_REASONING_EFFORT=HIGH", "high"},
		{"LLM_REASONING_EFFORT=auto", ""},
		{"LLM_TEMPERATURE=0", new(0.0)},
		{"LLM_TEMPERATURE=auto", (*float64)(nil)},
		{"LLM_MAX_TOKENS=900", 900},
		{"HTTP_ADDR=off", ""},
		{"HTTP_ADDR=9000", "127.0.0.1:9000"},
		{"HTTP_ADDR=http://[::1]:9000/", "[::1]:9000"},
		{`DATA_DIR="/my data/città #2"`, "/my data/città #2"},
		{"DATABASE_URL=postgres://u:p%23$w@db/x", Secret("postgres://u:p%23$w@db/x")},
		{"DATABASE_URL=postgres:///x?host=/run&user=a@b", Secret("postgres:///x?host=/run&user=a@b")},
	} {
		t.Run(test.line, func(t *testing.T) {
			loaded := mustLoad(t, envFile(t, "# a comment\n\n"+test.line))
			table := loaded.table()
			i := slices.IndexFunc(table, func(d setting) bool { return slices.Contains(d.names, knownName(trim(test.line))) })
			if got := table[i].field.Interface(); !cmp.Equal(got, test.want) || len(loaded.Warnings) > 0 {
				t.Errorf("got %#v with warnings %v, want %#v", got, loaded.Warnings, test.want)
			}
		})
	}
}

func TestAFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	const plain = "TEAM_ID=7\nDATA_DIR=/città\nTEAM_API_KEY=\"key\"\n"
	windows := strings.ReplaceAll(plain, "\n", "\r\n")
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(windows)
	want := mustLoad(t, envFile(t, plain)).Settings
	for name, content := range map[string]string{
		"CRLF": windows, "CR": strings.ReplaceAll(plain, "\n", "\r"), "BOM": "\ufeff" + windows,
		"UTF-16LE": little, "UTF-16BE": big,
		"one line": `TEAM_ID=7 TEAM_API_KEY="key" DATA_DIR=/città # TEAM_ID=8`, "a Latin-1 comment": "# citt\xe0\n" + plain,
	} {
		if got := mustLoad(t, envFile(t, content)).Settings; !cmp.Equal(got, want) || got.Game.TeamID != 7 {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
}

func TestABadSettingIsNamedWithItsFixAndNoSecret(t *testing.T) {
	for line, want := range map[string][]string{
		"ENABLE_SCALPING=maybe":                     {"ENABLE_SCALPING", "env:1", `"maybe"`, "on or off"},
		"ENABLE_SCALPNG=on":                         {"ENABLE_SCALPNG", "did you mean ENABLE_SCALPING?"},
		"TEAM_APIKEY=hunter2":                       {"did you mean TEAM_API_KEY?"},
		"STRATEGY=classik":                          {"did you mean classic?"},
		"TEAM_ID=hunter2":                           {"TEAM_ID", "whole number"},
		"LLM_TURN_TOKENS=100,000":                   {"digits only"},
		"GAME_RATE_LIMIT=NaN":                       {"GAME_RATE_LIMIT", "a number"},
		"GAME_SPEED=0":                              {"GAME_SPEED", "from 0.01"},
		"MAX_AUCTION_SHARE=20":                      {"0.2 or 20%"},
		"MAX_AUCTION_SHARE=0,2":                     {"0.2 or 20%"},
		"MAX_PRICE=0":                               {"from 1", "none for no bound"},
		"MIN_PRICE=1001":                            {"to 1000"},
		"MIN_PRICE=500\nMAX_PRICE=300":              {"MIN_PRICE (", "env:1): 500 is above MAX_PRICE, which is 300", "env:2"},
		"MIN_BID=5\nMAX_BID=4":                      {"5 is above MAX_BID"},
		"CHEF_AUTHORITY=on":                         {"edit, decide"},
		"LLM_TEMPERATURE=3":                         {"from 0 to 2"},
		"INTEL_INTERVAL=30":                         {"with its unit"},
		"INTEL_INTERVAL=-5m":                        {"or more"},
		"BASE_URL=game.test":                        {"BASE_URL", "https://"},
		"BLOG_URL=https://me:hunter2@blog.test":     {"user and password"},
		"BLOG_URL=https://blog.test/?key=hunter2":   {"take out the ?"},
		`TEAM_API_KEY="hunter2`:                     {"TEAM_API_KEY", "never closed"},
		`TEAM_API_KEY="hun"ter2`:                    {"closing quote"},
		"TEAM_API_KEY=Bearer hunter2":               {"the key alone"},
		"TEAM_API_KEY: hunter2":                     {"TEAM_API_KEY", "NAME=value"},
		"hunter2":                                   {"env:1", "NAME=value"},
		"LOG_LEVEL=info KEY=hunter2":                {"LOG_LEVEL"},
		"DATABASE_URL=postgres://u:hunter2#x@db/x":  {"DATABASE_URL", "%23"},
		"DATABASE_URL=postgres://u:12/hunter2@db/x": {"%2F"},
		"DATABASE_URL=postgres://u:12?hunter2@db/x": {"%3F"},
		"DATABASE_URL=mysql://u:hunter2@db/x":       {"postgres://"},
		"DATA_DIR=$HOME/cucina":                     {"not expanded"},
		"DATA_DIR=/citt\xe0":                        {"UTF-8"},
		"HTTP_ADDR=localhost:99999":                 {"host and a port"},
		"HTTP_ADDR=:8790":                           {"HTTP_TOKEN", "not set"},
		"LLM_MODE=live":                             {"LLM_BASE_URL", "LLM_MODE=off"},
		"LLM_API_KEY=hunter2":                       {"LLM_BASE_URL"},
		"T\x00E\x00A\x00M\x00":                      {"save it as UTF-8"},
	} {
		_, err := Load(envFile(t, line))
		if problems, ok := errors.AsType[*Error](err); !ok || len(problems.Problems) != 1 {
			t.Errorf("%s: got %v, want one problem", line, err)
			continue
		}
		wantText(t, err, want...)
		if strings.Contains(err.Error(), "ter2") {
			t.Errorf("%s: the secret is in %q", line, err)
		}
	}
}

func TestAllProblemsAreReportedAtOnce(t *testing.T) {
	source := envFile(t, "TEAM_ID=x\nENABLE_SCALPNG=on\nnonsense\nLOG_LEVEL=loud")
	source.NeedGame = true
	_, err := Load(source)
	wantText(t, err, "6 problems", "TEAM_ID (", "ENABLE_SCALPNG", "env:3", "LOG_LEVEL", "GAME_BASE_URL: not set", "TEAM_API_KEY: not set")
}

func TestAnUnreadableFileIsASettingsError(t *testing.T) {
	for want, source := range map[string]Source{
		"no such file":   {EnvFile: filepath.Join(t.TempDir(), "absent")},
		"is a directory": {EnvFile: t.TempDir()},
		"over 1 MiB":     envFile(t, strings.Repeat("#\n", maxFileSize)),
	} {
		_, err := Load(source)
		if _, ok := errors.AsType[*Error](err); !ok {
			t.Errorf("got %v, want a settings error", err)
		}
		wantText(t, err, want)
	}
}

func TestDotEnvIsReadOnlyIfItIsThere(t *testing.T) {
	t.Chdir(t.TempDir())
	want := Defaults()
	want.DataDir, want.Standard = "/state", map[string]Secret{}
	if diff := cmp.Diff(want, mustLoad(t, Source{}).Settings); diff != "" {
		t.Error(diff)
	}
	rewrite(t, Source{EnvFile: ".env"}, "TEAM_ID=4")
	if got := mustLoad(t, Source{}).Game.TeamID; got != 4 {
		t.Errorf("TEAM_ID is %d, want 4", got)
	}
}

func TestFlagsOutrankTheEnvironmentWhichOutranksTheFile(t *testing.T) {
	source := envFile(t, "LOG_LEVEL=warn\nGAME_BASE_URL=http://file.test\nTEAM_ID=1\nSTRATEGY=classic\nLLM_MODEL=own\nREGOLO_MODEL=alias")
	t.Setenv("LOG_LEVEL", "error")
	t.Setenv("GAME_BASE_URL", "\"http://environment.test/\"\r")
	t.Setenv("TEAM_ID", "")
	source.Flags = pflag.NewFlagSet("", pflag.ContinueOnError)
	source.Flags.String("log-level", "", "")
	source.Flags.String("strategy", "", "")
	if err := source.Flags.Parse([]string{"--log-level=debug"}); err != nil {
		t.Fatal(err)
	}
	wantText(t, mustLoad(t, source).Values(), "{LOG_LEVEL debug --log-level}", "{GAME_BASE_URL http://environment.test environment}",
		"{TEAM_ID 1 "+source.EnvFile+":3}", "{STRATEGY classic ", "{LLM_MODEL own ", "{LOG_FORMAT auto default}")
}

func TestDoubtfulLinesAreWarnedOf(t *testing.T) {
	t.Setenv("ENABLE_SCALPNG", "on")
	loaded := mustLoad(t, envFile(t, "TEAM_ID=1\nTEAM_ID=2\nEDITOR=vi\nc2VjcmV0=="))
	wantText(t, loaded.Warnings, "overridden by TEAM_ID", "EDITOR", "env:4", "did you mean ENABLE_SCALPING?")
	if loaded.Game.TeamID != 2 || strings.Contains(strings.ToLower(fmt.Sprint(loaded.Warnings)), "c2vj") {
		t.Errorf("TEAM_ID is %d, with warnings %v", loaded.Game.TeamID, loaded.Warnings)
	}
}

func TestTheModelIsLiveWhenItHasAnAddressOrARegoloKey(t *testing.T) {
	for content, want := range map[string]string{
		"":                               "false ",
		"LLM_BASE_URL=http://m.test":     "true http://m.test",
		"REGOLO_API_KEY=k":               "true " + regoloURL,
		"REGOLO_API_KEY=k\nLLM_API_KEY=": "true " + regoloURL,
		"REGOLO_API_KEY=k\nLLM_MODE=off": "false " + regoloURL,
		"REGOLO_API_KEY=k\nREGOLO_BASE_URL=http://m.test": "true http://m.test",
	} {
		model := mustLoad(t, envFile(t, content)).LLM
		if got := fmt.Sprintf("%t %s", model.Live, model.BaseURL); got != want {
			t.Errorf("%q: got %q, want %q", content, got, want)
		}
	}
}

func TestTheDataFolderFollowsSystemdThenXDG(t *testing.T) {
	t.Setenv("STATE_DIRECTORY", "/var/lib/one:/var/lib/two")
	t.Setenv("XDG_STATE_HOME", "/xdg")
	t.Setenv("HOME", "/home/cook")
	dataDir := func(content string) string { return mustLoad(t, envFile(t, content)).DataDir }
	got := []string{dataDir("DATA_DIR=~/data"), dataDir("")}
	t.Setenv("STATE_DIRECTORY", "")
	got = append(got, dataDir(""))
	if diff := cmp.Diff([]string{"/home/cook/data", "/var/lib/one", "/xdg/cucina"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestSecretsAreNeverPrinted(t *testing.T) {
	loaded := mustLoad(t, envFile(t, "TEAM_API_KEY=hunter2+a\nREGOLO_API_KEY=hunter2\"b\nHTTP_TOKEN=hunter2c\nDATABASE_URL=postgres://u:hunter2%2fd@db/x?sslpassword=hunter2e"))
	encoded, err := json.Marshal(loaded.Settings)
	if err != nil {
		t.Fatal(err)
	}
	redacted := loaded.Redactor().Replace(`hunter2+a hunter2%2Ba hunter2"b hunter2\"b hunter2c hunter2/d hunter2%2fd hunter2e`)
	if got := fmt.Sprintf("%v %#v %v %s %s", loaded.Settings, loaded.Settings, loaded.Values(), encoded, redacted); strings.Contains(got, "hunter2") {
		t.Errorf("a secret is in %s", got)
	}
}

func TestTheSampleShowsEverySettingWithItsDefault(t *testing.T) {
	sample, err := os.ReadFile("../../../configs/cucina.env")
	if err != nil {
		t.Fatal(err)
	}
	loaded := mustLoad(t, envFile(t, regexp.MustCompile(`(?m)^#(\w+=)`).ReplaceAllString(string(sample), "$1")))
	if diff := cmp.Diff(mustLoad(t, envFile(t, "")).Settings, loaded.Settings); diff != "" {
		t.Error(diff)
	}
	for _, d := range defaults {
		if _, ok := loaded.file[d.name()]; !ok {
			t.Errorf("configs/cucina.env lacks %s", d.name())
		}
	}
}

func TestTheManualListsEverySettingAndWhetherItIsLive(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/settings.md")
	if err != nil {
		t.Fatal(err)
	}
	_, tables, _ := strings.Cut(string(manual), "## Live settings")
	live, restart, _ := strings.Cut(tables, "## Settings that need a restart")
	for _, d := range defaults {
		section := map[bool]string{true: live, false: restart}[d.reloads]
		for _, name := range d.names {
			if !regexp.MustCompile("(?m)^\\| [^|]*`" + name + "`").MatchString(section) {
				t.Errorf("docs/settings.md lacks %s, or is wrong about whether it is live", name)
			}
		}
	}
}
