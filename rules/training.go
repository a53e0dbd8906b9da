package rules

import (
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
)

// Training describes a game in numbers, for policies that are learnt. Its states must be [Encoder]s.
type Training[A any] struct {
	// Observations are the forms in which a seat can see a position. The first is the default.
	Observations []Observation
	// Actions are those that a policy chooses among, by their index.
	Actions []A
	// Events are the kinds of event that are counted for shaping rewards.
	Events []string
}

// Observation describes an array of numbers.
type Observation struct {
	Name  string
	Shape []int
	// Max is the greatest value of an array of bytes. If it is 0, the array is of float32; see [PutFloats].
	Max uint8
}

// Type returns the type of the array's elements, as numpy names it.
func (o Observation) Type() string {
	if o.Max == 0 {
		return "float32"
	}
	return "uint8"
}

// Size returns the size of the array in bytes.
func (o Observation) Size() int {
	size := 1
	if o.Max == 0 {
		size = 4
	}
	for _, length := range o.Shape {
		size *= length
	}
	return size
}

// PutFloats writes values at the start of an observation of float32, and returns the rest of it.
func PutFloats(dst []byte, values ...float32) (rest []byte) {
	for i, value := range values {
		binary.LittleEndian.PutUint32(dst[4*i:], math.Float32bits(value))
	}
	return dst[4*len(values):]
}

// Encoder is a State that can be seen as numbers. Neither method may change the state, or show
// more than the seat's view does.
type Encoder interface {
	// Encode overwrites dst with the observation that has an index in [Training].Observations.
	// It returns false for a seat that is out of the match for good, which sees only zeros.
	Encode(observation, seat int, dst []byte) (inPlay bool)
	// Mask sets an element for each of [Training].Actions: 1 if it is legal or safe, and otherwise 0.
	// Some action must be allowed, so where none is safe, all are.
	Mask(seat int, dst []byte)
}

// Numberer is a State whose actions are not all among [Training].Actions.
type Numberer[A any] interface {
	// Number returns the index of the action that is most like a seat's.
	Number(seat int, action *A) int
}

// Resetter is a State that can start another match in the same memory, which makes short matches
// cheaper to train on.
type Resetter interface {
	// Reset leaves the state and env as the game's New would, with every seat filled.
	Reset(env *Env)
}

// Numeric is the part of a [Sim] that training uses. Only Reset and Decided are for every game; the rest
// need a [Variant] with observations.
type Numeric interface {
	// Encoder returns the state, until the next Reset.
	Encoder() Encoder
	// Choose gives each of the seats the action whose number it has in choices, which begins with the seat first.
	Choose(seats Seats, first int, choices []uint16)
	// Choice returns the number of a seat's pending action, or -1 if that has none.
	Choice(seat int) int
	// Decided says whether the rules have ended the match, as opposed to its tick limit.
	Decided() bool
	// Reset starts another match, with every seat filled. Bots must be bound again.
	Reset(seed uint64)
}

// FindObservation returns the index of an observation. The empty name is the default's.
func (v *Variant) FindObservation(name string) (int, error) {
	var names []string
	for i, observation := range v.Training.Observations {
		if name == "" || strings.EqualFold(observation.Name, name) {
			return i, nil
		}
		names = append(names, observation.Name)
	}
	if names == nil {
		return 0, fmt.Errorf("%s has no numeric observations; docs/training.md says how a game supplies them", v.Game)
	}
	return 0, fmt.Errorf("%s has no observation %.40q; use one of: %s", v.Game, name, strings.Join(names, ", "))
}

// describeTraining fills in a variant's Training, and keeps the typed actions for its matches.
func (g *Game[C, V, A]) describeTraining(config *C, variant *Variant) {
	if g.Training == nil {
		return
	}
	training := g.Training(config, variant.Players)
	variant.Training.Observations, variant.Training.Events = training.Observations, training.Events
	for i := range training.Actions {
		variant.Training.Actions = append(variant.Training.Actions, JSON.Append(nil, &training.Actions[i]))
	}
	variant.choices = training.Actions
}

func (s *sim[C, V, A]) Encoder() Encoder { return s.state.(Encoder) }
func (s *sim[C, V, A]) Decided() bool    { return s.state.Over() }

func (s *sim[C, V, A]) Choose(seats Seats, first int, choices []uint16) {
	actions := s.variant.choices.([]A)
	for seat := range seats.All() {
		s.inputs[seat] = Input[A]{Status: Acted, Action: actions[choices[seat-first]]}
	}
	s.unchecked |= seats
}

func (s *sim[C, V, A]) Choice(seat int) int {
	input := &s.inputs[seat]
	if input.Status != Acted {
		return -1
	}
	if numberer, ok := s.state.(Numberer[A]); ok {
		return numberer.Number(seat, &input.Action)
	}
	return slices.IndexFunc(s.variant.choices.([]A), func(action A) bool { return reflect.DeepEqual(action, input.Action) })
}

func (s *sim[C, V, A]) Reset(seed uint64) { s.start(seed, FirstSeats(len(s.inputs))) }
