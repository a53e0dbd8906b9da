package leaderboard

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/klauspost/compress/zstd"

	"github.com/botarena/botarena/internal/store"
)

// maxBlob is above the listing of the largest folder that can be frozen.
const maxBlob = 1 << 30

var (
	blobEncoder = sync.OnceValue(func() *zstd.Encoder {
		encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(1<<20))
		return encoder
	})
	blobDecoder = sync.OnceValue(func() *zstd.Decoder {
		decoder, _ := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(maxBlob), zstd.WithDecoderConcurrency(1))
		return decoder
	})
)

// Blob returns a piece of a program's file, by its hash.
func (l *Ledger) Blob(ctx context.Context, hash string) ([]byte, error) {
	var packed []byte
	err := l.get(ctx, "a program's file", notFound("its files were pruned"), `SELECT data FROM blobs WHERE hash = ?`, []any{hash}, &packed)
	if err != nil {
		return nil, err
	}
	return blobDecoder().DecodeAll(packed, nil)
}

// MissingBlobs returns those of the hashes that are not stored.
func (l *Ledger) MissingBlobs(ctx context.Context, hashes []string) ([]string, error) {
	if len(hashes) == 0 {
		return nil, nil
	}
	return list(ctx, l, "programs' files", column[string],
		`SELECT value FROM json_each(?) WHERE NOT EXISTS (SELECT 1 FROM blobs WHERE hash = value)`, jsonList(hashes))
}

// PutBlobs stores those blobs, by their hashes, that are not stored yet.
func (l *Ledger) PutBlobs(ctx context.Context, blobs map[string][]byte) error {
	missing, err := l.MissingBlobs(ctx, slices.Sorted(maps.Keys(blobs)))
	if len(missing) == 0 {
		return err
	}
	packed := make([][]byte, len(missing))
	for i, hash := range missing {
		packed[i] = blobEncoder().EncodeAll(blobs[hash], nil)
	}
	return l.write(ctx, "storing a program's files", func(s *statements) {
		for i, hash := range missing {
			s.exec(`INSERT OR IGNORE INTO blobs VALUES (?, ?, ?)`, hash, time.Now().UnixMilli(), packed[i])
		}
	})
}

// PruneVersions removes the files of all but the versions of each bot that played last. Those of
// unfinished runs, of referees and of games stay. It returns from how many versions and how many bytes.
func (l *Ledger) PruneVersions(ctx context.Context, keep int, dryRun bool) (versions, bytes int64, err error) {
	type manifest struct {
		listing string
		kept    bool
	}
	manifests, err := list(ctx, l, "versions", func(m *manifest) []any { return []any{&m.listing, &m.kept} }, `
		WITH ranked AS (
			SELECT b.version, max(t.finished IS NULL AND e.state <> ?) AS playing,
				row_number() OVER (PARTITION BY b.name ORDER BY max(`+recency+`) DESC) AS place
			FROM bots b JOIN entrants e ON e.bot = b.id JOIN tournaments t ON t.id = e.tournament GROUP BY b.id)
		SELECT manifest ->> '$.folder.listing', coalesce((SELECT max(playing OR place <= ?) FROM ranked r WHERE r.version = m.version), 1)
		FROM manifests m ORDER BY 2 DESC`, int(Replaced), keep)
	if err != nil {
		return 0, 0, err
	}
	var pruned []string
	kept := map[string]bool{}
	for _, m := range manifests {
		var tree store.Tree
		if err := store.Fetch(l.Blob).ReadJSON(ctx, m.listing, &tree); err != nil {
			return 0, 0, err
		}
		// A listing stays, so that the history can say what changed.
		kept[m.listing] = true
		blobs := slices.DeleteFunc(tree.Blobs(), func(hash string) bool { return kept[hash] })
		if m.kept {
			for _, hash := range blobs {
				kept[hash] = true
			}
			continue
		}
		// Those to keep came first, so these are in none of them.
		missing, err := l.MissingBlobs(ctx, blobs)
		if err != nil {
			return 0, 0, err
		} else if len(missing) < len(blobs) {
			versions, pruned = versions+1, append(pruned, blobs...)
		}
	}
	// A new blob that no version has may belong to one that is being frozen.
	const unwanted = `FROM blobs WHERE hash NOT IN (SELECT value FROM json_each(?)) AND (hash IN (SELECT value FROM json_each(?)) OR created < ?)`
	args := []any{jsonList(slices.Collect(maps.Keys(kept))), jsonList(pruned), time.Now().Add(-time.Hour).UnixMilli()}
	err = l.write(ctx, "pruning versions", func(s *statements) {
		s.get(`SELECT coalesce(sum(length(data)), 0) `+unwanted, args, &bytes)
		if !dryRun {
			s.exec(`DELETE `+unwanted, args...)
		}
	})
	return versions, bytes, err
}
