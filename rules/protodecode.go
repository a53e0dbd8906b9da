package rules

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/segmentio/encoding/proto"
)

// decodeProto reads a message into a struct. proto.Unmarshal cannot be given the whole
// of one: in v0.5.4 it kills the process when a list outgrows ten items, because it
// declares runtime.typedslicecopy wrongly. So lists are grown here, and the library
// is given one field at a time.
func decodeProto(data []byte, message reflect.Value) error {
	nested := nestedFields(message)
	if len(data) > 0 && (len(nested) == 0 || !holdsMessages(message.Type())) {
		return proto.Unmarshal(data, message.Addr().Interface())
	}
	for len(data) > 0 {
		number, wireType, payload, rest, err := proto.Parse(data)
		if err != nil {
			return err
		}
		field := nested[number]
		if field.Kind() == reflect.Slice {
			field.Grow(1)
		}
		switch {
		case field.Kind() == reflect.Map:
			err = fmt.Errorf("field %d is a map, which protobuf messages here cannot hold; use a list", number)
		case field.IsValid() && wireType == proto.Varlen && holdsMessages(field.Type()):
			err = decodeProto(payload, nextMessage(field))
		default:
			err = proto.Unmarshal(data[:len(data)-len(rest)], message.Addr().Interface())
		}
		if err != nil {
			return err
		}
		data = rest
	}
	return nil
}

// nestedFields returns, by number, the fields that are lists or may hold one.
func nestedFields(message reflect.Value) (fields map[proto.FieldNumber]reflect.Value) {
	if message.Kind() != reflect.Struct {
		return nil
	}
	position := 0
	for i := range message.NumField() {
		field := message.Field(i)
		if !field.CanSet() {
			continue
		}
		position++
		kind := field.Kind()
		isList := kind == reflect.Slice && field.Type().Elem().Kind() != reflect.Uint8
		if isList || kind == reflect.Struct || kind == reflect.Pointer || kind == reflect.Map {
			if fields == nil {
				fields = map[proto.FieldNumber]reflect.Value{}
			}
			fields[fieldNumber(message.Type().Field(i).Tag, position)] = field
		}
	}
	return fields
}

// fieldNumber reads a tag such as "bytes,7,rep". A field without one goes by its position.
func fieldNumber(tag reflect.StructTag, position int) proto.FieldNumber {
	_, rest, _ := strings.Cut(tag.Get("protobuf"), ",")
	digits, _, _ := strings.Cut(rest, ",")
	if number, err := strconv.Atoi(digits); err == nil {
		return proto.FieldNumber(number)
	}
	return proto.FieldNumber(position)
}

// holdsMessages says whether a type is, lists or points to a struct with no decoder of its own.
func holdsMessages(t reflect.Type) bool {
	if t.Kind() == reflect.Slice || t.Kind() == reflect.Pointer {
		return holdsMessages(t.Elem())
	}
	return t.Kind() == reflect.Struct && !reflect.PointerTo(t).Implements(reflect.TypeFor[proto.Message]())
}

// nextMessage returns the struct that a field's next message belongs in. A list must have room.
func nextMessage(field reflect.Value) reflect.Value {
	switch field.Kind() {
	case reflect.Slice:
		field.SetLen(field.Len() + 1)
		return nextMessage(field.Index(field.Len() - 1))
	case reflect.Pointer:
		if field.IsNil() {
			field.Set(reflect.New(field.Type().Elem()))
		}
		return nextMessage(field.Elem())
	}
	return field
}
