package training

import "unsafe"

// arrays are what a batch shares with its learner. Those of bytes hold truth values, observations apart.
type arrays struct {
	layout []array

	actions                       []int64
	observations, masks           []byte
	acting, terminated, truncated []byte
	rewards                       []float32
	seats, ranks                  []uint8
	// These are filled only for shaping. The last two have a count for each kind of event.
	scores, gains    []int64
	suffered, caused []int32

	// observationSize and maskSize are the bytes in a row.
	observationSize, maskSize int
}

// array says where one lies in the memory, in numpy's terms.
type array struct {
	Name   string `json:"name"`
	Type   string `json:"dtype"`
	Shape  []int  `json:"shape"`
	Offset int    `json:"offset"`
}

// placer puts arrays one after another.
type placer struct {
	memory     []byte
	rows, used int
	layout     []array
}

// place returns the next array, whose rows have a shape and so many elements. It is nil if there is no memory yet.
func place[T any](p *placer, name, dtype string, elements int, shape ...int) []T {
	const cacheLine = 64
	offset := p.used
	p.layout = append(p.layout, array{name, dtype, append([]int{p.rows}, shape...), offset})
	p.used += (p.rows*elements*int(unsafe.Sizeof(*new(T)))/cacheLine + 1) * cacheLine
	if p.memory == nil {
		return nil
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&p.memory[offset])), p.rows*elements)
}

// layOut puts the arrays in memory, and returns how much they need.
func (b *Batch) layOut(memory []byte) int {
	training := &b.Variant.Training
	observation, kinds := training.Observations[b.observation], len(training.Events)
	b.observationSize, b.maskSize = observation.Size(), len(training.Actions)
	p := &placer{memory: memory, rows: b.Envs}
	b.actions = place[int64](p, "action", "int64", 1)
	b.observations = place[byte](p, "observation", observation.Type(), b.observationSize, observation.Shape...)
	b.rewards = place[float32](p, "reward", "float32", 1)
	b.terminated = place[byte](p, "terminated", "bool", 1)
	b.truncated = place[byte](p, "truncated", "bool", 1)
	b.masks = place[byte](p, "action_mask", "int8", b.maskSize, b.maskSize)
	b.acting = place[byte](p, "acting", "bool", 1)
	b.seats = place[uint8](p, "seat", "int8", 1)
	b.ranks = place[uint8](p, "rank", "int8", 1)
	if b.Shaping {
		b.scores = place[int64](p, "score", "int64", 1)
		b.gains = place[int64](p, "gain", "int64", 1)
		b.suffered = place[int32](p, "suffered", "int32", kinds, kinds)
		b.caused = place[int32](p, "caused", "int32", kinds, kinds)
	}
	b.layout = p.layout
	return p.used
}

func row[T any](array []T, env, size int) []T { return array[env*size : (env+1)*size] }

func truth(value bool) byte {
	if value {
		return 1
	}
	return 0
}
