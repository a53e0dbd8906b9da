package browsertest

import (
	_ "embed"
	"fmt"
	"testing"
	"time"

	"github.com/botarena/botarena/internal/testbrowser"
)

//go:embed testdata/probe.js
var probe string

// BenchmarkPrediction plays each game for a while with 100 ms added to the round trip.
// testdata/probe.js presses the keys, and says what the figures are.
func BenchmarkPrediction(b *testing.B) {
	browser := testbrowser.Start(b)
	for _, game := range []string{"tron", "snake", "brawl"} {
		b.Run(game, func(b *testing.B) {
			s := newSite(b, browser, nil)
			tab := s.open(b, newLine(b, s, 100*time.Millisecond).url)
			tab.Click("button", "Play "+game)
			spy(tab)
			tab.Await("window.shown?.own")
			for unit, figure := range testbrowser.Eval[map[string]float64](tab, fmt.Sprintf("%s\nprobe(%q, 20)", probe, game)) {
				b.ReportMetric(figure, unit)
			}
			b.ReportMetric(0, "ns/op")
		})
	}
}
