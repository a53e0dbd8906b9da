package program

import (
	"encoding/json"
	"errors"
	"slices"

	"github.com/botarena/botarena/rules"
)

// view is what one observer sees of a state's present position. It asks the program only for what is used.
type view struct {
	state *state
	seat  int
}

// observed is a reply to observe that has been checked.
type observed struct {
	view    json.RawMessage
	picture *rules.Picture
}

func (s *state) Observe(seat int, v *view) { *v = view{s, seat} }

// AppendJSON implements [rules.JSONAppender].
func (v *view) AppendJSON(dst []byte) []byte { return append(dst, v.state.viewOf(v.seat)...) }

func (v *view) picture(seat int) *rules.Picture {
	if v.state.seesAll(seat) {
		return v.state.position().picture
	}
	return v.state.observe(seat).picture
}

func (s *state) seesAll(seat int) bool { return seat == rules.Omniscient || !s.config.resolved.Hidden }

func (s *state) viewOf(seat int) json.RawMessage {
	p := s.position()
	switch {
	case s.seesAll(seat):
		return p.View
	case seat >= 0 && len(p.Views) > 0 && !absent(p.Views[seat]):
		return p.Views[seat]
	}
	return s.observe(seat).view
}

// observe asks what a seat or the public sees in a hidden game. A transcript does not tell.
func (s *state) observe(seat int) observed {
	p := s.position()
	if s.following {
		return observed{view: json.RawMessage("{}")}
	}
	seen, known := s.observed[seat]
	if known {
		return seen
	}
	s.must(s.game.exchange("observe", rules.JSON.Append(nil, &observeMessage{"observe", p.State, seat}), func(reply []byte) error {
		var o observation
		err := decode(reply, &o)
		if err == nil && !isObject(o.View) {
			err = errors.New(`"view" must be an object`)
		}
		if err == nil && !absent(o.Picture) {
			seen.picture, err = rules.ParsePicture(o.Picture)
		}
		seen.view = o.View
		return err
	}))
	if s.observed == nil {
		s.observed = map[int]observed{}
	}
	s.observed[seat] = seen
	return seen
}

// seatRandom makes the bot that picks among the view's "legal", or else among the game's example actions.
func seatRandom(seating rules.Seating[config]) func(*view, *action) {
	random := rules.NewRand(seating.Seed)
	return func(v *view, chosen *action) {
		var listed struct {
			Legal []json.RawMessage `json:"legal"`
		}
		// A "legal" of another form is the game's own business.
		if rules.JSON.Decode(v.state.viewOf(v.seat), &listed) == nil && len(listed.Legal) > 0 &&
			chosen.UnmarshalJSON(listed.Legal[random.IntN(len(listed.Legal))]) == nil {
			return
		}
		examples := slices.Clone(v.state.description().Actions)
		rules.Shuffle(random, examples)
		for _, *chosen = range examples {
			if v.state.Validate(v.seat, chosen) == nil {
				return
			}
		}
	}
}
