// Command botarena runs tournaments between bots that play tron, snake and brawl.
package main

import (
	"github.com/botarena/botarena/cmd/cli"
	"github.com/botarena/botarena/rules/builtin"
)

func main() { cli.Main(cli.Options{Games: builtin.Games()}) }
