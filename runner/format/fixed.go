package format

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
