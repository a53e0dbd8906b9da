package protobuf

import (
	"errors"
	"fmt"
	"math"
	"reflect"

	"google.golang.org/protobuf/encoding/protowire"
)

// maxDepth is the most that messages may nest. It is the official library's limit.
const maxDepth = protowire.DefaultRecursionLimit

var (
	errMalformed = errors.New("the protobuf message is cut short or malformed")
	errTooDeep   = fmt.Errorf("the protobuf message nests more than %d deep", maxDepth)
)

// Decode merges a message into an addressable struct, and skips unknown fields. If
// strict is set, it refuses a value of an enum that has no name in JSON.
func (c *Codec) Decode(data []byte, message reflect.Value, strict bool) error {
	return decoder{strict: strict}.decodeStruct(c, data, message)
}

type decoder struct {
	strict bool
	depth  int
}

// wireValue is the value of one field: bytes if that is its wire type, and otherwise bits.
type wireValue struct {
	wire  protowire.Type
	bits  uint64
	bytes []byte
}

// readField reads the first field of data, and returns its size, or -1 if it is malformed.
func (value *wireValue) readField(data []byte) (number protowire.Number, size int) {
	// Most fields are a small number with a one-byte tag.
	if len(data) > 1 && data[0]&0x87 == 0 && data[0] > 0 && data[1] < 0x80 {
		value.wire, value.bits = protowire.VarintType, uint64(data[1])
		return protowire.Number(data[0] >> 3), 2
	}
	number, value.wire, size = protowire.ConsumeTag(data)
	if size < 0 {
		return 0, -1
	}
	valueSize := value.read(number, data[size:])
	if valueSize < 0 {
		return 0, -1
	}
	return number, size + valueSize
}

// read reads a value of the wire type that is already set. Its size is negative if it is malformed.
func (value *wireValue) read(number protowire.Number, data []byte) (size int) {
	switch value.wire {
	case protowire.VarintType:
		value.bits, size = protowire.ConsumeVarint(data)
	case protowire.BytesType:
		value.bytes, size = protowire.ConsumeBytes(data)
	case protowire.Fixed64Type:
		value.bits, size = protowire.ConsumeFixed64(data)
	case protowire.Fixed32Type:
		var bits uint32
		bits, size = protowire.ConsumeFixed32(data)
		value.bits = uint64(bits)
	default:
		size = protowire.ConsumeFieldValue(number, value.wire, data)
	}
	return size
}

func (d decoder) decodeStruct(c *Codec, data []byte, v reflect.Value) (err error) {
	// filled counts the items read into each array. It grows only in a struct that has one.
	filled := make([]int32, 0, 16)
	for len(data) > 0 {
		var value wireValue
		number, size := value.readField(data)
		if size < 0 {
			return errMalformed
		}
		data = data[size:]
		i := c.indexOf(number)
		if i < 0 {
			continue
		}
		f := &c.fields[i]
		switch target := v.Field(f.index); {
		case f.codec.shape == intShape:
			err = d.decodeInteger(f.codec, &value, target)
		case !f.codec.repeats():
			err = d.decodeItem(f.codec, &value, target)
		case target.Kind() == reflect.Array:
			filled = append(filled, make([]int32, len(c.fields)-len(filled))...)
			filled[i], err = d.decodeRepeated(f.codec, &value, target, filled[i])
		default:
			_, err = d.decodeRepeated(f.codec, &value, target, 0)
		}
		if err != nil {
			return inField(f, err)
		}
	}
	return nil
}

// indexOf returns the place in c.fields of the field with a number, or -1.
func (c *Codec) indexOf(number protowire.Number) int {
	usual := int(number) - 1
	if usual < len(c.fields) && c.fields[usual].number == number {
		return usual
	}
	for i := range c.fields {
		if c.fields[i].number == number {
			return i
		}
	}
	return -1
}

// fieldError names the innermost field that could not be read.
type fieldError struct {
	field *field
	error
}

func (e fieldError) Error() string {
	return fmt.Sprintf("field %d (%s): %v", e.field.number, e.field.name, e.error)
}

func inField(f *field, err error) error {
	_, named := errors.AsType[fieldError](err)
	if named {
		return err
	}
	return fieldError{f, err}
}

// decodeRepeated adds a field to a list or a map. It counts on from filled, which an array needs.
func (d decoder) decodeRepeated(c *Codec, value *wireValue, v reflect.Value, filled int32) (int32, error) {
	if c.shape == mapShape {
		return 0, d.decodeEntry(c, value, v)
	}
	return d.decodeItems(c.elem, value, v, filled)
}

// decodeItems adds one item to a list, or any number of packed ones.
func (d decoder) decodeItems(item *Codec, value *wireValue, list reflect.Value, filled int32) (_ int32, err error) {
	if item.wire == protowire.BytesType || value.wire != protowire.BytesType {
		// Replays hold unpacked items as plain numbers, even under a zigzag tag.
		if item.zigzag {
			value.bits = protowire.EncodeZigZag(int64(value.bits))
		}
		return filled + 1, d.addItem(item, value, list, int(filled))
	}
	value.wire = item.wire
	for packed := value.bytes; len(packed) > 0 && err == nil; filled++ {
		size := value.read(0, packed)
		if size < 0 {
			return filled, errMalformed
		}
		packed = packed[size:]
		err = d.addItem(item, value, list, int(filled))
	}
	return filled, err
}

func (d decoder) addItem(item *Codec, value *wireValue, list reflect.Value, index int) error {
	if list.Kind() == reflect.Slice {
		index = list.Len()
		list.Grow(1)
		list.SetLen(index + 1)
		list.Index(index).SetZero()
	} else if index >= list.Len() {
		return fmt.Errorf("it has more than %d items", list.Len())
	}
	return d.decodeItem(item, value, list.Index(index))
}

// decodeEntry adds an entry to a map. Its field 1 is the key, and its field 2 the value.
func (d decoder) decodeEntry(c *Codec, entry *wireValue, v reflect.Value) error {
	key, elem := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
	d, err := d.enter(entry)
	for data := entry.bytes; len(data) > 0 && err == nil; {
		var value wireValue
		number, size := value.readField(data)
		switch {
		case size < 0:
			return errMalformed
		case number == 1:
			err = d.decodeItem(c.key, &value, key)
		case number == 2:
			err = d.decodeItem(c.elem, &value, elem)
		}
		data = data[size:]
	}
	// Replays hold an empty map as one entry with neither a key nor a value.
	if err != nil || len(entry.bytes) == 0 {
		return err
	}
	if v.IsNil() {
		v.Set(reflect.MakeMap(v.Type()))
	}
	v.SetMapIndex(key, elem)
	return nil
}

// decodeWrapped reads a list or a map that is field 1 of a message of its own.
func (d decoder) decodeWrapped(c *Codec, wrapper *wireValue, v reflect.Value) error {
	var filled int32
	d, err := d.enter(wrapper)
	// Declared inside the loop, this would be allocated for each item.
	var value wireValue
	for data := wrapper.bytes; len(data) > 0 && err == nil; {
		number, size := value.readField(data)
		switch {
		case size < 0:
			return errMalformed
		case number == 1:
			filled, err = d.decodeRepeated(c, &value, v, filled)
		}
		data = data[size:]
	}
	return err
}

// enter returns the decoder for a nested message.
func (d decoder) enter(message *wireValue) (decoder, error) {
	d.depth++
	switch {
	case message.wire != protowire.BytesType:
		return d, wrongWire(message.wire, protowire.BytesType)
	case d.depth > maxDepth:
		return d, errTooDeep
	}
	return d, nil
}

func wrongWire(got, want protowire.Type) error {
	return fmt.Errorf("expected wire type %d, not %d", want, got)
}

// decodeItem reads what appendItem wrote.
func (d decoder) decodeItem(c *Codec, value *wireValue, v reflect.Value) error {
	switch c.shape {
	case pointerShape:
		return d.decodePointer(c, value, v)
	case listShape, mapShape:
		return d.decodeWrapped(c, value, v)
	case structShape:
		nested, err := d.enter(value)
		if err != nil {
			return err
		}
		return nested.decodeStruct(c, value.bytes, v)
	case intShape, uintShape:
		return d.decodeInteger(c, value, v)
	}
	if value.wire != c.wire {
		return wrongWire(value.wire, c.wire)
	}
	if c.shape == bytesShape {
		return d.decodeBytes(c, value.bytes, v)
	}
	setScalar(c, value, v)
	return nil
}

func (d decoder) decodePointer(c *Codec, value *wireValue, v reflect.Value) error {
	if value.wire == protowire.BytesType && string(value.bytes) == nilItem {
		return nil
	}
	if v.IsNil() {
		v.Set(reflect.New(v.Type().Elem()))
	}
	return d.decodeItem(c.elem, value, v.Elem())
}

func setScalar(c *Codec, value *wireValue, v reflect.Value) {
	switch {
	case c.shape == boolShape:
		v.SetBool(value.bits != 0)
	case c.shape == stringShape:
		v.SetString(string(value.bytes))
	case c.wire == protowire.Fixed32Type:
		v.SetFloat(float64(math.Float32frombits(uint32(value.bits))))
	default:
		v.SetFloat(math.Float64frombits(value.bits))
	}
}

func (d decoder) decodeBytes(c *Codec, data []byte, v reflect.Value) (err error) {
	switch {
	case v.Kind() == reflect.Slice:
		// An empty value is not an absent one, so the copy is never nil.
		buffer := v.Bytes()[:0]
		if buffer == nil {
			buffer = []byte{}
		}
		v.SetBytes(append(buffer, data...))
	case len(data) != v.Len():
		return fmt.Errorf("it has %d bytes, not %d", len(data), v.Len())
	default:
		copy(v.Bytes(), data)
	}
	for i := 0; c.elem.enum && d.strict && i < len(data) && err == nil; i++ {
		err = checkEnum(c.elem, v.Index(i))
	}
	return err
}

// decodeInteger also takes a varint under a fixed tag, which replays hold.
func (d decoder) decodeInteger(c *Codec, value *wireValue, v reflect.Value) error {
	if value.wire != c.wire && value.wire != protowire.VarintType {
		return wrongWire(value.wire, c.wire)
	}
	signed := int64(value.bits)
	if c.zigzag {
		signed = protowire.DecodeZigZag(value.bits)
	} else if value.wire == protowire.Fixed32Type {
		signed = int64(int32(value.bits))
	}
	switch {
	case c.shape == intShape && !v.OverflowInt(signed):
		v.SetInt(signed)
	case c.shape == uintShape && !v.OverflowUint(value.bits):
		v.SetUint(value.bits)
	default:
		return fmt.Errorf("%d does not fit in %s", signed, v.Kind())
	}
	if c.enum && d.strict {
		return checkEnum(c, v)
	}
	return nil
}

func checkEnum(c *Codec, v reflect.Value) error {
	sent := c.bits(v)
	if !hasName(c, v) {
		return fmt.Errorf("%d is no %s", int64(sent), v.Type().Name())
	}
	return nil
}

// hasName says whether an enum's value comes back from its text, as one sent in JSON does.
func hasName(c *Codec, v reflect.Value) (named bool) {
	// MarshalText may well look the name up in an array, and panic past its end.
	defer func() { _ = recover() }()
	before, enum := c.bits(v), v.Addr().Interface().(textual)
	name, err := enum.MarshalText()
	return err == nil && enum.UnmarshalText(name) == nil && c.bits(v) == before
}
