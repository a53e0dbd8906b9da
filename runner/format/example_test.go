package format_test

import (
	"fmt"
	"log"

	"github.com/botarena/botarena/runner/format"
)

func Example() {
	field := format.Field{Names: []string{"ida", "max", "zoe"}, Seats: 2}
	plan, err := format.New(format.Config{Kind: "gauntlet", Challengers: []string{"ida"}, Games: 2}, field)
	if err != nil {
		log.Fatal(err)
	}
	for planner := format.NewPlanner(plan); !planner.Done(); {
		match, _ := planner.Pairing(planner.Recorded() + 1)
		fmt.Println(field.Names[match.Seats[0]], "against", field.Names[match.Seats[1]])
		planner.Record(format.Outcome{Ranks: []int{1, 2}})
	}
	// Output:
	// ida against max
	// max against ida
	// zoe against ida
	// ida against zoe
}
