-- +goose Up

CREATE TABLE secrets (
    name  TEXT PRIMARY KEY,
    value BLOB NOT NULL
) STRICT;

CREATE TABLE pools (
    id      INTEGER PRIMARY KEY,
    game    TEXT NOT NULL,
    config  TEXT NOT NULL, -- JSON, every option resolved
    players INTEGER NOT NULL,
    UNIQUE (game, config, players)
) STRICT;

CREATE TABLE bots (
    id      INTEGER PRIMARY KEY,
    name    TEXT NOT NULL,
    version TEXT NOT NULL,
    UNIQUE (name, version)
) STRICT;

CREATE TABLE tournaments (
    id           INTEGER PRIMARY KEY,
    name         TEXT NOT NULL,
    run          INTEGER NOT NULL,
    pool         INTEGER NOT NULL REFERENCES pools,
    game_version INTEGER NOT NULL,
    seed         INTEGER NOT NULL,
    settings     TEXT NOT NULL, -- JSON
    planned      INTEGER NOT NULL,
    played       INTEGER NOT NULL DEFAULT 0, -- void matches included
    void         INTEGER NOT NULL DEFAULT 0,
    moves        INTEGER NOT NULL DEFAULT 0,
    settled      INTEGER NOT NULL DEFAULT 0, -- matches 1 to settled are all stored
    created      INTEGER NOT NULL, -- Unix milliseconds
    finished     INTEGER,
    paused       INTEGER NOT NULL DEFAULT 0, -- a ladder's
    recency      INTEGER NOT NULL, -- highest for the tournament last written to
    UNIQUE (name, run)
) STRICT;
CREATE INDEX tournaments_by_recency ON tournaments (recency);

CREATE TABLE entrants (
    tournament INTEGER NOT NULL REFERENCES tournaments,
    entrant    INTEGER NOT NULL, -- from 0
    bot        INTEGER NOT NULL REFERENCES bots,
    kind       TEXT NOT NULL,
    manifest   TEXT NOT NULL, -- JSON: what the version covers
    state      INTEGER NOT NULL, -- 0 active, 1 disabled, 2 disqualified, 3 replaced by a newer version
    PRIMARY KEY (tournament, entrant),
    UNIQUE (tournament, bot)
) STRICT;

CREATE TABLE matches (
    id                INTEGER PRIMARY KEY, -- tournament * 10^10 + number
    seed              INTEGER NOT NULL,
    seed_shared_until INTEGER NOT NULL,
    ticks             INTEGER NOT NULL,
    void              TEXT NOT NULL, -- the reason, or ''
    checksum          INTEGER NOT NULL,
    fingerprint       INTEGER NOT NULL,
    repeat            INTEGER NOT NULL, -- 1 once it is settled, if an earlier match was the same
    seats             TEXT NOT NULL -- JSON, an array for each seat; the view "results" names its items
) STRICT;

CREATE TABLE replays (
    id      INTEGER PRIMARY KEY, -- the match's
    replay  BLOB,
    journal BLOB
) STRICT;

-- The tables from here on can be rebuilt from those above.

CREATE TABLE structures (
    tournament INTEGER PRIMARY KEY REFERENCES tournaments,
    structure  TEXT NOT NULL -- JSON: the format's stages, rounds and brackets
) STRICT;

-- A format's own ranking, for those that have one.
CREATE TABLE places (
    tournament INTEGER NOT NULL,
    entrant    INTEGER NOT NULL,
    rank       INTEGER NOT NULL,
    PRIMARY KEY (tournament, entrant)
) STRICT, WITHOUT ROWID;

-- Bit n of bits is set if match number block * 64 + n has the tag.
CREATE TABLE match_tags (
    tournament INTEGER NOT NULL,
    entrant    INTEGER NOT NULL, -- -1 for any
    tag        TEXT NOT NULL, -- 'played', a result, a fault, or 'any' fault
    block      INTEGER NOT NULL,
    bits       INTEGER NOT NULL,
    PRIMARY KEY (tournament, entrant, tag, block)
) STRICT, WITHOUT ROWID;

CREATE TABLE seat_totals (
    tournament  INTEGER NOT NULL,
    entrant     INTEGER NOT NULL,
    seat        INTEGER NOT NULL,
    wins        INTEGER NOT NULL,
    draws       INTEGER NOT NULL,
    losses      INTEGER NOT NULL,
    void        INTEGER NOT NULL,
    half_points INTEGER NOT NULL, -- 2 for each opponent beaten, 1 for each drawn
    timeouts    INTEGER NOT NULL,
    crashes     INTEGER NOT NULL,
    invalid     INTEGER NOT NULL,
    no_shows    INTEGER NOT NULL,
    moves       INTEGER NOT NULL,
    misses      INTEGER NOT NULL,
    think_ns    INTEGER NOT NULL,
    slowest_ns  INTEGER NOT NULL,
    PRIMARY KEY (tournament, entrant, seat)
) STRICT, WITHOUT ROWID;

CREATE TABLE pair_totals (
    tournament   INTEGER NOT NULL,
    a            INTEGER NOT NULL, -- the entrant in the earlier seat, whose results these are
    b            INTEGER NOT NULL,
    wins         INTEGER NOT NULL,
    draws        INTEGER NOT NULL,
    losses       INTEGER NOT NULL,
    checked      INTEGER NOT NULL, -- matches looked up in fingerprints
    repeats      INTEGER NOT NULL, -- those already played in this tournament
    pool_repeats INTEGER NOT NULL, -- those already played in this or another
    PRIMARY KEY (tournament, a, b)
) STRICT, WITHOUT ROWID;

CREATE TABLE fingerprints (
    hash       INTEGER NOT NULL, -- of the pool, the bots by seat and the match's fingerprint
    tournament INTEGER NOT NULL,
    PRIMARY KEY (hash, tournament)
) STRICT, WITHOUT ROWID;

CREATE TABLE running_ratings (
    tournament INTEGER NOT NULL,
    entrant    INTEGER NOT NULL,
    elo        REAL NOT NULL,
    PRIMARY KEY (tournament, entrant)
) STRICT, WITHOUT ROWID;

CREATE TABLE fitted_ratings (
    pool       INTEGER NOT NULL,
    tournament INTEGER NOT NULL, -- 0 for the whole pool
    bot        INTEGER NOT NULL,
    rank       INTEGER NOT NULL,
    elo        REAL NOT NULL,
    elo_low    REAL NOT NULL,
    elo_high   REAL NOT NULL,
    PRIMARY KEY (pool, tournament, bot)
) STRICT, WITHOUT ROWID;

CREATE VIEW results AS
SELECT t.name AS tournament, t.run, m.id % 10000000000 AS match, s.key AS seat, b.name AS bot,
    '["win","draw","loss","void"]' ->> (s.value ->> 1) AS result,
    s.value ->> 2 AS rank,
    s.value ->> 3 AS score,
    '["","timeout","crash","invalid","no-show"]' ->> (s.value ->> 4) AS fault,
    s.value ->> 5 AS forfeit,
    s.value ->> 6 AS moves,
    s.value ->> 7 AS misses,
    (s.value ->> 8) / 1e6 AS think_ms,
    (s.value ->> 9) / 1e6 AS slowest_ms,
    nullif(s.value ->> 10, 0) / 100.0 AS running_elo,
    m.ticks, m.seed
FROM tournaments t
CROSS JOIN matches m ON m.id BETWEEN t.id * 10000000000 AND t.id * 10000000000 + 9999999999
CROSS JOIN json_each(m.seats) s
CROSS JOIN entrants e ON e.tournament = t.id AND e.entrant = s.value ->> 0
CROSS JOIN bots b ON b.id = e.bot;

CREATE VIEW standings AS
SELECT t.name AS tournament, t.run, coalesce(pl.rank, f.rank) AS rank, b.name AS bot, f.elo, f.elo_low, f.elo_high,
    round(coalesce(r.elo, 1500), 1) AS running_elo,
    coalesce(sum(s.wins + s.draws + s.losses), 0) AS played,
    coalesce(sum(s.wins), 0) AS wins,
    coalesce(sum(s.draws), 0) AS draws,
    coalesce(sum(s.losses), 0) AS losses,
    round(total(s.half_points) / max(2 * (p.players - 1), 1), 2) AS points,
    coalesce(sum(s.timeouts), 0) AS timeouts,
    coalesce(sum(s.crashes), 0) AS crashes,
    coalesce(sum(s.invalid), 0) AS invalid,
    coalesce(sum(s.no_shows), 0) AS no_shows,
    b.version
FROM tournaments t
JOIN pools p ON p.id = t.pool
JOIN entrants e ON e.tournament = t.id
JOIN bots b ON b.id = e.bot
LEFT JOIN fitted_ratings f ON f.pool = t.pool AND f.tournament = t.id AND f.bot = e.bot
LEFT JOIN places pl ON pl.tournament = t.id AND pl.entrant = e.entrant
LEFT JOIN running_ratings r ON r.tournament = t.id AND r.entrant = e.entrant
LEFT JOIN seat_totals s ON s.tournament = t.id AND s.entrant = e.entrant
WHERE e.state < 2
GROUP BY t.name, t.run, e.entrant
ORDER BY t.id, coalesce(pl.rank, f.rank), f.rank, b.name;

CREATE VIEW head_to_head AS
SELECT t.name AS tournament, t.run, b.name AS bot, ob.name AS opponent,
    sum(x.wins) AS wins, sum(x.draws) AS draws, sum(x.losses) AS losses
FROM (
    SELECT tournament, a, b, wins, draws, losses FROM pair_totals
    UNION ALL
    SELECT tournament, b, a, losses, draws, wins FROM pair_totals
) x
JOIN tournaments t ON t.id = x.tournament
JOIN entrants e ON e.tournament = t.id AND e.entrant = x.a
JOIN entrants oe ON oe.tournament = t.id AND oe.entrant = x.b
JOIN bots b ON b.id = e.bot
JOIN bots ob ON ob.id = oe.bot
GROUP BY t.name, t.run, b.name, ob.name;

CREATE VIEW leaderboard AS
SELECT p.id AS pool, p.game, p.players, f.rank, b.name AS bot, b.version, f.elo, f.elo_low, f.elo_high
FROM fitted_ratings f
JOIN pools p ON p.id = f.pool
JOIN bots b ON b.id = f.bot
WHERE f.tournament = 0
ORDER BY p.id, f.rank, b.name;
