package store

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"

	"github.com/pressly/goose/v3"

	"github.com/brigata-di-cucina/cucina/migrations"
)

// versionTable is not goose's usual one, which another program in the same
// database may be using for its own versions.
const versionTable = "cucina_schema_version"

// openSchema brings the schema up to date, or for a reader, makes it look so.
func (s *Store) openSchema(ctx context.Context) error {
	if err := s.dialect.prepare(); err != nil {
		return err
	}
	version, err := s.schemaVersion(ctx)
	switch {
	case err != nil || version == migrations.Latest:
		return err
	case version > migrations.Latest:
		return fmt.Errorf("%w (its schema is version %d, and this release knows up to %d): upgrade cucina, or choose another DATABASE_URL or DATA_DIR",
			ErrNewer, version, migrations.Latest)
	case !s.readOnly:
		return s.dialect.migrating(ctx, func(dialect goose.Dialect) error { return s.migrate(ctx, dialect) })
	case version == 0:
		return ErrNoDatabase
	}
	s.asLatest, err = s.viewsOfLatestSchema(ctx)
	return err
}

// schemaVersion asks without goose, which would create its table to answer.
// Schema 1 had no version table of its own, so it is known by its last table.
func (s *Store) schemaVersion(ctx context.Context) (version int, err error) {
	if first, err := s.storedColumns(ctx, "intel_blog_client_profiles"); err != nil || len(first) == 0 {
		return 0, err
	}
	if own, err := s.storedColumns(ctx, versionTable); err != nil || len(own) == 0 {
		return 1, err
	}
	err = s.pool.QueryRowContext(ctx, `SELECT COALESCE(MAX(version_id), 0) FROM `+versionTable).Scan(&version)
	return max(version, 1), err
}

func (s *Store) migrate(ctx context.Context, dialect goose.Dialect) error {
	version, err := s.schemaVersion(ctx) // another process may have gone first
	if err != nil {
		return err
	}
	options := []goose.ProviderOption{goose.WithTableName(versionTable)}
	if version > 0 {
		options = append(options, goose.WithExcludeVersions([]int64{1}))
	}
	provider, err := goose.NewProvider(dialect, s.pool, migrations.Files, options...)
	if err == nil {
		_, err = provider.Up(ctx)
	}
	return err
}

func (s *Store) storedColumns(ctx context.Context, table string) (names []string, err error) {
	err = eachRow(ctx, s.pool, s.dialect.columnsQuery(), []any{table}, func(rows *sql.Rows) error {
		names = append(names, "")
		return rows.Scan(&names[len(names)-1])
	})
	return names, err
}

// viewsOfLatestSchema returns a WITH clause that lets any query read an earlier
// schema: a column that it lacks is empty, and a table that it lacks has no rows.
func (s *Store) viewsOfLatestSchema(ctx context.Context) (string, error) {
	var views []string
	for _, table := range layouts {
		stored, err := s.storedColumns(ctx, table.name)
		if err != nil {
			return "", err
		}
		selected := slices.Clone(table.names)
		for i, name := range table.names {
			if !slices.Contains(stored, name) {
				selected[i] = emptyLiteral(table.zeros[i]) + " AS " + name
			}
		}
		source := "FROM " + s.dialect.stored(table.name)
		if len(stored) == 0 {
			source = "WHERE FALSE"
		}
		if !slices.Equal(selected, table.names) {
			views = append(views, fmt.Sprintf("%s AS NOT MATERIALIZED (SELECT %s %s)", table.name, strings.Join(selected, ", "), source))
		}
	}
	if len(views) == 0 {
		return "", nil
	}
	return "WITH " + strings.Join(views, ", ") + " ", nil
}

func emptyLiteral(like any) string {
	switch like.(type) {
	case string:
		return "''"
	case bool:
		return "FALSE"
	}
	return "0"
}
