package protobuf

import (
	"bytes"
	"encoding/binary"
	"math"
	"reflect"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
)

// Append appends an addressable struct as a message. Unless the struct holds a map, it
// allocates nothing if dst has room.
func (c *Codec) Append(dst []byte, message reflect.Value) []byte {
	return c.appendFields(dst, message, true)
}

// appendFields leaves out fields that are zero, except the first if keepFirst is set. Stored
// matches are compared by a hash of these bytes, so even that choice must not change.
func (c *Codec) appendFields(dst []byte, v reflect.Value, keepFirst bool) []byte {
	start := len(dst)
	for i := range c.fields {
		f := &c.fields[i]
		dst = f.codec.appendField(dst, f.number, v.Field(f.index), keepFirst && len(dst) == start)
	}
	return dst
}

// appendField appends a value with its tag. It leaves out a nil pointer, and a zero unless keepZero is set.
func (c *Codec) appendField(dst []byte, number protowire.Number, v reflect.Value, keepZero bool) []byte {
	switch c.shape {
	case boolShape, intShape, uintShape, floatShape:
		bits := c.bits(v)
		if bits != 0 || keepZero {
			dst = appendBits(appendTag(dst, number, c.wire), c.wire, bits)
		}
	case stringShape:
		if v.Len() > 0 || keepZero {
			dst = protowire.AppendString(appendTag(dst, number, c.wire), v.String())
		}
	case bytesShape:
		if keepZero || !v.IsZero() {
			dst = protowire.AppendBytes(appendTag(dst, number, c.wire), v.Bytes())
		}
	case pointerShape:
		if !v.IsNil() {
			dst = c.elem.appendItem(dst, number, v.Elem())
		}
	case structShape:
		message := beginBytes(dst, number)
		start := len(message)
		message = c.appendFields(message, v, keepZero)
		if len(message) == start {
			return message[:len(dst)]
		}
		return endBytes(message, start)
	case listShape:
		return c.appendList(dst, number, v)
	case mapShape:
		return c.appendMap(dst, number, v)
	}
	return dst
}

// appendItem appends a value as exactly one field, whatever it holds.
func (c *Codec) appendItem(dst []byte, number protowire.Number, v reflect.Value) []byte {
	switch {
	case c.shape == structShape:
		dst = beginBytes(dst, number)
		return endBytes(c.appendFields(dst, v, true), len(dst))
	case c.repeats():
		dst = beginBytes(dst, number)
		return endBytes(c.appendField(dst, 1, v, false), len(dst))
	case c.shape == pointerShape && v.IsNil():
		return protowire.AppendString(appendTag(dst, number, protowire.BytesType), nilItem)
	}
	return c.appendField(dst, number, v, true)
}

func (c *Codec) appendList(dst []byte, number protowire.Number, v reflect.Value) []byte {
	if !c.elem.zigzag || v.Len() == 0 {
		for i := range v.Len() {
			dst = c.elem.appendItem(dst, number, v.Index(i))
		}
		return dst
	}
	// Zigzag items are packed; see decodeItems.
	dst = beginBytes(dst, number)
	start := len(dst)
	for i := range v.Len() {
		dst = protowire.AppendVarint(dst, c.elem.bits(v.Index(i)))
	}
	return endBytes(dst, start)
}

// appendMap sorts the entries, so that equal maps have equal bytes.
func (c *Codec) appendMap(dst []byte, number protowire.Number, v reflect.Value) []byte {
	key, elem := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
	var entries [][]byte
	for entry := v.MapRange(); entry.Next(); {
		key.SetIterKey(entry)
		elem.SetIterValue(entry)
		entries = append(entries, c.elem.appendItem(c.key.appendItem(nil, 1, key), 2, elem))
	}
	slices.SortFunc(entries, bytes.Compare)
	for _, entry := range entries {
		dst = protowire.AppendBytes(appendTag(dst, number, protowire.BytesType), entry)
	}
	return dst
}

// bits returns a bool or a number as the wire holds it.
func (c *Codec) bits(v reflect.Value) uint64 {
	switch {
	case c.zigzag:
		return protowire.EncodeZigZag(v.Int())
	case c.shape == intShape:
		return uint64(v.Int())
	case c.shape == uintShape:
		return v.Uint()
	case c.shape == boolShape:
		return protowire.EncodeBool(v.Bool())
	case c.wire == protowire.Fixed32Type:
		return uint64(math.Float32bits(float32(v.Float())))
	}
	return math.Float64bits(v.Float())
}

func appendBits(dst []byte, wire protowire.Type, bits uint64) []byte {
	switch wire {
	case protowire.Fixed32Type:
		return protowire.AppendFixed32(dst, uint32(bits))
	case protowire.Fixed64Type:
		return protowire.AppendFixed64(dst, bits)
	}
	return binary.AppendUvarint(dst, bits)
}

// appendTag is protowire.AppendTag in a form that the compiler inlines.
func appendTag(dst []byte, number protowire.Number, wire protowire.Type) []byte {
	return binary.AppendUvarint(dst, protowire.EncodeTag(number, wire))
}

// beginBytes begins a field whose length is not yet known, and leaves one byte for it.
func beginBytes(dst []byte, number protowire.Number) []byte {
	return append(appendTag(dst, number, protowire.BytesType), 0)
}

// endBytes fills in the length of what follows start, which it moves if one byte is too few.
func endBytes(dst []byte, start int) []byte {
	length := len(dst) - start
	if length < 0x80 {
		dst[start-1] = byte(length)
		return dst
	}
	var buffer [binary.MaxVarintLen64]byte
	return slices.Replace(dst, start-1, start, binary.AppendUvarint(buffer[:0], uint64(length))...)
}
