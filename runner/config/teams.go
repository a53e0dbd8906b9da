package config

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"github.com/botarena/botarena/runner/bot"
)

const (
	// teamsOption is a number of teams, or lists of partners' names.
	teamsOption = "teams"
	teamsKey    = "game.teams"
)

// readPartners returns the lists of names in the teams option, if it has any, and puts the
// number of teams in a match in their place.
func (c *checker) readPartners() (partners [][]string) {
	encoded, _ := json.Marshal(c.Game.Options[teamsOption]) // the game reports what cannot be encoded
	if len(encoded) == 0 || encoded[0] != '[' {
		return nil
	}
	c.Game.Options = maps.Clone(c.Game.Options)
	delete(c.Game.Options, teamsOption)
	if json.Unmarshal(encoded, &partners) != nil || len(partners) == 0 || len(partners[0]) < 2 {
		c.addf(teamsKey, `write a number, such as 2, or lists of two or more partners, such as [["a", "b"], ["c", "d"]]`)
		return nil
	}
	size := len(partners[0])
	c.Game.Players = cmp.Or(c.Game.Players, 2*size)
	if slices.ContainsFunc(partners, func(names []string) bool { return len(names) != size }) {
		c.addf(teamsKey, "the lists differ in length; give each team %d partners", size)
		return nil
	} else if c.Game.Players%size != 0 || c.Game.Players == size {
		c.addf("game.players", "%d players do not make two or more teams of %d; use %d", c.Game.Players, size, 2*size)
		return nil
	}
	c.Game.Options[teamsOption] = c.Game.Players / size
	return partners
}

// WithoutPartners returns the game for other bots than those that its teams option names.
func (g Game) WithoutPartners() Game {
	c := checker{Plan: &Plan{Tournament: Tournament{Game: g}}, report: newReport()}
	c.readPartners()
	return c.Game
}

// formTeams enters each list of partners as one. A bot that is in no list fills a side by itself.
func (c *checker) formTeams(partners [][]string) {
	if !c.valid("bot") {
		return
	}
	specs, partnered := map[string]Bot{}, map[string]bool{}
	for _, spec := range c.Bots {
		specs[Fold(spec.Name)] = spec
	}
	var teams []Bot
	for _, names := range partners {
		var members []Bot
		for _, name := range names {
			spec, found := specs[Fold(name)]
			if !found {
				c.addf(teamsKey, "there is no bot %q; name one of the [[bot]] tables", name)
				return
			} else if partnered[spec.Name] && spec.Invited() {
				c.addf(teamsKey, "%s plays one seat at a time, so it can be named only once", spec.Name)
			}
			members, partnered[spec.Name] = append(members, spec), true
		}
		teams = append(teams, bot.Team(members...))
	}
	c.Bots = append(slices.DeleteFunc(c.Bots, func(spec Bot) bool { return partnered[spec.Name] }), teams...)
	slices.SortFunc(c.Bots, func(a, b Bot) int { return cmp.Compare(a.Name, b.Name) })
	c.checkSides()
}

// checkSides sees that each entrant can fill a side.
func (c *checker) checkSides() {
	if c.Variant == nil {
		return
	}
	size := c.Variant.TeamSize()
	for i, spec := range c.Bots {
		switch {
		case i > 0 && spec.Name == c.Bots[i-1].Name && len(spec.Partners)+len(c.Bots[i-1].Partners) > 0:
			c.addf(teamsKey, "%s is entered twice; remove one", spec.Name)
		case len(spec.Partners) > 0 && len(spec.Partners) != size:
			c.addf(teamsKey, "%s has %d partners, and a team has %d seats", spec.Name, len(spec.Partners), size)
		case size > 1 && (spec.Kind() == bot.KindHuman || spec.Kind() == bot.KindConnect):
			c.addf(teamsKey, `a side has %d seats, and %q can take only one; name a bot for each seat, or partners as in teams = [[%[2]q, "other"]]`, size, spec.Name)
		}
	}
	if len(c.Bots) > maxBots {
		c.addf(teamsKey, "%d entrants are over the limit of %d; enter fewer", len(c.Bots), maxBots)
	}
}

// Teams returns the number of teams in each match, or 0 if there are none or the game has problems.
func (t Tournament) Teams() int {
	t.Bots, t.Contest, t.Game = nil, nil, t.Game.WithPlayers(0)
	if variant := t.check(newReport()).Variant; variant != nil {
		return int(variant.Spec.Teams)
	}
	return 0
}

// OneMatch returns the tournament of a single match, and its entrants' names in the order of their
// seats. Each bot takes a seat, in the order given, or fills a side if there are as many as teams.
func (t Tournament) OneMatch() (single Tournament, entrants []string) {
	_ = t.Describe() // so that a program is built once; Check reports what is wrong
	sides := t.Teams()
	if sides != len(t.Bots) {
		t.Game = t.Game.WithPlayers(len(t.Bots))
	}
	if sides == 0 || sides == len(t.Bots) || len(t.Bots)%sides != 0 {
		for _, spec := range t.Bots {
			entrants = append(entrants, spec.Name)
		}
		return t, entrants
	}
	members, names := make([][]Bot, sides), make([][]string, sides)
	for seat, spec := range t.Bots {
		side := seat % sides
		members[side], names[side] = append(members[side], spec), append(names[side], spec.Name)
	}
	for _, partners := range members {
		entrants = append(entrants, bot.Team(partners...).Name)
	}
	options := map[string]any{}
	maps.Copy(options, t.Game.Options)
	options[teamsOption], t.Game.Options = names, options
	return t, entrants
}
