package rating_test

import (
	"math"
	"slices"
	"testing"

	"github.com/botarena/botarena/leaderboard/rating"
)

func TestUnbeatenBotStaysFiniteAndIsFlagged(t *testing.T) {
	var last float64
	for _, games := range []int64{1, 20, 1000, 1e6} {
		bots := rating.Fit(3, []rating.Pair{{A: 0, B: 1, Wins: games}, {A: 2, B: 1, Losses: games}}, rating.Options{}).Bots
		if top := bots[0]; !(top.Elo > max(last, rating.Mean) && top.High < 20000) || !top.Unbeaten || top.Winless {
			t.Errorf("after %d wins: %+v", games, top)
		}
		if bots[1].Unbeaten || bots[1].Winless || !bots[2].Winless {
			t.Errorf("after %d games the others are %+v", games, bots[1:])
		}
		last = bots[0].Elo
	}
}

func TestCleanSweepsBoundTheGapFromOneSide(t *testing.T) {
	bots := rating.Fit(3, []rating.Pair{{A: 0, B: 1, Wins: 40}, {A: 0, B: 2, Wins: 40}, {A: 1, B: 2, Wins: 40}}, rating.Options{}).Bots
	// A lead of 420 Elo wins 40 games in a row one time in 30.
	if top, bottom := bots[0], bots[2]; top.Low < 1850 || top.Low > 2000 || top.High < 3000 || bottom.High > 1150 {
		t.Errorf("got %+v", bots)
	}
}

func TestAChainOfVersionsKeepsItsGains(t *testing.T) {
	for _, bots := range []int{20, 40, 100, 300} {
		w := newWorld(1, bots, 0)
		w.chain(50, 100)
		if newest, want := w.fit(2).Bots[bots-1], w.elo[bots-1]; newest.Low > want || newest.High < want || newest.Elo < (rating.Mean+want)/2 {
			t.Errorf("the last of %d versions is worth %.0f, and got %+v", bots, want, newest)
		}
	}
}

func TestAChainIsFoundWhereverANewcomerIsListed(t *testing.T) {
	const versions = 12
	newest := func(newcomer, first int) float64 {
		pairs := []rating.Pair{{A: newcomer, B: first, Wins: 1, Losses: 1}}
		for bot := first + 1; bot < first+versions; bot++ {
			pairs = append(pairs, rating.Pair{A: bot, B: bot - 1, Wins: 11, Losses: 9})
		}
		return rating.Fit(versions+1, pairs, rating.Options{}).Bots[first+versions-1].Elo
	}
	if before, after := newest(0, 1), newest(versions, 0); math.Abs(before-after) > 0.1 {
		t.Errorf("the newest version has %.0f if the newcomer is listed first, and %.0f if last", before, after)
	}
}

func TestGroupsThatNeverMetAreToldApart(t *testing.T) {
	pairs := []rating.Pair{{A: 0, B: 3, Wins: 600, Losses: 400}, {A: 1, B: 4, Wins: 900, Losses: 100}}
	fit := rating.Fit(5, pairs, rating.Options{})
	for i, want := range []int{1, 2, 0, 1, 2} {
		if fit.Bots[i].Group != want || fit.Groups != 2 {
			t.Errorf("bot %d is in group %d of %d, want %d of 2", i, fit.Bots[i].Group, fit.Groups, want)
		}
	}
	if idle := fit.Bots[2]; idle.Elo != rating.Mean || width(idle) < 1000 {
		t.Errorf("a bot with no games got %+v", idle)
	}
	if width(fit.Bots[0]) > 25 {
		t.Errorf("strangers widened an interval to %+v", fit.Bots[0])
	}
}

func TestSeatAdvantageIsFittedEvenWithFixedSeats(t *testing.T) {
	w := newWorld(1, 8, 0)
	w.firstSeat = 100
	for b := range 8 {
		for a := range b {
			w.duel(a, b, 1000)
		}
	}
	fit, blind := w.fit(2), rating.Fit(8, w.pairs, rating.Options{Plain: true})
	if math.Abs(fit.FirstSeat-100) > 15 {
		t.Errorf("the seat is worth %.0f, want 100", fit.FirstSeat)
	}
	spread := func(r *rating.Ratings) float64 { return math.Abs(r.Bots[0].Elo - r.Bots[7].Elo) }
	if spread(fit) > 30 || spread(blind) < 150 {
		t.Errorf("equal bots spread over %.0f Elo, and %.0f without the seat term", spread(fit), spread(blind))
	}
}

// copies plays a deterministic bot against itself: each seed gives one game, twice.
func copies(seed uint64, firstSeat float64) *rating.Ratings {
	w := newWorld(seed, 2, 0)
	w.firstSeat = firstSeat
	w.duel(0, 1, 500)
	swapped := w.pairs[0]
	swapped.A, swapped.B = 1, 0
	w.pairs = append(w.pairs, swapped)
	return w.fit(2)
}

func TestSeatAdvantageIsReportedOnlyWhenClear(t *testing.T) {
	const trials = 500
	var alarms, found int
	for seed := range uint64(trials) {
		if copies(seed, 0).FirstSeat != 0 {
			alarms++
		}
		if copies(seed, -80).FirstSeat < 0 {
			found++
		}
	}
	if alarms > trials/50 || found < trials*95/100 {
		t.Errorf("of %d: %d false alarms, and a real advantage found %d times", trials, alarms, found)
	}
}

func TestUnevenSeatsAmongMany(t *testing.T) {
	seats := func(matches float64, shares ...float64) (totals []rating.SeatTotal) {
		for _, share := range shares {
			totals = append(totals, rating.SeatTotal{Matches: matches, Points: matches * share})
		}
		return totals
	}
	uneven := [][]rating.SeatTotal{seats(500, 0.6, 0.6, 0.9, 0.7), seats(500, 0.2, 0.2, 0.5, 0.3)}
	if !rating.UnevenSeats(uneven, 1) {
		t.Error("a clear advantage was missed")
	}
	if rating.UnevenSeats(uneven, 0.01) {
		t.Error("repeats of ten matches were taken for evidence")
	}
	if rating.UnevenSeats([][]rating.SeatTotal{seats(500, 0.48, 0.52, 0.51, 0.49)}, 1) {
		t.Error("noise was reported")
	}
	if rating.UnevenSeats([][]rating.SeatTotal{
		{{Matches: 1000, Points: 900}, {}, {}}, {{}, {Matches: 1000, Points: 500}, {}}, {{}, {}, {Matches: 1000, Points: 100}},
	}, 1) {
		t.Error("strong bots were taken for good seats")
	}
}

func TestRepeatsAddNoCertainty(t *testing.T) {
	once := rating.Fit(2, []rating.Pair{{A: 0, B: 1, Wins: 7, Losses: 3}}, rating.Options{}).Bots[0]
	often := rating.Fit(2, []rating.Pair{{A: 0, B: 1, Wins: 140, Losses: 60, Repeats: 190}}, rating.Options{}).Bots[0]
	if math.Abs(once.Low-often.Low)+math.Abs(once.High-often.High) > 1e-6 || often.Low > rating.Mean {
		t.Errorf("ten games give %+v, and the same twenty times %+v", once, often)
	}
}

func TestDrawsNarrowTheInterval(t *testing.T) {
	decisive := rating.Fit(2, []rating.Pair{{A: 0, B: 1, Wins: 400, Losses: 400}}, rating.Options{}).Bots[0]
	drawn := rating.Fit(2, []rating.Pair{{A: 0, B: 1, Wins: 100, Draws: 600, Losses: 100}}, rating.Options{}).Bots[0]
	if ratio := width(drawn) / width(decisive); math.Abs(ratio-0.5) > 0.01 {
		t.Errorf("drawing three games in four scaled the interval by %.3f, want 0.5", ratio)
	}
}

func TestDrawsWithATwinSayNothingAboutAThirdBot(t *testing.T) {
	pairs := []rating.Pair{{A: 0, B: 1, Draws: 10000}, {A: 1, B: 2, Wins: 10, Losses: 10}}
	if twin := rating.Fit(3, pairs, rating.Options{}).Bots[0]; width(twin) < 80 {
		t.Errorf("twenty games with the third bot gave %+v", twin)
	}
}

func TestCyclesAreMeasured(t *testing.T) {
	for _, size := range []float64{0, 100} {
		w := newWorld(1, 24, 200)
		w.addCycles(size)
		w.roundRobin(200)
		if got := w.fit(2).Cycle; math.Abs(got-size) > 15 {
			t.Errorf("cycles of %v Elo were measured as %.0f", size, got)
		}
	}
}

func TestOrderMovesRunningEloButNotTheFit(t *testing.T) {
	w := newWorld(1, 8, 200)
	for range 10 {
		for b := range 8 {
			for a := range b {
				w.duel(a, b, 1)
				w.duel(b, a, 1)
			}
		}
	}
	var running, fitted []float64
	for range 50 {
		w.Shuffle(len(w.pairs), func(i, j int) { w.pairs[i], w.pairs[j] = w.pairs[j], w.pairs[i] })
		elo := make([]float64, 8)
		for _, p := range w.pairs {
			changes := rating.Changes([]float64{elo[p.A], elo[p.B]}, []int{1 + int(p.Losses), 1 + int(p.Wins)})
			elo[p.A] += changes[0]
			elo[p.B] += changes[1]
		}
		running, fitted = append(running, elo[0]), append(fitted, w.fit(2).Bots[0].Elo)
	}
	spread := func(elo []float64) float64 { return slices.Max(elo) - slices.Min(elo) }
	if spread(running) < 80 || spread(fitted) > 1e-6 {
		t.Errorf("shuffling spread the running Elo over %.0f points, and the fit over %g", spread(running), spread(fitted))
	}
}

func TestTiesAreNotBrokenBySeatOrder(t *testing.T) {
	var totals rating.Totals
	for match := range 100 {
		totals.Add([]int{0, 1, 2}, [][]int{{1, 1, 3}, {2, 2, 1}}[match%2], false)
	}
	if bots := rating.Fit(3, totals.Pairs, rating.Options{Seats: 3, FirstSeatIsA: true}).Bots; math.Abs(bots[0].Elo-bots[1].Elo) > 1e-6 {
		t.Errorf("bots that always tie got %+v", bots[:2])
	}
}

func TestRockPaperScissorsGetsWideIntervals(t *testing.T) {
	for bots := 3; bots <= 5; bots++ {
		var pairs []rating.Pair
		for bot := range bots {
			pairs = append(pairs, rating.Pair{A: bot, B: (bot + 1) % bots, Wins: 900, Losses: 100})
		}
		// Each bot is 382 Elo better than one opponent and as much worse than another. The intervals must allow both.
		if fit := rating.Fit(bots, pairs, rating.Options{}); fit.Cycle < 300 || width(fit.Bots[0]) < 382 {
			t.Errorf("%d bots have cycles of %.0f Elo, and the first is %+v", bots, fit.Cycle, fit.Bots[0])
		}
	}
}

func TestChanceIsNotTakenForACycleAmongFewBots(t *testing.T) {
	const trials = 600
	var alarms int
	for seed := range uint64(trials) {
		w := newWorld(seed, 3+int(seed%3), 300)
		w.roundRobin([]int{4, 200}[seed%2])
		if w.fit(2).Cycle > 0 {
			alarms++
		}
	}
	if alarms > trials/50 {
		t.Errorf("%d false alarms in %d", alarms, trials)
	}
}

func TestSweepsAtItsEndsDoNotFlattenAChain(t *testing.T) {
	const versions = 40
	pairs := []rating.Pair{{A: versions, B: versions - 1, Wins: 2}, {A: 0, B: versions + 1, Wins: 20}}
	for bot := 1; bot < versions; bot++ {
		pairs = append(pairs, rating.Pair{A: bot, B: bot - 1, Wins: 11, Losses: 9})
	}
	bots := rating.Fit(versions+2, pairs, rating.Options{}).Bots
	gain, want := bots[versions-1].Elo-bots[0].Elo, (versions-1)*400*math.Log10(11.0/9)
	if lead := bots[versions].Elo - bots[versions-1].Elo; math.Abs(gain/want-1) > 0.25 || lead < 0 || lead > 600 {
		t.Errorf("the chain gains %.0f Elo of %.0f, and two wins lead by %.0f", gain, want, lead)
	}
}

// A prior that has not settled is far too wide or far too narrow, and then the ratings are no better than none.
func TestThePriorOfALargeKnockoutSettles(t *testing.T) {
	const bots, spread = 2000, 300
	for seed := range uint64(4) {
		w := newWorld(seed, bots, spread)
		for bot := 1; bot < bots; bot++ {
			w.duel(bot, bot&(bot-1), 6)
		}
		var squares, covered float64
		for i, r := range w.fit(2).Bots {
			squares += (r.Elo - w.elo[i]) * (r.Elo - w.elo[i])
			if r.Low <= w.elo[i] && w.elo[i] <= r.High {
				covered++
			}
		}
		if miss := math.Sqrt(squares / bots); miss > 0.75*spread || covered < 0.93*bots {
			t.Errorf("seed %d: ratings miss by %.0f Elo, and %.0f of %d intervals hold the truth", seed, miss, covered, bots)
		}
	}
}
