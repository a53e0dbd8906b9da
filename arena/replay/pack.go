package replay

import (
	"fmt"
	"slices"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/rules"
)

// maxUnpacked is the most bytes that an input log or a journal may unpack to.
const maxUnpacked = 256 << 20

// The options are constants, so neither constructor can fail.
var (
	packer = sync.OnceValue(func() *zstd.Encoder {
		encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithWindowSize(1<<17), zstd.WithLowerEncoderMem(true))
		return encoder
	})
	unpacker = sync.OnceValue(func() *zstd.Decoder {
		decoder, _ := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(maxUnpacked), zstd.WithDecoderConcurrency(0))
		return decoder
	})
)

// PackInputs compresses an input log for storage.
func PackInputs(inputs []byte) []byte {
	return packer().EncodeAll(inputs, make([]byte, 0, 64+len(inputs)/4))
}

// UnpackInputs is the reverse of [PackInputs].
func UnpackInputs(packed []byte) ([]byte, error) {
	inputs, err := unpacker().DecodeAll(packed, nil)
	if err != nil {
		return nil, fmt.Errorf("the input log is damaged: %w", err)
	}
	return inputs, nil
}

// PackRecords compresses the records of a match's seats into its journal. That is
// empty if they hold no time, fault or log.
func PackRecords(records []arena.Record) []byte {
	if !slices.ContainsFunc(records, func(r arena.Record) bool { return len(r.Micros)+len(r.Faults)+len(r.Log) > 0 }) {
		return nil
	}
	return packer().EncodeAll(rules.JSON.Append(nil, &records), nil)
}

// UnpackRecords is the reverse of [PackRecords], for a match with the given number of seats.
func UnpackRecords(journal []byte, seats int) ([]arena.Record, error) {
	if len(journal) == 0 {
		return make([]arena.Record, seats), nil
	}
	var records []arena.Record
	encoded, err := unpacker().DecodeAll(journal, nil)
	if err == nil {
		err = rules.JSON.Decode(encoded, &records)
	}
	if err == nil && len(records) != seats {
		err = fmt.Errorf("it has %d seats, not %d", len(records), seats)
	}
	if err != nil {
		return nil, fmt.Errorf("the journal is damaged: %w", err)
	}
	return records, nil
}
