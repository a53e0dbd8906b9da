package schema_test

import (
	"bytes"
	"encoding"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/botarena/botarena/arena/protocol"
	"github.com/botarena/botarena/rules/brawl"
	"github.com/botarena/botarena/rules/grid"
	"github.com/botarena/botarena/rules/snake"
	"github.com/botarena/botarena/rules/tron"
	"github.com/botarena/botarena/runner/room/wire"
)

var update = flag.Bool("update", false, "rewrite the published files")

// family is the messages of one .proto file and one JSON Schema.
type family struct {
	name, about string
	messages    []any
	// protoOnly are for reading a message before its type is known, and jsonOnly are of HTTP.
	protoOnly, jsonOnly []any
}

func families() []family {
	return []family{
		{
			name: "bot", about: "The bot protocol; see docs/protocol.md. A view or an action is the game's own message, and a config is always JSON.",
			messages:  []any{protocol.Start{}, protocol.Turn{}, protocol.Miss{}, protocol.End{}, protocol.Reply{}},
			protoOnly: []any{protocol.Header{}},
		},
		{
			name: "room", about: "The room protocol, which also has the bot protocol's Start and End. A view or an action is the game's own message.",
			messages:  []any{wire.Request{}, wire.Room{}, wire.Frame{}, wire.Pong{}, wire.Error{}},
			protoOnly: []any{wire.Message{}}, jsonOnly: []any{wire.Lobby{}, wire.Create{}, wire.Problem{}},
		},
		{name: "tron", about: "See docs/games/tron.md.", messages: []any{tron.View{}, tron.Action{}}},
		{name: "snake", about: "See docs/games/snake.md.", messages: []any{snake.View{}, snake.Action{}}},
		{name: "brawl", about: "See docs/games/brawl.md. In protobuf, a number that may have a fraction is a count of thousandths.", messages: []any{brawl.View{}, brawl.Action{}}},
	}
}

func TestFilesFollowTheGoTypes(t *testing.T) {
	for _, f := range families() {
		for name, want := range map[string][]byte{f.name + ".proto": f.proto(), f.name + ".schema.json": f.jsonSchema()} {
			if *update {
				if err := os.WriteFile(name, want, 0o666); err != nil {
					t.Fatal(err)
				}
			} else if got, _ := os.ReadFile(name); !bytes.Equal(got, want) {
				t.Errorf("%s is out of date; run go generate ./schema, and check that old clients can still read it", name)
			}
		}
	}
}

func fieldsOf(t reflect.Type) []reflect.StructField {
	return slices.DeleteFunc(reflect.VisibleFields(t), func(field reflect.StructField) bool { return !field.IsExported() })
}

func jsonName(field reflect.StructField) (name string, optional bool) {
	name, _, optional = strings.Cut(field.Tag.Get("json"), ",")
	return name, optional
}

func isList(t reflect.Type) bool {
	return t.Kind() == reflect.Slice && t.Elem().Kind() != reflect.Uint8
}

// enumNames returns the JSON names of an enumeration's values, or nil for another type.
func enumNames(t reflect.Type) (names []string) {
	if t != reflect.TypeFor[grid.Dir]() && t != reflect.TypeFor[tron.Turn]() {
		return nil
	}
	for value := reflect.New(t); ; value.Elem().SetInt(int64(len(names))) {
		name, _ := value.Interface().(encoding.TextMarshaler).MarshalText()
		if len(names) > 0 && len(name) == 0 {
			return names
		}
		names = append(names, string(name))
	}
}

// namedTypes lists the structs and enumerations that the messages use, each once.
func namedTypes(messages []any) (found []reflect.Type) {
	var visit func(t reflect.Type)
	visit = func(t reflect.Type) {
		switch {
		case slices.Contains(found, t):
		case isList(t):
			visit(t.Elem())
		case enumNames(t) != nil:
			found = append(found, t)
		case t.Kind() == reflect.Struct:
			found = append(found, t)
			for _, field := range fieldsOf(t) {
				visit(field.Type)
			}
		}
	}
	for _, message := range messages {
		visit(reflect.TypeOf(message))
	}
	return found
}

func (f family) proto() []byte {
	out := fmt.Appendf(nil, "// Made from the Go types by go generate.\n// %s\nsyntax = \"proto3\";\n\npackage botarena.v1.%s;\n", f.about, f.name)
	for _, t := range namedTypes(slices.Concat(f.messages, f.protoOnly)) {
		if names := enumNames(t); names != nil {
			names[0] = "none"
			out = fmt.Appendf(out, "\nenum %s {\n", t.Name())
			for number, name := range names {
				out = fmt.Appendf(out, "  %s = %d;\n", strings.ToUpper(t.Name()+"_"+name), number)
			}
		} else {
			out = fmt.Appendf(out, "\nmessage %s {\n", t.Name())
			for _, field := range fieldsOf(t) {
				out = append(out, protoField(field)...)
			}
		}
		out = append(out, "}\n"...)
	}
	return out
}

func protoField(field reflect.StructField) string {
	tag := strings.Split(field.Tag.Get("protobuf"), ",")
	name, _ := jsonName(field)
	t, label, options, comment := field.Type, "", "", ""
	if isList(t) {
		if t, label = t.Elem(), "repeated "; tag[0] != "bytes" {
			options = " [packed = false]"
		}
	}
	if t.Kind() == reflect.Pointer {
		t, label = t.Elem(), "optional "
	}
	if t == reflect.TypeFor[brawl.Fixed]() {
		comment = " // thousandths"
	}
	return fmt.Sprintf("  %s%s %s = %s%s;%s\n", label, protoType(t, tag[0]), name, tag[1], options, comment)
}

func protoType(t reflect.Type, wireType string) string {
	switch {
	case t.Kind() == reflect.Struct || enumNames(t) != nil:
		return t.Name()
	case t == reflect.TypeFor[tron.Text]():
		return "string"
	case t.Kind() == reflect.Slice:
		return "bytes"
	case strings.HasPrefix(wireType, "zigzag"):
		return "sint" + strings.TrimPrefix(wireType, "zigzag")
	case t.Kind() == reflect.Float64:
		return "double"
	case t.Kind() == reflect.Int:
		return "int64"
	}
	return t.Kind().String()
}

func (f family) jsonSchema() []byte {
	root := &jsonschema.Schema{
		Schema: "https://json-schema.org/draft/2020-12/schema", Title: "botarena.v1." + f.name,
		Description: f.about + " Each message is under $defs.", Defs: map[string]*jsonschema.Schema{},
	}
	for _, t := range namedTypes(slices.Concat(f.messages, f.jsonOnly)) {
		root.Defs[t.Name()] = jsonDefinition(t)
	}
	out, err := json.MarshalIndent(root, "", "  ")
	if err != nil {
		panic(err)
	}
	return append(out, '\n')
}

func jsonDefinition(t reflect.Type) *jsonschema.Schema {
	if names := enumNames(t); names != nil {
		schema := &jsonschema.Schema{Type: "string"}
		for _, name := range names {
			schema.Enum = append(schema.Enum, name)
		}
		return schema
	}
	schema := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}}
	for _, field := range fieldsOf(t) {
		name, optional := jsonName(field)
		schema.Properties[name], schema.PropertyOrder = jsonType(field.Type), append(schema.PropertyOrder, name)
		if !optional {
			schema.Required = append(schema.Required, name)
		}
	}
	switch t.Name() {
	case "Action":
		// Any other object may gain fields.
		schema.Required, schema.AdditionalProperties = nil, &jsonschema.Schema{Not: &jsonschema.Schema{}}
	case "Reply":
		schema.Required, schema.AnyOf = nil, []*jsonschema.Schema{{Required: []string{"type"}}, {Required: []string{"tick", "action"}}}
	case "Start", "Turn", "Miss", "End", "Room", "Frame", "Pong", "Error":
		schema.Properties["type"].Const = jsonschema.Ptr[any](strings.ToLower(t.Name()))
	}
	return schema
}

func jsonType(t reflect.Type) *jsonschema.Schema {
	switch {
	case t.Kind() == reflect.Struct || enumNames(t) != nil:
		return &jsonschema.Schema{Ref: "#/$defs/" + t.Name()}
	case isList(t):
		return &jsonschema.Schema{Type: "array", Items: jsonType(t.Elem())}
	case t == reflect.TypeFor[json.RawMessage]():
		return &jsonschema.Schema{Type: "object"}
	case t == reflect.TypeFor[brawl.Fixed]() || t.Kind() == reflect.Float64:
		return &jsonschema.Schema{Type: "number"}
	case t == reflect.TypeFor[tron.Text]() || t.Kind() == reflect.String:
		return &jsonschema.Schema{Type: "string"}
	case t.Kind() == reflect.Bool:
		return &jsonschema.Schema{Type: "boolean"}
	}
	return &jsonschema.Schema{Type: "integer"}
}
