package leaderboard

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"time"
)

// Version is one version of a bot, as it was last entered.
type Version struct {
	Entrant
	// Number counts from 1 for each name, in the order in which they first played.
	Number int
	// Created is when the first run that had it began.
	Created time.Time
	// Run names the last run that had it, as in "cup@2".
	Run string
	// Recency is highest for the version of a name that was entered last.
	Recency int64
}

// Ref names the version, as in "mine@3".
func (v Version) Ref() string { return v.Name + "@" + strconv.Itoa(v.Number) }

// recency orders the entries of one name. Within a ladder, the present version comes after those that it replaced.
const recency = `e.tournament * 10000000 + iif(e.state = 3, e.entrant, 9999999)`

func (l *Ledger) versions(ctx context.Context, name string) ([]Version, error) {
	return list(ctx, l, "versions", func(v *Version) []any {
		return []any{&v.Name, &v.Version, &v.Number, (*storedTime)(&v.Created), &v.Kind, &v.Manifest, &v.Run, &v.Recency}
	}, `SELECT b.name, b.version, row_number() OVER (PARTITION BY b.name ORDER BY b.id),
			(SELECT min(created) FROM entrants JOIN tournaments ON id = tournament WHERE bot = b.id),
			e.kind, e.manifest, (SELECT name || '@' || run FROM tournaments WHERE id = e.tournament), `+recency+`
		FROM bots b JOIN entrants e ON e.bot = b.id AND e.tournament = (SELECT max(tournament) FROM entrants WHERE bot = b.id)
		WHERE b.same_as IS NULL AND b.name BETWEEN ?1 AND iif(?1 = '', x'ff', ?1) ORDER BY b.name, b.id`, name)
}

// Versions returns the versions of the bot with a name, or with "" of every bot, oldest first.
func (l *Ledger) Versions(ctx context.Context, name string) ([]Version, error) {
	found, err := l.versions(ctx, name)
	if err != nil || len(found) > 0 || name == "" {
		return found, err
	}
	names, err := list(ctx, l, "bots", column[string], `SELECT name FROM bots WHERE same_as IS NULL GROUP BY name ORDER BY max(id) DESC`)
	if err != nil {
		return nil, err
	} else if len(names) == 0 {
		return nil, notFound("no bot has played in %s yet, so there is no version of %s", l.path, name)
	}
	return nil, notFound("no bot called %q has played; the database has %s", name, choices(names))
}

// LatestVersion returns the version of a bot that was entered last, if it has any.
func (l *Ledger) LatestVersion(ctx context.Context, name string) (latest Version, found bool, err error) {
	versions, err := l.versions(ctx, name)
	if len(versions) == 0 {
		return latest, false, err
	}
	return slices.MaxFunc(versions, func(a, b Version) int { return cmp.Compare(a.Recency, b.Recency) }), true, nil
}

// RatedVersion is a version with its line in a pool. One that has played no match has no Pool.
type RatedVersion struct {
	Version
	Pool int64
	Row  Row
}

// RateVersions gives versions their Elo. As many of one bot as can be are rated in one pool and
// group, where results link them, and the same is then done for the rest.
func (l *Ledger) RateVersions(ctx context.Context, versions []Version) ([]RatedVersion, error) {
	type scale struct {
		name  string
		pool  int64
		group int
	}
	type line struct {
		scale
		row Row
	}
	type key struct{ name, version string }
	lines, sizes := map[key][]line{}, map[scale]int{}
	for _, version := range versions {
		lines[key{version.Name, version.Version}] = nil
	}
	pools, err := l.Pools(ctx)
	if err != nil {
		return nil, err
	}
	for _, pool := range pools {
		entered, err := l.Appearances(ctx, pool.ID)
		if err != nil {
			return nil, err
		} else if !slices.ContainsFunc(entered, func(a Appearance) bool { _, wanted := lines[key{a.Name, a.Version}]; return wanted }) {
			continue
		}
		standings, err := l.PoolStandings(ctx, pool.Pool)
		if err != nil {
			return nil, err
		}
		for _, row := range standings.Rows {
			if k, on := (key{row.Name, row.Version}), (scale{row.Name, pool.ID, row.Group}); row.Rated() {
				lines[k] = append(lines[k], line{on, row})
				sizes[on]++
			}
		}
	}
	rated := make([]RatedVersion, len(versions))
	for i, version := range versions {
		rated[i].Version = version
		// Of equals, the first is in the pool that was played last.
		if found := lines[key{version.Name, version.Version}]; len(found) > 0 {
			best := slices.MaxFunc(found, func(a, b line) int { return cmp.Compare(sizes[a.scale], sizes[b.scale]) })
			rated[i].Pool, rated[i].Row = best.pool, best.row
		}
	}
	return rated, nil
}

// Manifest returns what a version of a program is made of, or nil if its files were never stored.
func (l *Ledger) Manifest(ctx context.Context, version string) (manifest []byte, err error) {
	err = l.get(ctx, "a manifest", nil, `SELECT manifest FROM manifests WHERE version = ?`, []any{version}, &manifest)
	return manifest, err
}

// PutManifests stores, by version, those manifests that are not stored yet.
func (l *Ledger) PutManifests(ctx context.Context, manifests map[string][]byte) error {
	if len(manifests) == 0 {
		return nil
	}
	return l.write(ctx, "storing versions", func(s *statements) {
		for version, manifest := range manifests {
			s.exec(`INSERT OR IGNORE INTO manifests VALUES (?, ?)`, version, string(manifest))
		}
	})
}
