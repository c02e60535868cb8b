-- Times are microseconds since 1970. Hall time is wall time less all downtime so far.

CREATE TABLE hall (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    secret TEXT NOT NULL,
    beat_at BIGINT NOT NULL,
    downtime BIGINT NOT NULL
);

CREATE TABLE players (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    chips BIGINT NOT NULL CHECK (chips >= 0),
    created_at BIGINT NOT NULL,
    login TEXT UNIQUE,
    password_hash TEXT,
    topped_up_at BIGINT
);
CREATE INDEX players_by_chips ON players (chips DESC, id);

CREATE TABLE tokens (
    hash TEXT PRIMARY KEY,
    player_id TEXT NOT NULL,
    kind TEXT NOT NULL,
    label TEXT NOT NULL,
    created_at BIGINT NOT NULL
);
CREATE INDEX tokens_by_player ON tokens (player_id);

-- Each movement of chips is two rows that sum to zero.
CREATE TABLE ledger (
    id {serial},
    at BIGINT NOT NULL,
    account TEXT NOT NULL,
    amount BIGINT NOT NULL,
    reason TEXT NOT NULL,
    match_id TEXT
);
CREATE INDEX ledger_by_account ON ledger (account, id);

CREATE TABLE matches (
    id TEXT PRIMARY KEY,
    game TEXT NOT NULL,
    status TEXT NOT NULL,
    listed INTEGER NOT NULL,
    terms {bytes} NOT NULL,
    result {bytes},
    created_at BIGINT NOT NULL,
    time_offset BIGINT NOT NULL,
    due_at BIGINT,
    revision BIGINT NOT NULL,
    seq BIGINT NOT NULL,
    active_at BIGINT NOT NULL,
    save {bytes}
);
CREATE INDEX matches_by_due ON matches (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX matches_by_status ON matches (status, id);
CREATE INDEX matches_listed ON matches (status, created_at, id) WHERE listed = 1;
CREATE INDEX matches_listed_by_game ON matches (status, game, created_at, id) WHERE listed = 1;

CREATE TABLE seats (
    match_id TEXT NOT NULL,
    seat BIGINT NOT NULL,
    holder TEXT,
    name TEXT NOT NULL,
    is_player INTEGER NOT NULL,
    bot TEXT,
    stake BIGINT NOT NULL,
    outcome TEXT,
    payout BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    PRIMARY KEY (match_id, seat)
) {clustered};
CREATE INDEX seats_by_holder ON seats (holder, created_at, match_id);
CREATE INDEX seats_in_play ON seats (holder) WHERE outcome IS NULL;

-- Every write to a match adds the next revision here, so this key alone decides a race.
CREATE TABLE log (
    match_id TEXT NOT NULL,
    revision BIGINT NOT NULL,
    seq BIGINT NOT NULL,
    kind TEXT NOT NULL,
    at BIGINT NOT NULL,
    seat BIGINT,
    body {bytes},
    events {bytes},
    move_key TEXT,
    PRIMARY KEY (match_id, revision)
) {clustered};
CREATE UNIQUE INDEX log_by_key ON log (match_id, seat, move_key) WHERE move_key IS NOT NULL;

CREATE TABLE content (
    game TEXT NOT NULL,
    item_key TEXT NOT NULL,
    collection TEXT NOT NULL,
    body {bytes} NOT NULL,
    PRIMARY KEY (game, item_key)
);
CREATE INDEX content_by_collection ON content (game, collection, item_key);

CREATE TABLE met (
    player_id TEXT NOT NULL,
    game TEXT NOT NULL,
    item_key TEXT NOT NULL,
    times INTEGER NOT NULL,
    PRIMARY KEY (player_id, game, item_key)
) {clustered};

CREATE TABLE documents (
    kind TEXT NOT NULL,
    document_key TEXT NOT NULL,
    parent TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    body {bytes} NOT NULL,
    PRIMARY KEY (kind, document_key)
);
CREATE INDEX documents_by_parent ON documents (kind, parent, created_at);
