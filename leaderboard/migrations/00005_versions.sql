-- +goose Up

-- The files of programs, cut into pieces of at most 4 MiB, and the listings of their folders.
CREATE TABLE blobs (
    hash    TEXT PRIMARY KEY, -- SHA-256 of the piece
    created INTEGER NOT NULL, -- Unix milliseconds
    data    BLOB NOT NULL -- zstd
) STRICT;

-- What each version of a program is made of. Its folder.listing names a blob.
CREATE TABLE manifests (
    version  TEXT PRIMARY KEY,
    manifest TEXT NOT NULL -- JSON
) STRICT;

CREATE INDEX entrants_by_bot ON entrants (bot, tournament);

-- A stored version may enter under another name, such as "last week". In a pool it is the bot that it came from.
ALTER TABLE bots ADD COLUMN same_as INTEGER REFERENCES bots;
