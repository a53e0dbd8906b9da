package schema

import (
	"encoding/json"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
)

// infer returns a schema that every example fits.
func infer(examples []json.RawMessage) *jsonschema.Schema {
	schema := &jsonschema.Schema{}
	for _, example := range examples {
		var value any
		_ = json.Unmarshal(example, &value)
		widen(schema, value)
	}
	return schema
}

// widen changes a schema so that a value fits it too.
func widen(schema *jsonschema.Schema, value any) {
	kind := "null"
	switch value := value.(type) {
	case bool:
		kind = "boolean"
	case float64:
		kind = "number"
	case string:
		kind = "string"
	case []any:
		kind = "array"
		for _, item := range value {
			if schema.Items == nil {
				schema.Items = &jsonschema.Schema{}
			}
			widen(schema.Items, item)
		}
	case map[string]any:
		kind = "object"
		if schema.Properties == nil {
			schema.Properties = map[string]*jsonschema.Schema{}
		}
		for key, item := range value {
			if schema.Properties[key] == nil {
				schema.Properties[key] = &jsonschema.Schema{}
			}
			widen(schema.Properties[key], item)
		}
	}
	switch {
	case schema.Type == kind || slices.Contains(schema.Types, kind):
	case schema.Type != "":
		schema.Type, schema.Types = "", []string{schema.Type, kind}
	case schema.Types != nil:
		schema.Types = append(schema.Types, kind)
	default:
		schema.Type = kind
	}
}
