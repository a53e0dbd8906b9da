package main

import (
	"log"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/combin"

	"github.com/botarena/botarena/leaderboard/rating"
	"github.com/botarena/botarena/runner/format"
)

// setting is a kind of world: its strengths are normal, with the spread as their deviation in Elo.
type setting struct {
	bots, seats int
	spread      float64
}

// world plays matches between bots of known strength.
type world struct {
	setting
	random *rand.Rand
	// elo has the fit's mean, and pace is the same on the scale of odds.
	elo, pace []float64
	// draws is the share of matches in which all seats tie.
	draws float64

	totals rating.Totals
	played int64
	// finish and ranks are scratch space.
	finish []float64
	ranks  []int
}

// world returns the same strengths for the same study, setting and number.
func (s study) world(at setting, number int) *world {
	random := rand.New(rand.NewPCG(s.seed<<32|uint64(number), uint64(at.bots<<32|at.seats<<16|int(at.spread))))
	w := &world{setting: at, random: random, finish: make([]float64, at.seats), ranks: make([]int, at.seats)}
	elo := make([]float64, at.bots)
	for bot := range elo {
		elo[bot] = at.spread * random.NormFloat64()
	}
	w.setElo(elo)
	return w
}

func (w *world) setElo(elo []float64) {
	floats.AddConst(rating.Mean-floats.Sum(elo)/float64(len(elo)), elo)
	w.elo, w.pace = elo, nil
	for _, value := range elo {
		w.pace = append(w.pace, math.Pow(10, value/400))
	}
}

// play runs a race of exponential times, which gives every two seats Elo's odds.
func (w *world) play(bots []int) []int {
	drawn := w.draws > 0 && w.random.Float64() < w.draws
	for seat, bot := range bots {
		w.finish[seat], w.ranks[seat] = w.random.ExpFloat64()/w.pace[bot], 1
		for other := 0; other < seat && !drawn; other++ {
			if w.finish[other] < w.finish[seat] {
				w.ranks[seat]++
			} else {
				w.ranks[other]++
			}
		}
	}
	w.played++
	w.totals.Add(bots, w.ranks, false)
	return w.ranks
}

func (w *world) fit() *rating.Ratings {
	return rating.Fit(w.bots, w.totals.Pairs, rating.Options{Seats: w.seats, FirstSeatIsA: true})
}

// schedule plays on in a world until it has had so many matches, or its format is done.
type schedule func(until int64)

// follow schedules a world by a real format.
func (w *world) follow(config format.Config) (schedule, format.Format) {
	names := make([]string, w.bots)
	for bot := range names {
		names[bot] = strconv.Itoa(bot)
	}
	plan, err := format.New(config, format.Field{Names: names, Seats: w.seats, Seed: w.random.Uint64()})
	if err != nil {
		log.Fatal(err)
	}
	planner := format.NewPlanner(plan)
	if ladder, ok := plan.(*format.Ladder); ok {
		members := make([]format.Member, w.bots)
		for bot := range members {
			members[bot] = format.Member{Entrant: bot, Name: names[bot]}
		}
		ladder.Set(members, nil, false)
		ladder.End(format.WhenSettled)
		planner.Fill()
	}
	return func(until int64) {
		for w.played < until && !planner.Done() {
			next, _ := planner.Pairing(w.played + 1)
			planner.Record(format.Outcome{Ranks: w.play(next.Seats)})
		}
	}, plan
}

func adaptive(keys format.AdaptiveConfig, budget int) format.Config {
	return format.Config{Kind: "adaptive", AdaptiveConfig: keys, Budget: budget}
}

// everyTable returns the tables of a round robin in random order. In its own order, a
// round robin that is cut short would be uneven, and so too easy to beat.
func (s study) everyTable(at setting) [][]int {
	random := rand.New(rand.NewPCG(s.seed, 0))
	tables := combin.Combinations(at.bots, at.seats)
	random.Shuffle(len(tables), func(i, j int) { tables[i], tables[j] = tables[j], tables[i] })
	return tables
}

// cycle schedules a world by a list of tables, one match at a time.
func (w *world) cycle(tables [][]int) schedule {
	return func(until int64) {
		for w.played < until {
			w.play(tables[w.played%int64(len(tables))])
		}
	}
}

// covered returns the share of the rated bots whose interval holds their true strength. Like
// a rating, that is measured from the mean of the bot's group.
func (w *world) covered(fit *rating.Ratings) float64 {
	sums, sizes := make([]float64, fit.Groups+1), make([]float64, fit.Groups+1)
	for bot, r := range fit.Bots {
		sums[r.Group] += w.elo[bot]
		sizes[r.Group]++
	}
	var covered float64
	for bot, r := range fit.Bots {
		truth := rating.Mean + w.elo[bot] - sums[r.Group]/sizes[r.Group]
		if r.Group != 0 && r.Low <= truth && truth <= r.High {
			covered++
		}
	}
	return covered / floats.Sum(sizes[1:])
}

// misordered returns the share of pairs that a fit has the wrong way round by more than
// a margin. Without one, that is (1 − Kendall's tau) / 2.
func (w *world) misordered(fit *rating.Ratings, margin float64) float64 {
	var wrong float64
	for a := range w.elo {
		for b := range w.elo {
			if w.elo[a] > w.elo[b]+margin && fit.Bots[a].Elo <= fit.Bots[b].Elo {
				wrong++
			}
		}
	}
	return wrong / float64(w.bots*(w.bots-1)/2)
}

// wrongChampion returns 1 if a fit's leader is weaker than the best by more than a margin.
func (w *world) wrongChampion(fit *rating.Ratings, margin float64) float64 {
	leader := 0
	for bot := range fit.Bots {
		if fit.Bots[bot].Elo > fit.Bots[leader].Elo {
			leader = bot
		}
	}
	if w.elo[leader]+margin < slices.Max(w.elo) {
		return 1
	}
	return 0
}
