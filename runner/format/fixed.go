package format

import "slices"

// fixed is a format whose pairings follow from their numbers, whatever the results.
type fixed struct {
	matches int64
	pairing func(number int64) Pairing

	planned, recorded int64
}

func (f *fixed) Next() (Pairing, bool) {
	if f.planned == f.matches {
		return Pairing{}, false
	}
	f.planned++
	return f.pairing(f.planned), true
}

func (f *fixed) Record(Result) bool {
	f.recorded++
	return true
}

func (f *fixed) Skip(matches int64) bool {
	if matches > f.matches {
		return false
	}
	f.planned, f.recorded = matches, matches
	return true
}

func (f *fixed) Done() bool                { return f.recorded == f.matches }
func (f *fixed) Matches() int64            { return f.matches }
func (f *fixed) Status() string            { return "" }
func (f *fixed) Describe([]Result) []Stage { return []Stage{{}} }

// concat plays some fixed formats one after the other, from the match that follows the number before.
func concat(parts []*fixed, before int64) fixed {
	var total int64
	ends := make([]int64, len(parts))
	for i, part := range parts {
		total += part.matches
		ends[i] = total
	}
	return fixed{matches: total, pairing: func(number int64) Pairing {
		i, _ := slices.BinarySearch(ends, number)
		earlier := ends[i] - parts[i].matches
		pairing := parts[i].pairing(number - earlier)
		pairing.First, pairing.Last = pairing.First+before+earlier, pairing.Last+before+earlier
		return pairing
	}}
}
