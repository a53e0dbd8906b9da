package config

import (
	"cmp"
	"maps"
	"os"
	"slices"
	"strings"
)

// maxBots bounds the pairs that may meet, each of which has its totals in memory.
const maxBots = 2000

// botChecker remembers what it has seen, as thousands of bots may share a few files.
type botChecker struct {
	*checker
	// names holds the path of the bot that has each folded name.
	names           map[string]string
	programs, globs map[string]error
}

func (c *checker) checkBots() {
	// A ladder may start with no bots.
	if len(c.Bots) == 0 && !c.isLadder() {
		c.addf("bot", `there are no bots; add a [[bot]] table for each, with a name and a command or a builtin`)
	}
	if len(c.Bots) > maxBots {
		c.addf("bot", "%d bots are over the limit of %d; enter fewer", len(c.Bots), maxBots)
		return
	}
	b := botChecker{checker: c, names: map[string]string{}, programs: map[string]error{}, globs: map[string]error{}}
	c.Bots = slices.Clone(c.Bots)
	for i := range c.Bots {
		bot, path := &c.Bots[i], element("bot", i)
		if c.Game.Referee != nil {
			b.checkRefereed(path, bot)
		}
		b.checkKind(path, bot)
		b.checkProtocol(path, bot)
		b.checkName(path, bot)
		b.checkVersion(path, bot)
	}
	slices.SortFunc(c.Bots, func(a, b Bot) int { return cmp.Compare(a.Name, b.Name) })
}

func (c *botChecker) checkKind(path string, bot *Bot) {
	keys := []string{KindCommand, KindURL, KindBuiltin, KindConnect, KindHuman, KindWasm}
	kinds := bot.kinds()
	if len(kinds) == 0 && !slices.ContainsFunc(keys, func(key string) bool { return !c.sound(child(path, key)) }) {
		c.addf(child(path, KindCommand), `nothing says how this bot plays; give it command = "...", builtin = "..." or connect = true`)
	}
	if len(kinds) > 1 {
		c.addf(child(path, kinds[1]), "this bot has %s; keep one", strings.Join(kinds, " and "))
	}
	if key := child(path, KindCommand); len(bot.Command) > 0 {
		c.add(key, remembered(c.programs, bot.Command[0], c.checkProgram))
		if strings.Contains(strings.Join(bot.Command, ""), "\x00") {
			c.addf(key, "it has a NUL character, which no program can be given; remove it")
		}
	}
	for _, kind := range kinds {
		switch key := child(path, kind); kind {
		case KindURL:
			c.checkURL(path, bot)
		case KindBuiltin:
			c.checkBuiltin(key, bot)
		case KindWasm:
			if info, err := os.Stat(c.Path(bot.Wasm)); err != nil || !info.Mode().IsRegular() {
				c.addf(key, "there is no file %s; build the module, or check the path", c.Path(bot.Wasm))
			}
		case KindGo:
			if c.Variant != nil && !c.Variant.Accepts(bot.Go) {
				c.addf(key, "this bot was written for another game; give it the config, view and action types of %s", c.info.Name)
			}
		}
	}
}

func (c *botChecker) checkBuiltin(key string, bot *Bot) {
	if c.Game.Rules == nil {
		return
	}
	name, err := choose("built-in bot", bot.Builtin, slices.Sorted(maps.Keys(c.info.Bots)))
	c.add(key, err)
	bot.Builtin, bot.Go = cmp.Or(name, bot.Builtin), c.info.Bots[name]
}

func (c *botChecker) checkName(path string, bot *Bot) {
	key := child(path, "name")
	if bot.Name == "" && !c.sound(child(path, KindBuiltin)) {
		return
	}
	if bot.Name = cmp.Or(bot.Name, bot.Builtin); bot.Name == "" {
		c.addf(key, `this bot has no name; add name = "..."`)
		return
	}
	c.add(key, CheckName(bot.Name))
	folded := Fold(bot.Name)
	if first, taken := c.names[folded]; taken {
		c.addf(key, "%s is also named %q; give each bot a name that differs by more than letter case", first, bot.Name)
	} else {
		c.names[folded] = path
	}
}

func (c *botChecker) checkVersion(path string, bot *Bot) {
	if bot.Version != "" {
		c.add(child(path, "version"), CheckName(bot.Version))
	}
	key := child(path, "files")
	if bot.Files != nil && len(bot.Command) == 0 && bot.Kind() != "" {
		c.addf(key, "only a bot with a command has files; remove it, and use version to tell versions apart")
	}
	for i, pattern := range bot.Files {
		c.add(element(key, i), remembered(c.globs, pattern, func(pattern string) error {
			_, err := c.Glob(pattern)
			return err
		}))
	}
}

func remembered(results map[string]error, key string, check func(string) error) error {
	if _, known := results[key]; !known {
		results[key] = check(key)
	}
	return results[key]
}
