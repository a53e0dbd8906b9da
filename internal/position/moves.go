package position

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/grid"
)

// Judge says whether a move passes in one position.
type Judge struct {
	sim  rules.Sim
	seat int
	// right and wrong hold the effects of the position's moves.
	right, wrong []string
}

// NewJudge returns an error unless the position's moves are valid, and leave a way to pass and to fail.
// The sim is at the position, and is then the judge's.
func (p *Position) NewJudge(sim rules.Sim) (*Judge, error) {
	if len(p.Right)+len(p.Wrong) == 0 {
		return nil, errors.New("it names no move as right or wrong")
	}
	j := &Judge{sim: sim, seat: p.Seat}
	for i, move := range slices.Concat(p.Right, p.Wrong) {
		effect, err := j.effect(action(move))
		switch {
		case !json.Valid(action(move)):
			return nil, fmt.Errorf("%.80q is no move here: write an action in JSON, or up, down, left or right", move)
		case err != nil:
			return nil, fmt.Errorf("%.80q is no move here: %w", move, err)
		case i < len(p.Right):
			j.right = append(j.right, effect)
		case slices.Contains(j.right, effect):
			return nil, fmt.Errorf("%.80q is wrong, but does the same as a move that is right", move)
		default:
			j.wrong = append(j.wrong, effect)
		}
	}
	return j, nil
}

// Passes says whether an action, in the game's JSON, is right.
func (j *Judge) Passes(action []byte) bool {
	effect, err := j.effect(action)
	return err == nil && !slices.Contains(j.wrong, effect) && (len(j.right) == 0 || slices.Contains(j.right, effect))
}

// effect is equal for two ways to write one move, such as a direction and a turn. It is the position
// that follows if nobody else answers or, in a game that cannot look ahead, the action in one form.
func (j *Judge) effect(action []byte) (string, error) {
	if err := j.sim.SetAction(j.seat, action, rules.JSON); err != nil {
		return "", err
	}
	next, err := j.sim.Clone()
	if err != nil {
		var value any
		_, written := j.sim.Input(j.seat)
		_ = json.Unmarshal(written, &value) // the game wrote it
		sorted, err := json.Marshal(value)
		return string(sorted), err
	}
	for other := range next.Acting().Without(j.seat).All() {
		next.SetStatus(other, rules.Missed)
	}
	next.Step()
	return string(next.AppendView(nil, rules.Omniscient, rules.JSON)), nil
}

// action spells out a move that is only a direction.
func action(move string) []byte {
	var dir grid.Dir
	if err := dir.UnmarshalText([]byte(strings.TrimSpace(move))); err == nil && dir.Valid() {
		return fmt.Appendf(nil, `{"dir":%q}`, dir)
	}
	return []byte(move)
}
