// Package tron is the game of light cycles. Every bike leaves a trail, a bike that
// enters a wall or a trail is eliminated, and the later it falls the better it ranks.
package tron

import (
	"time"

	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/grid"
)

// Game is tron.
var Game = &rules.Game[Config, View, Action]{
	Name:    "tron",
	Version: 1,
	Presets: []rules.Preset[Config]{
		{Name: "duel", Config: Config{
			Width: 25, Height: 25, MaxPlayers: maxBikes, TickMS: 100,
			Starts: startsSeeded, Trails: Stay, Moves: Simultaneous,
		}},
		{Name: "classic", Config: Config{
			Width: 80, Height: 60, MaxPlayers: maxBikes, TickMS: 100,
			Starts: startsFixed, Trails: Stay, Moves: Simultaneous, PlayOut: true,
			Slots: []Slot{
				{5, 5, grid.Right}, {75, 10, grid.Down}, {70, 55, grid.Left},
				{10, 55, grid.Up}, {35, 45, grid.Up}, {45, 45, grid.Up},
			},
		}},
		// Bots of the two contests use all of their limits (100 ms, and 1 s at first;
		// 1 s, and 3 s at first), so each has a margin.
		{Name: "codingame", Config: Config{
			Width: 30, Height: 20, MaxPlayers: 4, TickMS: 100,
			Starts: startsScattered, Trails: Vanish, Moves: InTurn, FatalReverse: true, ForfeitAsCrash: true,
		}, Limits: rules.Limits{Move: 120 * time.Millisecond, FirstMove: 1100 * time.Millisecond, Strikes: 1}},
		{Name: "google2010", Config: Config{
			Width: 15, Height: 15, Border: true, MaxPlayers: 2, TickMS: 100,
			Starts: startsFixed, Trails: Stay, Moves: Simultaneous, FatalReverse: true, ForfeitAsCrash: true,
		}, Limits: rules.Limits{Move: 1100 * time.Millisecond, FirstMove: 3100 * time.Millisecond, Strikes: 1}},
		{Name: "teams", Config: Config{
			Width: 31, Height: 31, MaxPlayers: maxBikes, TickMS: 100, Teams: 2,
			Starts: startsSeeded, Trails: Stay, Moves: Simultaneous,
		}},
	},
	Resolve: resolve,
	New:     start,
	Bots: map[string]rules.Bot{
		"random": rules.NewBot(seatRandom),
		"greedy": rules.NewBot(seatGreedy),
		"strong": rules.NewBot(seatStrong),
	},
	Draw:     draw,
	Training: training,
}

// The kinds of event. Each is an elimination.
const (
	// eventWall is a crash into a wall or the edge of the board.
	eventWall = "wall"
	// eventTrail is a crash into a trail. It is caused by the trail's owner, who may be the victim.
	eventTrail = "trail"
	// eventHeadOn is a crash with a bike that entered the same cell, or tried to trade cells.
	eventHeadOn = "head-on"
	// eventForfeit is the fall of a player who left the match.
	eventForfeit = "forfeit"
)
