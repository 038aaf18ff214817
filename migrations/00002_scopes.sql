-- +goose Up

ALTER TABLE matches ADD COLUMN setup TEXT NOT NULL DEFAULT ''; -- JSON: how a match in the arena was set up
ALTER TABLE model_calls ADD COLUMN model TEXT NOT NULL DEFAULT ''; -- the one that really answered

-- Changes that wait for the operator's Confirm, and what became of them.
CREATE TABLE proposals (
    game_id TEXT   NOT NULL,
    id      BIGINT NOT NULL,
    body    TEXT   NOT NULL, -- JSON
    PRIMARY KEY (game_id, id)
);

-- What `cucina set` changed in a game. A setting's highest revision counts.
CREATE TABLE overrides (
    game_id    TEXT   NOT NULL,
    setting    TEXT   NOT NULL,
    revision   BIGINT NOT NULL,
    value_list TEXT   NOT NULL, -- JSON: each value, with the turns in which it holds
    PRIMARY KEY (game_id, setting, revision)
);
