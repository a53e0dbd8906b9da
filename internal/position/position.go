// Package position reads and writes positions: one seat's turn, with the moves that are right
// or wrong there. docs/commands.md describes the file.
package position

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/botarena/botarena/arena/replay"
	"github.com/botarena/botarena/internal/battlesnake"
	"github.com/botarena/botarena/internal/display"
	"github.com/botarena/botarena/internal/jsonerror"
	"github.com/botarena/botarena/rules"
)

const (
	// fileFormat is raised when an older program could not read what we write.
	fileFormat = 1
	maxFile    = 1 << 20
)

// Position is a turn to test a bot on. It is reached by a match's seed and inputs, or else it is a Battlesnake request.
type Position struct {
	// Right, if it has any, holds the only moves that pass. Wrong holds moves that fail.
	Right []string `toml:"right,omitempty"`
	Wrong []string `toml:"wrong,omitempty"`

	Format  int    `toml:"botarena_position"`
	Request string `toml:"request,omitempty"`

	Game    string `toml:"game,omitempty"`
	Config  string `toml:"config,omitempty"`
	Players int    `toml:"players,omitempty"`
	Seat    int    `toml:"seat,omitempty"`
	Tick    int    `toml:"tick,omitempty"`
	Seed    int64  `toml:"seed,omitempty"`
	BotSeed int64  `toml:"bot_seed,omitempty"`
	// Inputs is the packed input log of the ticks before, in base64.
	Inputs string `toml:"inputs,omitempty"`

	// log is Inputs unpacked, and view is what a request shows.
	log, view []byte
}

// Of returns a seat's turn in a match, and the move that was played there, if any.
func Of(match *replay.Replay, seat, tick int, botSeed uint64) (p *Position, played json.RawMessage, err error) {
	playback := match.Play()
	if err := playback.Seek(tick); err != nil {
		return nil, nil, err
	}
	log := match.Inputs[:len(match.Inputs)-len(playback.Log)]
	frame, err := playback.Frame(len(match.Bots))
	if err != nil {
		return nil, nil, err
	} else if playback.Ended() || !playback.Sim.Acting().Has(seat) {
		return nil, nil, fmt.Errorf("%s was not asked for a move on tick %d", match.Bots[seat], tick)
	}
	return &Position{
		Format: fileFormat, Game: match.Variant.Game, Config: string(match.Variant.Config), Players: len(match.Bots), Seat: seat, Tick: tick,
		Seed: int64(match.Seed), BotSeed: int64(botSeed), Inputs: base64.StdEncoding.EncodeToString(replay.PackInputs(log)), log: log,
	}, frame.Actions[seat], nil
}

// Read loads a position's file, or a Battlesnake request, to which "right" and "wrong" may have been added.
func Read(source io.Reader) (*Position, error) {
	text, err := io.ReadAll(transform.NewReader(io.LimitReader(source, maxFile+1), unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return nil, err
	} else if len(text) > maxFile {
		return nil, fmt.Errorf("a position may have at most %d MiB", maxFile>>20)
	}
	p := new(Position)
	text = bytes.TrimSpace(text)
	if bytes.HasPrefix(text, []byte("{")) {
		var moves struct{ Right, Wrong []string }
		if err := json.Unmarshal(text, &moves); err != nil {
			return nil, fmt.Errorf("it is no Battlesnake request: %w", jsonerror.Explain(err))
		}
		compact, _ := json.Marshal(json.RawMessage(text)) // it has just been read
		return ofRequest(string(compact), moves.Right, moves.Wrong)
	}
	err = toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(p)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok && p.Format == fileFormat {
		return nil, fmt.Errorf("a position has no key %.40q; the moves go under right and wrong", strings.Join(unknown.Errors[0].Key(), "."))
	} else if bad, ok := errors.AsType[*toml.DecodeError](err); ok && p.Format <= fileFormat && unknown == nil {
		line, _ := bad.Position()
		problem := strings.TrimPrefix(bad.Error(), "toml: ")
		if strings.Contains(problem, "[]string") {
			problem = `write moves as a list of text, as in right = ["up"]`
		}
		return nil, fmt.Errorf("line %d: %s", line, problem)
	}
	switch {
	case p.Format > fileFormat:
		return nil, fmt.Errorf("the position has format %d, and this program reads up to %d; upgrade it", p.Format, fileFormat)
	case p.Format < 1:
		return nil, errors.New(`it is no position; "botarena replay pin" writes one`)
	case err != nil:
		return nil, err
	case p.Request != "":
		return ofRequest(p.Request, p.Right, p.Wrong)
	}
	return p, p.unpack()
}

func ofRequest(request string, right, wrong []string) (*Position, error) {
	variant, seat, view, err := battlesnake.ReadRequest([]byte(request))
	if err != nil {
		return nil, err
	}
	return &Position{
		Right: right, Wrong: wrong, Format: fileFormat, Request: request,
		Game: variant.Game, Config: string(variant.Config), Players: variant.Players, Seat: seat, view: rules.JSON.Append(nil, view),
	}, nil
}

func (p *Position) unpack() error {
	if p.Game == "" || p.Config == "" {
		return errors.New("the position is damaged: it lacks its game or its config")
	} else if p.Players < 1 || p.Players > rules.MaxSeats || p.Seat < 0 || p.Seat >= p.Players || p.Tick < 0 {
		return errors.New("the position is damaged: its players, seat and tick do not fit together")
	}
	packed, err := base64.StdEncoding.DecodeString(p.Inputs)
	if err == nil {
		p.log, err = replay.UnpackInputs(packed)
	}
	if err != nil {
		return fmt.Errorf("the position's inputs are damaged: %w", err)
	}
	return nil
}

// Write saves the position under a comment, which is for readers only.
func (p *Position) Write(w io.Writer, comment string) error {
	for line := range strings.Lines(display.Printable(comment)) {
		fmt.Fprintln(w, strings.TrimSpace("# "+line))
	}
	saved := *p
	if p.Request != "" {
		saved = Position{Right: p.Right, Wrong: p.Wrong, Format: p.Format, Request: p.Request}
	}
	fmt.Fprintln(w)
	return toml.NewEncoder(w).Encode(saved)
}

// History returns the input log of the ticks before the position. A request has none.
func (p *Position) History() []byte { return p.log }

// Start returns a match of the position's variant that has come to it.
func (p *Position) Start(variant *rules.Variant) (rules.Sim, error) {
	match := replay.Replay{Variant: variant, Seed: uint64(p.Seed), Ticks: p.Tick, Inputs: p.log}
	playback := match.Play()
	if err := playback.Seek(p.Tick); err != nil {
		return nil, fmt.Errorf("its inputs do not lead to tick %d: %w", p.Tick, err)
	} else if len(playback.Log) > 0 {
		return nil, fmt.Errorf("its inputs go on after tick %d; pin it again, at the tick that you want", p.Tick)
	}
	sim := playback.Sim
	if p.view != nil {
		if err := sim.Restore(p.view, rules.JSON); err != nil {
			return nil, err
		}
	}
	if p.view == nil && sim.Over() || !sim.Acting().Has(p.Seat) {
		return nil, fmt.Errorf("seat %d is not asked for a move in it", p.Seat)
	}
	return sim, nil
}
