package terminal

import (
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/tui"
)

// assets returns those of a game, which are empty if this program does not have it.
func (a *app) assets(name string) rules.Assets {
	for _, game := range a.Games {
		if info := game.Info(); info.Name == name {
			return info.Assets
		}
	}
	return rules.Assets{}
}

// newGame returns nil for a game that we cannot draw.
func (a *app) newGame(name string, seat int) tui.Game {
	if open := a.assets(name).Terminal; open != nil {
		return open(seat)
	}
	return nil
}
