package format

import (
	"cmp"
	"fmt"
	"maps"
	"math/bits"
	"slices"

	"github.com/botarena/botarena/rules"
)

// swiss seats bots with others on the same points, round after round.
type swiss struct {
	seriesQueue
	config Config
	rounds []swissRound
	// open counts the tables of this round that are not over.
	open int
	// records is indexed by entrant.
	records []swissRecord
}

type swissRound struct {
	tables []*series
	byes   []int
}

// swissRecord counts in half points against each opponent, like a series.
type swissRecord struct {
	points, matchPoints int64
	byes                int
	// took holds the half points taken from each opponent met, and met the number of meetings.
	took, met map[int]int64
}

func swissDefaults(c *Config, entrants, seats int) {
	gamesDefault(c, entrants, seats)
	c.Rounds = cmp.Or(c.Rounds, bits.Len(uint(max(entrants-1, 1))))
}

func newSwiss(config Config, field Field) (Format, error) {
	if err := cmp.Or(field.checkSize("a Swiss tournament"), rules.InRange("games", config.Games, 1, maxSeries)); err != nil {
		return nil, err
	}
	if opponents := len(field.seeds) - 1; config.Rounds < 1 || config.Rounds > opponents {
		return nil, rules.Invalid("rounds", "%d bots have enough opponents for 1 to %d rounds, not %d; use fewer rounds, or more bots",
			opponents+1, opponents, config.Rounds)
	}
	s := &swiss{seriesQueue: newSeriesQueue(field), config: config, records: make([]swissRecord, len(field.Names))}
	if s.Matches() > MaxMatches {
		return nil, rules.Invalid("games", "%d matches are over the limit of %d; use fewer games or rounds", s.Matches(), MaxMatches)
	}
	for _, bot := range field.seeds {
		s.records[bot] = swissRecord{took: map[int]int64{}, met: map[int]int64{}}
	}
	s.startRound()
	return s, nil
}

func (s *swiss) Matches() int64 {
	return int64(s.config.Rounds) * int64(len(s.seeds)/s.Seats) * int64(s.config.Games)
}

func (s *swiss) startRound() {
	places := s.ranking()
	record := func(i int) *swissRecord { return &s.records[places[i].entrant] }
	d := swissPairer{
		size: len(places), seats: s.Seats,
		points: func(i int) int64 { return record(i).points },
		byes:   func(i int) int { return record(i).byes },
		met:    func(i, j int) int64 { return record(i).met[places[j].entrant] },
	}
	entrants := func(indices []int) (bots []int) {
		for _, i := range indices {
			bots = append(bots, places[i].entrant)
		}
		return bots
	}
	tables, byes := d.pair()
	round := swissRound{byes: entrants(byes)}
	for _, indices := range tables {
		table := newSeries(entrants(indices))
		table.onPlayed = s.closeTable
		s.enqueue(table, s.config.Games)
		round.tables = append(round.tables, table)
	}
	s.rounds, s.open = append(s.rounds, round), len(tables)
}

// byeHalves is what a bye takes from each absent opponent: a win in a duel, and at a
// larger table, where winning is rarer, a draw.
func (s *swiss) byeHalves() int64 {
	if s.Seats == 2 {
		return 2
	}
	return 1
}

// closeTable scores a round once its last table is over.
func (s *swiss) closeTable() {
	s.open--
	if s.open > 0 {
		return
	}
	round := s.rounds[len(s.rounds)-1]
	for _, table := range round.tables {
		s.score(table)
	}
	for _, bot := range round.byes {
		record, halves := &s.records[bot], s.byeHalves()*int64(s.Seats-1)
		record.byes++
		record.points += halves
		record.matchPoints += halves * int64(s.config.Games)
		// For the tie-breaks, a bye's opponents have the bot's own points.
		record.took[bot] += halves
		record.met[bot] += int64(s.Seats - 1)
	}
	if len(s.rounds) < s.config.Rounds {
		s.startRound()
	}
}

func (s *swiss) score(table *series) {
	for i, bot := range table.bots {
		record := &s.records[bot]
		record.matchPoints += table.halves[i]
		for j, opponent := range table.bots {
			if j != i {
				halves := int64(1 + cmp.Compare(table.halves[i], table.halves[j]))
				record.points += halves
				record.took[opponent] += halves
				record.met[opponent]++
			}
		}
	}
}

func (s *swiss) ranking() []Place {
	places := s.places()
	for i := range places {
		place, record := &places[i], &s.records[places[i].entrant]
		var buchholz, berger int64
		for opponent, meetings := range record.met {
			buchholz += meetings * s.records[opponent].points
			berger += record.took[opponent] * s.records[opponent].points
		}
		place.Points, place.MatchPoints, place.Byes = s.points(record.points), s.points(record.matchPoints), record.byes
		place.Buchholz, place.SonnebornBerger = s.points(buchholz), s.points(berger)/2
	}
	rank(places, func(a, b Place) int {
		return cmp.Or(cmp.Compare(b.Points, a.Points), cmp.Compare(b.Buchholz, a.Buchholz),
			cmp.Compare(b.SonnebornBerger, a.SonnebornBerger), cmp.Compare(b.MatchPoints, a.MatchPoints))
	})
	return places
}

func (s *swiss) Status() string {
	if s.Done() {
		return ""
	}
	return fmt.Sprintf("round %d of %d", len(s.rounds), s.config.Rounds)
}

func (s *swiss) Describe(early []Result) []Stage {
	var stage Stage
	withEarly := s.preview(early)
	for i, played := range s.rounds {
		round := Round{Name: fmt.Sprintf("Round %d", i+1)}
		for _, table := range played.tables {
			shown := s.describeSeries(withEarly(table))
			shown.Done = withEarly(table).played == s.config.Games
			round.Tables = append(round.Tables, shown)
		}
		for _, bot := range played.byes {
			round.Byes = append(round.Byes, s.Names[bot])
		}
		slices.Sort(round.Byes)
		stage.Rounds = append(stage.Rounds, round)
	}
	stage.Places = s.liveRanking(withEarly)
	return []Stage{stage}
}

// liveRanking also counts the finished tables of a round that is still being played.
func (s *swiss) liveRanking(withEarly func(*series) *series) []Place {
	live := *s
	live.records = slices.Clone(s.records)
	for _, table := range s.rounds[len(s.rounds)-1].tables {
		if s.Done() || withEarly(table).played < s.config.Games {
			continue
		}
		for _, bot := range table.bots {
			record := &live.records[bot]
			record.took, record.met = maps.Clone(record.took), maps.Clone(record.met)
		}
		live.score(withEarly(table))
	}
	return live.ranking()
}
