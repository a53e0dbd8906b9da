// Package schema describes messages as JSON Schema, from their Go types or else from examples.
package schema

import (
	"encoding/json"
	"reflect"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/botarena/botarena/internal/sample"
	"github.com/botarena/botarena/rules"
)

// Document is a schema that holds a definition of each message.
type Document struct {
	Defs  map[string]*jsonschema.Schema
	names map[reflect.Type]string
}

// New returns an empty document.
func New() *Document {
	return &Document{Defs: map[string]*jsonschema.Schema{}, names: map[reflect.Type]string{}}
}

// Marshal returns the document as it is published.
func (d *Document) Marshal(name, about string) []byte {
	// Our schemas hold nothing that cannot be marshalled.
	out, _ := json.MarshalIndent(&jsonschema.Schema{
		Schema: "https://json-schema.org/draft/2020-12/schema", Title: "botarena.v1." + name,
		Description: about + " Each message is under $defs.", Defs: d.Defs,
	}, "", "  ")
	return append(out, '\n')
}

// OfTypes defines a game's View and Action, which must be structs.
func OfTypes(game rules.Info) *Document {
	d := New()
	// The names are taken first, so that no other type gets one of them.
	d.Defs["View"], d.Defs["Action"] = nil, nil
	d.define("View", game.View)
	d.define("Action", game.Action)
	// Any key of an action may be left out, and no other is accepted.
	action := d.Defs["Action"]
	action.Required, action.AdditionalProperties = nil, &jsonschema.Schema{Not: &jsonschema.Schema{}}
	return d
}

// OfGame returns the schema of any game's View and Action. It plays the variant only if the game has no Go types.
func OfGame(game rules.Info, variant *rules.Variant) ([]byte, error) {
	if isStruct(game.View) && isStruct(game.Action) {
		return OfTypes(game).Marshal(game.Name, "Made from the game's types."), nil
	}
	played, err := sample.Of(game, variant)
	if err != nil {
		return nil, err
	}
	d := New()
	d.Defs["View"], d.Defs["Action"] = infer(played.Views), infer(played.Actions)
	return d.Marshal(game.Name, "Inferred from a few short matches, so there may be other keys and types of value."), nil
}
