package systemd_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// install runs the installer into a staging folder. Any file will do as the binary.
func install(t *testing.T, staging, prefix string) {
	t.Helper()
	command := exec.Command("../../../configs/install.sh", "systemd.go")
	command.Env = append(os.Environ(), "DESTDIR="+staging, "PREFIX="+prefix, "SYSCONFDIR=")
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v:\n%s", err, output)
	}
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func TestTheInstalledUnitPointsAtTheInstalledFiles(t *testing.T) {
	for prefix, want := range map[string]string{
		"/usr/local":  "/usr/local/bin/cucina run --env-file /etc/cucina/cucina.env",
		"/opt/x/":     "/opt/x/bin/cucina run --env-file /opt/x/etc/cucina/cucina.env",
		"/opt/R&D 5%": `"/opt/R&D 5%%/bin/cucina" run --env-file "/opt/R&D 5%%/etc/cucina/cucina.env"`,
	} {
		staging := t.TempDir()
		install(t, staging, prefix)
		read(t, staging, prefix, "bin/cucina")
		unit := read(t, staging, prefix, "lib/systemd/system/cucina.service")
		reload := strings.Replace(want, " run ", " reload ", 1)
		if !strings.Contains(unit, "\nExecStart="+want+"\nExecReload="+reload+"\n") || strings.Contains(unit, "EnvironmentFile=") {
			t.Errorf("PREFIX=%s gives the unit:\n%s", prefix, unit)
		}
	}
}

func TestInstallingAgainKeepsTheSettings(t *testing.T) {
	staging := t.TempDir()
	settings := filepath.Join(staging, "etc/cucina/cucina.env")
	install(t, staging, "/usr")
	if info, err := os.Stat(settings); err != nil || info.Mode().Perm() != 0o640 {
		t.Fatalf("the settings are not private: %v, %v", info, err)
	}
	if err := os.WriteFile(settings, []byte("TEAM_ID=7\n"), 0o640); err != nil {
		t.Fatal(err)
	}
	install(t, staging, "/usr")
	if got := read(t, settings); got != "TEAM_ID=7\n" {
		t.Errorf("the settings became:\n%s", got)
	}
}
