package rules

import (
	"encoding/binary"
	"errors"
	"fmt"
	"reflect"
	"slices"
)

// A record of the input log has one uvarint for each seat: its status, or Acted plus
// the length of the action that follows. Actions are protobuf, or JSON in a game
// without protobuf tags.

func (s *sim[C, V, A]) logEncoding() Encoding {
	if s.variant.Proto {
		return Proto
	}
	return JSON
}

func (s *sim[C, V, A]) AppendInputs(log []byte) []byte {
	for seat := range s.inputs {
		input := &s.inputs[seat]
		start := len(log)
		log = append(log, byte(input.Status))
		if input.Status != Acted {
			continue
		}
		if s.actionCodec != nil {
			log = s.actionCodec.Append(log, reflect.ValueOf(&input.Action).Elem())
		} else {
			log = s.logEncoding().Append(log, &input.Action)
		}
		if header := uint64(Acted) + uint64(len(log)-start-1); header < 0x80 {
			log[start] = byte(header)
		} else {
			log = slices.Replace(log, start, start+1, binary.AppendUvarint(nil, header)...)
		}
	}
	return log
}

func (s *sim[C, V, A]) LoadInputs(log []byte) ([]byte, error) {
	for seat := range s.inputs {
		header, width := binary.Uvarint(log)
		if width <= 0 {
			return nil, errors.New("the input log ends inside a tick")
		}
		log = log[width:]
		if header < uint64(Acted) {
			s.SetStatus(seat, Status(header))
			continue
		}
		size := header - uint64(Acted)
		if size > uint64(len(log)) {
			return nil, errors.New("the input log ends inside an action")
		}
		// A bot inside this process can play an enum that is out of range, and the log keeps it.
		err := s.setAction(seat, log[:size], s.logEncoding(), !s.variant.Proto)
		if err != nil {
			return nil, fmt.Errorf("the action of seat %d: %w", seat, err)
		}
		log = log[size:]
	}
	return log, nil
}
