package bot

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/internal/program/host"
	"github.com/botarena/botarena/rules"
)

// Setup is all that sets one match apart from the others of its tournament, here or on a worker.
type Setup struct {
	// ID is what bots are told that the match is called.
	ID    string `json:"id"`
	Seed  uint64 `json:"seed"`
	Seats []Seat `json:"seats"`
	// Variant is an index in [Game.Variants].
	Variant int `json:"variant,omitempty"`
	// Opening holds the inputs that are already played.
	Opening arena.Opening `json:"opening,omitzero"`
}

// Seat is one seat of a [Setup].
type Seat struct {
	Bot *Bot `json:"-"`
	// Seed is for the bot's own randomness.
	Seed uint64 `json:"seed"`
	// Params, if set, replace the bot's own for this match.
	Params json.RawMessage `json:"params,omitempty"`
}

// Absent returns a bot that has only a name, and leaves its seat without a player.
func Absent(name string) *Bot { return &Bot{Frozen: &Frozen{Spec: Spec{Name: name}}} }

// Game is what all of a tournament's matches share.
type Game struct {
	Variant *rules.Variant
	// Variants is set if the tournament is spread over several. Variant is then the first with the most seats.
	Variants []*rules.Variant
	Limits   arena.Limits
	// Program is set if the variant is of a game that is a program.
	Program *host.Game
}

// VariantOf returns the variant that a setup is played in.
func (g Game) VariantOf(setup Setup) *rules.Variant {
	if len(g.Variants) == 0 {
		return g.Variant
	}
	return g.Variants[setup.Variant]
}

// Match returns the match that a setup describes, with no players yet.
func (g Game) Match(setup Setup) arena.Match {
	m := arena.Match{
		ID: setup.ID, Variant: g.VariantOf(setup), Seed: setup.Seed, Opening: setup.Opening, Limits: g.Limits,
		Players: make([]arena.Player, len(setup.Seats)), BotSeeds: make([]uint64, len(setup.Seats)),
	}
	for i, seat := range setup.Seats {
		m.BotSeeds[i] = seat.Seed
		params := seat.Params
		if params == nil && seat.Bot != nil {
			params = seat.Bot.Values
		}
		if params != nil && m.Params == nil {
			m.Params = make([]json.RawMessage, len(setup.Seats))
		}
		if params != nil {
			m.Params[i] = params
		}
	}
	return m
}

// match is a match whose bots are taking their seats.
type match struct {
	arena.Match
	seats []Seat
	// releases are called once it is over.
	releases []func()
}

func (r *Runtime) newMatch(game Game, setup Setup) *match {
	m := &match{Match: game.Match(setup), seats: setup.Seats}
	m.Cores = r.options.Cores
	return m
}

// Play seats the bots, and has run play the match. [arena.Run] will do.
func (r *Runtime) Play(ctx context.Context, game Game, setup Setup, run func(context.Context, arena.Match) (arena.Result, error)) (arena.Result, error) {
	m := r.newMatch(game, setup)
	defer func() {
		for _, release := range m.releases {
			release()
		}
	}()
	order := make([]int, len(m.seats))
	for i := range order {
		order[i] = i
	}
	// In one order everywhere, or two matches could each hold a guest that the other needs.
	slices.SortFunc(order, func(a, b int) int { return strings.Compare(m.seats[a].Bot.Name, m.seats[b].Bot.Name) })
	for _, seat := range order {
		if m.seats[seat].Bot.seat == nil {
			continue
		}
		if err := m.seats[seat].Bot.seat(ctx, m, seat); err != nil {
			return arena.Result{}, err
		}
	}
	result, err := run(ctx, m.Match)
	for seat, record := range result.Records {
		if fault := record.Verdict(); fault != nil && fault.Kind == arena.NoShow && m.seats[seat].Bot.Guest != nil {
			return arena.Result{}, ErrAway
		}
	}
	return result, err
}

// Check returns an error if a bot is no longer the version that was frozen.
func (s Setup) Check() error {
	for _, seat := range s.Seats {
		if err := seat.Bot.Folder.Check(); err != nil {
			return &Error{seat.Bot.Name, err}
		}
	}
	return nil
}
