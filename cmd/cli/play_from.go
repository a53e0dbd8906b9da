package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/arena/replay"
	"github.com/botarena/botarena/runner"
)

// rematch is the part of play's command line that names a stored match.
type rematch struct {
	from, seat string
	tick       int
	original   *storedMatch
}

func (r *rematch) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&r.from, "from", "", "play this stored `match` again, in place of a new one of GAME")
	flags.IntVar(&r.tick, "tick", 0, "with --from, keep its moves before this `tick`; -1 is the last")
	flags.StringVar(&r.seat, "seat", "", "with --from, give one BOT the seat of this `bot`, or with this number")
	for _, other := range []string{"preset", "set", "seed"} {
		cmd.MarkFlagsMutuallyExclusive("from", other)
	}
}

func (r *rematch) checkArgs(cmd *cobra.Command, args []string) error {
	switch given := cmd.Flags().Changed; {
	case given("from") && given("seat") && len(args) != 1:
		return fmt.Errorf("--seat takes one BOT, not %d", len(args))
	case given("from") && given("players"):
		return errors.New("a stored match has its own --players")
	case given("from"):
		return nil
	case given("tick") || given("seat"):
		return errors.New("--tick and --seat go with --from")
	}
	return namedArgs(cmd, args)
}

// describeRematch fills in the tournament as the stored match had it, but for the bots that are given.
func (m *singleMatch) describeRematch(cmd *cobra.Command, game *storedGame, bots []string) (start runner.Start, err error) {
	finder := matchFinder{games: m.games, database: m.database}
	if m.original, err = finder.findStored(cmd.Context(), m.from); err != nil {
		return start, err
	}
	match, move, bank := m.original, m.tournament.Limits.Move, m.tournament.Limits.Bank
	start = runner.Start{Seats: match.seats, Opening: arena.Opening{Ticks: match.Opening, Inputs: match.Inputs}}
	if cmd.Flags().Changed("tick") {
		if start.Opening.Ticks, err = match.tick(m.tick); err != nil {
			return start, err
		}
	}
	if match.Vacant != 0 {
		return start, fmt.Errorf("%s began with empty seats, so it cannot be played again", match.Match)
	}
	if m.tournament, err = game.describe(cmd.Context(), match.Variant.Game, match.Variant.Config, len(match.Bots)); err != nil {
		return start, err
	}
	t := &m.tournament
	t.Seed, t.Limits = new(int64(match.Seed)), match.limits
	if err := overrideClock(t, move, bank); err != nil {
		return start, err
	}
	return start, m.seatAgain(cmd, bots)
}

func (m *singleMatch) seatAgain(cmd *cobra.Command, bots []string) (err error) {
	match, given := m.original, map[int]string{}
	switch {
	case cmd.Flags().Changed("seat"):
		seat, err := match.seat(m.seat)
		if err != nil {
			return err
		}
		given[seat] = bots[0]
	case len(bots) == len(match.Bots):
		for seat, word := range bots {
			given[seat] = word
		}
	case len(bots) > 0:
		return usagef("%s has %d seats: name a BOT for each, or none, or one with --seat", match.Match, len(match.Bots))
	}
	if err := m.bots.findConfig(match.Variant.Game, bots); err != nil {
		return usageError{err}
	}
	for seat := range match.Bots {
		if word, found := given[seat]; found {
			if err := m.bots.add(&m.tournament, word); err != nil {
				return usageError{err}
			} else if match.seats != nil {
				match.seats[seat].Params = nil
			}
			continue
		}
		own, err := match.bot(seat, m.tournament)
		if err != nil {
			return err
		}
		enter(&m.tournament, own)
	}
	return nil
}

// course says how a match compares with the one that it was played from.
func (r *rematch) course(again *replay.Replay) string {
	before := r.original
	if again.Refereed() {
		if slices.Equal(again.Standings, before.Standings) {
			return "It has the ranks and scores of " + before.Match + "."
		}
		return "Its ranks or scores differ from those of " + before.Match + "."
	} else if bytes.Equal(again.Inputs, before.Inputs) {
		return "It went exactly as " + before.Match + " did."
	}
	one, other := again.Play(), before.Play()
	for same := true; same && !one.Ended() && !other.Ended(); {
		oneLog, otherLog := one.Log, other.Log
		_, oneErr := one.Step()
		_, otherErr := other.Step()
		same = cmp.Or(oneErr, otherErr) == nil && bytes.Equal(oneLog[:len(oneLog)-len(one.Log)], otherLog[:len(otherLog)-len(other.Log)])
	}
	return fmt.Sprintf("It first differs from %s on tick %d.", before.Match, one.Sim.Tick()-1)
}
