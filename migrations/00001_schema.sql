-- Only BIGINT, DOUBLE PRECISION, BOOLEAN and TEXT are used, because they mean
-- the same on both databases. Columns named *_at hold Unix microseconds, with
-- 0 for "never". There are no foreign keys: rows are written in order of
-- urgency, and one that was lost must not take others with it.

-- +goose Up

CREATE TABLE matches (
    match_id    TEXT   NOT NULL PRIMARY KEY,
    team_id     BIGINT NOT NULL,
    started_at  BIGINT NOT NULL,
    imported_at BIGINT NOT NULL DEFAULT 0,
    origin      TEXT   NOT NULL DEFAULT '' -- an imported match's id in its file
);

CREATE TABLE checkpoints (
    team_id  BIGINT NOT NULL PRIMARY KEY,
    match_id TEXT   NOT NULL,
    saved_at BIGINT NOT NULL,
    state    TEXT   NOT NULL -- JSON
);

-- In steps, model_calls and messages, id grows in the order of writing.
CREATE TABLE steps (
    match_id   TEXT    NOT NULL,
    turn_id    BIGINT  NOT NULL,
    id         BIGINT  NOT NULL,
    phase      TEXT    NOT NULL,
    created_at BIGINT  NOT NULL,
    agent      TEXT    NOT NULL,
    source     TEXT    NOT NULL,
    action     TEXT    NOT NULL,
    is_call    BOOLEAN NOT NULL,
    arguments  TEXT    NOT NULL, -- JSON, or empty
    outcome    TEXT    NOT NULL,
    detail     TEXT    NOT NULL,
    took_us    BIGINT  NOT NULL,
    PRIMARY KEY (match_id, turn_id, id)
);
CREATE INDEX steps_gone_wrong ON steps (match_id, turn_id, id) WHERE outcome <> 'done';

CREATE TABLE model_calls (
    match_id          TEXT   NOT NULL,
    turn_id           BIGINT NOT NULL,
    id                BIGINT NOT NULL,
    phase             TEXT   NOT NULL,
    created_at        BIGINT NOT NULL,
    agent             TEXT   NOT NULL,
    prompt_tokens     BIGINT NOT NULL,
    completion_tokens BIGINT NOT NULL,
    took_us           BIGINT NOT NULL,
    error             TEXT   NOT NULL,
    tool_calls        TEXT   NOT NULL, -- JSON, or empty
    reply             TEXT   NOT NULL,
    prompt            TEXT   NOT NULL,
    PRIMARY KEY (match_id, turn_id, id)
);

CREATE TABLE messages (
    match_id   TEXT    NOT NULL,
    turn_id    BIGINT  NOT NULL,
    id         BIGINT  NOT NULL,
    phase      TEXT    NOT NULL,
    created_at BIGINT  NOT NULL,
    rival_id   BIGINT  NOT NULL,
    rival_name TEXT    NOT NULL,
    outgoing   BOOLEAN NOT NULL,
    text       TEXT    NOT NULL,
    route      TEXT    NOT NULL,
    flagged    BOOLEAN NOT NULL,
    PRIMARY KEY (match_id, turn_id, id)
);
CREATE INDEX messages_by_rival ON messages (match_id, rival_id, id);

CREATE TABLE service_log (
    match_id    TEXT   NOT NULL,
    turn_id     BIGINT NOT NULL,
    number      BIGINT NOT NULL,
    customer    TEXT   NOT NULL,
    customer_id BIGINT NOT NULL,
    meal_id     BIGINT NOT NULL,
    order_text  TEXT   NOT NULL,
    dish        TEXT   NOT NULL,
    intolerance TEXT   NOT NULL,
    source      TEXT   NOT NULL,
    price       BIGINT NOT NULL,
    state       TEXT   NOT NULL,
    failure     TEXT   NOT NULL,
    ordered_at  BIGINT NOT NULL,
    cooking_at  BIGINT NOT NULL,
    ready_at    BIGINT NOT NULL,
    closed_at   BIGINT NOT NULL,
    PRIMARY KEY (match_id, turn_id, number)
);

CREATE TABLE known_intolerances (
    match_id   TEXT   NOT NULL,
    customer   TEXT   NOT NULL,
    ingredient TEXT   NOT NULL,
    turn_id    BIGINT NOT NULL, -- when it was last stated
    PRIMARY KEY (match_id, customer, ingredient)
);

CREATE TABLE turn_summary (
    match_id      TEXT   NOT NULL,
    turn_id       BIGINT NOT NULL,
    created_at    BIGINT NOT NULL,
    orders        BIGINT NOT NULL,
    dishes_served BIGINT NOT NULL,
    dishes_failed BIGINT NOT NULL,
    revenue       BIGINT NOT NULL,
    costs         BIGINT NOT NULL,
    profit        BIGINT NOT NULL,
    balance       BIGINT NOT NULL,
    rank          BIGINT NOT NULL,
    forecast      TEXT   NOT NULL, -- JSON
    notes         TEXT   NOT NULL, -- the report, in Markdown
    details       TEXT   NOT NULL, -- JSON: the whole summary but its Markdown
    PRIMARY KEY (match_id, turn_id)
);

CREATE TABLE agent_notes (
    match_id  TEXT   NOT NULL,
    agent     TEXT   NOT NULL,
    note_key  TEXT   NOT NULL,
    text      TEXT   NOT NULL,
    last_turn BIGINT NOT NULL,
    PRIMARY KEY (match_id, agent, note_key)
);

-- The next three hold each turn's latest reading of /restaurants.
CREATE TABLE intel_restaurant_snapshots (
    match_id      TEXT    NOT NULL,
    turn_id       BIGINT  NOT NULL,
    restaurant_id BIGINT  NOT NULL,
    phase         TEXT    NOT NULL, -- 'stopped' for a reading at the turn's end
    read_at       BIGINT  NOT NULL,
    name          TEXT    NOT NULL,
    balance       BIGINT  NOT NULL,
    reputation    BIGINT  NOT NULL,
    is_open       BOOLEAN NOT NULL,
    inventory     TEXT    NOT NULL, -- JSON
    kitchen       TEXT    NOT NULL, -- JSON
    PRIMARY KEY (match_id, turn_id, restaurant_id)
);

CREATE TABLE intel_rankings (
    match_id      TEXT   NOT NULL,
    turn_id       BIGINT NOT NULL,
    restaurant_id BIGINT NOT NULL,
    rank          BIGINT NOT NULL,
    balance       BIGINT NOT NULL,
    PRIMARY KEY (match_id, turn_id, restaurant_id)
);

-- A row for each menu, since a row for each dish would be thousands a turn.
CREATE TABLE intel_competitor_menus (
    match_id      TEXT   NOT NULL,
    turn_id       BIGINT NOT NULL,
    restaurant_id BIGINT NOT NULL,
    dishes        BIGINT NOT NULL,
    median_price  BIGINT NOT NULL,
    items         TEXT   NOT NULL, -- JSON: a list of name and price
    PRIMARY KEY (match_id, turn_id, restaurant_id)
);

CREATE TABLE intel_competitor_meals (
    match_id       TEXT   NOT NULL,
    turn_id        BIGINT NOT NULL,
    restaurant_id  BIGINT NOT NULL,
    meal_id        BIGINT NOT NULL,
    customer_id    BIGINT NOT NULL,
    customer       TEXT   NOT NULL,
    request        TEXT   NOT NULL,
    started_at     BIGINT NOT NULL,
    status         TEXT   NOT NULL,
    served_dish_id BIGINT NOT NULL,
    PRIMARY KEY (match_id, turn_id, restaurant_id, meal_id)
);

-- A row for each reading of /meals, which tells "nobody came" from "not seen".
CREATE TABLE intel_competitor_traffic (
    match_id      TEXT   NOT NULL,
    turn_id       BIGINT NOT NULL,
    restaurant_id BIGINT NOT NULL,
    arrived       BIGINT NOT NULL,
    served        BIGINT NOT NULL,
    PRIMARY KEY (match_id, turn_id, restaurant_id)
);

CREATE TABLE intel_all_bids (
    match_id      TEXT   NOT NULL,
    turn_id       BIGINT NOT NULL,
    bid_id        BIGINT NOT NULL,
    restaurant_id BIGINT NOT NULL,
    ingredient    TEXT   NOT NULL,
    price         BIGINT NOT NULL, -- for each unit
    quantity      BIGINT NOT NULL,
    status        TEXT   NOT NULL,
    PRIMARY KEY (match_id, turn_id, bid_id)
);

-- What we offered, since the history has no row for a bid that lost.
CREATE TABLE intel_own_bids (
    match_id TEXT   NOT NULL,
    turn_id  BIGINT NOT NULL,
    bids     TEXT   NOT NULL, -- JSON: a list of ingredient, bid and quantity
    PRIMARY KEY (match_id, turn_id)
);

-- What each ingredient fetched at the auction, for each unit.
CREATE TABLE intel_price_benchmarks (
    match_id          TEXT             NOT NULL,
    turn_id           BIGINT           NOT NULL,
    ingredient        TEXT             NOT NULL,
    buyers            BIGINT           NOT NULL,
    units             BIGINT           NOT NULL,
    min_price         BIGINT           NOT NULL,
    max_price         BIGINT           NOT NULL,
    avg_winning_price DOUBLE PRECISION NOT NULL,
    PRIMARY KEY (match_id, turn_id, ingredient)
);

CREATE TABLE intel_market_entries (
    match_id      TEXT   NOT NULL,
    entry_id      BIGINT NOT NULL,
    restaurant_id BIGINT NOT NULL,
    side          TEXT   NOT NULL,
    ingredient    TEXT   NOT NULL,
    quantity      BIGINT NOT NULL,
    price         BIGINT NOT NULL, -- for the whole lot
    status        TEXT   NOT NULL,
    inserted_at   BIGINT NOT NULL,
    PRIMARY KEY (match_id, entry_id)
);

-- Each status that an entry was seen in, and when that was first seen.
CREATE TABLE market_history (
    match_id   TEXT   NOT NULL,
    entry_id   BIGINT NOT NULL,
    status     TEXT   NOT NULL,
    turn_id    BIGINT NOT NULL,
    seen_at    BIGINT NOT NULL,
    side       TEXT   NOT NULL,
    ingredient TEXT   NOT NULL,
    quantity   BIGINT NOT NULL,
    price      BIGINT NOT NULL,
    PRIMARY KEY (match_id, entry_id, status)
);

-- Pages and profiles outlive a match, so that a post is fetched only once.
-- Their match_id says in which match they were read.
CREATE TABLE intel_blog_pages (
    slug            TEXT    NOT NULL PRIMARY KEY,
    match_id        TEXT    NOT NULL DEFAULT '',
    turn_id         BIGINT  NOT NULL DEFAULT 0,
    kind            TEXT    NOT NULL, -- 'news' or 'bio'
    title           TEXT    NOT NULL DEFAULT '',
    text            TEXT    NOT NULL DEFAULT '',
    fetched_at      BIGINT  NOT NULL DEFAULT 0,
    attempts        BIGINT  NOT NULL DEFAULT 0,
    next_attempt_at BIGINT  NOT NULL DEFAULT 0,
    last_error      TEXT    NOT NULL DEFAULT '',
    processed       BOOLEAN NOT NULL DEFAULT FALSE
);

CREATE TABLE intel_blog_facts (
    match_id   TEXT             NOT NULL,
    slug       TEXT             NOT NULL,
    number     BIGINT           NOT NULL, -- within the post
    turn_id    BIGINT           NOT NULL,
    kind       TEXT             NOT NULL,
    subject    TEXT             NOT NULL,
    ingredient TEXT             NOT NULL,
    factor     DOUBLE PRECISION NOT NULL,
    confidence DOUBLE PRECISION NOT NULL,
    summary    TEXT             NOT NULL,
    source     TEXT             NOT NULL, -- 'model' or 'keywords'
    PRIMARY KEY (match_id, slug, number)
);

CREATE TABLE intel_blog_client_profiles (
    customer_key        TEXT NOT NULL PRIMARY KEY, -- the name, folded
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
    source              TEXT NOT NULL -- 'model' or 'keywords'
);
