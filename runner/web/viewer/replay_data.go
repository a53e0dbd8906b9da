package viewer

import (
	"fmt"
	"net/http"
	"slices"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/arena/replay"
	"github.com/botarena/botarena/internal/delta"
	"github.com/botarena/botarena/internal/playback"
	"github.com/botarena/botarena/internal/refusal"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/builtin"
)

// maxFrameBytes bounds the views of a game that the browser cannot simulate.
const maxFrameBytes = 32 << 20

// The first frames that are sent with a replay stop at so many bytes of deltas, or of whole frames.
// That is some seconds of play, in which the rules can arrive, and all of a short match.
const maxFirstDeltas, maxFirstFrames = 32 << 10, 4 << 20

var errTooLong = refusal.New(http.StatusUnprocessableEntity, "Read its replay file with `botarena replay show`.",
	"The match is too long to show: its positions take more than %d MiB", maxFrameBytes>>20)

// replayData is a finished match as the browser plays it.
type replayData struct {
	replay.Header
	TickMS      int64          `json:"tick_ms"`
	AtTickLimit bool           `json:"at_tick_limit"`
	Teams       rules.Teams    `json:"teams,omitempty"`
	Sides       []string       `json:"sides"`
	Records     []arena.Record `json:"records"`
	Events      []timedEvent   `json:"events"`
	// Seed replaces the header's number with a string, which JavaScript does not round.
	Seed uint64 `json:"seed,string"`
	// A replay has Inputs if the browser has the game's rules, and otherwise Frames.
	Inputs []byte      `json:"inputs,omitempty"`
	Frames []pageFrame `json:"frames,omitempty"`
	// FirstFrames, if asked for, come with Inputs. Each is a delta, and the last is the match's final frame.
	FirstFrames [][]byte `json:"first_frames,omitempty"`

	final playback.Frame
}

// pageFrame is a frame whose picture adds to the KeptShapes shapes of the frame before, if that is not 0.
// So a game that adds a shape on each tick sends each shape once.
type pageFrame struct {
	playback.Frame
	KeptShapes int `json:"kept_shapes,omitempty"`
}

func frameAfter(frame playback.Frame, before []*rules.Shape) (_ pageFrame, shapes []*rules.Shape) {
	if frame.Picture == nil {
		return pageFrame{Frame: frame}, nil
	}
	shapes, added := frame.Picture.Shapes, *frame.Picture
	kept := 0
	if len(before) <= len(shapes) && slices.Equal(before, shapes[:len(before)]) {
		kept = len(before)
	}
	added.Shapes, frame.Picture = shapes[kept:], &added
	return pageFrame{frame, kept}, shapes
}

// timedEvent is an event, with the first tick that shows what came of it.
type timedEvent struct {
	Tick int `json:"tick"`
	rules.Event
}

func newReplayData(match *replay.Replay) (*replayData, error) {
	data := &replayData{
		Header: match.Header(), TickMS: match.Variant.Spec.Period().Milliseconds(),
		Records: match.Records, Events: []timedEvent{}, Seed: match.Seed, Teams: match.Variant.Spec.Teams, Sides: match.Sides(),
	}
	withFrames := !browserCanPlay(*match)
	if !withFrames {
		data.Inputs = match.Inputs
	}
	var shapes []*rules.Shape
	var text []byte
	for p, size := match.Play(), 0; ; {
		if withFrames {
			// Step reports the same error below.
			whole, _ := p.Frame(len(match.Bots))
			var frame pageFrame
			frame, shapes = frameAfter(whole, shapes)
			text = rules.JSON.Append(text[:0], &frame.Picture)
			size += len(frame.View) + len(text)
			if size > maxFrameBytes {
				return nil, errTooLong
			}
			data.Frames = append(data.Frames, frame)
		}
		if p.Ended() {
			data.final, _ = p.Frame(len(match.Bots))
			data.AtTickLimit = match.AtTickLimit(p)
			return data, nil
		}
		events, err := p.Step()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", match.Match, err)
		}
		for _, event := range events {
			data.Events = append(data.Events, timedEvent{p.Sim.Tick(), event})
		}
	}
}

// addFirstFrames lets a page play before it has the rules.
func (d *replayData) addFirstFrames(match *replay.Replay) {
	if d.Frames != nil {
		return
	}
	var stream delta.Stream
	var position delta.Position
	var text []byte
	add := func(frame playback.Frame) (size int) {
		text = rules.JSON.Append(text[:0], &frame)
		stream.Push(text)
		message := stream.AppendSince(nil, &position)
		d.FirstFrames = append(d.FirstFrames, message)
		// The first is whole, and would leave a large board no room.
		return min(len(d.FirstFrames)-1, 1) * len(message)
	}
	// newReplayData has played these ticks without an error.
	for p, deltas, whole := match.Play(), 0, 0; !p.Ended() && deltas < maxFirstDeltas && whole < maxFirstFrames; _, _ = p.Step() {
		frame, _ := p.Frame(len(match.Bots))
		deltas += add(frame)
		whole += len(text)
	}
	add(d.final)
}

// browserCanPlay reports whether the built-in rules, which are the browser's, give the recorded
// match with every seat filled. The game's name does not tell: an embedder may have a tron of its own.
func browserCanPlay(match replay.Replay) bool {
	own := match.Variant
	var err error
	match.Variant, err = replay.Variant(builtin.Games(), own.Game, own.Version, own.Config, own.Players)
	return err == nil && match.Vacant == 0 && match.Transcript == nil && match.Verify() == nil
}
