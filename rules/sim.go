package rules

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/botarena/botarena/rules/internal/protobuf"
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
	// Picture describes the same as shapes. It is nil if the game has no picture.
	Picture(seat int) (*Picture, error)

	// SetAction decodes and validates a seat's action. After an error the seat has [Missed].
	SetAction(seat int, action []byte, encoding Encoding) error
	// Validate returns an *[IllegalError] if the game rejects a seat's pending action, and the
	// seat has then [Missed]. Step does this for any action that has not been through it.
	Validate(seat int) error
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
	// stayed, the earliest lowest, unless the game has [Spec].RanksLeavers. With teams,
	// each seat has its team's score, and its team's rank among the teams.
	Outcome() []Standing
	// Checksum sums up the events so far, the outcome and the generator. It leaves
	// out views, so that a view can gain a field without breaking stored replays.
	Checksum() uint64
	// Chance sums up the chance so far that the first [Omniscient] view did not show. It is 0
	// if there was none, and then that view and the inputs are all that the match depends on.
	Chance() uint64

	// Restore takes the position, and nothing else, from a view of a match of the same
	// variant. It is for predicting: chance then falls otherwise than in that match. It
	// fails unless the state is a [Restorer].
	Restore(view []byte, encoding Encoding) error
	// Clone returns a copy that plays on exactly as this one would. It fails unless the
	// state is a [Restorer].
	Clone() (Sim, error)

	// Transcriber is the state's, if it is one. Otherwise the transcript is nil, and Follow does nothing.
	Transcriber
	Numeric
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
	// actionCodec saves looking it up for each input that is logged. It is nil if the log is in JSON.
	actionCodec *protobuf.Codec
	// seated are the seats filled now, and played those that ever were.
	seated, played Seats
	leftOn         []int
	history        checksum

	// validator is nil if any action is legal. It has yet to see the actions of unchecked.
	validator Validator[A]
	unchecked Seats

	// afterSetup counts the draws of the game's New.
	afterSetup uint64
	// opaque says that the state may hold chance from New that no view has shown yet, such as
	// a shuffled deck or a generator of its own. Then views sums up the view after each step.
	opaque  bool
	views   uint64
	encoded []byte
}

func newSim[C, V, A any](game *Game[C, V, A], config *C, variant *Variant, seed uint64, seated Seats) Sim {
	s := &sim[C, V, A]{
		game: game, config: config, variant: variant,
		inputs: make([]Input[A], variant.Players), leftOn: make([]int, variant.Players),
	}
	s.env.Events = make([]Event, 0, 2*variant.Players)
	if variant.Proto {
		s.actionCodec, _ = protobuf.For(reflect.TypeFor[A]()) // encoding reports an error
	}
	s.start(seed, seated)
	return s
}

// start begins a match, in the last one's state if that is a [Resetter].
func (s *sim[C, V, A]) start(seed uint64, seated Seats) {
	s.seated, s.played, s.history, s.views = seated, seated, 0, 0
	for seat := range s.inputs {
		s.inputs[seat], s.leftOn[seat] = Input[A]{}, stayed
	}
	s.env.Tick, s.env.Events = 0, s.env.Events[:0]
	s.env.Rand.Seed(seed)
	if resetter, ok := s.state.(Resetter); ok {
		resetter.Reset(&s.env)
	} else {
		s.state = s.game.New(s.config, len(s.inputs), seated, &s.env)
	}
	s.validator, _ = s.state.(Validator[A])
	_, viewIsWhole := s.state.(Restorer[V])
	s.afterSetup = s.env.Rand.draws
	s.opaque = s.afterSetup > 0 && (!viewIsWhole || s.variant.Spec.Hidden)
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
	if err := s.setAction(seat, action, encoding, true); err != nil {
		return err
	}
	return s.Validate(seat)
}

func (s *sim[C, V, A]) Validate(seat int) error {
	if s.validator == nil || !s.unchecked.Has(seat) {
		return nil
	}
	s.unchecked = s.unchecked.Without(seat)
	input := &s.inputs[seat]
	if input.Status != Acted {
		return nil
	}
	reason := errNotAsked
	if s.state.Acting().Has(seat) {
		reason = s.validator.Validate(seat, &input.Action)
	}
	if reason == nil {
		return nil
	}
	illegal := &IllegalError{Reason: reason.Error(), Action: JSON.Append(nil, &input.Action)}
	s.SetStatus(seat, Missed)
	return illegal
}

var errNotAsked = errors.New("it is not your turn")

func (s *sim[C, V, A]) setAction(seat int, action []byte, encoding Encoding, strict bool) error {
	s.SetStatus(seat, Acted)
	err := encoding.decode(action, &s.inputs[seat].Action, strict)
	if err != nil {
		s.SetStatus(seat, Missed)
		if keys := slices.Sorted(maps.Keys(jsonFields(reflect.TypeFor[A]()))); encoding == JSON && len(keys) > 0 {
			return fmt.Errorf("%w; an action is an object with the keys: %s", err, strings.Join(keys, ", "))
		}
	}
	return err
}

func (s *sim[C, V, A]) SetStatus(seat int, status Status) {
	s.inputs[seat], s.unchecked = Input[A]{Status: status}, s.unchecked.With(seat)
}

func (s *sim[C, V, A]) Input(seat int) (Status, []byte) {
	input := &s.inputs[seat]
	if input.Status != Acted {
		return input.Status, nil
	}
	return Acted, JSON.Append(nil, &input.Action)
}

func (s *sim[C, V, A]) Bind(seat int, bot Bot, seed uint64) func() {
	act := seater[C, V, A](bot)(Seating[C]{Config: s.config, Seat: seat, Players: len(s.inputs), Teams: s.variant.Spec.Teams, Seed: seed, reporter: bot.reporter})
	// A view of its own, or a bot that kept the pointer would see another seat's secrets.
	view, input := new(V), &s.inputs[seat]
	return func() {
		s.state.Observe(seat, view)
		s.SetStatus(seat, Acted)
		act(view, &input.Action)
	}
}

func (s *sim[C, V, A]) Step() []Event {
	for seat := range s.inputs {
		if s.validator != nil {
			_ = s.Validate(seat)
		}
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
	if s.opaque {
		s.encoded = s.AppendView(binary.LittleEndian.AppendUint64(s.encoded[:0], s.views), Omniscient, JSON)
		digest := sha256.Sum256(s.encoded)
		s.views = binary.LittleEndian.Uint64(digest[:])
	}
	return s.env.Events
}

func (s *sim[C, V, A]) Outcome() []Standing {
	standings := make([]Standing, len(s.inputs))
	s.state.Outcome(standings)
	if s.seated != FirstSeats(len(s.inputs)) && !s.variant.Spec.RanksLeavers {
		s.demoteLeavers(standings)
	}
	for seat := range (FirstSeats(len(s.inputs)) &^ s.played).All() {
		standings[seat] = Standing{}
	}
	if teams := s.variant.Spec.Teams; teams > 0 {
		teams.share(standings)
	}
	return standings
}

// demoteLeavers ranks those who left, and their teams, below those who stayed.
func (s *sim[C, V, A]) demoteLeavers(standings []Standing) {
	byGame, leftOn := slices.Clone(standings), slices.Clone(s.leftOn)
	for seat := range leftOn {
		for mate := range (s.variant.Spec.Teams.With(seat) & s.played).All() {
			leftOn[seat] = min(leftOn[seat], s.leftOn[mate])
		}
	}
	Rank(standings, func(a, b int) int {
		switch {
		case !s.played.Has(a):
			return -1
		case leftOn[a] == stayed && leftOn[b] == stayed:
			return cmp.Compare(byGame[b].Rank, byGame[a].Rank)
		}
		return cmp.Compare(leftOn[a], leftOn[b])
	})
}

func (s *sim[C, V, A]) Chance() uint64 {
	if s.env.Rand.draws == s.afterSetup {
		return s.views
	}
	// The next draw stands for the seed and for all that was drawn.
	generator := s.env.Rand
	return generator.Uint64() | 1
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
