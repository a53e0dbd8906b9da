package schema_test

import (
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"testing"

	"github.com/bufbuild/protocompile"
	"github.com/google/jsonschema-go/jsonschema"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/dynamicpb"

	"github.com/botarena/botarena/internal/schema"
	"github.com/botarena/botarena/rules"
)

// published is one message as the files on disk describe it to the official libraries.
type published struct {
	goType     reflect.Type
	descriptor protoreflect.MessageDescriptor
	schema     *jsonschema.Resolved
}

func load(t *testing.T, file string, message any) published {
	t.Helper()
	p := published{goType: reflect.TypeOf(message)}
	compiler := protocompile.Compiler{Resolver: &protocompile.SourceResolver{}}
	files, err := compiler.Compile(t.Context(), file+".proto")
	if err != nil {
		t.Fatal(err)
	}
	p.descriptor = files[0].Messages().ByName(protoreflect.Name(p.goType.Name()))

	var schema jsonschema.Schema
	text, err := os.ReadFile(file + ".schema.json")
	if err == nil {
		err = json.Unmarshal(text, &schema)
	}
	if err == nil && schema.Defs[p.goType.Name()] != nil {
		schema.Ref = "#/$defs/" + p.goType.Name()
		p.schema, err = schema.Resolve(nil)
	}
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// check holds a message of ours to the published form of its encoding.
func (p published) check(message []byte, encoding rules.Encoding) error {
	if encoding == rules.JSON {
		var value any
		if err := json.Unmarshal(message, &value); err != nil {
			return err
		}
		return p.schema.Validate(value)
	}
	ours := reflect.New(p.goType)
	if err := rules.Proto.Decode(message, ours.Interface()); err != nil {
		return err
	}
	return p.agree(ours.Interface(), message)
}

// agree checks that the official library reads our bytes as the value, and we its bytes.
func (p published) agree(value any, ours []byte) error {
	want, got := dynamicpb.NewMessage(p.descriptor), dynamicpb.NewMessage(p.descriptor)
	assign(want, reflect.ValueOf(value).Elem())
	if err := proto.Unmarshal(ours, got); err != nil {
		return err
	}
	if dropEmpty(got); !proto.Equal(got, want) {
		return fmt.Errorf("the official library reads our %s as {%v}, not {%v}", p.goType, got, want)
	}
	theirs, err := proto.Marshal(want)
	if err != nil {
		return err
	}
	back, got := reflect.New(p.goType), dynamicpb.NewMessage(p.descriptor)
	if err := rules.Proto.Decode(theirs, back.Interface()); err != nil {
		return err
	}
	if assign(got, back.Elem()); !proto.Equal(got, want) {
		return fmt.Errorf("we read the official library's %s as {%v}, not {%v}", p.goType, got, want)
	}
	return nil
}

// dropEmpty removes nested messages that are all zero, which we write only at times. They
// read the same as absent ones.
func dropEmpty(message protoreflect.Message) {
	message.Range(func(field protoreflect.FieldDescriptor, value protoreflect.Value) bool {
		switch {
		case field.Message() == nil || field.IsMap():
		case field.IsList():
			for i := range value.List().Len() {
				dropEmpty(value.List().Get(i).Message())
			}
		default:
			if dropEmpty(value.Message()); proto.Size(value.Message().Interface()) == 0 {
				message.Clear(field)
			}
		}
		return true
	})
}

// assign copies a struct into a message by the names of its fields, with no encoding between.
func assign(message protoreflect.Message, from reflect.Value) {
	for _, field := range schema.Fields(from.Type()) {
		name := field.Key
		descriptor, value := message.Descriptor().Fields().ByName(protoreflect.Name(name)), from.FieldByIndex(field.Index)
		switch {
		case descriptor.IsMap():
			for key, item := range value.Seq2() {
				message.Mutable(descriptor).Map().Set(convert(descriptor.MapKey(), key).MapKey(), convert(descriptor.MapValue(), item))
			}
		case descriptor.IsList():
			list := message.Mutable(descriptor).List()
			for i := range value.Len() {
				list.Append(convert(descriptor, value.Index(i)))
			}
		case value.Kind() != reflect.Pointer || !value.IsNil():
			message.Set(descriptor, convert(descriptor, value))
		}
	}
	dropEmpty(message)
}

func convert(field protoreflect.FieldDescriptor, value reflect.Value) protoreflect.Value {
	value = reflect.Indirect(value)
	as := func(sample any) protoreflect.Value {
		return protoreflect.ValueOf(value.Convert(reflect.TypeOf(sample)).Interface())
	}
	if field.Kind() == protoreflect.MessageKind {
		message := dynamicpb.NewMessage(field.Message())
		assign(message, value)
		return protoreflect.ValueOfMessage(message)
	}
	return as(map[protoreflect.Kind]any{
		protoreflect.BoolKind: false, protoreflect.StringKind: "", protoreflect.BytesKind: []byte{},
		protoreflect.Int32Kind: int32(0), protoreflect.Sint32Kind: int32(0), protoreflect.Int64Kind: int64(0),
		protoreflect.Uint64Kind: uint64(0), protoreflect.DoubleKind: 0.0, protoreflect.EnumKind: protoreflect.EnumNumber(0),
	}[field.Kind()])
}
