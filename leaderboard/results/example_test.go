package results_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/botarena/botarena/leaderboard/results"
)

func ExampleRead() {
	read, err := results.Read(strings.NewReader("a,b,wins,draws,losses\nida,max,30,0,10\n"))
	if err != nil {
		log.Fatal(err)
	}
	standings, err := read.Standings(true, 0)
	if err != nil {
		log.Fatal(err)
	}
	for _, row := range standings.Rows {
		fmt.Printf("%s %+.0f\n", row.Name, row.Elo)
	}
	// Output:
	// ida +95
	// max -95
}
