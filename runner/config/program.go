package config

import (
	"context"
	"slices"
	"strings"

	"github.com/botarena/botarena/internal/folder"
	"github.com/botarena/botarena/internal/process"
	"github.com/botarena/botarena/internal/program/host"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/builtin"
)

// Program is a game's rules as a program of their own; see docs/own-game.md.
type Program struct {
	// Command starts it, or is the path of a WASI module.
	Command []string
	// Dir, Build and Files say what is frozen. Without Dir, that is only what Command and Files name.
	Dir          string
	Build, Files []string
}

// GameSource says which files the tournament's referee or game is made of. It is zero if neither is a program.
func (t Tournament) GameSource() folder.Source {
	r, p := t.Game.Referee, t.Game.Program
	switch {
	case r != nil:
		return folder.Source{Dir: t.Path(r.Dir), Build: r.Build, Command: r.Command, Files: r.Files, Chosen: r.Dir != "" || r.Files != nil}
	case p == nil:
		return folder.Source{}
	}
	// The config's folder is not taken whole, since each new version of a game starts its ratings afresh.
	module := folder.IsModule(p.Command)
	return folder.Source{Dir: t.Path(p.Dir), Build: p.Build, Command: p.Command, Files: p.Files, Chosen: p.Dir != "" || p.Files != nil || module, OnlyNamed: p.Dir == "", Module: module}
}

// readProgram reads the keys of a [game] table that are about its program.
func readProgram(t *section) *Program {
	if t.get("name") != nil {
		t.addf("name", "a program names its game itself; remove this line")
	}
	return &Program{Command: readCommand(t, "program"), Dir: t.text("dir"), Build: readCommand(t, "build"), Files: t.texts("files", fileList)}
}

// Describe sets Game.Rules for a game that is a program, which it builds and starts in its real
// folder. [Load] and [Tournament.Check] do so by themselves. What is wrong is returned as an [*Error].
func (t *Tournament) Describe() error {
	c := checker{Plan: &Plan{Tournament: *t}, report: newReport()}
	c.checkDir()
	c.describeProgram()
	c.stopProgram()
	t.Game.Rules = c.Game.Rules
	return c.err(t.File, nil)
}

func (c *checker) describeProgram() {
	const key = "game.program"
	if c.Game.Program == nil || c.Game.Rules != nil {
		return
	}
	source, before := c.GameSource(), len(c.problems)
	c.checkSource(key, source)
	if len(c.problems) > before {
		return
	}
	builds := process.NewPool(0)
	defer builds.Close()
	if err := folder.NewFreezer(folder.Options{Processes: builds}).Build(context.Background(), source); err != nil {
		c.addOutput("game.build", err)
		return
	}
	game, err := host.Open(host.Options{
		Version: &folder.Program{ID: "unfrozen", Folder: &folder.Snapshot{}}, Engine: c.Engine, Timeout: max(0, c.Limits.Game),
		Program: &process.Program{Command: source.Command, Dir: source.Dir},
	})
	if err != nil {
		c.addOutput(key, err)
		return
	}
	// Pages and terminals would draw it as the built-in game.
	if name := game.Info().Name; slices.Contains(gameNames(builtin.Games()), name) {
		c.addf(key, "it calls its game %s, as a built-in game is called; give it another name", name)
	}
	c.Game.Rules = game
}

// checkSource checks the files of a game's program or a referee, whose command has the given key.
func (c *checker) checkSource(commandKey string, source folder.Source) {
	if len(source.Command) == 0 {
		c.addf(commandKey, "the command is empty; name a program")
		return
	}
	source.Check(func(key string, err error) { c.add(strings.Replace("game."+key, "game.command", commandKey, 1), err) })
}

// stopProgram ends the processes that a check has started.
func (c *checker) stopProgram() {
	if game, ok := c.Game.Rules.(*host.Game); ok {
		game.Rest()
	}
}

// UseRules replaces the plan's game with another copy of it, such as the frozen one.
func (p *Plan) UseRules(game rules.Ruleset) error {
	c := checker{Plan: p, report: newReport(), info: game.Info()}
	c.Game.Rules = game
	c.spread(c.checkGame)
	return c.err(p.File, nil)
}
