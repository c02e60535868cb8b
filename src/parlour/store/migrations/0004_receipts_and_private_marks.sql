-- A request that came with a retry key, and had its effect. A move's key is in `log` instead.
CREATE TABLE receipts (
    holder TEXT NOT NULL,
    scope TEXT NOT NULL,
    retry_key TEXT NOT NULL,
    request TEXT NOT NULL,
    match_id TEXT NOT NULL,
    PRIMARY KEY (holder, scope, retry_key)
) {clustered};
CREATE INDEX receipts_by_match ON receipts (match_id);

-- A long text that matches were dealt. Their saves and records have a mark in its place.
CREATE TABLE texts (
    digest TEXT PRIMARY KEY,
    body {bytes} NOT NULL
);

-- A text stays for as long as some match has a row for it here.
CREATE TABLE held_texts (
    match_id TEXT NOT NULL,
    digest TEXT NOT NULL,
    is_in_save INTEGER NOT NULL,
    PRIMARY KEY (match_id, digest)
) {clustered};
CREATE INDEX held_texts_by_digest ON held_texts (digest);

-- The table's revision when a line was said. Whoever sat down later does not hear it.
ALTER TABLE chat ADD COLUMN revision BIGINT NOT NULL DEFAULT 0;

-- Which way of rating made a change.
ALTER TABLE rating_changes ADD COLUMN method BIGINT NOT NULL DEFAULT 1;

-- A class's marks are in no public list.
UPDATE matches SET listed = 0 WHERE listed = 1 AND status = 'done'
    AND (game = 'quiz' OR id IN (SELECT match_id FROM rooms WHERE maker IS NOT NULL));

-- A tag that the tables of one address share, so that the lobby can give each address its turn.
ALTER TABLE attendance ADD COLUMN origin TEXT NOT NULL DEFAULT '';

-- The table that came before this one in its room.
ALTER TABLE rooms ADD COLUMN follows TEXT;

-- Players of one team are not rated against one another.
ALTER TABLE rating_changes ADD COLUMN team TEXT;

-- A room's code used to end with its table, so one that was not yet freed must not come back.
UPDATE rooms SET code = NULL WHERE match_id IN (SELECT id FROM matches WHERE status = 'done');

-- Where a player is sent notices: a browser's push subscription, or a confirmed email address.
CREATE TABLE addresses (
    id TEXT PRIMARY KEY,
    player_id TEXT NOT NULL,
    channel TEXT NOT NULL,
    target TEXT NOT NULL,
    language TEXT NOT NULL,
    is_on INTEGER NOT NULL,
    made_at BIGINT NOT NULL
);
CREATE INDEX addresses_by_player ON addresses (player_id);

-- A notice that has yet to be sent. A later one of its kind takes its place.
CREATE TABLE notices (
    address_id TEXT NOT NULL,
    match_id TEXT NOT NULL,
    kind TEXT NOT NULL,
    seat BIGINT NOT NULL,
    revision BIGINT NOT NULL,
    due_at BIGINT NOT NULL,
    tries BIGINT NOT NULL,
    PRIMARY KEY (address_id, match_id, kind, seat)
) {clustered};
CREATE INDEX notices_by_time ON notices (due_at);

-- When an address may next be sent anything. A server that is sending to it has put that off.
CREATE TABLE paces (
    address_id TEXT PRIMARY KEY,
    not_before BIGINT NOT NULL,
    spent_until BIGINT NOT NULL
);

-- Why a player may not act: 'barred' or 'erased'. It is empty for everyone else.
ALTER TABLE players ADD COLUMN shut_out TEXT NOT NULL DEFAULT '';

-- A player who was renamed, barred, let back or erased, and whose tables may not all know it yet.
CREATE TABLE sweeps (
    player_id TEXT PRIMARY KEY,
    asked_at BIGINT NOT NULL,
    due_at BIGINT NOT NULL
);

-- A short-lived code that signs another device in. It ends with the session that made it.
CREATE TABLE passes (
    player_id TEXT PRIMARY KEY,
    hash TEXT NOT NULL UNIQUE,
    session_hash TEXT NOT NULL,
    expires_at BIGINT NOT NULL
);
