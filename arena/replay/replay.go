// Package replay stores, checks and plays back matches. A replay holds a match's
// resolved config, seed and inputs; every position is simulated again from those.
package replay

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/internal/playback"
	"github.com/botarena/botarena/internal/program"
	"github.com/botarena/botarena/rules"
)

// Replay is one finished match.
type Replay struct {
	// Match names it, as in "spring-cup@1/17".
	Match   string
	Variant *rules.Variant
	Seed    uint64
	// Bots are the players' names, by seat.
	Bots []string
	// Vacant are the seats that started empty.
	Vacant    rules.Seats
	Ticks     int
	Standings []rules.Standing
	Checksum  uint64
	Inputs    []byte
	// Transcript holds the positions of a game that is a program, which playback never runs.
	Transcript []byte
	// Move is the time that the bots had for an answer, or 0 if that is not known.
	Move time.Duration
	// Records are by seat. They are empty where there was nothing to keep but counts.
	Records []arena.Record
	// Opening counts the first ticks, whose inputs were not the bots' answers.
	Opening int
}

// New returns the replay of a match that was just played.
func New(match arena.Match, bots []string, result arena.Result) *Replay {
	return &Replay{
		Match: match.ID, Variant: match.Variant, Seed: match.Seed, Bots: bots, Vacant: result.Vacant, Ticks: result.Ticks,
		Standings: result.Standings, Checksum: result.Checksum, Inputs: result.Inputs, Records: result.Records,
		Opening: min(match.Opening.Ticks, result.Ticks), Move: match.Limits.Move, Transcript: result.Transcript,
	}
}

// Variant rebuilds a stored variant from whichever of the games has its name.
func Variant(games []rules.Ruleset, game string, version int, config []byte, players int) (*rules.Variant, error) {
	if referee := RefereeOf(config); referee != "" {
		return Refereed(game, referee, players), nil
	}
	if program.VersionOf(config) != "" {
		return program.Absent(game).Load(config, players)
	}
	for _, ruleset := range games {
		if info := ruleset.Info(); info.Name == game {
			if version > info.Version {
				return nil, fmt.Errorf("the match was played with version %d of %s, and this program has version %d; upgrade it",
					version, game, info.Version)
			}
			return ruleset.Load(config, players)
		}
	}
	return nil, fmt.Errorf("this program does not have the game %q; use the one that played it", game)
}

// Play returns a playback at tick 0.
func (r *Replay) Play() *playback.Playback {
	sim := r.Variant.New(r.Seed, rules.FirstSeats(r.Variant.Players)&^r.Vacant)
	sim.Follow(r.Transcript)
	return &playback.Playback{Sim: sim, Ticks: r.Ticks, Log: r.Inputs}
}

// Sides names who played whom: the bots, or with teams each team, as in "ada + bob".
func (r *Replay) Sides() []string {
	sides := make([]string, r.Variant.Sides())
	for side := range sides {
		var names []string
		for seat := side; seat < len(r.Bots); seat += len(sides) {
			names = append(names, r.Bots[seat])
		}
		sides[side] = strings.Join(slices.Compact(names), " + ")
	}
	return sides
}

// AtTickLimit reports whether the tick limit, and not the rules, ended the match. The playback must be at its end.
func (r *Replay) AtTickLimit(p *playback.Playback) bool {
	return r.Ticks >= r.Variant.Spec.MaxTicks && !p.Sim.Decided()
}

// Verify simulates the match again, and returns an error unless it ends as recorded.
func (r *Replay) Verify() error {
	if err := r.Playable(); err != nil {
		return err
	}
	return r.verify(r.Play())
}

func (r *Replay) verify(p *playback.Playback) error {
	err := p.Seek(r.Ticks)
	switch {
	case err != nil:
		return err
	case len(p.Log) > 0:
		return fmt.Errorf("the input log goes on after the %d ticks recorded", r.Ticks)
	case !p.Sim.Over():
		return fmt.Errorf("the match is not over after the %d ticks recorded", r.Ticks)
	case !slices.Equal(p.Sim.Outcome(), r.Standings):
		return fmt.Errorf("the ranks and scores are %v, but were recorded as %v", p.Sim.Outcome(), r.Standings)
	case p.Sim.Checksum() != r.Checksum:
		return errors.New("the match does not go as it was recorded: its checksum differs")
	}
	return nil
}
