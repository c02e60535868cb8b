-- A table's room code, and its maker where they took no seat. The code is freed when it ends.
CREATE TABLE rooms (
    match_id TEXT PRIMARY KEY,
    code TEXT UNIQUE,
    maker TEXT,
    made_at BIGINT NOT NULL
);
CREATE INDEX rooms_by_maker ON rooms (maker) WHERE maker IS NOT NULL;

-- `number` is never shown, since its gaps would tell of talk in a secret channel.
CREATE TABLE chat (
    match_id TEXT NOT NULL,
    number BIGINT NOT NULL,
    id TEXT NOT NULL,
    at BIGINT NOT NULL,
    speaker TEXT NOT NULL,
    name TEXT NOT NULL,
    seat BIGINT,
    channel TEXT NOT NULL,
    audience TEXT NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (match_id, number)
) {clustered};
