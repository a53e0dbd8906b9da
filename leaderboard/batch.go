package leaderboard

import "github.com/botarena/botarena/leaderboard/rating"

// batch is one commit under way. It sums totals in memory and writes each row of them once.
type batch struct {
	*statements
	tournament *Tournament
	state      *recorderState
	// progress starts as the recorder's. The batch moves settled on, and only reads early.
	progress
	// follow may be nil. Once it has declined, stopped is set.
	follow  func(*Match) bool
	stopped bool

	totals totals
	tags   tagIndex
	// rated holds the entrants whose running Elo has moved.
	rated map[int]bool

	// Buffers for the match that is being stored.
	elo           []float64
	ranks         []int
	seats, traits []byte
}

func newBatch(s *statements, t *Tournament, state *recorderState, p progress) *batch {
	return &batch{
		statements: s, tournament: t, state: state, progress: p,
		totals: newTotals(), tags: tagIndex{}, rated: map[int]bool{},
	}
}

// store writes new matches, which are in order, and all that follows from them. It
// returns those that came before a stop.
func (b *batch) store(matches []*Match) []*Match {
	if len(matches) == 0 {
		return nil
	}
	t := b.tournament
	for i, m := range matches {
		if b.stopped {
			matches = matches[:i]
			break
		}
		var elo []float64
		m.Repeat = false
		if m.Number == b.settled+1 {
			elo = b.settle(m)
		}
		b.seats, b.traits = m.appendSeats(b.seats[:0], elo), m.appendTraits(b.traits[:0])
		b.exec(`INSERT INTO matches VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`, t.matchID(m.Number),
			m.Seed, m.SeedSharedUntil, m.Ticks, m.Void, int64(m.Checksum), int64(m.Fingerprint), m.Repeat, string(b.seats), m.Variant, string(b.traits))
		b.exec(`INSERT INTO replays VALUES (?, ?, ?)`, t.matchID(m.Number), m.Replay, m.Journal)
		b.totals.add(m, t)
		b.tags.add(m)
		b.settleEarly()
	}
	b.writeTotals()
	b.tags.write(b.statements, t.ID)
	b.state.played += int64(len(matches))
	b.exec(`UPDATE tournaments SET played = ?1, planned = max(planned, ?1), settled = ?2, void = void + ?3, moves = moves + ?4 WHERE id = ?5`,
		b.state.played, b.settled, b.totals.void, b.totals.moves, t.ID)
	touch(b.statements, t.ID)
	return matches
}

func (b *batch) writeTotals() {
	b.totals.write(b.statements, b.tournament.ID)
	for entrant := range b.rated {
		b.exec(`REPLACE INTO running_ratings VALUES (?, ?, ?)`, b.tournament.ID, entrant, b.state.elo[entrant])
	}
}

// settleEarly settles the stored matches that are no longer behind a missing one.
func (b *batch) settleEarly() {
	for b.early[b.settled+1] {
		m := readMatch(b.statements, b.tournament, b.settled+1, false)
		if b.err != nil {
			return
		}
		b.seats = m.appendSeats(b.seats[:0], b.settle(&m))
		b.exec(`UPDATE matches SET seats = ?, repeat = ? WHERE id = ?`, string(b.seats), m.Repeat, b.tournament.matchID(m.Number))
	}
}

// settle takes the next match in planning order, and returns each seat's running Elo after it.
func (b *batch) settle(m *Match) []float64 {
	b.settled++
	m.Repeat = m.Void == "" && b.state.repeats.check(b.statements, m, b.tournament, &b.totals)
	b.stopped = b.stopped || b.follow != nil && b.err == nil && !b.follow(m)
	if m.Void != "" {
		return nil
	}

	running := b.state.elo
	b.elo, b.ranks = b.elo[:0], b.ranks[:0]
	for _, seat := range m.Seats {
		b.elo, b.ranks = append(b.elo, running[seat.Entrant]), append(b.ranks, seat.Rank)
	}
	rated := b.tournament.ratedSeats(m)
	// Going by changes lets an entrant fill more than one seat.
	for i, change := range rating.Changes(b.elo, b.ranks) {
		if rated(i) {
			running[m.Seats[i].Entrant] += change
		}
	}
	for i, seat := range m.Seats {
		b.elo[i], b.rated[seat.Entrant] = running[seat.Entrant], true
	}
	return b.elo
}
