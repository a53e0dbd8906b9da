package config

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/botarena/botarena/internal/choice"
	"github.com/botarena/botarena/internal/folder"
	"github.com/botarena/botarena/rules"
)

// The range of every duration in [Limits].
const (
	minDuration = time.Millisecond
	maxDuration = 24 * time.Hour
)

// Check checks a tournament whole, fills in its defaults and plans its matches. What
// is wrong with it is returned as an [*Error].
func (t Tournament) Check() (*Plan, error) {
	report := newReport()
	plan := t.check(report)
	if err := report.err(t.File, nil); err != nil {
		return nil, err
	}
	return plan, nil
}

// checker completes a plan. Each step checks what it can, whatever failed before it.
type checker struct {
	*Plan
	*report
	info rules.Info
}

func (t Tournament) check(report *report) *Plan {
	c := checker{Plan: &Plan{Tournament: t}, report: report}
	c.checkDir()
	c.describeProgram()
	defer c.stopProgram()
	partners := c.readPartners()
	switch {
	case t.Game.Referee != nil:
		c.spread(c.checkReferee)
	case c.Game.Rules != nil:
		c.info = c.Game.Rules.Info()
		c.spread(c.checkGame)
	case c.Game.Program == nil:
		c.addf("game.name", "no game is given; set Game.Rules")
	}
	c.Name = cmp.Or(c.Name, c.info.Name)
	if c.Name != "" {
		c.add("name", checkTournamentName(c.Name))
	}
	c.checkLimits()
	c.checkBots()
	c.formTeams(partners)
	if t.Contest != nil {
		c.checkContest()
	}
	c.checkFormat()
	return c.Plan
}

func checkTournamentName(name string) error {
	if strings.ContainsAny(name, "/@") {
		return fmt.Errorf("%q has a / or an @, which a tournament's name may not; remove it", name)
	}
	return CheckName(name)
}

func (c *checker) checkDir() {
	dir, err := filepath.Abs(c.Dir)
	c.add("dir", err)
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		c.addf("dir", "%q is not a folder; name the one that the bots run in", c.Dir)
	}
	c.Dir = folder.RealPath(dir)
}

// gameKeys are the keys of [game] that are not options.
func gameKeys() []string { return []string{"name", "preset", "players"} }

func (c *checker) checkGame() {
	if c.Game.Resolved != nil {
		variant, err := c.Game.Rules.Load(c.Game.Resolved, c.Game.Players)
		c.add("game", err)
		c.Variant = variant
		return
	}
	settings := rules.Settings{Preset: c.checkPreset(), Players: c.Game.Players, Options: map[string]any{}, ReadFile: c.readFile}
	for _, key := range slices.Sorted(maps.Keys(c.Game.Options)) {
		switch {
		case slices.Contains(c.info.Options, key), key == teamsOption:
			settings.Options[key] = c.Game.Options[key]
		case slices.Contains(gameKeys(), key):
			c.addf(child("game", key), "it is not an option; set it on its own")
		default:
			c.addUnknown("game", key, append(gameKeys(), c.info.Options...))
		}
	}
	// A game stops at its first trouble, so it is asked again without the options at fault.
	for {
		variant, err := c.Game.Rules.Configure(settings)
		if err == nil {
			c.Variant, c.Game.Preset, c.Game.Players = variant, settings.Preset, variant.Players
			return
		}
		before := len(settings.Options)
		for _, key := range c.addOptions("game", err) {
			delete(settings.Options, key)
		}
		if len(settings.Options) == before {
			return
		}
	}
}

func (c *checker) checkPreset() string {
	if c.Game.Preset == "" {
		return cmp.Or(c.info.Presets...)
	}
	preset, err := choice.Choose("preset", c.Game.Preset, c.info.Presets)
	c.add("game.preset", err)
	return preset
}

func (c *checker) readFile(name string) (string, error) {
	text, err := readText(c.Path(name))
	if err != nil {
		return "", fmt.Errorf("cannot read %s: %w", c.Path(name), err)
	}
	return text, nil
}

// timeLimit is one of the durations in [Limits].
type timeLimit struct {
	key   string
	value *time.Duration
}

func (l *Limits) durations() []timeLimit {
	return []timeLimit{
		{"move", &l.Move}, {"first_move", &l.FirstMove}, {"bank", &l.Bank}, {"start", &l.Start},
		{"connect", &l.Connect}, {"reconnect", &l.Reconnect}, {"match", &l.Match}, {"game", &l.Game},
	}
}

func (l Limits) withDefaults(preset rules.Limits) Limits {
	l.Move = cmp.Or(l.Move, preset.Move, 500*time.Millisecond)
	l.FirstMove = cmp.Or(l.FirstMove, max(preset.FirstMove, l.Move))
	l.Start = cmp.Or(l.Start, 10*time.Second)
	l.Connect = cmp.Or(l.Connect, time.Minute)
	l.Reconnect = cmp.Or(l.Reconnect, 10*time.Second)
	l.Strikes = cmp.Or(l.Strikes, preset.Strikes, 3)
	return l
}

func checkDuration(duration time.Duration) error {
	if duration < minDuration || duration > maxDuration {
		return fmt.Errorf("%v is out of range; use from %v to %vh", duration, minDuration, maxDuration.Hours())
	}
	return nil
}

func (c *checker) checkLimits() {
	for _, limit := range c.Limits.durations() {
		if *limit.value != 0 {
			c.add(child("limits", limit.key), checkDuration(*limit.value))
		}
	}
	if c.Limits.Strikes < rules.NeverForfeit {
		c.addf("limits.strikes", "%d is too few; use 1 or more, or rules.NeverForfeit", c.Limits.Strikes)
	}
	if c.Game.Referee != nil {
		c.Limits.Match = cmp.Or(c.Limits.Match, 10*time.Minute)
	} else if c.Limits.Match != 0 {
		c.addf("limits.match", "only a referee has a limit for the whole match; remove it, or set game.max_ticks")
	}
	if c.Game.Program == nil && c.Limits.Game != 0 {
		c.addf("limits.game", "only a game that is a program has this limit; remove it")
	}
	var preset rules.Limits
	if c.Variant != nil {
		preset = c.Variant.Limits
	}
	c.Limits = c.Limits.withDefaults(preset)
	if c.Limits.FirstMove < c.Limits.Move && c.valid("limits.move") {
		c.addf("limits.first_move", "%v is less than the %v of any other move; raise it, or lower move", c.Limits.FirstMove, c.Limits.Move)
	}
}

func (c *checker) enoughBots() bool {
	seats := c.Variant.Sides()
	if seats <= len(c.Bots) {
		return true
	}
	if c.Variant.Spec.Teams > 0 {
		c.addf(teamsKey, "a match of %d teams needs %[1]d entrants, not %d; add a bot", seats, len(c.Bots))
		return false
	}
	fix := "add a bot"
	if len(c.Bots) >= max(2, c.Variant.Spec.MinSeats) {
		fix = "add bots, or lower players"
	}
	c.addf("game.players", "a match of %d players needs %[1]d bots, not %d; %s", seats, len(c.Bots), fix)
	return false
}
