package program

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/botarena/botarena/rules"
)

// maxTranscript keeps a match within what a replay may hold.
const maxTranscript = 32 << 20

// state is one match. It asks the program for each position, or takes it from a transcript. When
// the program fails, it panics with a *[rules.Failure], then and at every later call.
type state struct {
	game   *Game
	config *config
	seats  int
	// seeds is its own, so that a step can be tried before it is played. seed is the next message's.
	seeds *rules.Rand
	seed  uint64

	// now is nil until it is needed, so that Follow can come first.
	now  *position
	left rules.Seats
	// observed holds the replies to observe for this position, by seat.
	observed map[int]observed
	// tried is the last step that Validate sent, and outcome the reply to it.
	tried, message []byte
	outcome        *position

	// transcript is what has been written, or if following, what is still to be read.
	transcript []byte
	following  bool
	failure    error
}

func (g *Game) newState(c *config, seats int, env *rules.Env) *state {
	s := &state{game: g, config: c, seats: seats, seeds: rules.NewRand(env.Rand.Uint64())}
	s.drawSeed()
	return s
}

// drawSeed keeps to the 53 bits that any JSON library reads exactly.
func (s *state) drawSeed() { s.seed = s.seeds.Uint64() >> 11 }

func (s *state) must(err error) {
	s.failure = cmp.Or(s.failure, err)
	if s.failure != nil {
		panic(s.failure)
	}
}

// description returns the program's for the options of this match.
func (s *state) description() *description {
	d, err := s.game.describe(s.config.options)
	s.must(err)
	return d
}

// position returns the present position.
func (s *state) position() *position {
	s.must(nil)
	switch {
	case s.now != nil:
	case s.following:
		s.must(s.readNext())
	default:
		s.enter(s.askPosition("new", rules.JSON.Append(nil, &newMessage{"new", s.config.options, s.seats, s.seed}), false))
	}
	return s.now
}

func (s *state) lastPicture() *rules.Picture {
	if s.now == nil {
		return nil
	}
	return s.now.picture
}

func (s *state) askPosition(messageType string, message []byte, mayRefuse bool) *position {
	p := new(position)
	s.must(s.game.exchange(messageType, message, func(reply []byte) error {
		switch err := decode(reply, p); {
		case err != nil || p.Illegal != "" && mayRefuse:
			return err
		case p.Illegal != "":
			return errors.New(`it says "illegal", but the message has no action that was not found legal by itself`)
		case absent(p.State):
			return errors.New(`it has no "state"`)
		case len(p.Acting)+len(p.Ranks)+len(p.Scores) == 0:
			return errors.New(`nobody is "acting", which ends the match, so it needs "ranks" or "scores"`)
		}
		return p.check(s.seats, s.config.resolved.Hidden, s.lastPicture())
	}))
	return p
}

// enter makes a reply the present position, and adds it to the transcript. That gets the views of
// those who act and no others, so that it does not depend on who watches.
func (s *state) enter(p *position) {
	s.now, s.observed = p, nil
	s.drawSeed()
	line := *p
	line.State = nil
	if s.config.resolved.Hidden {
		line.Views = make([]json.RawMessage, s.seats)
		for seat := range p.acting.All() {
			line.Views[seat] = s.viewOf(seat)
		}
	}
	s.transcript = append(rules.JSON.Append(s.transcript, &line), '\n')
	if len(s.transcript) > maxTranscript {
		s.must(&rules.Failure{Reason: fmt.Sprintf("sent over %d MiB of views and pictures in one match, which is more than a replay holds", maxTranscript>>20)})
	}
}

func (s *state) Acting() rules.Seats { return s.position().acting &^ s.left }
func (s *state) Over() bool          { return s.position().acting == 0 }

// Validate tries the step with this action alone. If Step comes to the same message, it sends none.
func (s *state) Validate(seat int, a *action) error {
	if s.following {
		return nil
	}
	actions := make([]json.RawMessage, s.seats)
	actions[seat] = a.AppendJSON(nil)
	s.message = s.appendStep(s.message[:0], actions)
	if !bytes.Equal(s.message, s.tried) {
		s.outcome = s.askPosition("step", s.message, true)
		s.tried, s.message = s.message, s.tried
	}
	if s.outcome.Illegal != "" {
		return fmt.Errorf("%.*s", maxReason, s.outcome.Illegal)
	}
	return nil
}

func (s *state) appendStep(dst []byte, actions []json.RawMessage) []byte {
	return rules.JSON.Append(dst, &stepMessage{"step", s.position().State, actions, slices.AppendSeq([]int{}, s.left.All()), s.seed})
}

func (s *state) Step(inputs []rules.Input[action], env *rules.Env) {
	last := s.position()
	actions := make([]json.RawMessage, s.seats)
	for seat := range inputs {
		switch inputs[seat].Status {
		case rules.Left:
			s.left = s.left.With(seat)
		case rules.Acted:
			actions[seat] = inputs[seat].Action.AppendJSON(nil)
		default:
		}
	}
	teams := rules.Teams(s.config.resolved.Teams)
	switch {
	case s.following:
		s.must(s.readNext())
	case s.left != 0 && teams.Count(rules.FirstSeats(s.seats))-teams.Count(s.left) <= 1:
		// The last side wins, so a game for two need know nothing of leaving.
		s.enter(&position{State: last.State, View: last.View, Ranks: last.Ranks, Scores: last.Scores, picture: last.picture})
	default:
		s.message = s.appendStep(s.message[:0], actions)
		if !bytes.Equal(s.message, s.tried) || s.outcome.Illegal != "" {
			s.outcome = s.askPosition("step", s.message, false)
		}
		s.tried = s.tried[:0]
		s.enter(s.outcome)
	}
	for _, e := range s.now.Events {
		env.Emit(e.Kind, e.Seat, *cmp.Or(e.By, new(rules.Nobody)))
	}
}

// Outcome goes by the ranks, or else by the scores. With neither, all draw.
func (s *state) Outcome(standings []rules.Standing) {
	p := s.position()
	for seat, score := range p.Scores {
		standings[seat].Score = score
	}
	rules.Rank(standings, func(a, b int) int {
		if len(p.Ranks) > 0 {
			return cmp.Compare(p.Ranks[b], p.Ranks[a])
		}
		return cmp.Compare(standings[a].Score, standings[b].Score)
	})
}

// Transcript implements [rules.Transcriber].
func (s *state) Transcript() []byte {
	s.position()
	return s.transcript
}

// Follow implements [rules.Transcriber].
func (s *state) Follow(transcript []byte) { s.transcript, s.following = transcript, true }

func (s *state) readNext() error {
	line, rest, _ := bytes.Cut(s.transcript, []byte("\n"))
	p := new(position)
	if err := decode(line, p); err != nil {
		return err
	}
	err := p.check(s.seats, s.config.resolved.Hidden, s.lastPicture())
	s.now, s.transcript = p, rest
	return err
}

// CheckTranscript returns an error unless a match of the variant can follow a transcript for so many ticks.
func CheckTranscript(variant *rules.Variant, transcript []byte, ticks int) error {
	if lines := bytes.Count(transcript, []byte("\n")); lines != ticks+1 || len(transcript) > maxTranscript {
		return fmt.Errorf("it has %d positions in %d bytes for %d ticks", lines, len(transcript), ticks)
	}
	s := &state{config: &config{resolved: &resolution{spec: spec{Hidden: variant.Spec.Hidden}}}, seats: variant.Players, transcript: transcript}
	for tick := range ticks + 1 {
		if err := s.readNext(); err != nil {
			return fmt.Errorf("position %d: %w", tick, err)
		}
	}
	return nil
}
