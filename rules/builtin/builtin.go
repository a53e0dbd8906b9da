// Package builtin lists the games that come with botarena.
package builtin

import (
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/brawl"
	"github.com/botarena/botarena/rules/snake"
	"github.com/botarena/botarena/rules/tron"
)

// Games returns tron, snake and brawl, in a new slice that a program may add its own to.
func Games() []rules.Ruleset {
	return []rules.Ruleset{tron.Game, snake.Game, brawl.Game}
}
