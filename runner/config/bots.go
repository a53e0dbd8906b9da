package config

import (
	"cmp"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/botarena/botarena/runner/bot"
)

// maxBots bounds the pairs that may meet, each of which has its totals in memory.
const maxBots = 2000

// readBot reads the keys that the fields of a [Bot] name in their toml tags.
func readBot(t *section) (spec Bot) {
	defer t.finish()
	for field, value := range reflect.ValueOf(&spec).Elem().Fields() {
		key, isCommand := strings.CutSuffix(field.Tag.Get("toml"), ",words")
		if key == "" {
			continue
		}
		switch into := value.Addr().Interface().(type) {
		case *bot.Params:
			*into = readParams(t.table(key))
		case *[]string:
			if isCommand {
				*into = readCommand(t, key)
			} else {
				*into = t.texts(key, fileList)
			}
		default:
			readKey(t, key, into)
		}
	}
	return spec
}

func readParams(t *section) (params bot.Params) {
	params = maps.Clone(t.values)
	for _, name := range slices.Sorted(maps.Keys(params)) {
		if _, isTable := params[name].(map[string]any); isTable {
			params[name] = readRange(t.table(name))
		} else if isDate(params[name]) {
			t.addf(name, "a date or time cannot be a parameter; put it in quotes")
		}
	}
	return params
}

// readRange takes a range for one of whole numbers if none of its numbers has a decimal point.
func readRange(t *section) bot.Range {
	defer t.finish()
	r := bot.Range{Min: t.decimal("min"), Max: t.decimal("max"), Start: t.decimal("start"), Whole: true}
	for _, value := range t.values {
		if _, whole := value.(int64); !whole {
			r.Whole = false
		}
	}
	if t.values["min"] == nil || t.values["max"] == nil {
		t.report.addf(t.path, "a range needs both ends, as in { min = 0, max = 10 }")
	}
	if t.values["start"] == nil {
		r.Start = r.Min + (r.Max-r.Min)/2
	}
	if r.Whole {
		r.Start = math.Round(r.Start)
	}
	return r
}

func (c *checker) checkBots() {
	// A ladder may start with no bots.
	if len(c.Bots) == 0 && !c.IsLadder() {
		c.addf("bot", `there are no bots; add a [[bot]] table for each, with a name and a command or a builtin`)
	}
	if len(c.Bots) > maxBots {
		c.addf("bot", "%d bots are over the limit of %d; enter fewer", len(c.Bots), maxBots)
		return
	}
	// names holds the path of the bot that has each folded name.
	names := map[string]string{}
	c.Bots = slices.Clone(c.Bots)
	for i := range c.Bots {
		spec, path := &c.Bots[i], element("bot", i)
		if i < len(c.botPaths) {
			path = c.botPaths[i]
		}
		checker := bot.Checker{
			Dir: c.Dir, Game: c.info, Variant: c.Variant, Variants: c.EachVariant(),
			Report: func(key string, err error) { c.add(path+"."+key, err) },
			Valid:  func(key string) bool { return c.valid(path + "." + key) },
		}
		if c.Game.Referee != nil {
			c.checkRefereed(path, spec)
		}
		// A contest's folder holds rosters and tokens.
		spec.OnlyNamed = spec.OnlyNamed || c.Contest != nil
		checker.Check(spec)
		if c.IsTuning() {
			c.checkTuned(path, *spec)
		}
		if spec.Version != "" {
			c.add(child(path, "version"), CheckName(spec.Version))
		}
		c.checkName(path, spec.Name, len(spec.Partners) > 0, names)
	}
	slices.SortFunc(c.Bots, func(a, b Bot) int { return cmp.Compare(a.Name, b.Name) })
}

func (c *checker) checkName(path, name string, isTeam bool, names map[string]string) {
	key := child(path, "name")
	if !c.valid(child(path, bot.KindBuiltin)) {
		return
	} else if name == "" {
		c.addf(key, `this bot has no name; add name = "..."`)
		return
	}
	if !isTeam {
		c.add(key, CheckName(name))
	}
	if first, taken := names[Fold(name)]; taken {
		c.addf(key, "%s is also named %q; give each bot a name that differs by more than letter case", first, name)
	} else {
		names[Fold(name)] = path
	}
}
