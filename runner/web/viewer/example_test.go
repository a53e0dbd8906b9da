package viewer_test

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"github.com/botarena/botarena/rules/tron"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/web/viewer"
)

func ExampleWriteHTML() {
	match, err := runner.Play(context.Background(), config.Tournament{
		Name: "duel", Game: config.Game{Rules: tron.Game, Players: 2},
		Bots: []config.Bot{{Name: "Ada", Builtin: "greedy"}, {Name: "Bea", Builtin: "random"}},
	}, runner.Options{})
	if err != nil {
		panic(err)
	}
	var page strings.Builder
	if err := viewer.WriteHTML(&page, match, ""); err != nil {
		panic(err)
	}
	fmt.Println(regexp.MustCompile(`<title>.*</title>`).FindString(page.String()))
	// Output: <title>Ada v Bea · botarena</title>
}
