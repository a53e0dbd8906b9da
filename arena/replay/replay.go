// Package replay stores, checks and plays back matches. A replay holds a match's
// resolved config, seed and inputs; every position is simulated again from those.
package replay

import (
	"errors"
	"fmt"
	"slices"

	"github.com/botarena/botarena/arena"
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
	// Records are by seat. They are empty where there was nothing to keep but counts.
	Records []arena.Record
}

// New returns the replay of a match that was just played.
func New(match arena.Match, bots []string, result arena.Result) *Replay {
	return &Replay{
		Match: match.ID, Variant: match.Variant, Seed: match.Seed, Bots: bots, Vacant: result.Vacant, Ticks: result.Ticks,
		Standings: result.Standings, Checksum: result.Checksum, Inputs: result.Inputs, Records: result.Records,
	}
}

// Variant rebuilds a stored variant from whichever of the games has its name.
func Variant(games []rules.Ruleset, game string, version int, config []byte, players int) (*rules.Variant, error) {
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

// Playback steps through a replay.
type Playback struct {
	// Sim is at the position before the step of Sim.Tick, with that step's inputs pending.
	Sim    rules.Sim
	replay *Replay
	rest   []byte
}

// Play returns a playback at tick 0.
func (r *Replay) Play() (*Playback, error) {
	p := &Playback{Sim: r.Variant.New(r.Seed, rules.FirstSeats(r.Variant.Players)&^r.Vacant), replay: r, rest: r.Inputs}
	return p, p.load()
}

// Ended says whether the last step has been played.
func (p *Playback) Ended() bool { return p.Sim.Tick() >= p.replay.Ticks }

// Step plays the pending inputs, and returns the events, which last until the next Step.
func (p *Playback) Step() ([]rules.Event, error) {
	events := p.Sim.Step()
	return events, p.load()
}

// Seek plays on to a tick, or to the end if that comes first.
func (p *Playback) Seek(tick int) error {
	for p.Sim.Tick() < tick && !p.Ended() {
		if _, err := p.Step(); err != nil {
			return err
		}
	}
	return nil
}

func (p *Playback) load() (err error) {
	if p.Ended() {
		return nil
	}
	if p.Sim.Over() {
		return fmt.Errorf("the match is over after %d ticks, but was recorded with %d", p.Sim.Tick(), p.replay.Ticks)
	}
	if p.rest, err = p.Sim.LoadInputs(p.rest); err != nil {
		return fmt.Errorf("tick %d: %w", p.Sim.Tick(), err)
	}
	return nil
}

// Verify simulates the match again, and returns an error unless it ends as recorded.
func (r *Replay) Verify() error {
	p, err := r.Play()
	if err == nil {
		err = p.Seek(r.Ticks)
	}
	switch {
	case err != nil:
		return err
	case len(p.rest) > 0:
		return fmt.Errorf("the input log goes on after the %d ticks recorded", r.Ticks)
	case !p.Sim.Over():
		return fmt.Errorf("the match is not over after the %d ticks recorded", r.Ticks)
	case !slices.Equal(p.Sim.Outcome(), r.Standings):
		return fmt.Errorf("the ranks and scores are %v, but were recorded as %v", p.Sim.Outcome(), r.Standings)
	case p.Sim.Checksum() != r.Checksum:
		return errors.New("the match takes another course than was recorded: its checksum differs")
	}
	return nil
}
