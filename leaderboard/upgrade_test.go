package leaderboard_test

import (
	"fmt"
	"os"
	"reflect"
	"slices"
	"testing"

	"github.com/botarena/botarena/leaderboard"
)

// releasedBackup was written by the first release, and never changes. Random and greedy play
// tron in "slow" and "slow-more" at 500 ms a move, and in "fast" and "fast-again" at 5 ms. All
// but "slow-more" have one seed, and so the same six matches. "party" has four bots and three seats.
const releasedBackup = "testdata/released-backup.sqlite"

// released copies that database, and changes the copy by SQL before anything upgrades it.
func released(t *testing.T, changes ...string) string {
	path := tempPath(t)
	check(os.WriteFile(path, must(os.ReadFile(releasedBackup)), 0o600))
	for _, change := range changes {
		query(path, change)
	}
	return path
}

func wantRows(t *testing.T, path, statement string, want ...string) {
	t.Helper()
	if got := query(path, statement); !slices.Equal(got, want) {
		t.Errorf("%s\n got %q\nwant %q", statement, got, want)
	}
}

// storeAgain records the matches of a tournament as a new run, in the same ledger or another.
func storeAgain(t *testing.T, from, to *leaderboard.Ledger, old *leaderboard.Tournament) {
	again := start(t, to, new(*old))
	again.store(run{tb: t, ledger: from, tournament: old}.list(leaderboard.Filter{})...)
	check(again.Finish(t.Context()))
}

func TestAnUpgradeSplitsPoolsByTheirLimits(t *testing.T) {
	path := released(t)
	const columns = `SELECT v.name, c.name FROM sqlite_schema v, pragma_table_info(v.name) c WHERE v.type = 'view' ORDER BY 1, c.cid`
	before := query(path, columns)
	l := open(t, path)
	wantRows(t, path, columns, before...)
	wantRows(t, path, `PRAGMA foreign_key_check`)
	const repeats = `SELECT t.name, t.pool, sum(pool_repeats) FROM tournaments t JOIN pair_totals x ON x.tournament = t.id GROUP BY t.id`
	wantRows(t, path, repeats, "slow 1 0", "fast 3 0", "fast-again 3 6", "slow-more 1 0", "party 2 0")
	wantRows(t, path, `SELECT pool, rank, bot FROM leaderboard WHERE pool != 2`, "1 1 greedy", "1 2 random", "3 1 greedy", "3 2 random")

	// New runs join the upgraded pools, whose fingerprints still find the repeats.
	storeAgain(t, l, l, must(l.Tournament(t.Context(), "fast")))
	storeAgain(t, l, l, must(l.Tournament(t.Context(), "slow")))
	wantRows(t, path, repeats+` HAVING t.run = 2`, "fast 3 6", "slow 1 6")
}

func TestAnUpgradeGivesWhatPlayingAfreshWould(t *testing.T) {
	path := released(t,
		`UPDATE tournaments SET game_version = 2 WHERE name = 'slow-more'`,
		`UPDATE entrants SET kind = 'human' WHERE bot = (SELECT id FROM bots WHERE name = 'ada')`)
	oldElo := query(path, `SELECT running_elo FROM results WHERE tournament = 'party'`)
	freshPath := tempPath(t)
	l, fresh := open(t, path), open(t, freshPath)
	for _, old := range must(l.Tournaments(t.Context())) {
		storeAgain(t, l, fresh, old)
		if got, want := must(l.PoolStandings(t.Context(), old.Pool)), must(fresh.PoolStandings(t.Context(), old.Pool)); old.Name != "fast" && !reflect.DeepEqual(got, want) {
			t.Errorf("the pool of %s is\n%+v, want\n%+v", old.Name, got, want)
		}
	}
	for _, statement := range []string{
		`SELECT * FROM standings`, `SELECT * FROM results`, `SELECT * FROM head_to_head`, `SELECT * FROM pair_totals`, `SELECT * FROM seat_totals`,
		`SELECT p.version, limits, rank, bot, elo, elo_low, elo_high FROM leaderboard JOIN pools p ON p.id = pool ORDER BY 1, 2, 4, 5`,
	} {
		wantRows(t, path, statement, query(freshPath, statement)...)
	}
	wantRows(t, path, `SELECT count(*), sum(stale) FROM pools`, "4 0")
	if slices.Equal(oldElo, query(path, `SELECT running_elo FROM results WHERE tournament = 'party'`)) {
		t.Error("the person's matches still count in the bots' running Elo")
	}
}

func TestAnInterruptedRebuildIsDoneAgain(t *testing.T) {
	path := released(t)
	check(open(t, path).Close())
	want := query(path, `SELECT * FROM standings`)
	query(path, `UPDATE pools SET stale = 1`)
	query(path, `DELETE FROM fitted_ratings`)
	open(t, path)
	wantRows(t, path, `SELECT * FROM standings`, want...)
}

func TestWhateverChangesWhoWinsMakesAnotherPool(t *testing.T) {
	l := open(t, tempPath(t))
	for _, change := range []func(*leaderboard.Pool){
		func(*leaderboard.Pool) {},
		func(p *leaderboard.Pool) { p.Version++ },
		func(p *leaderboard.Pool) { p.Limits = []byte(`{"move":"5ms"}`) },
		func(p *leaderboard.Pool) { p.Config = []byte(`{"width":10}`) },
	} {
		tournament := cup(2, 2)
		change(&tournament.Pool)
		start(t, l, tournament).store(played(1, "a1 b2"))
		last := must(l.Pools(t.Context()))[0]
		if fmt.Sprint(last.Pool) != fmt.Sprint(tournament.Pool) || must(l.PoolStandings(t.Context(), last.Pool)).Matches != 1 {
			t.Errorf("%+v went into %+v", tournament.Pool, last)
		}
	}
}
