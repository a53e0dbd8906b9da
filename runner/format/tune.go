package format

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/botarena/botarena/internal/tuner"
	"github.com/botarena/botarena/rules"
)

// KindTune is the kind that searches for the best values in one bot's ranges.
const KindTune = "tune"

// LeastTuneBudget is the fewest matches that a search can be given.
const LeastTuneBudget = 20

const (
	defaultTuneBudget = 10_000
	// maxRanges bounds the size of a start message, and of the paths.
	maxRanges = 1000
)

// tuning plays pairs of matches on one seed between two candidates, which are one entrant with
// different parameters. Most pairs are the search's trials. The last ones of each budget test
// the best values so far against the start, and teach the search nothing.
type tuning struct {
	Field
	// bot is the entrant that is tuned, and others the field. Without one, it plays itself.
	bot    int
	others []int
	names  []string
	ranges []tuner.Range
	// fixed is the start of a JSON object that holds the bot's other parameters.
	fixed  []byte
	search *tuner.Tuner
	// tests has one for each budget that the run has reached, and one for the present budget.
	tests []*finalTest

	planned, recorded int64
	// encoded holds the JSON members of round, by parameter and level.
	round   *tuner.Round
	encoded [][len(tuner.Levels{})]string
	// first is the score of the first match of the pair being recorded.
	first float64
	// path holds the best values after each of some numbers of matches.
	path        [][]float64
	pathMatches []int64
}

func newTuning(config Config, field Field) (Format, error) {
	t := &tuning{Field: field, fixed: []byte("{"), pathMatches: []int64{0}}
	if err := rules.InRange("budget", config.Budget, LeastTuneBudget, MaxMatches); err != nil {
		return nil, err
	}
	if err := t.chooseBot(config.Candidate); err != nil {
		return nil, err
	}
	if err := t.readParams(field.Params[t.bot]); err != nil {
		return nil, err
	}
	t.tests, t.search = finalTests(field.EarlierBudgets, config.Budget), tuner.New(t.ranges, field.Seed)
	return t, nil
}

func (t *tuning) chooseBot(candidate string) error {
	var tunable []string
	for entrant, params := range t.Params {
		hasRange := slices.ContainsFunc(slices.Collect(maps.Values(params)), func(value any) bool {
			_, isRange := value.(tuner.Range)
			return isRange
		})
		if hasRange && (candidate == "" || strings.EqualFold(candidate, t.Names[entrant])) {
			t.bot, tunable = entrant, append(tunable, t.Names[entrant])
		} else if t.Seats > 1 {
			t.others = append(t.others, entrant)
		}
	}
	const example = "params = { depth = { min = 1, max = 8 } }"
	switch {
	case len(tunable) > 1:
		return rules.Invalid("candidate", "%s have ranges; name the one to tune", strings.Join(tunable, " and "))
	case len(tunable) == 0 && candidate != "":
		return rules.Invalid("candidate", "no bot named %.40q has a range; give it one, as in %s", candidate, example)
	case len(tunable) == 0:
		return rules.Invalid("kind", "there is nothing to tune; give a bot a range, as in %s", example)
	}
	return nil
}

func (t *tuning) readParams(params map[string]any) error {
	var start []float64
	for _, name := range slices.Sorted(maps.Keys(params)) {
		r, isRange := params[name].(tuner.Range)
		if !isRange {
			value, _ := json.Marshal(params[name]) // checking the bot has refused what cannot be encoded
			t.fixed = fmt.Appendf(t.fixed, "%q:%s,", name, value)
			continue
		}
		if !r.Searchable() {
			return rules.Invalid("kind", "the numbers in the range of %s are too large, or too close together; scale them in the bot", name)
		}
		t.names, t.ranges, start = append(t.names, name), append(t.ranges, r), append(start, r.Start)
	}
	if len(t.ranges) > maxRanges {
		return rules.Invalid("kind", "%d ranges are over the limit of %d; give some parameters a value", len(t.ranges), maxRanges)
	}
	t.path = [][]float64{start}
	return nil
}

// locate returns the test that a pair belongs to, or else nil and the pair's number among the trials.
func (t *tuning) locate(pair int64) (_ *finalTest, trial int64) {
	trial = pair
	for _, test := range t.tests {
		if pair >= test.end {
			trial -= test.end - test.start
		} else if pair >= test.start {
			return test, 0
		}
	}
	return nil, trial
}

func (t *tuning) Next() (Pairing, bool) {
	if t.planned == t.Matches() {
		return Pairing{}, false
	}
	pair, number := t.planned/2, t.planned+1
	candidate := t.candidates(pair)
	if candidate == nil {
		return Pairing{}, false
	}
	t.planned++
	sides := t.sides(number)
	seats := slices.Repeat([]int{t.bot}, len(sides))
	if len(t.others) > 0 {
		others := slices.Clone(t.others)
		rules.Shuffle(rules.NewRand(t.Seed+uint64(pair)), others)
		for i := range len(seats) - 1 {
			seats[(int(pair)+1+i)%len(seats)] = others[i%len(others)]
		}
	}
	params := func(seat int) json.RawMessage {
		if sides[seat] == fieldSide {
			return nil
		}
		return candidate(sides[seat])
	}
	return Pairing{Seats: seats, Params: params, First: 2*pair + 1, Last: 2*pair + 2, Certain: true}, true
}

// fieldSide is the side of a seat that neither candidate has.
const fieldSide = -1

// sides returns the candidate in each seat of a match. In a pair's second match the two change places.
func (t *tuning) sides(number int64) []int {
	pair, second := int((number-1)/2), int((number-1)%2)
	sides := make([]int, t.seatsInPair(int64(pair)))
	for seat := range sides {
		switch {
		case len(t.others) == 0:
			sides[seat] = (seat + second) % 2
		case seat == pair%len(sides):
			sides[seat] = second
		default:
			sides[seat] = fieldSide
		}
	}
	return sides
}

// candidates returns a function that gives each side's parameters in a pair, or nil if they
// depend on results still to come. The function reads nothing that changes.
func (t *tuning) candidates(pair int64) func(side int) json.RawMessage {
	test, trial := t.locate(pair)
	if test != nil {
		if test.values == nil {
			return nil
		}
		return func(side int) json.RawMessage { return test.params[side] }
	}
	round := t.search.Round(trial)
	if round == nil {
		return nil
	}
	if round != t.round {
		t.round, t.encoded = round, make([][len(tuner.Levels{})]string, len(t.names))
		for i, levels := range round.Levels {
			for level, value := range levels {
				t.encoded[i][level] = t.member(i, value)
			}
		}
	}
	encoded := t.encoded
	return func(side int) json.RawMessage {
		levels := round.Candidate(trial, side)
		return t.object(func(i int) string { return encoded[i][levels[i]] })
	}
}

func (t *tuning) member(parameter int, value float64) string {
	return strconv.Quote(t.names[parameter]) + ":" + strconv.FormatFloat(value, 'f', -1, 64)
}

// object returns all of the bot's parameters, given the JSON member for each that is tuned.
func (t *tuning) object(member func(parameter int) string) json.RawMessage {
	object := append(make([]byte, 0, len(t.fixed)+24*len(t.names)), t.fixed...)
	for i := range t.names {
		object = append(append(object, member(i)...), ',')
	}
	object[len(object)-1] = '}'
	return object
}

// Record waits for a void match to be played again, since every later candidate depends on its result.
func (t *tuning) Record(result Result) bool {
	if result.Void() {
		return false
	}
	sides := t.sides(result.Number)
	test, _ := t.locate(t.recorded / 2)
	if test != nil {
		test.watch(result, sides)
	}
	t.recorded++
	if t.recorded%2 == 1 {
		t.first = t.score(result, sides, 0)
		return true
	}
	scores := [2]float64{t.first, t.score(result, sides, 1)}
	if t.Seats == 1 {
		// Alone in a match, a candidate wins by scoring more than the other did.
		share := float64(1+cmp.Compare(scores[0], scores[1])) / 2
		scores = [2]float64{share, 1 - share}
	}
	if test != nil {
		test.add(scores)
	} else {
		t.extendPath(t.search.Record(scores[0] - scores[1]))
	}
	if next, _ := t.locate(t.recorded / 2); next != nil && next.values == nil {
		t.beginTest(next)
	}
	return true
}

// score returns the share of the other seats that a side has beaten, or its score if there are none.
func (t *tuning) score(result Result, sides []int, side int) float64 {
	if t.Seats == 1 {
		return float64(result.Scores[0])
	}
	var halves, most int64
	for seat := range sides {
		for other := range sides {
			if sides[seat] == side && sides[other] != side {
				halves, most = halves+result.halves(seat, other), most+2
			}
		}
	}
	return float64(halves) / float64(most)
}

func (t *tuning) extendPath(best []float64) {
	if best != nil {
		t.path, t.pathMatches = append(t.path, best), append(t.pathMatches, t.recorded)
	}
}

func (t *tuning) beginTest(test *finalTest) {
	test.values, test.againstField = t.search.Best(), len(t.others) > 0
	t.extendPath(test.values)
	for side, values := range [2][]float64{test.values, t.path[0]} {
		test.params[side] = t.object(func(i int) string { return t.member(i, values[i]) })
	}
}

func (t *tuning) lastTest() *finalTest { return t.tests[len(t.tests)-1] }
func (t *tuning) Skip(int64) bool      { return false }
func (t *tuning) Done() bool           { return t.recorded == t.Matches() }
func (t *tuning) Matches() int64       { return 2 * t.lastTest().end }

func (t *tuning) Status() string {
	const shown = 4
	if t.Done() {
		return t.lastTest().sentence()
	}
	var values []string
	for i, value := range t.path[len(t.path)-1][:min(len(t.names), shown)] {
		values = append(values, t.names[i]+" "+strconv.FormatFloat(value, 'f', -1, 64))
	}
	if len(t.names) > shown {
		values = append(values, fmt.Sprintf("and %d more", len(t.names)-shown))
	}
	if test, _ := t.locate(t.recorded / 2); test != nil {
		return "testing " + strings.Join(values, ", ") + " against the start"
	}
	return "best so far: " + strings.Join(values, ", ")
}

func (t *tuning) Describe([]Result) []Stage {
	shown := &Tuning{Bot: t.Names[t.bot], PathMatches: slices.Clone(t.pathMatches), Test: t.lastTest().describe()}
	for _, entrant := range t.others {
		shown.Field = append(shown.Field, t.Names[entrant])
	}
	for i, r := range t.ranges {
		p := TunedParam{Name: t.names[i], Range: r, Value: t.path[len(t.path)-1][i], Path: make([]float64, len(t.path))}
		for n, values := range t.path {
			p.Path[n] = values[i]
		}
		shown.Params = append(shown.Params, p)
	}
	return []Stage{{Tuning: shown}}
}
