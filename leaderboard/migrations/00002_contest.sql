-- +goose Up

-- A database holds at most one contest. Its ladder is the latest tournament of its name.
CREATE TABLE contest (
    id       INTEGER PRIMARY KEY CHECK (id = 1),
    name     TEXT NOT NULL,
    url      TEXT NOT NULL, -- the site's root when it was last served
    reserved TEXT NOT NULL, -- JSON: the folded names of the organiser's own bots
    deadline INTEGER NOT NULL, -- Unix milliseconds, or 0 for none
    closed   INTEGER NOT NULL DEFAULT 0, -- when an admin closed it, or 0
    paused   INTEGER NOT NULL DEFAULT 0,
    revision INTEGER NOT NULL DEFAULT 0 -- counts what admins have changed
) STRICT;

CREATE TABLE rulings (
    bot   TEXT PRIMARY KEY,
    state INTEGER NOT NULL -- as in entrants
) STRICT;

CREATE TABLE accounts (
    id     INTEGER PRIMARY KEY,
    name   TEXT NOT NULL,
    folded TEXT NOT NULL UNIQUE,
    admin  INTEGER NOT NULL
) STRICT;

CREATE TABLE submissions (
    id       INTEGER PRIMARY KEY,
    account  INTEGER NOT NULL REFERENCES accounts,
    number   INTEGER NOT NULL, -- from 1 for each account
    created  INTEGER NOT NULL,
    kind     TEXT NOT NULL, -- 'upload', 'url' or 'connect'
    source   TEXT NOT NULL, -- the file's name, or the URL
    language TEXT NOT NULL,
    entry    TEXT NOT NULL,
    status   TEXT NOT NULL, -- 'waiting', 'checking', 'refused', 'playing' or 'replaced'
    verdict  TEXT NOT NULL DEFAULT '',
    artifact TEXT NOT NULL DEFAULT '',
    log      TEXT NOT NULL DEFAULT '',
    UNIQUE (account, number)
) STRICT;

-- What was sent, unless it was refused.
CREATE TABLE uploads (
    submission INTEGER PRIMARY KEY REFERENCES submissions,
    data       BLOB NOT NULL
) STRICT;

-- What was built from it.
CREATE TABLE artifacts (
    hash TEXT PRIMARY KEY,
    data BLOB NOT NULL
) STRICT;

CREATE TABLE credentials (
    id         INTEGER PRIMARY KEY,
    hash       BLOB NOT NULL UNIQUE, -- SHA-256 of the secret
    kind       TEXT NOT NULL, -- 'link', 'token', 'session' or 'bot'
    account    INTEGER NOT NULL, -- 0 for an invitation
    submission INTEGER NOT NULL, -- a connecting bot's, or 0
    expires    INTEGER NOT NULL -- 0 for never
) STRICT;
CREATE INDEX credentials_by_account ON credentials (account, kind);
