package replay

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/internal/jsonsize"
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
func UnpackInputs(packed []byte) ([]byte, error) { return unpack("input log", packed) }

func unpack(what string, packed []byte) ([]byte, error) {
	data, err := unpacker().DecodeAll(packed, nil)
	if errors.Is(err, zstd.ErrDecoderSizeExceeded) {
		return nil, fmt.Errorf("the %s unpacks to over %d MiB, which is more than a replay may have", what, maxUnpacked>>20)
	} else if err != nil {
		return nil, fmt.Errorf("the %s is damaged: %w", what, err)
	}
	return data, nil
}

// PackRecords compresses the records of a match's seats into its journal. That is
// empty if they hold no time, fault or log.
func PackRecords(records []arena.Record) []byte {
	if !slices.ContainsFunc(records, func(r arena.Record) bool { return r.Pruned || len(r.Micros)+len(r.Faults)+len(r.Log) > 0 }) {
		return nil
	}
	return packer().EncodeAll(rules.JSON.Append(nil, &records), nil)
}

// UnpackRecords is the reverse of [PackRecords], for a match of a variant.
func UnpackRecords(journal []byte, variant *rules.Variant) ([]arena.Record, error) {
	seats := variant.Players
	if len(journal) == 0 {
		return make([]arena.Record, seats), nil
	}
	encoded, err := unpack("journal", journal)
	if err != nil {
		return nil, err
	}
	var records []arena.Record
	err = checkShape(encoded, variant)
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

// checkShape refuses JSON that is deeper or has more entries than any journal.
func checkShape(encoded []byte, variant *rules.Variant) error {
	// A journal is a list of records, which hold a time for each tick, faults and log entries.
	const deepest, entriesPerSeat, fieldsPerEntry = 4, 1 << 15, 5
	size, seats := jsonsize.Of(encoded), variant.Players
	if size.Depth > deepest || size.Entries/seats > entriesPerSeat || size.Commas/seats-entriesPerSeat*fieldsPerEntry > variant.Spec.MaxTicks {
		return errors.New("it holds more than a match can leave")
	}
	return nil
}
