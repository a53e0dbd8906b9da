package training

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/botarena/botarena/arena/replay"
	"github.com/botarena/botarena/rules"
)

// move is the start of a dataset's record, with the widest numbers first so that all are aligned.
type move struct {
	Match, Score             int64
	Tick, Seat, Action, Rank int32
	Reward                   float32
}

const (
	moveFields = `('match','<i8'),('score','<i8'),('tick','<i4'),('seat','<i4'),('action','<i4'),('rank','<i4'),('reward','<f4')`
	// headerSize leaves room for any count, so that it can be filled in at the end.
	headerSize = 512
)

// dataset is a .npy file of records, one for each move.
type dataset struct {
	out         *bufio.Writer
	variant     *rules.Variant
	observation int
	bot         string
	record      []byte
	moves       int64
}

// WriteDataset writes a record for each move of the matches, or only for those of a bot. It holds one
// match in memory at a time.
func WriteDataset(file io.WriteSeeker, matches iter.Seq2[*replay.Replay, error], observation, bot string) (played, moves int64, err error) {
	d := &dataset{out: bufio.NewWriterSize(file, 1<<20), bot: bot}
	_, _ = d.out.Write(make([]byte, headerSize))
	for match, err := range matches {
		if err != nil {
			return 0, 0, err
		}
		played++
		if err := d.add(match, observation, played-1); err != nil {
			return 0, 0, fmt.Errorf("%s: %w", match.Match, err)
		}
	}
	if played == 0 {
		return 0, 0, errors.New("there is no such match with a replay")
	}
	if bot != "" && d.moves == 0 {
		return 0, 0, fmt.Errorf("no bot called %q made a move in these matches", bot)
	}
	if err = d.out.Flush(); err == nil {
		_, err = file.Seek(0, io.SeekStart)
	}
	if err == nil {
		_, err = file.Write(d.header())
	}
	return played, d.moves, err
}

// parts cuts the record into the move, the observation, the mask and the padding.
func (d *dataset) parts() (head, observation, mask, padding []byte) {
	a := binary.Size(move{})
	b := a + d.variant.Training.Observations[d.observation].Size()
	c := b + len(d.variant.Training.Actions)
	if d.record == nil {
		d.record = make([]byte, (c+7)/8*8)
	}
	return d.record[:a], d.record[a:b], d.record[b:c], d.record[c:]
}

func (d *dataset) header() []byte {
	observation, shape := d.variant.Training.Observations[d.observation], ""
	for _, length := range observation.Shape {
		shape += fmt.Sprint(length, ",")
	}
	_, _, mask, padding := d.parts()
	fields := fmt.Sprintf("%s,('observation','%s',(%s)),('action_mask','i1',(%d,))", moveFields, observation.Type(), shape, len(mask))
	if len(padding) > 0 {
		fields += fmt.Sprintf(",('','V%d')", len(padding))
	}
	header := binary.LittleEndian.AppendUint16([]byte("\x93NUMPY\x01\x00"), headerSize-10)
	header = fmt.Appendf(header, "{'descr':[%s],'fortran_order':False,'shape':(%d,)}", fields, d.moves)
	return fmt.Appendf(header, "%*s\n", headerSize-len(header)-1, "")
}

// add writes the moves of the match that has a place among the matches.
func (d *dataset) add(match *replay.Replay, observationName string, place int64) (err error) {
	defer rules.Recover(&err)
	if err := match.Playable(); err != nil {
		return err
	}
	if v := match.Variant; d.variant == nil {
		if d.observation, err = v.FindObservation(observationName); err != nil {
			return err
		}
		d.variant = v
	} else if v.Game != d.variant.Game || v.Players != d.variant.Players || !bytes.Equal(v.Config, d.variant.Config) {
		return errors.New("its game, options or number of players differ from the first match's; export it apart")
	}
	head, observation, mask, _ := d.parts()
	for p := match.Play(); !p.Ended(); p.Sim.Step() {
		if p.Log, err = p.Sim.LoadInputs(p.Log); err != nil {
			return err
		}
		for seat := range p.Sim.Acting().All() {
			if status, _ := p.Sim.Input(seat); status != rules.Acted || p.Sim.Tick() < match.Opening || d.bot != "" && match.Bots[seat] != d.bot {
				continue
			}
			standing := match.Standings[seat]
			_, _ = binary.Encode(head, binary.LittleEndian, &move{
				place, standing.Score, int32(p.Sim.Tick()), int32(seat), int32(p.Sim.Choice(seat)), int32(standing.Rank), reward(d.variant, match.Standings, seat),
			})
			p.Sim.Encoder().Encode(d.observation, seat, observation)
			p.Sim.Encoder().Mask(seat, mask)
			if _, err := d.out.Write(d.record); err != nil {
				return err
			}
			d.moves++
		}
	}
	return nil
}
