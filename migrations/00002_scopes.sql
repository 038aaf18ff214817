-- +goose Up

ALTER TABLE matches ADD COLUMN setup TEXT NOT NULL DEFAULT ''; -- JSON: how a match in the arena was set up
ALTER TABLE model_calls ADD COLUMN model TEXT NOT NULL DEFAULT ''; -- the one that really answered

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

-- Each match keeps the blog as it read it, so the match becomes part of these keys.
CREATE TABLE blog_pages_by_match (
    slug            TEXT    NOT NULL,
    match_id        TEXT    NOT NULL DEFAULT '',
    turn_id         BIGINT  NOT NULL DEFAULT 0,
    kind            TEXT    NOT NULL, -- 'news' or 'bio'
    title           TEXT    NOT NULL DEFAULT '',
    text            TEXT    NOT NULL DEFAULT '',
    fetched_at      BIGINT  NOT NULL DEFAULT 0,
    attempts        BIGINT  NOT NULL DEFAULT 0,
    next_attempt_at BIGINT  NOT NULL DEFAULT 0,
    last_error      TEXT    NOT NULL DEFAULT '',
    processed       BOOLEAN NOT NULL DEFAULT FALSE,
    site            TEXT    NOT NULL DEFAULT '', -- the blog that it was fetched from
    PRIMARY KEY (match_id, slug)
);
INSERT INTO blog_pages_by_match SELECT *, '' FROM intel_blog_pages;
DROP TABLE intel_blog_pages;
ALTER TABLE blog_pages_by_match RENAME TO intel_blog_pages;

CREATE TABLE profiles_by_match (
    customer_key        TEXT NOT NULL, -- the name, folded
    match_id            TEXT NOT NULL,
    customer            TEXT NOT NULL,
    slug                TEXT NOT NULL,
    archetype           TEXT NOT NULL,
    speed_preference    TEXT NOT NULL,
    price_sensitivity   TEXT NOT NULL,
    quality_expectation TEXT NOT NULL,
    rarity_preference   TEXT NOT NULL,
    cultural_depth      TEXT NOT NULL,
    summary             TEXT NOT NULL,
    source              TEXT NOT NULL, -- 'model' or 'keywords'
    PRIMARY KEY (match_id, customer_key)
);
INSERT INTO profiles_by_match SELECT * FROM intel_blog_client_profiles;
DROP TABLE intel_blog_client_profiles;
ALTER TABLE profiles_by_match RENAME TO intel_blog_client_profiles;
