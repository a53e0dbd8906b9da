// Package jsonerror words a JSON decoder's errors for people who do not know our Go types.
package jsonerror

import (
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
)

// Explain returns an error that names the key and the kind of value wanted, for a value of the wrong
// type. Any other error, or nil, is returned as it is.
func Explain(err error) error {
	if err == nil {
		return nil
	}
	mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok {
		return err
	}
	what := "it"
	if mismatch.Field != "" {
		what = fmt.Sprintf("%.80q", mismatch.Field)
	}
	if strings.HasSuffix(mismatch.Value, " overflows") {
		return fmt.Errorf("%s is out of range", what)
	}
	return fmt.Errorf("%s must be %s", what, Describe(mismatch.Type))
}

// Describe says what kind of JSON value a type takes.
func Describe(t reflect.Type) string {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch kind := t.Kind(); {
	case kind == reflect.String || reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()):
		return "text in quotes"
	case kind == reflect.Bool:
		return "true or false"
	case kind == reflect.Slice || kind == reflect.Array:
		return "a list"
	case kind == reflect.Struct || kind == reflect.Map:
		return "an object"
	case kind >= reflect.Int && kind <= reflect.Int64:
		return "a whole number"
	case kind >= reflect.Uint && kind <= reflect.Uint64:
		return "a whole number from 0 up"
	}
	return "a number"
}
