package program

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/botarena/botarena/internal/conformance"
	"github.com/botarena/botarena/rules"
)

// Who may know a secret of the state.
const (
	// owner is for a list by seat, of which each seat may know its own item.
	owner  = "owner"
	nobody = "nobody"
)

// HasSecrets says whether the description of a variant names any, for [Game.CheckSecrets].
func (g *Game) HasSecrets(variant *rules.Variant) bool {
	var c config
	_ = json.Unmarshal(variant.Config, &c) // the game wrote it
	d, err := g.describe(c.options)
	return err == nil && len(d.Secrets) > 0
}

// CheckSecrets plays two matches side by side. At each tick it gives the first the secrets of the
// second that an observer may not know, and checks that the observer sees no change. It returns how many differed.
func (g *Game) CheckSecrets(variant *rules.Variant, seed uint64) (swapped int, err error) {
	var states []*state
	tapped := *g.game
	tapped.New = func(c *config, seats int, _ rules.Seats, env *rules.Env) rules.State[view, action] {
		states = append(states, g.newState(c, seats, env))
		return states[len(states)-1]
	}
	if variant, err = tapped.Load(variant.Config, variant.Players); err != nil {
		return 0, err
	}
	m, donor := conformance.Start(variant, seed, conformance.Calm), conformance.Start(variant, ^seed, conformance.Calm)
	m.Seat(g.Bots[RandomBot], g.Bots[RandomBot])
	donor.Seat(g.Bots[RandomBot], g.Bots[RandomBot])
	// The last position is left out, since a game may show all when it is over.
	for !m.Done() && !donor.Done() {
		err = states[0].checkViews()
		for _, key := range slices.Sorted(maps.Keys(states[0].description().Secrets)) {
			count, leak := states[0].checkSecret(key, states[1].position().State)
			swapped, err = swapped+count, cmp.Or(leak, err)
		}
		if err != nil {
			return swapped, fmt.Errorf("at tick %d, %w", m.Tick(), err)
		}
		for _, each := range []*conformance.Match{m, donor} {
			each.Prompt()
			each.Step()
		}
	}
	return swapped, nil
}

func (s *state) checkSecret(key string, donor json.RawMessage) (swapped int, err error) {
	var mine, theirs map[string]json.RawMessage
	if json.Unmarshal(s.position().State, &mine) != nil || json.Unmarshal(donor, &theirs) != nil || mine[key] == nil {
		return 0, fmt.Errorf(`"secrets" names %q, and the state has no such key`, key)
	}
	bySeat := s.description().Secrets[key] == owner
	items, others := []json.RawMessage{mine[key]}, []json.RawMessage{theirs[key]}
	if bySeat {
		items, others = nil, nil
		if json.Unmarshal(mine[key], &items) != nil || json.Unmarshal(theirs[key], &others) != nil || len(items) != s.seats || len(others) != s.seats {
			return 0, fmt.Errorf(`%q is a secret of its %q, so it must be a list with an item for each seat`, key, owner)
		}
	}
	for i := range items {
		// How many cards a hand has is no secret.
		if !bytes.Equal(shapeOf(others[i]), shapeOf(items[i])) {
			others[i] = items[i]
		} else if !bytes.Equal(compact(others[i]), compact(items[i])) {
			swapped++
		}
	}
	before := rules.JSON.Append(nil, &mine)
	for seat := rules.Public; seat < s.seats && swapped > 0 && err == nil; seat++ {
		mine[key] = others[0]
		if bySeat {
			altered := slices.Clone(others)
			if seat != rules.Public {
				altered[seat] = items[seat]
			}
			mine[key] = rules.JSON.Append(nil, &altered)
		}
		problem := fmt.Sprintf("%s, or its picture, shows a secret in %q", conformance.ObserverName(seat), key)
		err = conformance.TextMismatch(problem, s.seenIn(rules.JSON.Append(nil, &mine), seat), s.seenIn(before, seat))
	}
	return swapped, err
}

// checkViews holds the views that came with the position against those that observe gives.
func (s *state) checkViews() error {
	for seat := range s.seats {
		problem := fmt.Sprintf(`"views" and observe differ on %s`, conformance.ObserverName(seat))
		if err := conformance.TextMismatch(problem, compact(s.viewOf(seat)), compact(s.observe(seat).view)); err != nil {
			return err
		}
	}
	return nil
}

// seenIn returns all that an observer would be shown of another state.
func (s *state) seenIn(other json.RawMessage, seat int) []byte {
	seen := (&state{game: s.game, now: &position{State: other}}).observe(seat)
	return rules.JSON.Append(compact(seen.view), &seen.picture)
}

// compact spells JSON with sorted keys and no spaces.
func compact(text json.RawMessage) []byte {
	var value any
	_ = json.Unmarshal(text, &value) // it has been read before
	return rules.JSON.Append(nil, &value)
}

var scalar = regexp.MustCompile(`"(\\.|[^"\\])*"|true|false|-?[0-9][0-9.eE+-]*`)

// shapeOf leaves only the brackets, commas and nulls of JSON.
func shapeOf(text json.RawMessage) []byte { return scalar.ReplaceAll(compact(text), []byte("0")) }
