package daemon_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/testkit/rig"
	"github.com/brigata-di-cucina/cucina/internal/testkit/storetest"
)

func get(r *rig.Rig, path string) string {
	reply := httptest.NewRecorder()
	r.Daemon.SocketHandler().ServeHTTP(reply, httptest.NewRequest(http.MethodGet, "http://localhost"+path, nil))
	return reply.Body.String()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestRecordsThatWaitAreKeptByAStopAndWrittenByTheNextStart(t *testing.T) {
	t.Parallel()
	rig.Simulate(t, plainGame(2), func(t *testing.T, r *rig.Rig) {
		r.Settings.DataDir = t.TempDir()
		inTheWay := filepath.Join(r.Settings.DataDir, store.FileName)
		must(t, os.Mkdir(inTheWay, 0o700))
		r.Until(1, game.Stopped)
		time.Sleep(10 * time.Second)
		match := r.Board.Moment().Match
		must(t, r.Stop())
		must(t, os.Remove(inTheWay))
		must(t, os.Rename(filepath.Join(storetest.Dir(t), store.FileName), inTheWay))

		r.Start()
		turns := r.Play()
		db := storetest.SQL(t, store.Options{Dir: r.Settings.DataDir})
		orders, summaries := storetest.Count(t, db, "service_log"), storetest.Count(t, db, "turn_summary WHERE match_id = '"+match+"'")
		if orders != turns[0].Orders+turns[1].Orders || summaries != 2 {
			t.Errorf("%d orders and %d summaries are stored of %+v", orders, summaries, turns)
		}
		if left, _ := filepath.Glob(filepath.Join(r.Settings.DataDir, "unwritten*")); left != nil {
			t.Errorf("%v is still there", left)
		}
	})
}

func TestADatabaseSharedWithAnotherGooseProgramLosesNoRecord(t *testing.T) {
	t.Parallel()
	rig.Simulate(t, plainGame(1), func(t *testing.T, r *rig.Rig) {
		r.Settings.DataDir = t.TempDir()
		db := storetest.SQL(t, store.Options{Dir: r.Settings.DataDir})
		_, err := db.Exec(`CREATE TABLE goose_db_version AS SELECT 1 AS version_id, TRUE AS is_applied`)
		must(t, err)
		if turn := r.Play()[0]; storetest.Count(t, db, "service_log") != turn.Orders || r.Logs.FilterMessage("records_lost").Len() > 0 {
			t.Errorf("not all of %d orders are stored", turn.Orders)
		}
	})
}

func TestALostRecordShowsInHealthAndInTheMetrics(t *testing.T) {
	t.Parallel()
	c := plainGame(1)
	c.Database = true
	rig.Simulate(t, c, func(t *testing.T, r *rig.Rig) {
		_, err := storetest.SQL(t, store.Options{Dir: r.Settings.DataDir}).Exec(`DROP TABLE turn_summary`)
		must(t, err)
		r.Until(1, game.Stopped)
		time.Sleep(10 * time.Second)
		if health, metrics := get(r, "/healthz"), get(r, "/metrics"); !strings.Contains(health, "1 records lost") || !strings.Contains(metrics, "cucina_records_lost_total 1") {
			t.Errorf("health says %s", health)
		}
	})
}
