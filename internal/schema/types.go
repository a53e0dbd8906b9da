package schema

import (
	"encoding"
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// Field is a key of an object.
type Field struct {
	reflect.StructField
	Key      string
	Optional bool
}

// Fields returns what a struct has in JSON.
func Fields(t reflect.Type) (fields []Field) {
	for field := range t.Fields() {
		tag := field.Tag.Get("json")
		key, options, _ := strings.Cut(tag, ",")
		switch {
		case field.Anonymous && key == "" && field.Type.Kind() == reflect.Struct:
			fields = append(fields, Fields(field.Type)...)
		case field.IsExported() && tag != "-":
			if key == "" {
				key = field.Name
			}
			fields = append(fields, Field{field, key, strings.Contains(options, "omit")})
		}
	}
	return fields
}

// IsText says whether a type writes itself as a string.
func IsText(t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextMarshaler]())
}

func writesJSON(t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[json.Marshaler]())
}

// IsFraction says whether an integer type writes itself as JSON, as a fixed-point number does.
func IsFraction(t reflect.Type) bool { return writesJSON(t) && reflect.Zero(t).CanInt() }

// IsList says whether a type is an array in JSON.
func IsList(t reflect.Type) bool {
	return t.Kind() == reflect.Array || t.Kind() == reflect.Slice && t.Elem().Kind() != reflect.Uint8
}

func isStruct(t reflect.Type) bool {
	return t != nil && t.Kind() == reflect.Struct && !writesJSON(t) && !IsText(t)
}

// EnumNames returns the names of an enum's values from zero up, or nil for another type.
func EnumNames(t reflect.Type) (names []string) {
	const most = 127
	value := reflect.New(t)
	if !IsText(t) || !value.Elem().CanInt() && !value.Elem().CanUint() {
		return nil
	}
	// A method that looks a name up in a list may panic past its end.
	defer func() { _ = recover() }()
	for n := range most {
		value.Elem().Set(reflect.ValueOf(n).Convert(t))
		name, err := value.Interface().(encoding.TextMarshaler).MarshalText()
		if n > 0 && (err != nil || len(name) == 0 || slices.Contains(names, string(name))) {
			return names
		}
		names = append(names, string(name))
	}
	return nil
}

// Add defines a struct or an enum under its own name, with all that it holds, and returns the name.
func (d *Document) Add(t reflect.Type) string {
	if _, ok := d.names[t]; !ok {
		name := strings.Split(t.Name(), "[")[0]
		for _, taken := d.Defs[name]; taken; _, taken = d.Defs[name] {
			name += "_"
		}
		d.define(name, t)
	}
	return d.names[t]
}

func (d *Document) define(name string, t reflect.Type) {
	d.names[t], d.Defs[name] = name, nil
	d.Defs[name] = d.definition(t)
}

func (d *Document) definition(t reflect.Type) *jsonschema.Schema {
	if t.Kind() != reflect.Struct {
		schema := &jsonschema.Schema{Type: "string"}
		for _, name := range EnumNames(t) {
			schema.Enum = append(schema.Enum, name)
		}
		return schema
	}
	schema := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}}
	for _, field := range Fields(t) {
		if field.Optional && field.Type.Kind() == reflect.Pointer {
			// It is left out, and never null.
			field.Type = field.Type.Elem()
		}
		schema.Properties[field.Key], schema.PropertyOrder = d.schemaOf(field.Type), append(schema.PropertyOrder, field.Key)
		if !field.Optional {
			schema.Required = append(schema.Required, field.Key)
		}
	}
	return schema
}

func (d *Document) schemaOf(t reflect.Type) *jsonschema.Schema {
	switch zero := reflect.Zero(t); {
	case t == reflect.TypeFor[json.RawMessage]():
		return &jsonschema.Schema{Type: "object"}
	case IsFraction(t) || zero.CanFloat():
		return &jsonschema.Schema{Type: "number"}
	case writesJSON(t) || t.Kind() == reflect.Interface:
		return &jsonschema.Schema{}
	case isStruct(t) && t.Name() == "":
		return d.definition(t)
	case isStruct(t) || EnumNames(t) != nil:
		return &jsonschema.Schema{Ref: "#/$defs/" + d.Add(t)}
	case t.Kind() == reflect.Pointer:
		return &jsonschema.Schema{AnyOf: []*jsonschema.Schema{d.schemaOf(t.Elem()), {Type: "null"}}}
	case IsText(t):
		return &jsonschema.Schema{Type: "string"}
	case IsList(t):
		return &jsonschema.Schema{Type: "array", Items: d.schemaOf(t.Elem())}
	case t.Kind() == reflect.Map:
		return &jsonschema.Schema{Type: "object", AdditionalProperties: d.schemaOf(t.Elem())}
	case t.Kind() == reflect.Bool:
		return &jsonschema.Schema{Type: "boolean"}
	case zero.CanInt() || zero.CanUint():
		return &jsonschema.Schema{Type: "integer"}
	}
	return &jsonschema.Schema{Type: "string"}
}
