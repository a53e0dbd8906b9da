// Simulation plays tournaments between imaginary bots of known strength, through the real
// formats and fit, and counts how often they are right and how many games that takes.
// docs/statistics.md has the method and the current figures.
package main

import (
	"flag"
	"fmt"
	"log"
	"regexp"
)

// study is one run's options.
type study struct {
	seed  uint64
	scale float64
}

// worlds scales a number of simulated tournaments.
func (s study) worlds(full int) int { return max(int(s.scale*float64(full)), 1) }

func main() {
	log.SetFlags(0)
	var s study
	only := flag.String("only", "", "run only the parts that match this `regexp`")
	flag.Uint64Var(&s.seed, "seed", 1, "the seed of all worlds")
	flag.Float64Var(&s.scale, "scale", 1, "multiplies the number of worlds")
	flag.Parse()
	wanted, err := regexp.Compile(*only)
	if err != nil {
		log.Fatal(err)
	}
	for _, part := range []struct {
		name string
		run  func()
	}{
		{"formats", s.formats}, {"coverage", s.coverage}, {"stopping", s.stopping}, {"sprt", s.errorRates}, {"ranking", s.ranking}, {"champion", s.champion},
		{"tuning", func() { s.tuning(designTerrains) }}, {"tuning, held out", func() { s.tuning(heldOutTerrains) }},
	} {
		if wanted.MatchString(part.name) {
			fmt.Printf("\n%s\n", part.name)
			part.run()
		}
	}
}
