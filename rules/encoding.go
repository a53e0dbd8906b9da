package rules

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/segmentio/encoding/json"

	"github.com/botarena/botarena/internal/jsonerror"
	"github.com/botarena/botarena/rules/internal/protobuf"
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
	appendValue := appendJSON
	if e == Proto {
		appendValue = appendProto
	}
	dst, err := appendValue(dst, value)
	if err != nil {
		panic(fmt.Sprintf("encoding %T: %v", value, err))
	}
	return dst
}

func appendJSON(dst []byte, value any) ([]byte, error) {
	if appender, ok := value.(JSONAppender); ok {
		return appender.AppendJSON(dst), nil
	}
	return json.Append(dst, value, json.SortMapKeys|json.TrustRawMessage)
}

func appendProto(dst []byte, value any) ([]byte, error) {
	message := reflect.ValueOf(value).Elem()
	codec, err := protobuf.For(message.Type())
	if err != nil {
		return nil, err
	}
	return codec.Append(dst, message), nil
}

// Decode reads one message into what value points to, which should be zero.
// It skips unknown fields.
func (e Encoding) Decode(data []byte, value any) error {
	return e.decode(data, value, false)
}

// decode, if strict, refuses an unknown key in JSON and an enum out of range in protobuf.
func (e Encoding) decode(data []byte, value any, strict bool) error {
	if e == Proto {
		message := reflect.ValueOf(value).Elem()
		codec, err := protobuf.For(message.Type())
		if err != nil {
			return err
		}
		return codec.Decode(data, message, strict)
	}
	if string(bytes.TrimSpace(data)) == "null" {
		return errors.New("got null, not a JSON object")
	}
	var flags json.ParseFlags
	if strict {
		flags = json.DisallowUnknownFields
	}
	rest, err := json.Parse(data, value, flags)
	if err == nil && len(bytes.TrimSpace(rest)) > 0 {
		return fmt.Errorf("text after the end of the JSON value: %.40q", rest)
	}
	return jsonerror.Explain(err)
}

func hasProtoTags(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && slices.ContainsFunc(reflect.VisibleFields(t),
		func(field reflect.StructField) bool { return field.Tag.Get("protobuf") != "" })
}
