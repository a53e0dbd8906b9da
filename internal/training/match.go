package training

import (
	"fmt"
	"slices"

	"github.com/botarena/botarena/arena/replay"
	"github.com/botarena/botarena/rules"
)

// episode is all that a match needs to be played again.
type episode struct {
	seed uint64
	// first is the lowest learning seat.
	first int
	// choices has the learners' actions for each step.
	choices []uint16
}

// match is one place in a batch, in which one episode follows another.
type match struct {
	sim     rules.Sim
	encoder rules.Encoder
	// learning are the learners' seats, and acting those that are asked for the next tick.
	learning, acting rules.Seats
	// over says that the match is, and ended that the learners have been told.
	over, ended bool
	index       int
	episode
	// bots set the inputs of the other seats.
	bots []func()
	// log, unless it is nil, gets the inputs.
	log []byte

	episodes uint64
	// last is the episode that ended last.
	last episode
}

// mix is SplitMix64's step, which spreads related seeds apart.
func mix(seed, part uint64) uint64 {
	seed += (part + 1) * 0x9e3779b97f4a7c15
	seed = (seed ^ seed>>30) * 0xbf58476d1ce4e5b9
	seed = (seed ^ seed>>27) * 0x94d049bb133111eb
	return seed ^ seed>>31
}

// start begins a match's next episode.
func (b *Batch) start(m *match) {
	// As in a tournament, a seed has the 53 bits that any JSON library reads exactly.
	m.episode = episode{seed: mix(mix(mix(b.seed, 0), uint64(m.index)), m.episodes) >> 11, choices: m.choices[:0]}
	if b.Opponent != "" {
		m.first = int(m.seed % uint64(b.Variant.Players))
	}
	m.episodes++
	b.begin(m)
	for i := range b.learners {
		env := m.index*b.learners + i
		b.seats[env], b.ranks[env], b.rewards[env], b.terminated[env], b.truncated[env] = uint8(m.first+i), 0, 0, 0, 0
	}
	b.observe(m)
	if b.Shaping {
		b.clearEvents(m)
		b.score(m)
		clear(row(b.gains, m.index, b.learners))
	}
}

// begin sets a match up, and plays it until a learner is asked.
func (b *Batch) begin(m *match) {
	if m.sim == nil {
		m.sim = b.Variant.New(m.seed, rules.FirstSeats(b.Variant.Players))
	} else {
		m.sim.Reset(m.seed)
	}
	m.encoder, m.learning, m.ended = m.sim.Encoder(), rules.FirstSeats(b.learners)<<m.first, false
	if b.Opponent != "" {
		m.bots = slices.Grow(m.bots[:0], b.Variant.Players)[:b.Variant.Players]
		for seat := range (rules.FirstSeats(b.Variant.Players) &^ m.learning).All() {
			m.bots[seat] = m.sim.Bind(seat, b.Bots[b.Opponent], mix(m.seed, uint64(seat)))
		}
	}
	m.acting, m.over = m.sim.Acting(), m.sim.Over()
	if m.acting&m.learning == 0 {
		b.play(m, nil, false)
	}
}

// play gives the learners their choices, and plays ticks until one of them is asked again or the match is over.
func (b *Batch) play(m *match, choices []uint16, countEvents bool) {
	for !m.over {
		m.sim.Choose(m.acting&m.learning, m.first, choices)
		for seat := range (m.acting &^ m.learning).All() {
			m.bots[seat]()
		}
		if m.log != nil {
			for seat := range m.acting.All() {
				_ = m.sim.Validate(seat) // an illegal move is logged as a missed one
			}
			m.log = m.sim.AppendInputs(m.log)
		}
		events := m.sim.Step()
		if countEvents {
			b.countEvents(m, events)
		}
		m.acting, m.over = m.sim.Acting(), m.sim.Over()
		if m.acting&m.learning != 0 {
			return
		}
	}
}

func (b *Batch) step(m *match) {
	before := len(m.choices)
	for _, action := range row(b.actions, m.index, b.learners) {
		m.choices = append(m.choices, uint16(action))
	}
	if b.Shaping {
		b.clearEvents(m)
	}
	b.play(m, m.choices[before:], b.Shaping)
	b.observe(m)
	if b.Shaping {
		b.score(m)
	}
	if m.over {
		b.end(m)
	}
}

func (b *Batch) observe(m *match) {
	for i := range b.learners {
		env, seat := m.index*b.learners+i, m.first+i
		m.encoder.Encode(b.observation, seat, row(b.observations, env, b.observationSize))
		m.encoder.Mask(seat, row(b.masks, env, b.maskSize))
		b.acting[env] = truth(m.acting.Has(seat)) &^ truth(m.over)
	}
}

func (b *Batch) end(m *match) {
	standings, decided := m.sim.Outcome(), m.sim.Decided()
	for i := range b.learners {
		env, seat := m.index*b.learners+i, m.first+i
		b.ranks[env], b.rewards[env] = uint8(standings[seat].Rank), reward(b.Variant, standings, seat)
		// The tick limit cuts nothing short for a seat that is out.
		cut := !decided && m.encoder.Encode(b.observation, seat, row(b.observations, env, b.observationSize))
		b.terminated[env], b.truncated[env] = truth(!cut), truth(cut)
	}
	m.ended, m.last, m.choices = true, m.episode, m.last.choices
}

// reward is the share of its rivals that a seat has beaten, less the share that have beaten it.
func reward(variant *rules.Variant, standings []rules.Standing, seat int) float32 {
	lead, sides := 0, variant.Sides()
	for _, side := range standings[:sides] {
		lead += int(truth(side.Rank > standings[seat].Rank)) - int(truth(side.Rank < standings[seat].Rank))
	}
	return float32(lead) / float32(max(sides-1, 1))
}

func (b *Batch) score(m *match) {
	for i, standing := range m.sim.Outcome()[m.first:][:b.learners] {
		env := m.index*b.learners + i
		b.scores[env], b.gains[env] = standing.Score, standing.Score-b.scores[env]
	}
}

func (b *Batch) clearEvents(m *match) {
	size := b.learners * len(b.Variant.Training.Events)
	clear(row(b.suffered, m.index, size))
	clear(row(b.caused, m.index, size))
}

func (b *Batch) countEvents(m *match, events []rules.Event) {
	kinds := b.Variant.Training.Events
	for _, event := range events {
		kind := slices.Index(kinds, event.Kind)
		count := func(counts []int32, seat int) {
			if kind >= 0 && m.learning.Has(seat) {
				row(counts, m.index*b.learners+seat-m.first, len(kinds))[kind]++
			}
		}
		count(b.suffered, event.Seat)
		if event.By != event.Seat {
			count(b.caused, event.By)
		}
	}
}

// Replay plays an env's last whole episode again, and returns its replay. So a step logs only numbers.
func (b *Batch) Replay(env int) (r *replay.Replay, err error) {
	if env < 0 || env >= b.Envs {
		return nil, &inputError{fmt.Sprintf("there is no env %d; they are 0 to %d", env, b.Envs-1)}
	}
	m := &match{episode: b.matches[env/b.learners].last, log: []byte{}}
	if len(m.choices) == 0 {
		return nil, &inputError{fmt.Sprintf("env %d has not finished an episode yet", env)}
	}
	defer rules.Recover(&err)
	b.begin(m)
	for choices := range slices.Chunk(m.choices, b.learners) {
		b.play(m, choices, false)
	}
	r = &replay.Replay{
		Match: "training", Variant: b.Variant, Seed: m.seed, Bots: slices.Repeat([]string{b.Opponent}, b.Variant.Players),
		Ticks: m.sim.Tick(), Standings: m.sim.Outcome(), Checksum: m.sim.Checksum(), Inputs: m.log, Transcript: m.sim.Transcript(),
	}
	for seat := range m.learning.All() {
		r.Bots[seat] = fmt.Sprint("env ", env/b.learners*b.learners+seat-m.first)
	}
	return r, nil
}
