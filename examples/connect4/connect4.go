// Package connect4 holds the files of the example, a game in Python, for the benchmark and for tests.
package connect4

import "embed"

// Files are the game, a bot and a config.
//
//go:embed connect4.py bot.py connect4.toml
var Files embed.FS
