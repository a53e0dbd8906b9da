-- +goose Up

ALTER TABLE matches ADD COLUMN variant INTEGER NOT NULL DEFAULT 0; -- an index in its pool's variants
-- For each seat, and separated by ";": its cause of death, and then ",name=value" for each metric.
ALTER TABLE matches ADD COLUMN traits TEXT NOT NULL DEFAULT '';
