// Package migrations holds the database schema: one set of goose migrations
// that runs unchanged on SQLite and PostgreSQL.
//
// To change the schema, add the next file, raise Latest, and declare the change in
// internal/store. At a release, `go test ./internal/store -run Released -update`
// saves a database and an export of it, which every later release must open.
package migrations

import "embed"

// Files is the migrations. A released one is never edited: add the next.
//
//go:embed *.sql
var Files embed.FS

// Latest is the number of the last migration.
const Latest = 2
