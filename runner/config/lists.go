package config

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/rules"
)

const (
	// playersOption holds a list of numbers of players. A single number is [Game.Players].
	playersOption = "players"
	maxVariants   = 1024
)

// Variant is one of the games that a tournament is spread over.
type Variant struct {
	*rules.Variant
	// Choices has the item that it takes from each list, by key.
	Choices map[string]string
}

// list is a key of [game] that has several values.
type list struct {
	key   string
	items []any
}

// itemsOf returns the items of a slice of any type, and nil for anything else.
func itemsOf(value any) []any {
	v := reflect.ValueOf(value)
	if v.Kind() != reflect.Slice && v.Kind() != reflect.Array {
		return nil
	}
	items := make([]any, v.Len())
	for i := range items {
		items[i] = v.Index(i).Interface()
	}
	return items
}

// exceeds says that a value has one more level of lists than its option's type.
func exceeds(value any, option reflect.Type) bool {
	items := itemsOf(value)
	for option != nil && option.Kind() == reflect.Pointer {
		option = option.Elem()
	}
	switch {
	case items == nil || option == nil || option.Kind() == reflect.Interface:
		return false
	case option.Kind() == reflect.Slice || option.Kind() == reflect.Array:
		return slices.ContainsFunc(items, func(item any) bool { return exceeds(item, option.Elem()) })
	}
	return true
}

// findLists returns the options that spread the tournament, with their globs expanded.
func (c *checker) findLists() (lists []list) {
	for _, key := range slices.Sorted(maps.Keys(c.Game.Options)) {
		value, option := c.Game.Options[key], c.info.OptionTypes[key]
		if key == playersOption {
			option = reflect.TypeFor[int]()
		}
		items, isList := []any{value}, key != teamsOption && exceeds(value, option)
		if isList {
			items = itemsOf(value)
		}
		if option == reflect.TypeFor[rules.File]() {
			expanded := c.expandGlobs(key, items)
			items, isList = expanded, isList || !reflect.DeepEqual(expanded, items)
		}
		if !isList {
			continue
		}
		seen := map[string]bool{}
		for _, item := range items {
			if seen[label(item)] {
				c.addf(child("game", key), "%.80s is listed twice; remove one", label(item))
			}
			seen[label(item)] = true
		}
		if len(items) == 0 && c.valid(child("game", key)) {
			c.addf(child("game", key), "the list is empty; give a value, or remove the key")
		}
		lists = append(lists, list{key, items})
	}
	return lists
}

func (c *checker) expandGlobs(key string, items []any) (names []any) {
	for _, item := range items {
		pattern, _ := item.(string)
		if _, err := os.Stat(c.Path(pattern)); err == nil || !strings.ContainsAny(pattern, "*?[") {
			names = append(names, item)
			continue
		}
		paths, err := glob(c.Dir, pattern)
		c.add(child("game", key), err)
		for _, path := range paths {
			names = append(names, filepath.ToSlash(path))
		}
	}
	return names
}

// label returns an item of a list as people write it.
func label(item any) string {
	if text, ok := item.(string); ok {
		return text
	}
	encoded, _ := json.Marshal(item) // the game reports what cannot be encoded
	return string(encoded)
}

// spread checks the game with each combination of its lists' items. It stops at the first that fails.
func (c *checker) spread(check func()) {
	game, before := c.Game, len(c.problems)
	lists, count := c.findLists(), 1
	for _, l := range lists {
		if count *= len(l.items); count > maxVariants {
			c.addf(child("game", l.key), "the lists make over %d combinations; shorten them", maxVariants)
			return
		}
	}
	c.Variants = nil
	if len(lists) == 0 {
		check()
		return
	}
	var variants []Variant
	for i := 0; i < count && len(c.problems) == before; i++ {
		c.Game, c.Variant = game, nil
		choices := c.choose(lists, i)
		check()
		variants = append(variants, Variant{c.Variant, choices})
		for j := before; j < len(c.problems); j++ {
			for _, l := range lists {
				c.problems[j].Message += fmt.Sprintf(" (with %s = %.80s)", l.key, choices[l.key])
			}
		}
	}
	c.Game.Options, c.Game.Players, c.Variant = game.Options, game.Players, nil
	if len(c.problems) == before {
		c.keepVariants(variants)
	}
}

// choose sets the game to one combination.
func (c *checker) choose(lists []list, combination int) map[string]string {
	choices := map[string]string{}
	c.Game.Options = maps.Clone(c.Game.Options)
	for _, l := range lists {
		item := l.items[combination%len(l.items)]
		combination /= len(l.items)
		c.Game.Options[l.key], choices[l.key] = item, label(item)
		if l.key != playersOption {
			continue
		}
		delete(c.Game.Options, l.key)
		c.Game.Players, _ = strconv.Atoi(fmt.Sprintf("%#v", item))
		if c.Game.Players < 1 || c.Game.Players > leaderboard.MaxMixedPlayers {
			c.addf("game.players", "a list holds whole numbers up to %d, not %.40s", leaderboard.MaxMixedPlayers, label(item))
		}
	}
	return choices
}

func (c *checker) keepVariants(variants []Variant) {
	largest := slices.MaxFunc(variants, func(a, b Variant) int { return cmp.Compare(a.Players, b.Players) })
	for _, v := range variants {
		if v.Spec.Teams != largest.Spec.Teams || v.Players != largest.Players && (v.Spec.Teams > 0 || largest.Players > leaderboard.MaxMixedPlayers) {
			c.addf("game.players", "a bot fills a whole team, so teams need the same seats in every match; give players one number")
			return
		}
	}
	c.Variant = largest.Variant
	if len(variants) > 1 {
		c.Variants = variants
	}
}

// ListsPlayers returns the largest number in the game's list of players, or 0 if it has none.
func (g Game) ListsPlayers() (most int) {
	for _, item := range itemsOf(g.Options[playersOption]) {
		players, _ := strconv.Atoi(label(item)) // checking reports what is no number
		most = max(most, min(players, leaderboard.MaxMixedPlayers))
	}
	return most
}

// WithPlayers returns the game for one number of players, in place of any list.
func (g Game) WithPlayers(players int) Game {
	if g.ListsPlayers() > 0 {
		g.Options = maps.Clone(g.Options)
		delete(g.Options, playersOption)
	}
	g.Players = players
	return g
}

// EachVariant returns the rules of Variants.
func (p *Plan) EachVariant() (variants []*rules.Variant) {
	for _, v := range p.Variants {
		variants = append(variants, v.Variant)
	}
	return variants
}
