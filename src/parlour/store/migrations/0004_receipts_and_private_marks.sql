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

-- The table's revision when a line was said. Whoever sat down later does not hear it.
ALTER TABLE chat ADD COLUMN revision BIGINT NOT NULL DEFAULT 0;

-- Which way of rating made a change.
ALTER TABLE rating_changes ADD COLUMN method BIGINT NOT NULL DEFAULT 1;

-- A class's marks are in no public list.
UPDATE matches SET listed = 0 WHERE listed = 1 AND status = 'done'
    AND (game = 'quiz' OR id IN (SELECT match_id FROM rooms WHERE maker IS NOT NULL));
