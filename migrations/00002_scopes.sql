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

-- Different customers can share a name, so the id becomes part of the key.
CREATE TABLE intolerances_by_id (
    match_id    TEXT   NOT NULL,
    customer    TEXT   NOT NULL,
    ingredient  TEXT   NOT NULL,
    turn_id     BIGINT NOT NULL, -- when it was last stated
    customer_id BIGINT NOT NULL DEFAULT 0, -- 0 stands for everyone of that name
    PRIMARY KEY (match_id, customer, ingredient, customer_id)
);
INSERT INTO intolerances_by_id (match_id, customer, ingredient, turn_id)
    SELECT match_id, customer, ingredient, turn_id FROM known_intolerances;
DROP TABLE known_intolerances;
ALTER TABLE intolerances_by_id RENAME TO known_intolerances;

-- A checkpoint belongs to one game. Those that an earlier release saved name none.
CREATE TABLE checkpoints_by_game (
    game_id  TEXT   NOT NULL,
    team_id  BIGINT NOT NULL,
    match_id TEXT   NOT NULL,
    saved_at BIGINT NOT NULL,
    state    TEXT   NOT NULL, -- JSON
    PRIMARY KEY (game_id, team_id)
);
INSERT INTO checkpoints_by_game SELECT '', team_id, match_id, saved_at, state FROM checkpoints;
DROP TABLE checkpoints;
ALTER TABLE checkpoints_by_game RENAME TO checkpoints;

ALTER TABLE intel_blog_pages ADD COLUMN site TEXT NOT NULL DEFAULT ''; -- the blog that it was fetched from
