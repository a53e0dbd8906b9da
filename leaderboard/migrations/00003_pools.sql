-- +goose Up

-- The rules' version and the limits become part of a pool. Of each pool that splits, the
-- part with the oldest tournament keeps the id.
PRAGMA defer_foreign_keys = ON;

CREATE TEMP TABLE runs AS
SELECT t.id, t.pool, p.game, t.game_version AS version, p.config, p.players,
    iif(json_valid(t.settings), coalesce(t.settings -> '$.limits', '{}'), '{}') AS limits
FROM tournaments t JOIN pools p ON p.id = t.pool;

DROP TABLE pools;
CREATE TABLE pools (
    id      INTEGER PRIMARY KEY,
    game    TEXT NOT NULL,
    version INTEGER NOT NULL, -- of the rules
    edit    INTEGER NOT NULL DEFAULT 0, -- of the rules, while their version stayed
    config  TEXT NOT NULL, -- JSON, every option resolved
    players INTEGER NOT NULL, -- entrants in a match
    team_size INTEGER NOT NULL DEFAULT 0, -- the seats of each, or 0 without teams
    limits  TEXT NOT NULL, -- JSON
    variants TEXT NOT NULL DEFAULT '', -- JSON, if lists spread its tournaments; config is then one of theirs, and players the most
    stale   INTEGER NOT NULL DEFAULT 0, -- 1 from an upgrade until its totals and ratings are rebuilt
    UNIQUE (game, version, edit, config, players, team_size, limits, variants)
) STRICT;
INSERT INTO pools (id, game, version, config, players, limits)
SELECT pool, game, version, config, players, limits FROM runs WHERE id IN (SELECT min(id) FROM runs GROUP BY pool);
INSERT OR IGNORE INTO pools (game, version, config, players, limits)
SELECT game, version, config, players, limits FROM runs ORDER BY id;

UPDATE tournaments SET pool = p.id
FROM runs r JOIN pools p USING (game, version, config, players, limits) WHERE r.id = tournaments.id;

-- Pools have split, and the fit and what counts in it have changed.
UPDATE pools SET stale = 1;
DROP TABLE runs;
ALTER TABLE tournaments DROP COLUMN game_version;

-- A line may now have no rank, or no rating at all.
DROP TABLE fitted_ratings;
CREATE TABLE fitted_ratings (
    pool       INTEGER NOT NULL,
    tournament INTEGER NOT NULL, -- 0 for the whole pool
    bot        INTEGER NOT NULL,
    rank       INTEGER, -- null if unrated, and for a person among bots
    elo        REAL, -- null if unrated
    elo_low    REAL,
    elo_high   REAL,
    PRIMARY KEY (pool, tournament, bot)
) STRICT, WITHOUT ROWID;

DROP VIEW standings;
CREATE VIEW standings AS
SELECT t.name AS tournament, t.run, coalesce(pl.rank, f.rank) AS rank, b.name AS bot, f.elo, f.elo_low, f.elo_high,
    round(coalesce(r.elo, 1500), 1) AS running_elo,
    coalesce(sum(s.wins + s.draws + s.losses), 0) AS played,
    coalesce(sum(s.wins), 0) AS wins,
    coalesce(sum(s.draws), 0) AS draws,
    coalesce(sum(s.losses), 0) AS losses,
    round(total(s.half_points) / max(2 * iif(p.variants != '' AND p.players <= 16, 360360, p.players - 1), 1), 2) AS points,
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
ORDER BY t.id, pl.rank NULLS LAST, f.elo DESC NULLS LAST, b.name;

DROP VIEW leaderboard;
CREATE VIEW leaderboard AS
SELECT p.id AS pool, p.game, p.players, f.rank, b.name AS bot, b.version, f.elo, f.elo_low, f.elo_high
FROM fitted_ratings f
JOIN pools p ON p.id = f.pool
JOIN bots b ON b.id = f.bot
WHERE f.tournament = 0
ORDER BY p.id, f.elo DESC NULLS LAST, b.name;
