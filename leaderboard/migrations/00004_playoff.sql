-- +goose Up

-- A playoff is played in a database of its own, and joins the tournaments here once it has been revealed.
CREATE TABLE playoffs (
    ladder    INTEGER PRIMARY KEY REFERENCES tournaments, -- the table that it follows
    state     TEXT NOT NULL, -- 'playing', 'failed', 'played' or 'published'
    failure   TEXT NOT NULL DEFAULT '',
    structure TEXT NOT NULL DEFAULT '{}', -- JSON, as in structures, once it is played
    revealed  INTEGER NOT NULL DEFAULT 0 -- how many of its ties are public
) STRICT;

INSERT OR REPLACE INTO playoffs
SELECT l.id, 'published', '', s.structure, 2147483647
FROM contest c
JOIN tournaments l ON l.id = (SELECT max(id) FROM tournaments WHERE name = c.name)
JOIN tournaments p ON p.name = c.name || ' playoff' AND p.id > l.id AND p.finished IS NOT NULL
JOIN structures s ON s.tournament = p.id
ORDER BY p.id;

-- A version that was stored with no bound on an account's size is never trimmed.
ALTER TABLE submissions ADD COLUMN bounded INTEGER NOT NULL DEFAULT 1;
UPDATE submissions SET bounded = 0;

-- The forms that have been acted on lately, so that none is acted on twice.
CREATE TABLE sent_forms (
    id   INTEGER PRIMARY KEY,
    hash BLOB NOT NULL UNIQUE
) STRICT;
