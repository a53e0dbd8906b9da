package format

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/botarena/botarena/internal/repeats"
	"github.com/botarena/botarena/leaderboard/sprt"
	"github.com/botarena/botarena/rules"
)

const (
	// maxBound is the largest lead that a test can ask about, in each model.
	maxBound, maxNormalizedBound = 800, 200
	// A test plans beyond its last result by as many matches as it has played, within these limits.
	leastTestLead, mostTestLead = 256, 8192
)

// SPRTConfig holds the keys of kind "sprt".
type SPRTConfig struct {
	// Candidate and Baseline name the two bots under test. Any others are the field, which
	// fills the other seats. With no field, a two-sided test needs neither name.
	Candidate string `json:"candidate,omitempty"`
	Baseline  string `json:"baseline,omitempty"`
	// Model, Elo0, Elo1, Alpha and Beta are as in [sprt.Bounds]. They default to logistic
	// bounds of 0 and 20, with both error rates at 0.05.
	Model string  `json:"model,omitempty"`
	Elo0  float64 `json:"elo0,omitempty"`
	Elo1  float64 `json:"elo1,omitempty"`
	Alpha float64 `json:"alpha,omitempty"`
	Beta  float64 `json:"beta,omitempty"`
	// OneSided asks only about the candidate's lead. A negative Elo0 implies it.
	OneSided bool `json:"one_sided,omitempty"`
}

func sprtDefaults(c *Config, _, _ int) {
	c.Budget = cmp.Or(c.Budget, 20_000)
	c.Model = strings.ToLower(cmp.Or(c.Model, string(sprt.Logistic)))
	if c.Elo0 == 0 && c.Elo1 == 0 {
		c.Elo1 = 20
	}
	c.Alpha, c.Beta = cmp.Or(c.Alpha, 0.05), cmp.Or(c.Beta, 0.05)
	c.OneSided = c.OneSided || c.Elo0 < 0
}

func (c *SPRTConfig) bounds() (sprt.Bounds, error) {
	b := sprt.Bounds{Model: sprt.Model(c.Model), Elo0: c.Elo0, Elo1: c.Elo1, Alpha: c.Alpha, Beta: c.Beta, TwoSided: !c.OneSided}
	limit := float64(maxBound)
	if b.Model == sprt.Normalized {
		limit = maxNormalizedBound
	}
	err := errors.Join(
		rules.OneOf("model", c.Model, string(sprt.Logistic), string(sprt.Normalized)),
		within("elo0", c.Elo0, -limit, limit), within("elo1", c.Elo1, -limit, limit),
		within("alpha", c.Alpha, 0.000001, 0.4), within("beta", c.Beta, 0.000001, 0.4))
	if err == nil && c.Elo0 >= c.Elo1 {
		err = rules.Invalid("elo1", "it must be above elo0, but they are %g and %g; elo1 is the gain that the test is to find", c.Elo1, c.Elo0)
	}
	return b, err
}

// within refuses NaN too.
func within(key string, value, low, high float64) error {
	if value >= low && value <= high {
		return nil
	}
	return rules.Invalid(key, "it must be from %g to %g, not %g", low, high, value)
}

// rivals returns the candidate and the baseline.
func (c *SPRTConfig) rivals(names []string) (rivals [2]int, err error) {
	wanted := [2]string{c.Candidate, c.Baseline}
	for i, key := range []string{"candidate", "baseline"} {
		rivals[i] = slices.IndexFunc(names, func(name string) bool { return wanted[i] != "" && strings.EqualFold(name, wanted[i]) })
		switch {
		case wanted[i] != "" && rivals[i] < 0:
			return rivals, rules.Invalid(key, "there is no bot %q; use one of: %s", wanted[i], strings.Join(names, ", "))
		case wanted[i] == "" && (len(names) > 2 || c.OneSided && wanted == [2]string{}):
			return rivals, rules.Invalid(key, "it is missing; name the new bot as candidate, and the old one as baseline")
		}
	}
	switch {
	case wanted == [2]string{}:
		rivals = [2]int{0, 1}
	case rivals[0] < 0:
		rivals[0] = 1 - rivals[1]
	case rivals[1] < 0:
		rivals[1] = 1 - rivals[0]
	case rivals[0] == rivals[1]:
		return rivals, rules.Invalid("baseline", "it is the candidate too; name two different bots")
	}
	return rivals, nil
}

// sequentialTest plays pairs of matches on one seed, between which the two rivals swap
// seats. Only how they finish against each other counts.
type sequentialTest struct {
	Field
	test   *sprt.Test
	rivals [2]int
	// others is the field.
	others []int
	random *rules.Rand

	budget, planned, recorded int64
	// These sum the pair being recorded.
	halfPoints, repeats int
	faults              []sprt.Fault
	void                bool

	guesser repeats.Guesser
}

func newSequentialTest(config Config, field Field) (Format, error) {
	bounds, err := config.bounds()
	if err := errors.Join(err, rules.InRange("budget", config.Budget, 2, MaxMatches)); err != nil {
		return nil, err
	}
	if bots := len(field.Names); field.Seats < 2 || bots < field.Seats || field.Seats == 2 && bots > 2 {
		return nil, rules.Invalid("kind", "a sequential test compares two bots, and needs others only to fill further seats; "+
			"%d bots do not suit %d seats, so change the bots or players", bots, field.Seats)
	}
	s := &sequentialTest{Field: field, random: rules.NewRand(field.Seed), budget: int64(config.Budget - config.Budget%2)}
	s.rivals, err = config.rivals(field.Names)
	if err != nil {
		return nil, err
	}
	for entrant := range field.Names {
		if !slices.Contains(s.rivals[:], entrant) {
			s.others = append(s.others, entrant)
		}
	}
	s.test = sprt.New(bounds, s.budget/2)
	return s, nil
}

func (s *sequentialTest) Next() (Pairing, bool) {
	if s.planned >= min(s.budget, s.recorded+min(max(s.recorded, leastTestLead), mostTestLead)) {
		return Pairing{}, false
	}
	pair, swapped := s.planned/2, int(s.planned%2)
	s.planned++
	// The rivals take each two seats in turn. Which of them is the candidate changes no match.
	size := s.seatsInPair(pair)
	seats := int64(size)
	one := int(pair % seats)
	other := (one + 1 + int(pair/seats%(seats-1))) % size
	if swapped == 0 {
		rules.Shuffle(s.random, s.others)
	}
	first, second := min(one, other), max(one, other)
	seating := append(make([]int, 0, size), s.others[:size-2]...)
	rivals := [2]int{min(s.rivals[0], s.rivals[1]), max(s.rivals[0], s.rivals[1])}
	seating = slices.Insert(slices.Insert(seating, first, rivals[swapped]), second, rivals[1-swapped])
	return Pairing{Seats: seating, First: 2*pair + 1, Last: 2*pair + 2}, true
}

func (s *sequentialTest) Record(result Result) bool {
	if result.Void() {
		s.void = true
	} else {
		s.count(result)
	}
	s.recorded++
	if s.recorded%2 == 1 {
		return true
	}
	if s.void {
		s.test.Skip()
	} else {
		s.test.Add(s.halfPoints, s.repeats, s.faults...)
	}
	s.halfPoints, s.repeats, s.faults, s.void = 0, 0, nil, false
	return true
}

// count adds a match to the pair being recorded.
func (s *sequentialTest) count(result Result) {
	seats := [2]int{slices.Index(result.Seats, s.rivals[0]), slices.Index(result.Seats, s.rivals[1])}
	s.halfPoints += int(result.halves(seats[0], seats[1]))
	if result.isRepeat(&s.guesser) {
		s.repeats++
	}
	for rival, seat := range seats {
		if result.Faults != nil && result.Faults[seat] != "" {
			s.faults = append(s.faults, sprt.Fault{Bot: rival, Kind: result.Faults[seat]})
		}
	}
}

func (s *sequentialTest) Skip(int64) bool { return false }
func (s *sequentialTest) Done() bool      { return s.test.Verdict() != "" }
func (s *sequentialTest) Matches() int64  { return s.budget }

func (s *sequentialTest) names() (candidate, baseline string) {
	return s.Names[s.rivals[0]], s.Names[s.rivals[1]]
}

func (s *sequentialTest) Status() string {
	status := s.test.Status()
	if !s.Done() {
		return status.Progress(s.names())
	}
	sentence := status.Sentence(s.names())
	if s.guesser.AllAlike() {
		sentence += allAlike
	}
	return sentence
}

func (s *sequentialTest) Describe([]Result) []Stage {
	status := s.test.Status()
	test := &Test{
		LLR: status.LLR, Lower: status.Lower, Upper: status.Upper, Verdict: string(status.Verdict),
		Pairs: status.Counts[:], Faults: map[string]map[string]int64{}, Path: make([]TestPoint, len(status.Path)),
	}
	test.Candidate, test.Baseline = s.names()
	test.LowerMeans, test.UpperMeans = status.Meanings(s.names())
	for rival, faults := range status.Faults {
		if len(faults) > 0 {
			test.Faults[s.Names[s.rivals[rival]]] = faults
		}
	}
	for i, point := range status.Path {
		test.Path[i] = TestPoint{Matches: 2 * point.Pairs, LLR: point.LLR, Elo: point.Elo, EloLow: point.Low, EloHigh: point.High}
	}
	return []Stage{{Test: test}}
}
