package rulestest

import (
	"fmt"
	"math"
	"reflect"
	"strings"

	"github.com/botarena/botarena/rules"
)

// maxFillDepth stops fill in a type that holds itself.
const maxFillDepth = 4

// fill sets a value to something arbitrary, with a taste for extremes.
func fill(v reflect.Value, r *rules.Rand, depth int) {
	switch kind := v.Kind(); {
	case kind == reflect.Struct:
		for _, field := range v.Fields() {
			fill(field, r, depth)
		}
	case !v.CanSet():
	case kind == reflect.Bool:
		v.SetBool(r.IntN(2) == 0)
	case v.CanInt():
		v.SetInt(arbitraryInt(r, v.Type().Bits()))
	case v.CanUint():
		v.SetUint(uint64(arbitraryInt(r, v.Type().Bits())))
	case kind == reflect.String:
		v.SetString(pick(r, "", "a", "0", "-1", "null", "\x00\n\"<é>", strings.Repeat("long ", 60)))
	case kind == reflect.Array:
		for i := range v.Len() {
			fill(v.Index(i), r, depth)
		}
	case depth < maxFillDepth:
		fillReference(v, r, depth+1)
	}
}

func fillReference(v reflect.Value, r *rules.Rand, depth int) {
	size := pick(r, 0, 1, 2, 3, 40/(depth*depth))
	if size == 0 {
		return
	}
	arbitrary := func(t reflect.Type) reflect.Value {
		value := reflect.New(t).Elem()
		fill(value, r, depth)
		return value
	}
	switch t := v.Type(); t.Kind() {
	case reflect.Pointer:
		v.Set(arbitrary(t.Elem()).Addr())
	case reflect.Slice:
		for range size {
			v.Set(reflect.Append(v, arbitrary(t.Elem())))
		}
	case reflect.Map:
		v.Set(reflect.MakeMap(t))
		for range size {
			v.SetMapIndex(arbitrary(t.Key()), arbitrary(t.Elem()))
		}
	}
}

// arbitraryInt is small half of the time, because most legal actions are.
func arbitraryInt(r *rules.Rand, bits int) int64 {
	if r.IntN(2) == 0 {
		return int64(r.IntN(10) - 1)
	}
	lowest := int64(math.MinInt64) >> (64 - bits)
	return pick(r, lowest, lowest+1, -(lowest + 1), -1, int64(r.Uint64()), int64(r.Uint64())>>r.IntN(64))
}

func pick[T any](r *rules.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// scribble changes, in place, all the memory that a value can reach.
func scribble(v reflect.Value) {
	switch kind := v.Kind(); {
	case kind == reflect.Pointer || kind == reflect.Interface:
		scribble(v.Elem())
	case kind == reflect.Struct:
		for i := range v.NumField() {
			scribble(v.Field(i))
		}
	case kind == reflect.Slice || kind == reflect.Array:
		for i := range v.Len() {
			scribble(v.Index(i))
		}
	case !v.CanSet():
	case kind == reflect.Map:
		v.Clear()
	case kind == reflect.Bool:
		v.SetBool(!v.Bool())
	case v.CanInt():
		v.SetInt(v.Int() + 1)
	case v.CanUint():
		v.SetUint(v.Uint() + 1)
	case kind == reflect.String:
		v.SetString(v.String() + "?")
	}
}

// mismatch returns an error that gives the problem and the first difference between two
// values, or nil if there is none. As on the wire, a nil slice equals an empty one and
// unexported fields do not count.
func mismatch[T any](problem string, got, want T) error {
	return comparison{}.mismatch(problem, got, want)
}

// comparison stands in for go-cmp, with which these checks took 3 to 10 times as long.
type comparison struct{ unexportedToo bool }

func (c comparison) mismatch(problem string, got, want any) error {
	if found := c.difference(reflect.ValueOf(got), reflect.ValueOf(want)); found != "" {
		return fmt.Errorf("%s: %s", problem, strings.TrimLeft(found, ". "))
	}
	return nil
}

func (c comparison) difference(got, want reflect.Value) string {
	if !got.IsValid() || !want.IsValid() || got.Type() != want.Type() {
		if got.IsValid() || want.IsValid() {
			return fmt.Sprintf(" is %v, not %v", got, want)
		}
		return ""
	}
	switch got.Kind() {
	case reflect.Pointer, reflect.Interface:
		return c.difference(got.Elem(), want.Elem())
	case reflect.Struct:
		for i := range got.NumField() {
			// The exported fields of an embedded struct count, whatever its own name.
			if !c.unexportedToo && !got.Field(i).CanInterface() && !got.Type().Field(i).Anonymous {
				continue
			}
			if found := c.difference(got.Field(i), want.Field(i)); found != "" {
				return "." + got.Type().Field(i).Name + found
			}
		}
	case reflect.Slice, reflect.Array, reflect.Map:
		return c.elementDifference(got, want)
	case reflect.Func:
	default:
		if !got.Equal(want) {
			return fmt.Sprintf(" is %#v, not %#v", got, want)
		}
	}
	return ""
}

func (c comparison) elementDifference(got, want reflect.Value) string {
	if got.Len() != want.Len() {
		return fmt.Sprintf(" has %d items, not %d", got.Len(), want.Len())
	}
	if got.Kind() == reflect.Map {
		for key, value := range got.Seq2() {
			if found := c.difference(value, want.MapIndex(key)); found != "" {
				return fmt.Sprintf("[%v]%s", key, found)
			}
		}
		return ""
	}
	for i := range got.Len() {
		if found := c.difference(got.Index(i), want.Index(i)); found != "" {
			return fmt.Sprintf("[%d]%s", i, found)
		}
	}
	return ""
}
