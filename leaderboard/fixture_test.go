package leaderboard_test

import (
	"database/sql"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/botarena/botarena/leaderboard"
)

// must returns a value for which an error would be a broken test.
func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got error %v, want one with %q", err, part)
		}
	}
}

func tempPath(t testing.TB) string { return filepath.Join(t.TempDir(), "botarena.db") }

func open(t testing.TB, path string) *leaderboard.Ledger {
	l := must(leaderboard.Open(t.Context(), path))
	t.Cleanup(func() { l.Close() })
	return l
}

// cup describes a tournament between bots named a, b, c and so on.
func cup(bots, seats int) *leaderboard.Tournament {
	t := &leaderboard.Tournament{
		Name: "cup", Seed: -7, Settings: []byte(`{"games":2}`), Planned: 100,
		Pool: leaderboard.Pool{Game: "tron", Version: 1, Config: []byte(`{"width":9}`), Players: seats, Limits: []byte(`{"move":"1s"}`)},
	}
	for i := range bots {
		t.Entrants = append(t.Entrants, leaderboard.Entrant{
			Name: string(rune('a' + i)), Version: "v1", Kind: "builtin", Manifest: []byte(`{}`),
		})
	}
	return t
}

// run is a tournament being recorded.
type run struct {
	*leaderboard.Recorder
	tb         testing.TB
	ledger     *leaderboard.Ledger
	tournament *leaderboard.Tournament
}

func start(tb testing.TB, l *leaderboard.Ledger, t *leaderboard.Tournament) run {
	check(l.Create(tb.Context(), t))
	return run{must(l.Recorder(tb.Context(), t)), tb, l, t}
}

func (r run) store(matches ...leaderboard.Match) { check(r.Commit(r.tb.Context(), matches)) }

func (r run) standings() *leaderboard.Standings {
	return must(r.ledger.Standings(r.tb.Context(), r.tournament))
}

func (r run) list(f leaderboard.Filter) (matches []leaderboard.Match) {
	for m, err := range r.ledger.Matches(r.tb.Context(), r.tournament, f) {
		matches = append(matches, must(m, err))
	}
	return matches
}

// played returns a match that repeats no other. Seats are written like "a1 b2", as bot and rank.
func played(number int64, seats string) leaderboard.Match {
	m := leaderboard.Match{Number: number, Seed: 77, Ticks: 128, Fingerprint: uint64(number)}
	for seat := range strings.FieldsSeq(seats) {
		m.Seats = append(m.Seats, leaderboard.Seat{Entrant: int(seat[0] - 'a'), Rank: int(seat[1] - '0'), Moves: 10})
	}
	return m
}

// randomMatch returns the same match for the same arguments. Some are void, some have faults.
func randomMatch(t *leaderboard.Tournament, number int64) leaderboard.Match {
	random := rand.New(rand.NewPCG(uint64(number), uint64(t.Seed)))
	m := leaderboard.Match{
		Number: number, Seed: random.Int64(), SeedSharedUntil: number + 1, Ticks: random.IntN(99),
		Checksum: random.Uint64(), Fingerprint: random.Uint64(), Replay: fmt.Append(nil, "replay", number),
	}
	if random.IntN(50) == 0 {
		m.Void, m.Journal = "the game panicked", []byte("stack")
	}
	for _, entrant := range random.Perm(len(t.Entrants))[:t.Pool.Players] {
		seat := leaderboard.Seat{
			Entrant: entrant, Rank: 1 + random.IntN(3), Score: random.Int64N(20) - 5, Moves: m.Ticks,
			Think: time.Duration(random.IntN(1e6)), Slowest: time.Duration(random.IntN(1e5)),
		}
		if random.IntN(100) == 0 {
			seat.Fault = []string{"timeout", "crash", "invalid", "no-show"}[random.IntN(4)]
			seat.Misses, seat.Forfeit = 3, true
		}
		m.Seats = append(m.Seats, seat)
	}
	return m
}

func randomMatches(t *leaderboard.Tournament, first, count int64) []leaderboard.Match {
	matches := make([]leaderboard.Match, count)
	for i := range matches {
		matches[i] = randomMatch(t, first+int64(i))
	}
	return matches
}

// query runs SQL on a connection of its own, and returns a line for each row.
func query(path, statement string) (lines []string) {
	db := must(sql.Open("sqlite", path))
	defer db.Close()
	rows, err := db.Query(statement)
	check(err)
	defer rows.Close()
	values := make([]any, len(must(rows.Columns())))
	targets := make([]any, len(values))
	for i := range values {
		targets[i] = &values[i]
	}
	for rows.Next() {
		check(rows.Scan(targets...))
		lines = append(lines, strings.TrimSpace(fmt.Sprintln(values...)))
	}
	check(rows.Err())
	return lines
}
