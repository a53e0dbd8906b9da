package program

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/botarena/botarena/rules"
)

// Limits of a game's description in numbers.
const maxDimensions, maxNumbers, maxChoices = 8, 1 << 18, 1 << 16

// training is that description. Each view then has its numbers under "observation".
type training struct {
	Shape   []int             `json:"shape"`
	Actions []json.RawMessage `json:"actions"`
	Events  []string          `json:"events,omitempty"`
}

func (t *training) check() error {
	if t == nil {
		return nil
	}
	numbers := 1
	for _, length := range t.Shape {
		numbers = min(numbers*min(max(length, 0), maxNumbers+1), maxNumbers+1)
	}
	if len(t.Shape) == 0 || len(t.Shape) > maxDimensions || numbers == 0 || numbers > maxNumbers {
		return fmt.Errorf("training.shape must list up to %d lengths, whose product is from 1 to %d", maxDimensions, maxNumbers)
	} else if len(t.Actions) == 0 || len(t.Actions) > maxChoices {
		return fmt.Errorf("training.actions must list from 1 to %d actions", maxChoices)
	}
	for i, text := range t.Actions {
		var a action
		if err := a.UnmarshalJSON(text); err != nil {
			return fmt.Errorf("training.actions: %w", err)
		}
		t.Actions[i] = a.encoded
	}
	return nil
}

func describeTraining(c *config, _ int) (described rules.Training[action]) {
	t := c.resolved.Training
	if t == nil {
		return described
	}
	described.Observations, described.Events = []rules.Observation{{Name: "observation", Shape: t.Shape}}, t.Events
	for _, text := range t.Actions {
		described.Actions = append(described.Actions, action{text})
	}
	return described
}

// Encode implements [rules.Encoder]. A seat is out if its view's "observation" is an empty list.
func (s *state) Encode(_, seat int, dst []byte) (inPlay bool) {
	var seen struct {
		Numbers []float32 `json:"observation"`
	}
	err := rules.JSON.Decode(s.viewOf(seat), &seen)
	if err != nil || seen.Numbers == nil || len(seen.Numbers) > 0 && 4*len(seen.Numbers) != len(dst) {
		s.must(&rules.Failure{Reason: fmt.Sprintf(`gave a view whose "observation" is not a flat list of %d numbers`, len(dst)/4)})
	}
	clear(rules.PutFloats(dst, seen.Numbers...))
	return len(seen.Numbers) > 0
}

// Mask implements [rules.Encoder]. It allows the view's "legal", or all actions if it lists none of them.
func (s *state) Mask(seat int, dst []byte) {
	var listed struct {
		Legal []action `json:"legal"`
	}
	// A "legal" of another form is the game's own business.
	_ = rules.JSON.Decode(s.viewOf(seat), &listed)
	legal := map[string]byte{}
	for _, a := range listed.Legal {
		legal[string(a.encoded)] = 1
	}
	for i, text := range s.config.resolved.Training.Actions {
		dst[i] = legal[string(text)]
	}
	if !slices.Contains(dst, 1) {
		copy(dst, slices.Repeat([]byte{1}, len(dst)))
	}
}
