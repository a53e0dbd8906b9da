// Package highcard is a small game with secrets and turn order, and without protobuf
// tags. It holds package rules and its test kit to what the built-in games do not use.
//
// Each player is dealt a hidden hand. In seat order they lay a card face up, and
// when all have, the highest card takes the trick. Most tricks wins.
package highcard

import (
	"cmp"
	"slices"

	"github.com/botarena/botarena/rules"
)

const maxSeats = 4

// Config is the game's options.
type Config struct {
	Cards int `json:"cards"`
}

// View is what one seat sees.
type View struct {
	// Turn is the seat that is to lay a card.
	Turn    int      `json:"turn"`
	Players []Player `json:"players"`
}

// Player is one seat's part of a view.
type Player struct {
	// Hand is in rising order. A card that is hidden from the observer is 0.
	Hand []int `json:"hand"`
	// Laid is the card laid in this trick, or 0.
	Laid   int `json:"laid"`
	Tricks int `json:"tricks"`
}

// Action lays a card. One that the player does not hold, or none, lays the lowest.
type Action struct {
	Card int `json:"card"`
}

// Game is the game of high card.
var Game = &rules.Game[Config, View, Action]{
	Name:    "highcard",
	Version: 1,
	Presets: []rules.Preset[Config]{{Name: "short", Config: Config{Cards: 5}}, {Name: "long", Config: Config{Cards: 13}}},
	Resolve: func(config *Config) (rules.Spec, error) {
		spec := rules.Spec{MinSeats: 2, MaxSeats: maxSeats, MaxTicks: (config.Cards + 1) * maxSeats, Hidden: true}
		return spec, rules.InRange("cards", config.Cards, 1, 50)
	},
	New:  deal,
	Bots: map[string]rules.Bot{"random": rules.NewBot(random), "greedy": rules.BotFunc(greedy)},
}

// State is a match: the omniscient view.
type State struct{ View }

func deal(config *Config, seats int, _ rules.Seats, env *rules.Env) rules.State[View, Action] {
	deck := make([]int, seats*config.Cards)
	for i := range deck {
		deck[i] = i + 1
	}
	rules.Shuffle(&env.Rand, deck)
	s := new(State)
	for hand := range slices.Chunk(deck, config.Cards) {
		slices.Sort(hand)
		s.Players = append(s.Players, Player{Hand: hand})
	}
	return s
}

// Acting implements [rules.State].
func (s *State) Acting() rules.Seats { return rules.Seats(0).With(s.Turn) }

// Over implements [rules.State].
func (s *State) Over() bool { return len(s.Players[s.Turn].Hand) == 0 }

// Step implements [rules.State].
func (s *State) Step(inputs []rules.Input[Action], env *rules.Env) {
	for seat, input := range inputs {
		switch player := &s.Players[seat]; {
		case input.Status == rules.Left:
			player.Hand, player.Laid = player.Hand[:0], 0
		case seat == s.Turn:
			i := max(0, slices.Index(player.Hand, input.Action.Card))
			player.Laid = player.Hand[i]
			player.Hand = slices.Delete(player.Hand, i, i+1)
		}
	}
	if s.nextToLay() < 0 {
		s.awardTrick(env)
	}
	s.Turn = max(0, s.nextToLay())
}

func (s *State) nextToLay() int {
	return slices.IndexFunc(s.Players, func(p Player) bool { return p.Laid == 0 && len(p.Hand) > 0 })
}

func (s *State) awardTrick(env *rules.Env) {
	highest := s.highest()
	for seat := range s.Players {
		player := &s.Players[seat]
		if highest > 0 && player.Laid == highest {
			player.Tricks++
			env.Emit("trick", seat, rules.Nobody)
		}
		player.Laid = 0
	}
}

func (v *View) highest() int {
	return slices.MaxFunc(v.Players, func(a, b Player) int { return cmp.Compare(a.Laid, b.Laid) }).Laid
}

// Observe implements [rules.State].
func (s *State) Observe(observer int, view *View) {
	view.copyFrom(&s.View)
	for seat, player := range view.Players {
		if observer != seat && observer != rules.Omniscient {
			clear(player.Hand)
		}
	}
}

// Restore implements [rules.Restorer].
func (s *State) Restore(view *View) { s.copyFrom(view) }

func (v *View) copyFrom(from *View) {
	v.Turn = from.Turn
	v.Players = slices.Grow(v.Players[:0], len(from.Players))[:len(from.Players)]
	for seat, player := range from.Players {
		player.Hand = append(slices.Grow(v.Players[seat].Hand[:0], 1), player.Hand...)
		v.Players[seat] = player
	}
}

// Outcome implements [rules.State].
func (s *State) Outcome(standings []rules.Standing) {
	for seat, player := range s.Players {
		standings[seat].Score = int64(player.Tricks)
	}
	rules.Rank(standings, func(a, b int) int { return cmp.Compare(standings[a].Score, standings[b].Score) })
}

func random(seating rules.Seating[Config]) func(*View, *Action) {
	rand := rules.NewRand(seating.Seed)
	return func(view *View, action *Action) {
		hand := view.Players[view.Turn].Hand
		action.Card = hand[rand.IntN(len(hand))]
	}
}

// greedy lays its lowest card that beats the table, or else its lowest.
func greedy(view *View, action *Action) {
	hand := view.Players[view.Turn].Hand
	beating, _ := slices.BinarySearch(hand, view.highest())
	action.Card = hand[beating%len(hand)]
}
