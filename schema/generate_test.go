package schema_test

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/botarena/botarena/arena/protocol"
	"github.com/botarena/botarena/internal/schema"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/builtin"
	"github.com/botarena/botarena/runner/room/wire"
)

var update = flag.Bool("update", false, "rewrite the published files")

// family is the messages of one .proto file and one JSON Schema.
type family struct {
	name, about string
	messages    []any
	// protoOnly are for reading a message before its type is known, and jsonOnly are of HTTP.
	protoOnly, jsonOnly []any
	game                *rules.Info
}

func families() []family {
	all := []family{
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
	}
	for _, game := range builtin.Games() {
		info := game.Info()
		f := family{name: info.Name, about: "See docs/games/" + info.Name + ".md.", game: &info}
		f.messages = []any{reflect.Zero(info.View).Interface(), reflect.Zero(info.Action).Interface()}
		if bytes.Contains(f.proto(), []byte(thousandths)) {
			f.about += " In protobuf, a number that may have a fraction is a count of thousandths."
		}
		all = append(all, f)
	}
	return all
}

const thousandths = " // thousandths"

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

// namedTypes lists the structs and enumerations that the messages use, each once.
func namedTypes(messages []any) (found []reflect.Type) {
	var visit func(t reflect.Type)
	visit = func(t reflect.Type) {
		switch {
		case slices.Contains(found, t):
		case schema.IsList(t), t.Kind() == reflect.Pointer:
			visit(t.Elem())
		case schema.EnumNames(t) != nil:
			found = append(found, t)
		case t.Kind() == reflect.Struct:
			found = append(found, t)
			for _, field := range schema.Fields(t) {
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
		if names := schema.EnumNames(t); names != nil {
			names[0] = "none"
			out = fmt.Appendf(out, "\nenum %s {\n", t.Name())
			for number, name := range names {
				out = fmt.Appendf(out, "  %s = %d;\n", strings.ToUpper(t.Name()+"_"+name), number)
			}
		} else {
			out = fmt.Appendf(out, "\nmessage %s {\n", t.Name())
			for _, field := range schema.Fields(t) {
				out = append(out, protoField(field)...)
			}
		}
		out = append(out, "}\n"...)
	}
	return out
}

func protoField(field schema.Field) string {
	tag := strings.Split(field.Tag.Get("protobuf"), ",")
	t, label, options, comment := field.Type, "", "", ""
	if schema.IsList(t) {
		if t, label = t.Elem(), "repeated "; tag[0] != "bytes" {
			options = " [packed = false]"
		}
	}
	if t.Kind() == reflect.Pointer {
		t, label = t.Elem(), "optional "
	}
	if schema.IsFraction(t) {
		comment = thousandths
	}
	return fmt.Sprintf("  %s%s %s = %s%s;%s\n", label, protoType(t, tag[0]), field.Key, tag[1], options, comment)
}

func protoType(t reflect.Type, wireType string) string {
	switch {
	case t.Kind() == reflect.Struct || schema.EnumNames(t) != nil:
		return t.Name()
	case schema.IsText(t):
		return "string"
	case t.Kind() == reflect.Map:
		return "map<string, " + protoType(t.Elem(), "") + ">"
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
	if f.game != nil {
		return schema.OfTypes(*f.game).Marshal(f.name, f.about)
	}
	document := schema.New()
	for _, message := range slices.Concat(f.messages, f.jsonOnly) {
		document.Add(reflect.TypeOf(message))
	}
	for name, definition := range document.Defs {
		switch name {
		case "Reply":
			definition.Required, definition.AnyOf = nil, []*jsonschema.Schema{{Required: []string{"type"}}, {Required: []string{"tick", "action"}}}
		case "Start", "Turn", "Miss", "End", "Room", "Frame", "Pong", "Error":
			definition.Properties["type"].Const = jsonschema.Ptr[any](strings.ToLower(name))
		}
	}
	return document.Marshal(f.name, f.about)
}
