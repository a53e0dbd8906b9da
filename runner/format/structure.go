package format

// Stage is what there is to show of one format. Bots are given by name.
type Stage struct {
	// Kind, Status and Done are filled in by the [Planner].
	Kind   string `json:"kind"`
	Status string `json:"status,omitempty"`
	Done   bool   `json:"done"`
	// Places is the format's own ranking, best first. Without one, bots rank by Elo.
	Places []Place `json:"places,omitempty"`
	// Test is set by a sequential test.
	Test *Test `json:"test,omitempty"`
}

// Place is one bot's line in a format's own ranking.
type Place struct {
	Rank int    `json:"rank"`
	Bot  string `json:"bot"`
}

// Test is the course of a sequential test.
type Test struct {
	// The test ends when LLR, the log-likelihood ratio, reaches Lower or Upper.
	LLR   float64 `json:"llr"`
	Lower float64 `json:"lower"`
	Upper float64 `json:"upper"`
	// Path is the LLR so far, thinned to a bounded number of points.
	Path []TestPoint `json:"path"`
	// Verdict is empty while the test runs.
	Verdict string `json:"verdict,omitempty"`
}

// TestPoint is the LLR after some number of matches.
type TestPoint struct {
	Matches int64   `json:"matches"`
	LLR     float64 `json:"llr"`
}
