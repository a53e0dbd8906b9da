package traits_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/botarena/botarena/internal/traits"
	"github.com/botarena/botarena/leaderboard"
)

const maps = 6

// world is a tournament of duels on several maps, in which nothing but Elo matters unless a field says so.
type world struct {
	elo       []float64
	rotations int
	// luck is the chance that a rotation's second match ends as its first did, for the same bot and by the same cause.
	luck float64
	// skewed has each bot meet the strongest mostly on map 0.
	skewed bool
	// handicap is the Elo that bot 0 lacks on map 2, and walls how much more often it dies by one.
	handicap, walls float64
}

// notes returns every note of every bot.
func (w world) notes(seed uint64) (notes []string) {
	random := rand.New(rand.NewPCG(seed, 1))
	t := &leaderboard.Tournament{Pool: leaderboard.Pool{Players: 2}}
	for i := range maps {
		t.Pool.Variants = append(t.Pool.Variants, leaderboard.Variant{Players: 2, Choices: map[string]string{"map": fmt.Sprint(i)}})
	}
	var rows []leaderboard.Row
	for i, elo := range w.elo {
		t.Entrants, rows = append(t.Entrants, leaderboard.Entrant{Name: fmt.Sprint(i)}), append(rows, leaderboard.Row{Name: fmt.Sprint(i), Elo: elo, Group: 1})
	}
	sample := traits.NewSample(t, rows)
	for rotation := range w.rotations {
		bots, variant := random.Perm(len(w.elo))[:2], random.IntN(maps)
		if w.skewed && slices.Contains(bots, len(w.elo)-1) && random.Float64() < 0.8 {
			variant = 0
		}
		strength := func(bot int) float64 {
			if bot == 0 && variant == 2 {
				return w.elo[0] - w.handicap
			}
			return w.elo[bot]
		}
		loser, cause := 0, ""
		for game := range 2 {
			if game == 0 || random.Float64() >= w.luck {
				loser, cause = bots[0], []string{"wall", "trail", "trail", "head-on"}[random.IntN(4)]
				if random.Float64() < 1/(1+math.Pow(10, (strength(bots[1])-strength(bots[0]))/400)) {
					loser = bots[1]
				}
				if loser == 0 && random.Float64() < w.walls {
					cause = "wall"
				}
			}
			m := leaderboard.Match{SeedSharedUntil: int64(2*rotation + 2), Variant: variant, Fingerprint: 1}
			for seat := range 2 {
				s := leaderboard.Seat{Entrant: bots[(seat+game)%2], Rank: 1, Cause: leaderboard.NoCause, Metrics: map[string]float64{"depth": random.Float64()}}
				if s.Entrant == loser {
					s.Rank, s.Cause = 2, cause
				}
				m.Seats = append(m.Seats, s)
			}
			sample.Add(&m)
		}
	}
	for bot := range w.elo {
		for _, split := range sample.Splits(bot) {
			for _, row := range split.Rows {
				if row.Note != "" {
					notes = append(notes, fmt.Sprintf("%d %s=%s %s", bot, split.Trait, row.Value, row.Note))
				}
			}
		}
	}
	return notes
}

func TestChanceIsPointedOutInUnderOneTournamentInTwenty(t *testing.T) {
	const tournaments = 400
	for name, w := range map[string]world{
		"twins":                    {elo: []float64{0, 0}, rotations: 300},
		"twins, few matches":       {elo: []float64{0, 0}, rotations: 12},
		"twins, lucky seeds":       {elo: []float64{0, 0}, rotations: 300, luck: 1},
		"a far stronger bot":       {elo: []float64{0, 550}, rotations: 100, luck: 0.5},
		"a strong bot on one map":  {elo: []float64{0, 0, 100, 500}, rotations: 500, skewed: true},
		"many bots that meet once": {elo: make([]float64, 20), rotations: 200, luck: 0.5},
	} {
		alarms := 0
		for seed := range uint64(tournaments) {
			alarms += min(len(w.notes(seed)), 1)
		}
		t.Logf("%s: a note in %d of %d tournaments", name, alarms, tournaments)
		if alarms > tournaments/20 {
			t.Errorf("%s: that is over 1 in 20", name)
		}
	}
}

func TestAPlantedWeaknessIsFound(t *testing.T) {
	for want, w := range map[string]world{
		"0 map=2 weaker":          {elo: []float64{0, 0}, rotations: 600, handicap: 150},
		"0 cause=wall more often": {elo: []float64{0, 0, 100}, rotations: 600, walls: 0.3},
	} {
		found := 0
		for seed := range uint64(100) {
			if slices.Contains(w.notes(seed), want) {
				found++
			}
		}
		t.Logf("%s: found in %d of 100 tournaments", want, found)
		if found < 90 {
			t.Errorf("%s: that is too few", want)
		}
	}
}
