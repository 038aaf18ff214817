package engine

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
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
	if opts.ReadOnly {
		config.RuntimeParams["default_transaction_read_only"] = "on"
	}
	db := stdlib.OpenDB(*config)
	return db, postgresDialect{db: db, config: config}, nil
}

func (e postgresDialect) String() string {
	return fmt.Sprintf("PostgreSQL database %q at %s:%d", e.config.Database, e.config.Host, e.config.Port)
}

func (postgresDialect) prepare() error { return nil }

func (postgresDialect) versionTableQuery() string {
	return `SELECT COUNT(to_regclass('goose_db_version'))`
}

func (e postgresDialect) migrate(ctx context.Context) error {
	locker, err := lock.NewPostgresSessionLocker(lock.WithLockTimeout(1, 60))
	if err != nil {
		return err
	}
	return migrateUp(ctx, e.db, goose.DialectPostgres, goose.WithSessionLocker(locker))
}

func (e postgresDialect) begin(ctx context.Context, opts *sql.TxOptions) (*Tx, error) {
	tx, err := e.db.BeginTx(ctx, opts)
	return &Tx{Tx: tx}, err
}

// write sends all the statements before it reads any answer. PostgreSQL runs
// such a batch as one transaction, so it costs one round trip at any size.
func (e postgresDialect) write(ctx context.Context, statements []Statement) error {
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

func (postgresDialect) rejects(err error) bool {
	const noPrivilege = "42501" // the operator can mend that, so the write should wait
	// Bad data, a broken constraint, a bad statement, a size limit, a trigger.
	classes := []string{"22", "23", "42", "54", "P0"}
	failure, ok := errors.AsType[*pgconn.PgError](err)
	return ok && failure.Code != noPrivilege && len(failure.Code) == 5 && slices.Contains(classes, failure.Code[:2])
}

func (postgresDialect) rowsPerInsert() int { return 200 }

func (e postgresDialect) teamLock(teamID int) teamLock {
	const namespace = 0x63756369 << 32 // "cuci"
	return &advisoryLock{config: e.config, key: namespace + int64(teamID)}
}

// advisoryLock lasts as long as its connection, which is why it has its own.
type advisoryLock struct {
	config *pgx.ConnConfig
	key    int64
	conn   *pgx.Conn
	held   bool
}

func (l *advisoryLock) try(ctx context.Context) (bool, error) {
	err := l.connect(ctx)
	switch {
	case err != nil:
	case l.held:
		err = l.conn.Ping(ctx)
	default:
		err = l.conn.QueryRow(ctx, `SELECT pg_try_advisory_lock($1)`, l.key).Scan(&l.held)
	}
	if err != nil {
		l.release()
	}
	return l.held, err
}

func (l *advisoryLock) connect(ctx context.Context) (err error) {
	if l.conn != nil {
		return nil
	}
	if l.conn, err = pgx.ConnectConfig(ctx, l.config); err != nil {
		return err
	}
	// Without these, the server keeps the lock for hours after our machine dies.
	_, err = l.conn.Exec(ctx, `SET tcp_keepalives_idle = 1; SET tcp_keepalives_interval = 1;
		SET tcp_keepalives_count = 3; SET tcp_user_timeout = 4000`)
	return err
}

func (l *advisoryLock) release() {
	if l.conn != nil {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		_ = l.conn.Close(ctx)
	}
	l.conn, l.held = nil, false
}
