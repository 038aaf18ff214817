-- +goose Up

ALTER TABLE matches ADD COLUMN setup TEXT NOT NULL DEFAULT ''; -- JSON: how a match in the arena was set up
ALTER TABLE model_calls ADD COLUMN model TEXT NOT NULL DEFAULT ''; -- the one that really answered
