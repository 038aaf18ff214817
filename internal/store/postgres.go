package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"
)

const connectTimeout = 5 * time.Second

// errBadURL stands in for the parser's error, which quotes the URL.
var errBadURL = errors.New("DATABASE_URL is not a usable PostgreSQL address: write it as postgres://user:password@host:5432/database, " +
	"with any of @ / ? # % in the password percent-encoded, and check its options and the files they name")

// strayAt matches a URL whose password holds a bare @, /, ? or #. Part of that
// password would be read as the host or the database, which errors name.
var strayAt = regexp.MustCompile(`^\w+://([^@/?#]*@[^/?#]*@|[^@/?#]*:[^@/?#]*[/?#][^=]*@|[^/?#]*/[^?]*@)`)

type postgresDialect struct {
	db     *sql.DB
	config *pgx.ConnConfig
	// stalled is set while the last write ran out of time. Writers take turns, so it needs no lock.
	stalled bool
}

func openPostgres(opts Options) (*sql.DB, dialect, error) {
	address := opts.URL.Reveal()
	if parsed, err := url.Parse(address); err == nil && parsed.User != nil {
		address = parsed.String() // encodes an @ in the password, where pgx would end it
	}
	config, err := pgx.ParseConfig(address)
	if err != nil || strayAt.MatchString(address) {
		return nil, nil, errBadURL
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = connectTimeout
	}
	// Named statements belong to a session, and a pooler may change the session
	// between two statements.
	if config.DefaultQueryExecMode == pgx.QueryExecModeCacheStatement {
		config.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	}
	config.RuntimeParams["application_name"] = cmp.Or(config.RuntimeParams["application_name"], "cucina")
	db := stdlib.OpenDB(*config)
	return db, &postgresDialect{db: db, config: config}, nil
}

func (e *postgresDialect) String() string {
	return fmt.Sprintf("PostgreSQL database %q at %s:%d", e.config.Database, e.config.Host, e.config.Port)
}

func (*postgresDialect) prepare() error { return nil }

func (*postgresDialect) columnsQuery() string {
	return `SELECT attname::text FROM pg_attribute WHERE attrelid = to_regclass($1) AND attnum > 0 AND NOT attisdropped`
}

func (*postgresDialect) stored(table string) string { return table }

// migrating holds goose's lock in a transaction, and not in a session as goose
// would, so that it also holds behind a pooler.
func (e *postgresDialect) migrating(ctx context.Context, migrate func(goose.Dialect) error) error {
	return inTransaction(ctx, e, nil, func(tx *transaction) error {
		if _, err := tx.ExecContext(ctx, fmt.Sprintf(`SELECT pg_advisory_xact_lock(%d)`, lock.DefaultLockID)); err != nil {
			return err
		}
		return migrate(goose.DialectPostgres)
	})
}

func (e *postgresDialect) begin(ctx context.Context, opts *sql.TxOptions) (*transaction, error) {
	tx, err := e.db.BeginTx(ctx, opts)
	return &transaction{Tx: tx}, explainPooler(err)
}

// explainPooler recognises PgBouncer's answer to BEGIN in statement mode.
func explainPooler(err error) error {
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok && strings.Contains(failure.Message, "statement pooling") {
		return fmt.Errorf("%w: %w", ErrNoTransactions, err)
	}
	return err
}

// endHalfSentWrites ends our sessions whose connection died in the middle of a
// batch. They would keep its rows locked for as long as the server keeps them.
const endHalfSentWrites = `SELECT pg_terminate_backend(pid) FROM pg_stat_activity
	WHERE usename = current_user AND datname = current_database() AND application_name = current_setting('application_name')
		AND backend_xid IS NOT NULL AND state = 'active' AND wait_event = 'ClientRead' AND query_start < now() - interval '2s'`

// write sends all the statements before it reads any answer. PostgreSQL runs
// such a batch as one transaction, so it costs one round trip at any size.
func (e *postgresDialect) write(ctx context.Context, statements []statement) error {
	if e.stalled {
		_, _ = e.db.ExecContext(ctx, endHalfSentWrites) // if that is not allowed, the write may still succeed
	}
	defer func() { e.stalled = ctx.Err() != nil }()
	conn, err := e.db.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	var batch pgx.Batch
	for _, statement := range statements {
		batch.Queue(statement.SQL, statement.Args...)
	}
	return conn.Raw(func(driver any) error {
		results := driver.(*stdlib.Conn).Conn().SendBatch(ctx, &batch)
		defer results.Close()
		for _, statement := range statements {
			if _, err := results.Exec(); err != nil {
				return statement.failed(err)
			}
		}
		return results.Close()
	})
}

func (*postgresDialect) rejects(err error) bool {
	const noPrivilege = "42501" // the operator can mend that, so the write should wait
	// Bad data, a broken constraint, a bad statement, a size limit, a trigger.
	classes := []string{"22", "23", "42", "54", "P0"}
	failure, ok := errors.AsType[*pgconn.PgError](err)
	return ok && failure.Code != noPrivilege && len(failure.Code) == 5 && slices.Contains(classes, failure.Code[:2])
}

func (*postgresDialect) rowsPerInsert() int { return 200 }
