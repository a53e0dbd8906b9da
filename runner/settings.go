package runner

import (
	"cmp"
	"encoding/json"
	"fmt"
	"time"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner/bot"
	"github.com/botarena/botarena/runner/format"
)

// settings are what bears on results, apart from the game, the bots and the seed.
type settings struct {
	Format format.Config `json:"format"`
	Limits struct {
		Move      string `json:"move"`
		FirstMove string `json:"first_move"`
		Start     string `json:"start"`
		Strikes   any    `json:"strikes"`
		Bank      string `json:"bank,omitempty"`
	} `json:"limits"`
	Tuning tuningSettings `json:"tuning"`
}

// settingsOf ignores settings that cannot be read, which resuming reports.
func settingsOf(t *leaderboard.Tournament) (stored settings) {
	_ = json.Unmarshal(t.Settings, &stored)
	return stored
}

// Format returns the format that a stored tournament is played by.
func Format(t *leaderboard.Tournament) format.Config { return settingsOf(t).Format }

// describe returns a plan as the ledger would store it. A ladder's bots are entered later.
func describe(plan *frozenPlan) *leaderboard.Tournament {
	stored, limits, variant := settings{Format: plan.Format}, plan.Limits, plan.Variant
	stored.Limits.Move, stored.Limits.FirstMove = limits.Move.String(), limits.FirstMove.String()
	stored.Limits.Start, stored.Limits.Strikes = limits.Start.String(), limits.Strikes
	if limits.Strikes == rules.NeverForfeit {
		stored.Limits.Strikes = "never"
	}
	if limits.Bank > 0 {
		stored.Limits.Bank = limits.Bank.String()
	}
	stored.Tuning = tuningOf(plan.Plan)
	t := &leaderboard.Tournament{
		Name: plan.Name, Seed: seedOrDrawn(plan.Seed), Planned: plan.Schedule.Matches(), Settings: rules.JSON.Append(nil, &stored),
		Pool: leaderboard.Pool{Game: variant.Game, Version: variant.Version, Config: variant.Config, Players: variant.Sides(), Limits: rules.JSON.Append(nil, &stored.Limits)},
	}
	for _, v := range plan.Variants {
		t.Pool.Variants = append(t.Pool.Variants, leaderboard.Variant{Choices: v.Choices, Players: v.Sides(), Config: v.Config})
	}
	if variant.Spec.Teams > 0 {
		t.Pool.TeamSize = variant.TeamSize()
	}
	for i := 0; i < len(plan.bots) && !plan.IsLadder(); i++ {
		t.Entrants = append(t.Entrants, entrantOf(plan.bots[i]))
	}
	return t
}

func entrantOf(version *bot.Frozen) leaderboard.Entrant {
	return leaderboard.Entrant{Name: version.Name, Kind: version.Kind, Version: version.ID, Manifest: version.Manifest(), Origin: version.Origin}
}

// Seating returns what a stored match's bots were given and its replay does not hold: a seed for
// each seat, and their clocks.
func Seating(tournament *leaderboard.Tournament, match int64) (seeds []uint64, limits arena.Limits, err error) {
	stored := settingsOf(tournament)
	parse := func(text string) time.Duration {
		duration, bad := time.ParseDuration(text)
		err = cmp.Or(err, bad)
		return duration
	}
	limits = arena.Limits{Move: parse(stored.Limits.Move), FirstMove: parse(stored.Limits.FirstMove), Start: parse(stored.Limits.Start), Bank: parse(cmp.Or(stored.Limits.Bank, "0"))}
	if err != nil {
		return nil, limits, fmt.Errorf("reading the limits of %s: %w", tournament.Ref(), err)
	}
	limits.Strikes = rules.NeverForfeit
	if strikes, counted := stored.Limits.Strikes.(float64); counted {
		limits.Strikes = int(strikes)
	}
	for seat := range tournament.Pool.Seats() {
		seeds = append(seeds, botSeed(tournament.Seed, match, seat))
	}
	return seeds, limits, nil
}
