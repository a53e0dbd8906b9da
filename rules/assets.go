package rules

import (
	"encoding/json"
	"io/fs"

	"github.com/botarena/botarena/rules/tui"
)

// Assets are what a game brings for people. Each may be left out: botarena then makes do
// with the game's types, and with matches that its built-in bots play.
type Assets struct {
	// Manual is the game's page, in Markdown. A heading on its first line is its title.
	Manual string
	// Drawing is the text of a JavaScript module that draws a view; see docs/viewer.md.
	Drawing string
	// Preview is the position that the lobby shows.
	Preview Preview
	// Terminal returns what draws a round in "botarena join". It needs protobuf tags on the view and the action.
	Terminal func(seat int) tui.Game
	// Events has the terminal's words for each kind of event, which follow the player's name.
	// In them, {by} is the name of who caused it, and {whose} is that name's, or "their own".
	Events map[string]string
	// Starters holds the strategies that "bot new" writes, such as starters/bot.py.
	Starters fs.FS
	// Actions are examples of actions, for a game that has no built-in bot to show some.
	Actions []json.RawMessage
}

// Preview is a position: that of a match with these settings, after the built-in Bot has
// played Ticks ticks in every seat. The zero value is the start of a default match.
type Preview struct {
	Settings
	Bot   string
	Ticks int
}
