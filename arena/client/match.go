package client

import (
	"encoding/json"
	"fmt"
	"math"
	"time"

	"github.com/botarena/botarena/arena/protocol"
	"github.com/botarena/botarena/rules"
)

// Match is a bot's view of the match that it is playing.
type Match[C, V, A any] struct {
	rules.Seating[C]
	// ID is the match's name.
	ID string
	// Move is the time for each answer.
	Move time.Duration
	// Bank is the spare time that is left for answers that take longer.
	Bank time.Duration
	// Tick is that of the turn being answered.
	Tick int

	game    *rules.Game[C, V, A]
	spec    rules.Spec
	log     []byte
	marks   []protocol.Mark
	metrics map[string]float64
	// markBytes is the size of marks as JSON.
	markBytes int
}

func newMatch[C, V, A any](game *rules.Game[C, V, A], message []byte) (*Match[C, V, A], error) {
	var start protocol.Start
	if err := rules.JSON.Decode(message, &start); err != nil {
		return nil, fmt.Errorf("reading the start of a match: %w", err)
	}
	if start.Game != game.Name {
		return nil, fmt.Errorf("this bot plays %s, and the match is of %s", game.Name, start.Game)
	}
	// Load refuses options that these rules lack, with which a search would be wrong.
	variant, err := game.Load(start.Config, start.Players)
	if err != nil {
		return nil, fmt.Errorf("%w; build the bot with the server's version of botarena", err)
	}
	if start.Seat < 0 || start.Seat >= start.Players {
		return nil, fmt.Errorf("the server gave this bot seat %d in a match of %d players", start.Seat, start.Players)
	}
	m := &Match[C, V, A]{
		Seating: rules.Seating[C]{Config: new(C), Seat: start.Seat, Players: start.Players, Teams: variant.Spec.Teams, Seed: start.BotSeed},
		ID:      start.Match, Move: time.Duration(start.MoveMS) * time.Millisecond, game: game, spec: variant.Spec,
	}
	if err := rules.JSON.Decode(variant.Config, m.Config); err != nil {
		return nil, err
	}
	_, err = game.Resolve(m.Config)
	return m, err
}

// Logf adds a line to the log of the answer being made, which replays show at its tick.
// What would make the answer too long is dropped.
func (m *Match[C, V, A]) Logf(format string, args ...any) {
	if len(m.log) > 0 {
		m.log = append(m.log, '\n')
	}
	// In JSON a byte may take six, and marks need room too.
	const most = protocol.MaxReply / 12
	m.log = fmt.Appendf(m.log, format, args...)
	m.log = m.log[:min(len(m.log), most)]
}

// Mark adds to what the viewer draws on the position being answered. What would make the
// answer too long is dropped, as is a mark at no finite place.
func (m *Match[C, V, A]) Mark(mark protocol.Mark) {
	const most = protocol.MaxReply * 7 / 16
	encoded, err := json.Marshal(mark)
	if size := m.markBytes + len(encoded) + len(","); err == nil && size <= most {
		m.marks, m.markBytes = append(m.marks, mark), size
	}
}

// Metric reports a number of the bot's own with the answer being made, such as its depth of
// search. One that is not finite is dropped.
func (m *Match[C, V, A]) Metric(name string, value float64) {
	if m.metrics == nil {
		m.metrics = map[string]float64{}
	}
	if !math.IsNaN(value) && !math.IsInf(value, 0) {
		m.metrics[name] = value
	}
}

// Position plays moves ahead by the game's real rules. Chance, such as where food appears,
// is drawn from the bot's seed, and so differs from the match's.
type Position[V, A any] struct {
	state    rules.State[V, A]
	restorer rules.Restorer[V]
	// validator is nil if any action is legal.
	validator rules.Validator[A]
	env       rules.Env
	inputs    []rules.Input[A]
	maxTicks  int
}

// NewPosition returns a position to search with. Make one for the match, or one for each
// goroutine, and restore it as often as needed. It panics unless the game's state is a
// [rules.Restorer], as those of tron, snake and brawl are.
func (m *Match[C, V, A]) NewPosition() *Position[V, A] {
	p := &Position[V, A]{inputs: make([]rules.Input[A], m.Players), maxTicks: m.spec.MaxTicks}
	p.env.Rand.Seed(m.Seed)
	p.state = m.game.New(m.Config, m.Players, rules.FirstSeats(m.Players), &p.env)
	p.restorer = p.state.(rules.Restorer[V])
	p.validator, _ = p.state.(rules.Validator[A])
	return p
}

// Restore sets the position to the view of a tick.
func (p *Position[V, A]) Restore(tick int, view *V) {
	p.env.Tick = tick
	p.restorer.Restore(view)
}

// Acting names the seats that move next.
func (p *Position[V, A]) Acting() rules.Seats { return p.state.Acting() }

// Step plays one tick, with an action for each seat. Those of seats that are not acting are
// ignored, and an illegal one is missed. The events last until the next Step.
func (p *Position[V, A]) Step(actions []A) []rules.Event {
	clear(p.inputs)
	for seat := range p.state.Acting().All() {
		p.inputs[seat] = rules.Input[A]{Status: rules.Acted, Action: actions[seat]}
		if p.validator != nil && p.validator.Validate(seat, &p.inputs[seat].Action) != nil {
			p.inputs[seat] = rules.Input[A]{Status: rules.Missed}
		}
	}
	p.env.Events = p.env.Events[:0]
	p.state.Step(p.inputs, &p.env)
	p.env.Tick++
	return p.env.Events
}

// Observe overwrites a view with what a seat sees, reusing its memory.
func (p *Position[V, A]) Observe(seat int, view *V) { p.state.Observe(seat, view) }

// Over says whether the match is decided, or at its tick limit.
func (p *Position[V, A]) Over() bool { return p.env.Tick >= p.maxTicks || p.state.Over() }

// Outcome ranks the seats as things stand.
func (p *Position[V, A]) Outcome() []rules.Standing {
	standings := make([]rules.Standing, len(p.inputs))
	p.state.Outcome(standings)
	return standings
}
