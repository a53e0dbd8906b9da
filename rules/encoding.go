package rules

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/segmentio/encoding/json"
	"github.com/segmentio/encoding/proto"
)

// Encoding is a wire form of views, actions and messages.
type Encoding uint8

// The encodings.
const (
	JSON Encoding = iota
	Proto
)

// JSONAppender is a view that writes its own JSON, the same as its tags describe. It is
// for views whose fields have a MarshalJSON method, each call of which allocates.
type JSONAppender interface {
	AppendJSON(dst []byte) []byte
}

// Append encodes what value points to, and allocates nothing if dst has room. It
// panics on a type that cannot be encoded, which is a fault in the program.
func (e Encoding) Append(dst []byte, value any) []byte {
	var err error
	if e == JSON {
		if appender, ok := value.(JSONAppender); ok {
			return appender.AppendJSON(dst)
		}
		dst, err = json.Append(dst, value, json.SortMapKeys|json.TrustRawMessage)
	} else {
		start, size := len(dst), proto.Size(value)
		dst = slices.Grow(dst, size)[:start+size]
		_, err = proto.MarshalTo(dst[start:], value)
	}
	if err != nil {
		panic(fmt.Sprintf("encoding %T: %v", value, err))
	}
	return dst
}

// Decode reads one message into what value points to, which should be zero.
// It passes over unknown fields.
func (e Encoding) Decode(data []byte, value any) error {
	return e.decode(data, value, 0)
}

func (e Encoding) decode(data []byte, value any, flags json.ParseFlags) error {
	if e == Proto {
		return decodeProto(data, reflect.ValueOf(value).Elem())
	}
	if string(bytes.TrimSpace(data)) == "null" {
		return errors.New("got null, not a JSON object")
	}
	rest, err := json.Parse(data, value, flags)
	if err == nil && len(bytes.TrimSpace(rest)) > 0 {
		return fmt.Errorf("text after the end of the JSON value: %.40q", rest)
	}
	return err
}

func hasProtoTags(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && slices.ContainsFunc(reflect.VisibleFields(t),
		func(field reflect.StructField) bool { return field.Tag.Get("protobuf") != "" })
}
