package replay

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/internal/program"
)

// PackResult compresses a match's input log for storage. If its game is a program, the log comes
// with what only that could work out again: the length of the opening, and the transcript.
func PackResult(result *arena.Result, opening int) []byte {
	if result.Transcript == nil {
		return PackInputs(result.Inputs)
	}
	header := binary.AppendUvarint(binary.AppendUvarint(nil, uint64(min(opening, result.Ticks))), uint64(len(result.Inputs)))
	return PackInputs(append(append(header, result.Inputs...), result.Transcript...))
}

// splitTranscript is the reverse of [PackResult], once Inputs has been unpacked.
func (r *Replay) splitTranscript() error {
	if program.VersionOf(r.Variant.Config) == "" {
		return nil
	}
	stored := bytes.NewBuffer(r.Inputs)
	opening, badOpening := binary.ReadUvarint(stored)
	size, badSize := binary.ReadUvarint(stored)
	if badOpening != nil || badSize != nil || opening > uint64(r.Ticks) || size > uint64(stored.Len()) {
		return errors.New("the input log is damaged")
	}
	r.Opening, r.Inputs = int(opening), stored.Next(int(size))
	r.Transcript = stored.Bytes()
	if err := program.CheckTranscript(r.Variant, r.Transcript, r.Ticks); err != nil {
		return fmt.Errorf("the transcript is damaged: %w", err)
	}
	return nil
}

// VerifyByRules is [Replay.Verify] for a variant that has its program, which it asks for each
// position in place of trusting the transcript.
func (r *Replay) VerifyByRules() error {
	fresh := *r
	fresh.Transcript = nil
	p := fresh.Play()
	if err := r.verify(p); err != nil {
		return err
	}
	if !bytes.Equal(p.Sim.Transcript(), r.Transcript) {
		return errors.New("the game's program gives other positions than were recorded")
	}
	return nil
}
