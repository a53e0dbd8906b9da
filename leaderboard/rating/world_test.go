package rating_test

import (
	"math"
	"math/rand/v2"

	"github.com/botarena/botarena/leaderboard/rating"
)

// world plays matches between bots of known strength.
type world struct {
	*rand.Rand
	elo []float64
	// firstSeat is worth this much Elo, and level bots draw this share of their duels.
	firstSeat, draws float64
	// twist is added to the gap of a pair, lower number first.
	twist map[[2]int]float64
	pairs []rating.Pair
}

func newWorld(seed uint64, bots int, spread float64) *world {
	w := &world{Rand: rand.New(rand.NewPCG(seed, 1)), elo: make([]float64, bots), twist: map[[2]int]float64{}}
	var mean float64
	for i := range w.elo {
		w.elo[i] = spread * w.NormFloat64()
		mean += w.elo[i] / float64(bots)
	}
	for i := range w.elo {
		w.elo[i] += rating.Mean - mean
	}
	return w
}

func (w *world) addCycles(size float64) {
	for b := range w.elo {
		for a := range b {
			w.twist[[2]int{a, b}] = size * w.NormFloat64()
		}
	}
}

// duel plays games with a in the first seat.
func (w *world) duel(a, b, games int) {
	p := rating.Expected(w.elo[a] - w.elo[b] + w.firstSeat + w.twist[[2]int{a, b}] - w.twist[[2]int{b, a}])
	draw := w.draws * 2 * min(p, 1-p)
	pair := rating.Pair{A: a, B: b}
	for range games {
		switch x := w.Float64(); {
		case x < draw:
			pair.Draws++
		case x < p+draw/2:
			pair.Wins++
		default:
			pair.Losses++
		}
	}
	w.pairs = append(w.pairs, pair)
}

// roundRobin plays games for each pair, half in each seating.
func (w *world) roundRobin(games int) {
	for b := range w.elo {
		for a := range b {
			w.duel(a, b, games/2)
			w.duel(b, a, games/2)
		}
	}
}

// chain makes each bot a version that gains on the one before, and meets no other.
func (w *world) chain(gain float64, games int) {
	for bot := range w.elo {
		w.elo[bot] += gain * (float64(bot) - float64(len(w.elo)-1)/2)
	}
	for bot := range len(w.elo) - 1 {
		w.duel(bot, bot+1, games/2)
		w.duel(bot+1, bot, games/2)
	}
}

// meetSome is a round robin of pairs drawn so that a bot has about so many opponents.
func (w *world) meetSome(opponents, games int) {
	for b := range w.elo {
		for a := range b {
			if w.IntN(len(w.elo)-1) < opponents {
				w.duel(a, b, games/2)
				w.duel(b, a, games/2)
			}
		}
	}
}

// melee plays matches between bots drawn at random. Gumbel noise gives each pair Elo's odds.
func (w *world) melee(seats, matches int) {
	form := make([]float64, seats)
	for range matches {
		bots := w.Perm(len(w.elo))[:seats]
		for i, bot := range bots {
			form[i] = w.elo[bot] - 400*math.Log10(w.ExpFloat64())
			for j := range i {
				pair := rating.Pair{A: bots[j], B: bot, Wins: 1}
				if form[i] > form[j] {
					pair.Wins, pair.Losses = 0, 1
				}
				w.pairs = append(w.pairs, pair)
			}
		}
	}
}

func (w *world) fit(seats int) *rating.Ratings {
	return rating.Fit(len(w.elo), w.pairs, rating.Options{Seats: seats, FirstSeatIsA: true})
}

func width(r rating.Rating) float64 { return r.High - r.Low }
