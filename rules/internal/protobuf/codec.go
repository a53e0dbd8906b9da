// Package protobuf writes and reads plain Go structs in protobuf's wire format. The
// official library needs generated code, which a game's author should not.
//
// A tag such as `protobuf:"zigzag32,7,opt,name=x"` gives a field's number and, for an
// integer, its form. An exported field without one is numbered by its position. Slices
// and arrays are repeated fields, and maps are protobuf's maps. A list inside a list is
// a message whose field 1 is the inner list.
//
// Replays store actions in this format, so what a given struct means must never change.
package protobuf

import (
	"encoding"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"google.golang.org/protobuf/encoding/protowire"
)

// shape is how a value is written.
type shape uint8

const (
	boolShape shape = iota
	intShape
	uintShape
	floatShape
	stringShape
	bytesShape
	pointerShape
	structShape
	listShape
	mapShape
)

// Codec writes and reads values of one Go type.
type Codec struct {
	shape shape
	// wire is the wire type of a value that is no pointer.
	wire   protowire.Type
	zigzag bool
	// enum marks an integer type whose values have names.
	enum bool
	// key is for a map. elem is for a pointer, a list, bytes or a map.
	key, elem *Codec
	// fields are a struct's, in the order of writing.
	fields []field
}

type field struct {
	index  int
	number protowire.Number
	name   string
	codec  *Codec
}

// textual is a type that JSON writes and reads as text.
type textual interface {
	encoding.TextMarshaler
	encoding.TextUnmarshaler
}

// nilItem stands for a nil pointer in a list or a map, which protobuf has no form for.
// Other readers see an empty message, since its one field has the highest number.
const nilItem = "\xf8\xff\xff\xff\x0f\x01"

// codecs holds a *Codec for each reflect.Type that For has seen.
var codecs sync.Map

// For returns the codec of a struct type, or says which field protobuf cannot hold.
func For(t reflect.Type) (*Codec, error) {
	cached, ok := codecs.Load(t)
	if ok {
		return cached.(*Codec), nil
	}
	if t.Kind() != reflect.Struct {
		return nil, fmt.Errorf("a protobuf message is a struct, not %s", t)
	}
	codec, err := compiler{}.compile(t, "")
	if err != nil {
		return nil, err
	}
	codecs.Store(t, codec)
	return codec, nil
}

// compiler remembers the codecs that it has begun, so that a type may hold itself.
type compiler map[typeForm]*Codec

// typeForm is a type with the first word of its tag.
type typeForm struct {
	reflect.Type
	form string
}

func (seen compiler) compile(t reflect.Type, form string) (c *Codec, err error) {
	c, ok := seen[typeForm{t, form}]
	if ok {
		return c, nil
	}
	c = &Codec{wire: protowire.BytesType}
	seen[typeForm{t, form}] = c
	switch kind := t.Kind(); kind {
	case reflect.Bool:
		c.shape, c.wire = boolShape, protowire.VarintType
	case reflect.Int, reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64:
		c.setInteger(intShape, t, form)
	case reflect.Uint, reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64:
		c.setInteger(uintShape, t, form)
	case reflect.Float32:
		c.shape, c.wire = floatShape, protowire.Fixed32Type
	case reflect.Float64:
		c.shape, c.wire = floatShape, protowire.Fixed64Type
	case reflect.String:
		c.shape = stringShape
	case reflect.Pointer:
		c.shape = pointerShape
		c.elem, err = seen.compile(t.Elem(), form)
	case reflect.Slice, reflect.Array:
		c.shape = listShape
		if t.Elem().Kind() == reflect.Uint8 {
			c.shape = bytesShape
		}
		c.elem, err = seen.compile(t.Elem(), itemForm(t.Elem(), form))
	case reflect.Map:
		var keyErr error
		c.shape = mapShape
		c.key, keyErr = seen.compile(t.Key(), "")
		c.elem, err = seen.compile(t.Elem(), "")
		err = errors.Join(keyErr, err)
	case reflect.Struct:
		c.shape = structShape
		c.fields, err = seen.compileFields(t, form)
	default:
		err = fmt.Errorf("protobuf cannot hold the type %s", t)
	}
	return c, err
}

func (c *Codec) setInteger(shape shape, t reflect.Type, form string) {
	c.shape, c.wire = shape, protowire.VarintType
	c.enum = reflect.PointerTo(t).Implements(reflect.TypeFor[textual]())
	switch {
	case form == "fixed32" && t.Bits() <= 32:
		c.wire = protowire.Fixed32Type
	case form == "fixed64":
		c.wire = protowire.Fixed64Type
	default:
		c.zigzag = shape == intShape && isZigzag(form)
	}
}

func isZigzag(form string) bool { return form == "zigzag32" || form == "zigzag64" }

// itemForm passes a list's form on to its items only if they are integers.
func itemForm(item reflect.Type, form string) string {
	if item.Kind() >= reflect.Int && item.Kind() <= reflect.Uint64 {
		return form
	}
	return ""
}

func (seen compiler) compileFields(t reflect.Type, outerForm string) ([]field, error) {
	// JSON sees the fields of an embedded struct whose type is not exported, so they count
	// here too. It takes its position after the exported fields.
	var exported, embedded []reflect.StructField
	for f := range t.Fields() {
		if f.IsExported() {
			exported = append(exported, f)
		} else if f.Anonymous && f.Type.Kind() == reflect.Struct {
			embedded = append(embedded, f)
		}
	}
	var single, repeated []field
	names := map[protowire.Number]string{}
	for position, f := range slices.Concat(exported, embedded) {
		form, number := parseTag(f.Tag.Get("protobuf"), position+1)
		for !f.IsExported() && names[number] != "" {
			number++
		}
		if !number.IsValid() {
			return nil, fmt.Errorf("%s.%s: %d is no protobuf field number", t, f.Name, number)
		}
		if names[number] != "" {
			return nil, fmt.Errorf("%s: %s and %s both have the protobuf field number %d", t, names[number], f.Name, number)
		}
		names[number] = f.Name
		// A zigzag tag on a struct holds for the signed numbers inside it.
		if isZigzag(outerForm) && (f.Type.Kind() < reflect.Uint || f.Type.Kind() > reflect.Uint64) {
			form = outerForm
		}
		codec, err := seen.compile(f.Type, form)
		if err != nil {
			return nil, fmt.Errorf("%s.%s: %w", t, f.Name, err)
		}
		compiled := field{index: f.Index[0], number: number, name: f.Name, codec: codec}
		if codec.repeats() {
			repeated = append(repeated, compiled)
		} else {
			single = append(single, compiled)
		}
	}
	return append(single, repeated...), nil
}

// parseTag returns the form and the number in a tag, or the position if it is no whole tag.
func parseTag(tag string, position int) (form string, number protowire.Number) {
	words := append(strings.Split(tag, ","), "opt", "opt")
	tagged, err := strconv.ParseInt(words[1], 10, 32)
	forms := []string{"varint", "zigzag32", "zigzag64", "fixed32", "fixed64", "bytes"}
	if err != nil || !slices.Contains(forms, words[0]) || words[2] != "opt" && words[2] != "rep" {
		return "", protowire.Number(position)
	}
	return words[0], protowire.Number(tagged)
}

// repeats says whether a value is written as any number of fields, and not as one.
func (c *Codec) repeats() bool { return c.shape == listShape || c.shape == mapShape }
