package rules

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/botarena/botarena/internal/jsonerror"
)

// File is the type of an option that a user gives as a file's name. The config
// holds the file's text, so that a replay needs no file.
type File string

// OptionError says what is wrong with one option, and how to put it right.
type OptionError struct {
	Key     string
	Problem string
}

func (e *OptionError) Error() string { return e.Key + ": " + e.Problem }

// Invalid returns an [OptionError].
func Invalid(key, format string, args ...any) error {
	return &OptionError{Key: key, Problem: fmt.Sprintf(format, args...)}
}

// InRange returns an [OptionError] unless low <= value <= high.
func InRange[T ~int | ~int32 | ~int64](key string, value, low, high T) error {
	if value < low || value > high {
		return Invalid(key, "must be from %v to %v, not %v", low, high, value)
	}
	return nil
}

// OneOf returns an [OptionError] unless value is among the choices.
func OneOf(key, value string, choices ...string) error {
	if !slices.Contains(choices, value) {
		return Invalid(key, "must be one of %s, not %.80q", strings.Join(choices, ", "), value)
	}
	return nil
}

// jsonFields returns each tagged field of a struct, by its key.
func jsonFields(t reflect.Type) map[string]reflect.StructField {
	fields := map[string]reflect.StructField{}
	if t.Kind() != reflect.Struct {
		return nil
	}
	for _, field := range reflect.VisibleFields(t) {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if key != "" && key != "-" {
			fields[key] = field
		}
	}
	return fields
}

func setOptions(config any, settings Settings) error {
	value := reflect.ValueOf(config).Elem()
	fields := jsonFields(value.Type())
	var problems []error
	for _, key := range slices.Sorted(maps.Keys(settings.Options)) {
		field, known := fields[key]
		if !known && key == teamsOption {
			continue
		}
		if !known {
			problems = append(problems, Invalid(key, "no such option; use one of: %s",
				strings.Join(slices.Sorted(maps.Keys(fields)), ", ")))
		} else if err := setOption(value.FieldByIndex(field.Index), settings.Options[key], settings.ReadFile); err != nil {
			problems = append(problems, Invalid(key, "%v", err))
		}
	}
	return errors.Join(problems...)
}

func setOption(field reflect.Value, value any, readFile func(string) (string, error)) error {
	encoded, err := json.Marshal(value)
	if err != nil || value == nil {
		return fmt.Errorf("must be %s, not %v", describeType(field.Type()), value)
	}
	field.SetZero()
	err = decodeStrictly(encoded, field.Addr().Interface())
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return describeMismatch(mismatch, encoded)
	}
	if err != nil {
		return errors.New(strings.TrimPrefix(err.Error(), "json: "))
	}
	if field.Type() == reflect.TypeFor[File]() && readFile != nil && field.String() != "" {
		text, err := readFile(field.String())
		// JSON would store other bytes than the match was played with.
		if err == nil && !utf8.ValidString(text) {
			return fmt.Errorf("%s is not UTF-8 text; save it as UTF-8", field.String())
		}
		if err == nil && strings.TrimSpace(text) == "" {
			return fmt.Errorf("%s is empty", field.String())
		}
		field.SetString(text)
		return err
	}
	return nil
}

func describeMismatch(mismatch *json.UnmarshalTypeError, encoded []byte) error {
	// The decoder gives a number's digits only if it wanted a number, but not that one.
	if digits, ok := strings.CutPrefix(mismatch.Value, "number "); ok && !strings.Contains(digits, ".") {
		return fmt.Errorf("%s is out of range", strings.TrimSpace(mismatch.Field+" "+digits))
	}
	if mismatch.Field != "" {
		return fmt.Errorf("%s must be %s, in %.200s", mismatch.Field, describeType(mismatch.Type), encoded)
	}
	return fmt.Errorf("must be %s, not %.200s", describeType(mismatch.Type), encoded)
}

func decodeStrictly(encoded []byte, target any) error {
	decoder := json.NewDecoder(bytes.NewReader(encoded))
	decoder.DisallowUnknownFields()
	return decoder.Decode(target)
}

// describeType uses TOML's word for an object.
func describeType(t reflect.Type) string {
	return strings.Replace(jsonerror.Describe(t), "an object", "a table", 1)
}
