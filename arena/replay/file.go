package replay

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/rules"
)

const (
	// fileFormat is raised when an older program could not read what we write.
	fileFormat = 1
	maxFile    = 64 << 20
)

// Header is what every JSON form of a replay says of the match as a whole.
type Header struct {
	Match     string           `json:"match"`
	Game      string           `json:"game"`
	Version   int              `json:"version"`
	Config    json.RawMessage  `json:"config"`
	Seed      uint64           `json:"seed"`
	Bots      []string         `json:"bots"`
	Ticks     int              `json:"ticks"`
	Standings []rules.Standing `json:"standings"`
	Opening   int              `json:"opening,omitempty"`
}

// fileHeader begins both kinds of file.
type fileHeader struct {
	Format int `json:"botarena_replay"`
	Header
}

type file struct {
	fileHeader
	// Checksum is a string because many JSON readers would round it.
	Checksum uint64      `json:"checksum,string"`
	Inputs   []byte      `json:"inputs"`
	Journal  []byte      `json:"journal,omitempty"`
	Vacant   rules.Seats `json:"vacant,omitempty"`
	MoveMs   uint32      `json:"move_ms,omitempty"`
}

// Header describes the match.
func (r *Replay) Header() Header {
	return Header{
		Match: r.Match, Game: r.Variant.Game, Version: r.Variant.Version, Config: r.Variant.Config,
		Seed: r.Seed, Bots: r.Bots, Ticks: r.Ticks, Standings: r.Standings, Opening: r.Opening,
	}
}

// Write saves the replay as one JSON object, which [Read] reads.
func (r *Replay) Write(w io.Writer) error {
	inputs := PackResult(&arena.Result{Ticks: r.Ticks, Inputs: r.Inputs, Transcript: r.Transcript}, r.Opening)
	return json.NewEncoder(w).Encode(file{fileHeader{fileFormat, r.Header()}, r.Checksum, inputs, PackRecords(r.Records), r.Vacant, uint32(r.Move.Milliseconds())})
}

// ErrNotReplay is wrapped by the error for a file of another kind.
var ErrNotReplay = errors.New("not a botarena replay")

// Read loads a replay of one of the given games.
func Read(source io.Reader, games []rules.Ruleset) (*Replay, error) {
	var f file
	limited := &io.LimitedReader{R: source, N: maxFile}
	err := json.NewDecoder(transform.NewReader(limited, unicode.BOMOverride(transform.Nop))).Decode(&f)
	switch {
	case err != nil && limited.N == 0:
		return nil, fmt.Errorf("a replay file may have at most %d MiB", maxFile>>20)
	case err != nil:
		return nil, fmt.Errorf("%w: %w", ErrNotReplay, err)
	case f.Format == 0:
		return nil, ErrNotReplay
	case f.Format > fileFormat:
		return nil, fmt.Errorf("the replay has format %d, and this program reads up to %d; upgrade it", f.Format, fileFormat)
	case f.Inputs == nil:
		return nil, errors.New("the file has no input log; a jsonl export cannot be read back, so export the match as a replay")
	case len(f.Bots) == 0 || len(f.Standings) != len(f.Bots) || f.Opening < 0 || f.Ticks < f.Opening:
		return nil, errors.New("the replay is damaged: its bots, standings and ticks do not fit together")
	}
	r := &Replay{Match: f.Match, Seed: f.Seed, Bots: f.Bots, Vacant: f.Vacant, Ticks: f.Ticks, Standings: f.Standings, Checksum: f.Checksum, Opening: f.Opening}
	r.Move = time.Duration(f.MoveMs) * time.Millisecond
	r.Variant, err = Variant(games, f.Game, f.Version, f.Config, len(f.Bots))
	if err != nil {
		return nil, err
	}
	if r.Vacant != 0 && !r.Variant.Spec.DropIn || r.Vacant&^rules.FirstSeats(len(f.Bots)) != 0 {
		return nil, errors.New("the replay is damaged: it has empty seats, which its game does not allow")
	}
	if err := r.Unpack(f.Inputs, f.Journal); err != nil {
		return nil, err
	}
	return r, nil
}

// Unpack sets the inputs and records from their stored forms.
func (r *Replay) Unpack(inputs, journal []byte) (err error) {
	r.Inputs, err = UnpackInputs(inputs)
	if err == nil {
		err = r.splitTranscript()
	}
	if err == nil {
		r.Records, err = UnpackRecords(journal, r.Variant)
	}
	return err
}

// WriteFrames saves the match for programs that do not have its rules: a line of JSON
// on the whole match, and then a [Frame] a line.
func (r *Replay) WriteFrames(w io.Writer) error {
	if err := r.Playable(); err != nil {
		return err
	}
	buffered := bufio.NewWriter(w)
	line := rules.JSON.Append(nil, &fileHeader{fileFormat, r.Header()})
	_, _ = buffered.Write(append(line, '\n'))
	for frame, err := range r.Frames() {
		if err != nil {
			return err
		}
		line = rules.JSON.Append(line[:0], &frame)
		if _, err := buffered.Write(append(line, '\n')); err != nil {
			return err
		}
	}
	return buffered.Flush()
}
