package board

import (
	"testing"

	"github.com/botarena/botarena/internal/tuner"
	"github.com/botarena/botarena/runner/format"
)

func TestEachTunedParameterHasAPath(t *testing.T) {
	s := newSite(t, nil)
	params := map[string]any{"depth": tuner.Range{Min: 1, Max: 9, Start: 2, Whole: true}, "rate": tuner.Range{Max: 0.00001, Start: 0.000002}}
	for name, matches := range map[string]int{"begun": 0, "done": 200} {
		field := format.Field{Names: []string{"<mine>", "other"}, Seats: 2, Params: []map[string]any{params, nil}}
		planner := format.NewPlanner(must(format.New(format.Config{Kind: format.KindTune, Budget: 200}, field)))
		for match := range matches {
			planner.Record(format.Outcome{Ranks: []int{1 + match%3/2, 2 - match%3/2}})
		}
		s.start(name, field.Names...).describe(planner.Structure(format.KindTune))
	}
	s.expect(t, []request{
		{"/tournaments/begun", 200, words{"Parameters of <bdi>&lt;mine&gt;", "<code>rate</code> = 0.000002", "against <bdi>other"}, words{"<polyline", "final test"}},
		{"/tournaments/done", 200, words{"The best value of depth by", "The best value of rate by", "from=181", "20 fresh matches"}, words{"NaN", "Inf"}},
		{"/api/tournaments/done", 200, words{`"name":"depth","min":1,"max":9,"start":2,"whole":true`, `"path_matches":[0,32,`}, nil},
	})
}
