-- A seat that left with its chips. It is no longer in `seats`, so a long match stays small.
CREATE TABLE cash_outs (
    match_id TEXT NOT NULL,
    seat BIGINT NOT NULL,
    holder TEXT,
    name TEXT NOT NULL,
    is_player INTEGER NOT NULL,
    stake BIGINT NOT NULL,
    payout BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    PRIMARY KEY (match_id, seat)
) {clustered};
CREATE INDEX cash_outs_by_holder ON cash_outs (holder, created_at, match_id);

CREATE TABLE ratings (
    game TEXT NOT NULL,
    player_id TEXT NOT NULL,
    matches BIGINT NOT NULL,
    mu DOUBLE PRECISION NOT NULL,
    sigma DOUBLE PRECISION NOT NULL,
    rating BIGINT NOT NULL,
    PRIMARY KEY (game, player_id)
) {clustered};
CREATE INDEX ratings_by_rating ON ratings (game, rating DESC, player_id);
CREATE INDEX ratings_by_player ON ratings (player_id);

-- A rating after each match. `matches` counts up, so this key decides a race between two.
CREATE TABLE rating_changes (
    game TEXT NOT NULL,
    player_id TEXT NOT NULL,
    matches BIGINT NOT NULL,
    mu DOUBLE PRECISION NOT NULL,
    sigma DOUBLE PRECISION NOT NULL,
    rating BIGINT NOT NULL,
    match_id TEXT NOT NULL,
    place BIGINT NOT NULL,
    at BIGINT NOT NULL,
    PRIMARY KEY (game, player_id, matches)
) {clustered};

-- Until what hall time someone counts as waiting at an open table.
CREATE TABLE attendance (
    match_id TEXT PRIMARY KEY,
    until BIGINT NOT NULL
) {clustered};

-- For each kind of quick match, the number of the table that is being filled.
CREATE TABLE quick_tables (
    kind TEXT PRIMARY KEY,
    number BIGINT NOT NULL
) {clustered};
