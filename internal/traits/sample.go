package traits

import (
	"cmp"
	"slices"

	"github.com/botarena/botarena/internal/repeats"
	"github.com/botarena/botarena/leaderboard"
)

// maxNames is the most metrics, and the most causes, that are told apart in one sample.
const maxNames = 64

// Sample holds matches in a form that is small enough for millions.
type Sample struct {
	tournament *leaderboard.Tournament
	// elo is by entrant, and lacks those that are not rated.
	elo     map[int32]float64
	matches []match
	seats   []seat
	causes  []string
	// places lists the seats that each entrant has had, and metrics what was reported for it in them.
	places  map[int32]*[]place
	metrics map[int32]map[string]*[]reading
	guesser repeats.Guesser
}

type match struct {
	// rotation is shared by the matches with one seed, whose results may go together.
	rotation int64
	// first is the index of its first seat.
	first          int32
	seats, variant int16
	repeat         bool
}

type seat struct {
	entrant int32
	rank    int16
	// cause is an index in causes, or -1.
	cause int16
}

type place struct{ match, seat int32 }

// reading is the value of a metric in one of its entrant's places.
type reading struct {
	place int
	value float64
}

// NewSample returns an empty sample of a tournament with these standings.
func NewSample(t *leaderboard.Tournament, standings []leaderboard.Row) *Sample {
	s := &Sample{tournament: t, elo: map[int32]float64{}, places: map[int32]*[]place{}, metrics: map[int32]map[string]*[]reading{}}
	entrants := map[[2]string]int{}
	for i, e := range t.Entrants {
		entrants[[2]string{e.Name, e.Version}] = i
	}
	for i := range standings {
		if entrant, found := entrants[[2]string{standings[i].Name, standings[i].Version}]; found && standings[i].Rated() {
			s.elo[int32(entrant)] = standings[i].Elo
		}
	}
	return s
}

// Add takes a match that is not void. Those of one rotation must come together.
func (s *Sample) Add(m *leaderboard.Match) {
	added := match{rotation: m.SeedSharedUntil, first: int32(len(s.seats)), seats: int16(len(m.Seats)), variant: int16(m.Variant), repeat: m.Repeat}
	if m.Fingerprint == 0 && !s.guesser.Varied() {
		added.repeat = s.guessRepeat(m)
	}
	for i := range m.Seats {
		entrant := int32(m.Seats[i].Entrant)
		s.seats = append(s.seats, seat{entrant, int16(m.Seats[i].Rank), s.causeIndex(m.LostBy(i))})
		places := s.places[entrant]
		if places == nil {
			places = new([]place)
			s.places[entrant], s.metrics[entrant] = places, map[string]*[]reading{}
		}
		for name, value := range m.Seats[i].Metrics {
			own := s.metrics[entrant]
			if own[name] == nil && len(own) < maxNames {
				own[name] = new([]reading)
			}
			if readings := own[name]; readings != nil {
				*readings = append(*readings, reading{len(*places), value})
			}
		}
		*places = append(*places, place{int32(len(s.matches)), int32(i)})
	}
	s.matches = append(s.matches, added)
}

// guessRepeat is for a referee's match, whose moves are unknown.
func (s *Sample) guessRepeat(m *leaderboard.Match) bool {
	var bots, ranks []int
	var scores []int64
	for _, seat := range m.Seats {
		bots, ranks, scores = append(bots, seat.Entrant), append(ranks, seat.Rank), append(scores, seat.Score)
	}
	return s.guesser.Add(bots, ranks, scores)
}

func (s *Sample) causeIndex(cause string) int16 {
	i := slices.Index(s.causes, cause)
	if i < 0 && cause != "" && len(s.causes) < maxNames {
		i, s.causes = len(s.causes), append(s.causes, cause)
	}
	return int16(i)
}

// table returns the seats of a place's match, and the place's own.
func (s *Sample) table(p place) (all []seat, own seat) {
	m := &s.matches[p.match]
	all = s.seats[m.first : m.first+int32(m.seats)]
	return all, all[p.seat]
}

// against returns the points that one seat took from another.
func against(own, other seat) float64 { return float64(1+cmp.Compare(other.rank, own.rank)) / 2 }

// againstBest returns the points that a place took from the best of the other seats.
func againstBest(all []seat, own int32) float64 {
	least := 1.0
	for i, other := range all {
		if int32(i) != own {
			least = min(least, against(all[own], other))
		}
	}
	return least
}
