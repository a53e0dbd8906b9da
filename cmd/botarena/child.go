package main

import (
	"github.com/botarena/botarena/arena/wasi"
	"github.com/botarena/botarena/rules/builtin"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/upload"
)

// childEntry does not return in a process that was started to run a WASI module.
func childEntry() { moduleEngine() }

func moduleEngine() upload.Engine { return wasi.Main() }

// loadConfig reads a tournament of a built-in game, in which modules can play.
func loadConfig(path string) (config.Tournament, error) {
	tournament, err := config.Load(path, builtin.Games())
	tournament.Engine = moduleEngine()
	return tournament, err
}
