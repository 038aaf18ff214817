package config

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

func TestStandardVariablesInTheFileReachTheEnvironment(t *testing.T) {
	startingEnvironment = []string{"no_proxy=shell.test"}
	defer func() { startingEnvironment = nil }()
	names := []string{"HTTPS_PROXY", "NO_PROXY", "SSL_CERT_FILE", "OTEL_EXPORTER_OTLP_HEADERS"}
	for _, name := range names {
		t.Setenv(name, "")
	}
	loaded := mustLoad(t, envFile(t, "https_proxy=me:hunter2a@127.0.0.1:9\nNO_PROXY=file.test\nSSL_CERT_FILE=/ca.pem\n"+
		"OTEL_EXPORTER_OTLP_HEADERS=tenant=1,auth=Bearer%20hunter2b"))
	if loaded.Export(); len(loaded.Warnings) > 0 {
		t.Fatal(loaded.Warnings)
	}
	wantText(t, os.Environ(), "HTTPS_PROXY=me:hunter2a@127.0.0.1:9", "NO_PROXY=shell.test", "SSL_CERT_FILE=/ca.pem", "HEADERS=tenant=1,auth")

	shown := fmt.Sprint(loaded.Values(), loaded.Settings, loaded.Redactor().Replace("turn 1: hunter2a, Bearer hunter2b"))
	if wantText(t, shown, "turn 1: ***"); strings.Contains(shown, "hunter2") {
		t.Errorf("a secret is in %s", shown)
	}
	wantText(t, reloaded(t, loaded, "SSL_CERT_FILE=/new.pem").NeedRestart, "HTTPS_PROXY", "SSL_CERT_FILE")
}

func TestTheServiceIsReadWithoutTheCallersEnvironment(t *testing.T) {
	t.Setenv("TEAM_ID", "9")
	for content, want := range map[string]string{"": "0 /var/lib/cucina", "TEAM_ID=2\nDATA_DIR=match": "2 /var/lib/cucina/match", "DATA_DIR=/srv": "0 /srv"} {
		source := envFile(t, content)
		source.Service = true
		if loaded := mustLoad(t, source); fmt.Sprint(loaded.Game.TeamID, " ", loaded.DataDir) != want {
			t.Errorf("%q: team %d in %s, want %s", content, loaded.Game.TeamID, loaded.DataDir, want)
		}
	}
}
