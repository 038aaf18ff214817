// Package migrations holds the database schema: one set of goose migrations
// that runs unchanged on SQLite and PostgreSQL.
package migrations

import "embed"

// Files is the migrations. A released one is never edited: add the next.
//
//go:embed *.sql
var Files embed.FS

// Latest is the number of the last migration.
const Latest = 2
