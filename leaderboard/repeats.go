package leaderboard

import (
	"crypto/sha256"
	"encoding/binary"
)

// Remembering a match can cost a page write, so each pair of bots is watched for
// repeats only until it has shown enough different matches. Its later matches are taken
// to repeat as often as the watched ones did.
const (
	// watchBudget is shared among a tournament's pairs, within the two limits below.
	watchBudget        = 50_000
	minWatch, maxWatch = 16, 1000
	// A pair that has repeated one match in this many is watched this many times as long.
	repeatFactor = 16
)

// watch counts the matches of one pair that were looked up.
type watch struct{ distinct, repeats int64 }

// repeatFinder finds matches identical to earlier ones of the tournament or its pool.
type repeatFinder struct {
	tournament, pool int64
	// bots holds the id of each entrant's name and version.
	bots    []int64
	enough  int64
	watches map[pairKey]watch
}

func loadRepeatFinder(s *statements, t *Tournament) *repeatFinder {
	var entrants int64
	for i := range t.Entrants {
		if !t.Entrants[i].IsPerson() {
			entrants++
		}
	}
	f := &repeatFinder{tournament: t.ID, watches: map[pairKey]watch{}}
	f.enough = min(max(watchBudget/max(entrants*(entrants-1), 1), minWatch), maxWatch)
	var tuning bool
	var bot int64
	for range s.rows(`SELECT t.pool, b.id, `+isTuning+` FROM tournaments t JOIN entrants e ON e.tournament = t.id `+joinOrigin+` WHERE t.id = ? ORDER BY e.entrant`,
		[]any{t.ID}, &f.pool, &bot, &tuning) {
		f.bots = append(f.bots, bot)
	}
	if tuning {
		// A candidate's match must not make a real one pass for a repeat.
		f.enough = 0
	}
	var key pairKey
	var w watch
	// Replaced versions play no more, and their pairs would pile up for as long as a ladder lives.
	// The plus keeps SQLite from seeking each pair that could exist.
	for range s.rows(`WITH current AS (SELECT entrant FROM entrants WHERE tournament = ?1 AND state != ?2)
		SELECT a, b, checked - repeats, repeats FROM pair_totals WHERE tournament = ?1 AND a IN current AND +b IN current`,
		[]any{t.ID, Replaced}, &key.a, &key.b, &w.distinct, &w.repeats) {
		f.watches[key] = w
	}
	return f
}

func (f *repeatFinder) watching(w watch) bool {
	return w.distinct < f.enough || w.repeats*repeatFactor >= w.distinct && w.distinct < f.enough*repeatFactor
}

// check looks the next match up if any of its pairs is watched, and adds the answer to those pairs' totals.
func (f *repeatFinder) check(s *statements, m *Match, tournament *Tournament, t *totals) bool {
	var lookedUp, repeat, poolRepeat bool
	for key := range m.ratedPairs(tournament) {
		w := f.watches[key]
		if !f.watching(w) {
			continue
		}
		if !lookedUp {
			lookedUp = true
			repeat, poolRepeat = f.lookUp(s, m)
		}
		total := entry(t.pairs, key)
		total.checked++
		if poolRepeat {
			total.poolRepeats++
		}
		if repeat {
			total.repeats++
			w.repeats++
		} else {
			w.distinct++
		}
		f.watches[key] = w
	}
	return repeat
}

// lookUp remembers a match, and reports whether the tournament and the pool have seen it before.
func (f *repeatFinder) lookUp(s *statements, m *Match) (repeat, poolRepeat bool) {
	if m.Fingerprint == 0 {
		return false, false
	}
	identity := binary.LittleEndian.AppendUint64(make([]byte, 0, 64), m.Fingerprint)
	identity = binary.AppendVarint(identity, f.pool)
	for _, seat := range m.Seats {
		identity = binary.AppendVarint(identity, f.bots[seat.Entrant])
	}
	digest := sha256.Sum256(identity)
	hash := int64(binary.LittleEndian.Uint64(digest[:]))
	added := s.exec(`INSERT OR IGNORE INTO fingerprints VALUES (?, ?)`, hash, f.tournament)
	if !added {
		return true, true
	}
	s.get(`SELECT EXISTS (SELECT 1 FROM fingerprints WHERE hash = ? AND tournament != ?)`, []any{hash, f.tournament}, &poolRepeat)
	return false, poolRepeat
}

// distinct estimates how many of the pair's matches were new to its tournament, and to its pool.
func (p pairTotal) distinct() (inTournament, inPool float64) {
	played := float64(p.played())
	if p.checked == 0 {
		return played, played
	}
	return played * float64(p.checked-p.repeats) / float64(p.checked),
		played * float64(p.checked-p.poolRepeats) / float64(p.checked)
}
