package doctor

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/store"
)

func checkDatabase(ctx context.Context, settings config.Settings) Check {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if settings.DatabaseURL == "" {
		if err := writable(settings.DataDir); err != nil {
			return failed(err, "set DATA_DIR to a folder that this user may write to")
		}
	}
	db, err := store.New(store.Options{URL: settings.DatabaseURL, Dir: settings.DataDir, ReadOnly: true})
	if err != nil {
		return failed(err, "correct DATABASE_URL")
	}
	defer db.Close()

	matches, err := db.Matches(ctx)
	if err != nil && !errors.Is(err, store.ErrNoDatabase) {
		return failed(err, databaseFix(settings, err))
	}
	if err := db.Check(ctx); err != nil && ctx.Err() == nil { // a large file may take longer than we wait
		return failed(err, databaseFix(settings, err))
	}
	if settings.WarmStart != "" {
		if _, err := db.FindMatch(ctx, settings.WarmStart); err != nil {
			return failed(fmt.Errorf("WARM_START_MATCH: %w", err), "name a match in this database, or unset WARM_START_MATCH")
		}
	}
	if err == nil {
		return passed("%s; matches recorded: %d", db, len(matches))
	}
	if settings.DatabaseURL != "" {
		if err := mayCreateTables(ctx, settings.DatabaseURL); err != nil {
			return failed(err, "make the user the database's owner: ALTER DATABASE … OWNER TO …")
		}
	}
	return passed("%s is new; `cucina run` will set it up", db)
}

// mayCreateTables catches a common slip: since PostgreSQL 15, a user who may
// connect to a database need not be allowed to create anything in it.
func mayCreateTables(ctx context.Context, url config.Secret) error {
	conn, err := pgx.Connect(ctx, url.Reveal())
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	var allowed bool
	err = conn.QueryRow(ctx, `SELECT COALESCE(has_schema_privilege(current_schema(), 'CREATE'), false)`, pgx.QueryExecModeSimpleProtocol).Scan(&allowed)
	if err == nil && !allowed {
		return errors.New("the user in DATABASE_URL may not create tables")
	}
	return err
}

func databaseFix(settings config.Settings, err error) string {
	var code string
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		code = refusal.Code
	}
	switch {
	case errors.Is(err, store.ErrNewer):
		return "run the release that made it, or a later one"
	case errors.Is(err, store.ErrNoTransactions):
		return "change the pooler's pool_mode, or the port in DATABASE_URL"
	case errors.Is(err, store.ErrDamaged):
		return "let `cucina run` move it away, or put a backup in its place"
	case settings.DatabaseURL == "":
		return "check who owns the file"
	case code == "28000" || code == "28P01": // invalid authorization, invalid password
		return "correct the user or password in DATABASE_URL, or create the role with createuser"
	case code == "3D000": // invalid catalog name
		return "create the database with createdb, or correct its name in DATABASE_URL"
	}
	return "start PostgreSQL, or correct the host and port in DATABASE_URL"
}

// writable tries the folder, or the nearest one above it that exists.
func writable(dir string) error {
	probe, err := os.CreateTemp(dir, ".cucina-doctor")
	if parent := filepath.Dir(dir); errors.Is(err, fs.ErrNotExist) && parent != dir {
		return writable(parent)
	}
	if err != nil {
		return fmt.Errorf("cannot write in %s: %w", dir, errors.Unwrap(err))
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}
