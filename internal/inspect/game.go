package inspect

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/botarena/botarena/internal/conformance"
	"github.com/botarena/botarena/internal/program"
	"github.com/botarena/botarena/internal/program/host"
	"github.com/botarena/botarena/rules"
)

// checkedMatches is how many matches most checks of a game play.
const checkedMatches = 20

// skipped is why a check had nothing to look at.
type skipped struct{ error }

// gameChecker checks one variant of a game that is a program.
type gameChecker struct {
	game    *host.Game
	variant *rules.Variant
}

// CheckGame plays matches of each variant of a game that is a program, and returns a finding for each check.
func CheckGame(game *host.Game, variants []*rules.Variant) (findings []Finding) {
	for _, check := range []struct {
		name string
		run  func(gameChecker) error
	}{
		{"plays matches to their end, and ranks the seats", gameChecker.checkRanks},
		{"accepts the actions that it calls legal", gameChecker.checkLegal},
		{"repeats a match from its seed and actions", gameChecker.checkDeterminism},
		{"survives bad actions", gameChecker.checkBadActions},
		{"survives missed turns, and players who leave", gameChecker.checkBadPlayers},
		{"keeps its secrets", gameChecker.checkSecrets},
	} {
		finding := Finding{Check: check.name, Verdict: Skipped}
		for _, variant := range variants {
			err := catch(func() error { return check.run(gameChecker{game, variant}) })
			if _, skip := errors.AsType[skipped](err); skip && finding.Verdict == Skipped {
				finding.Detail = err.Error()
			} else if err == nil {
				finding.Verdict, finding.Detail = Passed, ""
			} else if !skip {
				finding.Verdict, finding.Detail = Failed, fmt.Sprintf("with %d players, %v", variant.Players, err)
				break
			}
		}
		findings = append(findings, finding)
		// Every other check would fail in the same way.
		if findings[0].Verdict == Failed {
			break
		}
	}
	return findings
}

// catch returns the failure of a game's program as an error.
func catch(run func() error) (err error) {
	defer rules.Recover(&err)
	return run()
}

// inMatches runs a check on a match of each style, played by the game's random bot.
func (c gameChecker) inMatches(styles []conformance.Style, run func(*conformance.Match) error) error {
	random := c.game.Bots[program.RandomBot]
	for i, style := range styles {
		m := conformance.Start(c.variant, uint64(i+1), style)
		m.Seat(random, random)
		if err := catch(func() error { return run(m) }); err != nil {
			return fmt.Errorf("at tick %d of a match with %s players, %w", m.Tick(), style.Name, err)
		}
	}
	return nil
}

// withoutMisses are matches in which nobody misses a turn.
func withoutMisses(matches int) []conformance.Style {
	return slices.Repeat([]conformance.Style{{Name: "random", Ticks: 5000}}, matches)
}

func (c gameChecker) checkRanks() error {
	// A match that the check cuts short might have ended later.
	decided, ended := false, false
	err := c.inMatches(withoutMisses(checkedMatches), func(m *conformance.Match) error {
		_, err := m.Play(nil)
		decided = decided || slices.ContainsFunc(m.Outcome(), func(s rules.Standing) bool { return s.Rank > 1 })
		ended = ended || m.Acting() == 0 || !m.Over()
		return err
	})
	switch {
	case err != nil || decided || c.variant.Sides() == 1:
		return err
	case !ended:
		return errors.New(`no match ended before "max_ticks", or had a winner then; end one with an empty "acting", or give "ranks" or "scores" at each step`)
	}
	return skipped{fmt.Errorf("all %d matches between random players were drawn", checkedMatches)}
}

func (c gameChecker) checkLegal() error {
	return c.inMatches(withoutMisses(checkedMatches), func(m *conformance.Match) error {
		if illegal, _ := m.FirstIllegal(); illegal != nil {
			return fmt.Errorf(`it refused %s: %s. The random bot plays one of the view's "legal", or else of the "actions" in the reply to describe`,
				illegal.Action, illegal.Reason)
		}
		return nil
	})
}

// checkDeterminism plays the matches again in a new process, and in turns. So it also finds a program
// that keeps a match outside its state, or whose order of a set changes from one start to the next.
func (c gameChecker) checkDeterminism() error {
	type played struct {
		first, again rules.Sim
		records      [][]byte
		// compared is how much of the two transcripts has been found equal.
		compared int
	}
	var matches []*played
	err := c.inMatches(slices.Repeat([]conformance.Style{conformance.Calm}, checkedMatches), func(m *conformance.Match) error {
		records, err := m.Play(nil)
		matches = append(matches, &played{first: m.Sim, again: c.variant.New(m.Seed, m.Starters), records: records})
		return err
	})
	c.game.Rest()
	const problem = "one seed and the same actions gave two matches; take chance only from the seed, keep all in the state, and do not loop over a set"
	for tick := 0; err == nil && len(matches) > 0; tick++ {
		for _, m := range matches {
			first, again := m.first.Transcript()[m.compared:], m.again.Transcript()[m.compared:]
			m.compared += len(again)
			if !bytes.HasPrefix(first, again) {
				return conformance.TextMismatch(problem, again, first)
			}
			if tick < len(m.records) {
				_, err = m.again.LoadInputs(m.records[tick])
				m.again.Step()
			}
		}
		matches = slices.DeleteFunc(matches, func(m *played) bool { return tick >= len(m.records) })
	}
	return err
}

// oddValues stand in turn for each value of a legal action.
var oddValues = []string{`null`, `true`, `-1`, `0.5`, `99`, `1e300`, `""`, `"0"`, `"é\n"`, `[]`, `[0]`, `{}`}

// checkBadActions matters since a match in which the game crashes is void, so a losing bot could avoid its loss.
func (c gameChecker) checkBadActions() error {
	return c.inMatches(withoutMisses(3), func(m *conformance.Match) error {
		for ; !m.Done() && m.Tick() < conformance.Unruly.Ticks; m.Step() {
			for seat := range m.Acting().All() {
				m.Usual[seat]()
				_, usual := m.Input(seat)
				for _, action := range spoil(usual) {
					if err := catch(func() error { _ = m.SetAction(seat, action, rules.JSON); return nil }); err != nil {
						return fmt.Errorf(`the action %s needs an "illegal" reply, but %w`, action, err)
					}
				}
				_ = m.SetAction(seat, usual, rules.JSON) // checkLegal reports it
			}
		}
		return nil
	})
}

// spoil returns actions that differ from one in a single key.
func spoil(action []byte) [][]byte {
	var fields map[string]json.RawMessage
	_ = json.Unmarshal(action, &fields) // an action is an object
	spoilt := [][]byte{[]byte(`{}`), []byte(`{"unknown":1}`)}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		changed := maps.Clone(fields)
		for _, value := range oddValues {
			changed[key] = json.RawMessage(value)
			spoilt = append(spoilt, rules.JSON.Append(nil, &changed))
		}
		delete(changed, key)
		spoilt = append(spoilt, rules.JSON.Append(nil, &changed))
	}
	return spoilt
}

func (c gameChecker) checkBadPlayers() error {
	return c.inMatches(conformance.BadPlayers(), func(m *conformance.Match) error {
		_, err := m.Play(func() error {
			for _, observer := range m.Observers() {
				if _, err := m.Picture(observer); err != nil {
					return err
				}
			}
			return nil
		})
		return err
	})
}

func (c gameChecker) checkSecrets() error {
	switch hidden := c.variant.Spec.Hidden; {
	case !hidden && c.game.HasSecrets(c.variant):
		return errors.New(`it has "secrets", but every seat sees the whole view; add "hidden": true`)
	case !hidden:
		return skipped{errors.New(`it is not "hidden", so everybody sees everything`)}
	case !c.game.HasSecrets(c.variant):
		return errors.New(`it is "hidden", but names no "secrets" to check; add some to the reply to describe, as in {"hands": "owner", "deck": "nobody"}`)
	}
	swapped := 0
	for seed := range uint64(checkedMatches / 4) {
		count, err := c.game.CheckSecrets(c.variant, seed+1)
		swapped += count
		if err != nil {
			return err
		}
	}
	if swapped == 0 {
		return skipped{errors.New("no two matches had other secrets of the same size at the same tick")}
	}
	return nil
}
