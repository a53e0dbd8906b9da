// Embed is all of botarena, every command and page, for a game of its own. Try
// "go run . init", "go run . serve nim.toml" and "go run . bot new nim".
package main

import (
	"github.com/botarena/botarena/cmd/cli"
	"github.com/botarena/botarena/rules"
)

func main() { cli.Main(cli.Options{Games: []rules.Ruleset{Nim}}) }
