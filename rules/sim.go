package rules

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
)

// Sim is one match's [State] with its types erased. A tick is played by setting
// inputs and calling Step; seats without one are [Idle]. One goroutine uses it at a time.
type Sim interface {
	// Tick counts the steps played.
	Tick() int
	// Acting names the seats that are asked for the next step.
	Acting() Seats
	// Over says whether the match is decided, at its tick limit or deserted.
	Over() bool

	// AppendView appends what a seat, [Public] or [Omniscient] sees.
	AppendView(dst []byte, seat int, encoding Encoding) []byte
	// Draw renders the same as text.
	Draw(seat int) string

	// SetAction decodes a seat's action. After an error the seat has [Missed].
	SetAction(seat int, action []byte, encoding Encoding) error
	// SetStatus gives a seat an input that has no action.
	SetStatus(seat int, status Status)
	// Input returns a seat's pending status and, if it has acted, the action as JSON.
	Input(seat int) (Status, []byte)
	// Bind seats a bot that [Variant.Accepts], and returns the function that sets its input.
	Bind(seat int, bot Bot, seed uint64) (act func())

	// AppendInputs appends the pending inputs as a record of the input log.
	AppendInputs(log []byte) []byte
	// LoadInputs sets the inputs from the first record of a log, and returns the rest.
	LoadInputs(log []byte) (rest []byte, err error)

	// Step plays the pending inputs and clears them. The events last until the next Step.
	Step() []Event
	// Outcome ranks the seats as things stand. Those who left rank below those who
	// stayed, the earliest lowest, unless the game has [Spec].RanksLeavers.
	Outcome() []Standing
	// Checksum sums up the events so far, the outcome and the generator. It leaves
	// out views, so that a view can gain a field without breaking stored replays.
	Checksum() uint64

	// Restore takes the position, and nothing else, from a view of a match of the same
	// variant. It is for predicting: chance then falls otherwise than in that match. It
	// fails unless the state is a [Restorer].
	Restore(view []byte, encoding Encoding) error
	// Clone returns a copy that plays on exactly as this one would. It fails unless the
	// state is a [Restorer].
	Clone() (Sim, error)
}

// stayed is the leaving tick of a seat that has not left.
const stayed = math.MaxInt

type sim[C, V, A any] struct {
	game    *Game[C, V, A]
	config  *C
	variant *Variant
	state   State[V, A]
	env     Env
	inputs  []Input[A]
	view    V
	// seated are the seats filled now, and played those that ever were.
	seated, played Seats
	leftOn         []int
	history        checksum
}

func newSim[C, V, A any](game *Game[C, V, A], config *C, variant *Variant, seed uint64, seated Seats) Sim {
	s := &sim[C, V, A]{
		game: game, config: config, variant: variant, seated: seated, played: seated,
		inputs: make([]Input[A], variant.Players),
		leftOn: slices.Repeat([]int{stayed}, variant.Players),
	}
	s.env.Rand.Seed(seed)
	s.env.Events = make([]Event, 0, 2*variant.Players)
	s.state = game.New(config, variant.Players, seated, &s.env)
	return s
}

func (s *sim[C, V, A]) Tick() int     { return s.env.Tick }
func (s *sim[C, V, A]) Acting() Seats { return s.state.Acting() }

func (s *sim[C, V, A]) Over() bool {
	return s.env.Tick >= s.variant.Spec.MaxTicks || s.seated == 0 || s.state.Over()
}

func (s *sim[C, V, A]) AppendView(dst []byte, seat int, encoding Encoding) []byte {
	s.state.Observe(seat, &s.view)
	return encoding.Append(dst, &s.view)
}

func (s *sim[C, V, A]) Draw(seat int) string {
	if s.game.Draw == nil {
		return string(s.AppendView(nil, seat, JSON)) + "\n"
	}
	s.state.Observe(seat, &s.view)
	return s.game.Draw(&s.view)
}

func (s *sim[C, V, A]) SetAction(seat int, action []byte, encoding Encoding) error {
	// Strict, or a misspelt key would lose matches without a word.
	return s.setAction(seat, action, encoding, true)
}

func (s *sim[C, V, A]) setAction(seat int, action []byte, encoding Encoding, strict bool) error {
	s.SetStatus(seat, Acted)
	err := encoding.decode(action, &s.inputs[seat].Action, strict)
	if err != nil {
		s.SetStatus(seat, Missed)
		if action := reflect.TypeFor[A](); encoding == JSON && action.Kind() == reflect.Struct {
			return fmt.Errorf("%w; an action is an object with the keys: %s", err, strings.Join(slices.Sorted(maps.Keys(jsonFields(action))), ", "))
		}
	}
	return err
}

func (s *sim[C, V, A]) SetStatus(seat int, status Status) {
	s.inputs[seat] = Input[A]{Status: status}
}

func (s *sim[C, V, A]) Input(seat int) (Status, []byte) {
	input := &s.inputs[seat]
	if input.Status != Acted {
		return input.Status, nil
	}
	return Acted, JSON.Append(nil, &input.Action)
}

func (s *sim[C, V, A]) Bind(seat int, bot Bot, seed uint64) func() {
	act := seater[C, V, A](bot)(Seating[C]{Config: s.config, Seat: seat, Players: len(s.inputs), Seed: seed})
	// A view of its own, or a bot that kept the pointer would see another seat's secrets.
	view, input := new(V), &s.inputs[seat]
	return func() {
		s.state.Observe(seat, view)
		*input = Input[A]{Status: Acted}
		act(view, &input.Action)
	}
}

func (s *sim[C, V, A]) Step() []Event {
	for seat := range s.inputs {
		switch status := s.inputs[seat].Status; {
		case status == Joined:
			s.seated, s.played, s.leftOn[seat] = s.seated.With(seat), s.played.With(seat), stayed
		case status == Left && s.seated.Has(seat):
			s.seated, s.leftOn[seat] = s.seated.Without(seat), s.env.Tick
		}
	}
	s.env.Events = s.env.Events[:0]
	s.state.Step(s.inputs, &s.env)
	for _, event := range s.env.Events {
		s.history.add(s.env.Tick, event.Seat, event.By)
	}
	s.env.Tick++
	clear(s.inputs)
	return s.env.Events
}

func (s *sim[C, V, A]) Outcome() []Standing {
	standings := make([]Standing, len(s.inputs))
	s.state.Outcome(standings)
	if s.seated == FirstSeats(len(s.inputs)) || s.variant.Spec.RanksLeavers {
		return standings
	}
	byGame := slices.Clone(standings)
	Rank(standings, func(a, b int) int {
		switch {
		case !s.played.Has(a):
			return -1
		case s.leftOn[a] == stayed && s.leftOn[b] == stayed:
			return cmp.Compare(byGame[b].Rank, byGame[a].Rank)
		}
		return cmp.Compare(s.leftOn[a], s.leftOn[b])
	})
	for seat := range (FirstSeats(len(s.inputs)) &^ s.played).All() {
		standings[seat] = Standing{}
	}
	return standings
}

func (s *sim[C, V, A]) Checksum() uint64 {
	sum, generator := s.history, s.env.Rand
	sum.add(s.env.Tick, int(generator.Uint64()>>33))
	for _, standing := range s.Outcome() {
		sum.add(standing.Rank, int(int32(standing.Score)))
	}
	return uint64(sum)
}

// checksum is FNV-1a's step over whole numbers. Replays store it, so it cannot change.
type checksum uint64

func (c *checksum) add(values ...int) {
	for _, value := range values {
		*c = (*c ^ checksum(int64(value)+1)) * 0x100000001b3
	}
}
