package leaderboard

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/segmentio/encoding/json"
)

// Seat is how one bot fared in one match.
type Seat struct {
	// Entrant is an index in [Tournament.Entrants].
	Entrant int `json:"-"`
	// Bot is the entrant's name, filled on reading.
	Bot string `json:"bot"`
	// Rank is 1 for the best. Equal ranks are draws.
	Rank  int   `json:"rank"`
	Score int64 `json:"score"`
	// Fault is "", "timeout", "crash", "invalid" or "no-show".
	Fault   string `json:"fault"`
	Forfeit bool   `json:"forfeit,omitempty"`
	Moves   int    `json:"-"`
	Misses  int    `json:"-"`
	// Think is the time taken over all answers, and Slowest that over the slowest.
	Think   time.Duration `json:"-"`
	Slowest time.Duration `json:"-"`
	// Elo is the running Elo after the match, filled on reading. It is 0 in a void match,
	// and while an earlier match is still missing.
	Elo float64 `json:"-"`
	// Cause is the kind of the last event that happened to the bot, or [NoCause]. It is "" if events were not recorded.
	Cause string `json:"-"`
	// Metrics has the mean of each number that was reported for it, and is as private as its log.
	Metrics map[string]float64 `json:"-"`
}

// Match is one played match. Its JSON holds nothing that differs between two runs of deterministic bots.
type Match struct {
	// Number counts from 1 in planning order.
	Number int64 `json:"id"`
	Seed   int64 `json:"seed"`
	// SeedSharedUntil is the number of the last match with this seed.
	SeedSharedUntil int64  `json:"-"`
	Ticks           int    `json:"ticks"`
	Seats           []Seat `json:"seats"`
	// Variant is an index in its pool's Variants, and Choices is that variant's, filled on reading.
	Variant int               `json:"-"`
	Choices map[string]string `json:"options,omitempty"`
	// Void is the reason why the match has no result. A void match is not rated.
	Void     string `json:"void,omitempty"`
	Checksum uint64 `json:"-"`
	// Fingerprint is equal for matches with the same start, inputs and outcome, whoever
	// played them. Zero means unknown, and is never taken for a repeat.
	Fingerprint uint64 `json:"-"`
	// Repeat says that an earlier match of the tournament was the same, with the same bots.
	// It is filled once the match is settled.
	Repeat bool `json:"-"`
	// Replay and Journal are stored as they are.
	Replay  []byte `json:"-"`
	Journal []byte `json:"-"`
}

// matchSpan is the range of row ids that each tournament has for its matches. One
// integer key keeps a tournament's rows in order with no index beside them.
const matchSpan = 10_000_000_000

func (t *Tournament) matchID(number int64) int64 { return t.ID*matchSpan + number }

// Results returns the values that [Filter.Result] can have. Their positions are stored.
func Results() []string { return []string{"win", "draw", "loss", "void"} }

// faultNames returns the values of [Seat.Fault]. Their positions are stored.
func faultNames() []string { return []string{"", "timeout", "crash", "invalid", "no-show"} }

// Result returns "win" for sole first place, "draw" for shared first place, "loss" or "void".
func (m *Match) Result(seat int) string {
	if m.Void != "" {
		return "void"
	}
	result := "win"
	for other := range m.Seats {
		switch {
		case m.Seats[other].Rank < m.Seats[seat].Rank:
			return "loss"
		case m.Seats[other].Rank == m.Seats[seat].Rank && other != seat:
			result = "draw"
		}
	}
	return result
}

// check refuses a match that cannot belong to the tournament.
func (m *Match) check(t *Tournament) error {
	if m.Number < 1 || m.Number >= matchSpan {
		return fmt.Errorf("match number %d is not between 1 and %d", m.Number, int64(matchSpan-1))
	}
	if err := m.findChoices(t); err != nil {
		return err
	}
	if players := t.Pool.Variant(m.Variant).Players; len(m.Seats) > players || len(m.Seats) < players && m.Void == "" {
		return fmt.Errorf("match %d has %d seats, not %d", m.Number, len(m.Seats), players)
	}
	for _, seat := range m.Seats {
		if seat.Entrant < 0 || seat.Entrant >= len(t.Entrants) {
			return fmt.Errorf("match %d seats entrant %d, but there are %d", m.Number, seat.Entrant, len(t.Entrants))
		}
		if !slices.Contains(faultNames(), seat.Fault) {
			return fmt.Errorf("match %d has the unknown fault %q", m.Number, seat.Fault)
		}
	}
	return nil
}

// storedSeat is one item of the column matches.seats, in the order that the view
// "results" reads. One row for a match is several times cheaper than one for each seat.
type storedSeat [11]int64

// appendSeats encodes the seats with their running Elo, which may be nil.
func (m *Match) appendSeats(dst []byte, elo []float64) []byte {
	dst = append(dst, '[')
	for i := range m.Seats {
		seat := &m.Seats[i]
		var forfeit, hundredths int64
		if seat.Forfeit {
			forfeit = 1
		}
		if elo != nil {
			hundredths = int64(math.Round(100 * elo[i]))
		}
		if i > 0 {
			dst = append(dst, ',')
		}
		separator := byte('[')
		for _, value := range (storedSeat{
			int64(seat.Entrant), int64(slices.Index(Results(), m.Result(i))), int64(seat.Rank), seat.Score,
			int64(slices.Index(faultNames(), seat.Fault)), forfeit, int64(seat.Moves), int64(seat.Misses),
			int64(seat.Think), int64(seat.Slowest), hundredths,
		}) {
			dst = strconv.AppendInt(append(dst, separator), value, 10)
			separator = ','
		}
		dst = append(dst, ']')
	}
	return append(dst, ']')
}

func (m *Match) decodeSeats(data []byte) error {
	var stored []storedSeat
	if err := json.Unmarshal(data, &stored); err != nil {
		return fmt.Errorf("match %d is damaged: %w", m.Number, err)
	}
	m.Seats = make([]Seat, len(stored))
	for i, s := range stored {
		if uint64(s[4]) >= uint64(len(faultNames())) {
			return fmt.Errorf("match %d is damaged: seat %d has an unknown fault", m.Number, i)
		}
		m.Seats[i] = Seat{
			Entrant: int(s[0]), Rank: int(s[2]), Score: s[3],
			Fault: faultNames()[s[4]], Forfeit: s[5] != 0, Moves: int(s[6]), Misses: int(s[7]),
			Think: time.Duration(s[8]), Slowest: time.Duration(s[9]), Elo: float64(s[10]) / 100,
		}
	}
	return nil
}

// readMatch reads one stored match. Its absence is the error sql.ErrNoRows.
func readMatch(s *statements, t *Tournament, number int64, withReplay bool) Match {
	m := Match{Number: number}
	id := []any{t.matchID(number)}
	var checksum, fingerprint int64
	var seats []byte
	var traits string
	s.get(`SELECT seed, seed_shared_until, ticks, void, checksum, fingerprint, repeat, seats, variant, traits FROM matches WHERE id = ?`,
		id, &m.Seed, &m.SeedSharedUntil, &m.Ticks, &m.Void, &checksum, &fingerprint, &m.Repeat, &seats, &m.Variant, &traits)
	m.Checksum, m.Fingerprint = uint64(checksum), uint64(fingerprint)
	if withReplay {
		s.get(`SELECT replay, journal FROM replays WHERE id = ?`, id, &m.Replay, &m.Journal)
	}
	if s.err == nil {
		s.err = errors.Join(m.decodeSeats(seats), m.findChoices(t))
		m.decodeTraits(traits)
	}
	for i := range m.Seats {
		m.Seats[i].Bot = entrantName(s, t, m.Seats[i].Entrant)
	}
	return m
}

// entrantName also finds a bot that has entered a ladder since t was read.
func entrantName(s *statements, t *Tournament, entrant int) (name string) {
	if entrant >= 0 && entrant < len(t.Entrants) {
		return t.Entrants[entrant].Name
	}
	s.get(`SELECT b.name FROM entrants e JOIN bots b ON b.id = e.bot WHERE e.tournament = ? AND e.entrant = ?`, []any{t.ID, entrant}, &name)
	s.ifNoRow(fmt.Errorf("a match is damaged: it has the unknown bot %d", entrant))
	return name
}
