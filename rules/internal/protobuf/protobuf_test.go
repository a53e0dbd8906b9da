package protobuf

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"
	"pgregory.net/rapid"
)

func encode(t rapid.TB, message any) []byte {
	v := reflect.ValueOf(message).Elem()
	codec, err := For(v.Type())
	if err != nil {
		t.Fatal(err)
	}
	return codec.Append(nil, v)
}

func decode(data string, message any) error {
	v := reflect.ValueOf(message).Elem()
	codec, err := For(v.Type())
	if err != nil {
		return err
	}
	return codec.Decode([]byte(data), v, true)
}

type (
	flag  bool
	level int16
	word  string
	row   []level
	tree  struct {
		Leaf     flag
		Children []tree
	}
)

var leafTypes = []any{
	false, 0, int8(0), int16(0), int32(0), int64(0), uint(0), uint8(0), uint16(0), uint32(0), uint64(0),
	float32(0), 0.0, "", flag(false), level(0), word(""), row{}, tree{}, struct{}{},
}

func drawType(r *rapid.T, depth int) reflect.Type {
	switch rapid.IntRange(0, min(depth, 1)*6).Draw(r, "kind") {
	case 2:
		return reflect.SliceOf(drawType(r, depth-1))
	case 3:
		return reflect.ArrayOf(rapid.IntRange(0, 3).Draw(r, "length"), drawType(r, depth-1))
	case 4:
		return reflect.PointerTo(drawStruct(r, depth-1))
	case 5:
		key := rapid.SampledFrom([]any{"", level(0), [2]int8{}}).Draw(r, "key")
		return reflect.MapOf(reflect.TypeOf(key), drawType(r, depth-1))
	case 6:
		return drawStruct(r, depth-1)
	}
	leaf := reflect.TypeOf(rapid.SampledFrom(leafTypes).Draw(r, "leaf"))
	if rapid.IntRange(0, 5).Draw(r, "optional") == 5 {
		return reflect.PointerTo(leaf)
	}
	return leaf
}

func drawStruct(r *rapid.T, depth int) reflect.Type {
	fields := make([]reflect.StructField, rapid.IntRange(1, 4).Draw(r, "fields"))
	for i := range fields {
		fields[i] = reflect.StructField{Name: fmt.Sprint("F", i), Type: drawType(r, depth)}
		form := rapid.SampledFrom([]string{"", "varint", "zigzag32", "zigzag64", "fixed32", "fixed64", "bytes"}).Draw(r, "form")
		if form != "" {
			fields[i].Tag = reflect.StructTag(fmt.Sprintf(`protobuf:"%s,%d,opt"`, form, 3000-i*990))
		}
	}
	return reflect.StructOf(fields)
}

// fill draws a value. An empty list or map is left nil, as decoding leaves it.
func fill(r *rapid.T, v reflect.Value, longest int) {
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			fill(r, v.Field(i), longest)
		}
	case reflect.Pointer:
		if rapid.Bool().Draw(r, "set") {
			v.Set(reflect.New(v.Type().Elem()))
			fill(r, v.Elem(), longest)
		}
	case reflect.Slice, reflect.Array:
		if v.Kind() == reflect.Slice {
			length := rapid.SampledFrom([]int{0, min(1, longest), longest}).Draw(r, "length")
			v.Grow(length)
			v.SetLen(length)
		}
		for i := range v.Len() {
			fill(r, v.Index(i), longest/12)
		}
	case reflect.Map:
		for i := range rapid.IntRange(0, 3).Draw(r, "entries") {
			if i == 0 {
				v.Set(reflect.MakeMap(v.Type()))
			}
			key, elem := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
			fill(r, key, 0)
			fill(r, elem, longest/12)
			v.SetMapIndex(key, elem)
		}
	case reflect.Bool:
		v.SetBool(rapid.Bool().Draw(r, "bool"))
	case reflect.String:
		v.SetString(rapid.String().Draw(r, "string"))
	case reflect.Float32, reflect.Float64:
		v.SetFloat(float64(rapid.Float32().Draw(r, "float")))
	default:
		v.Set(reflect.ValueOf(rapid.Int64().Draw(r, "integer")).Convert(v.Type()))
	}
}

// describe prints a value whole, and an empty list like a nil one.
func describe(v reflect.Value) string {
	var parts []string
	switch v.Kind() {
	case reflect.Pointer:
		if v.IsNil() {
			return "nil"
		}
		return "&" + describe(v.Elem())
	case reflect.Struct:
		for i := range v.NumField() {
			parts = append(parts, describe(v.Field(i)))
		}
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			parts = append(parts, describe(v.Index(i)))
		}
	case reflect.Map:
		for key, elem := range v.Seq2() {
			parts = append(parts, describe(key)+":"+describe(elem))
		}
		slices.Sort(parts)
	default:
		return fmt.Sprintf("%#v", v)
	}
	return "{" + strings.Join(parts, " ") + "}"
}

func TestAnyPlainStructReadsBackAsWritten(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		for range 5 {
			messageType := drawStruct(r, 3)
			sent, received := reflect.New(messageType), reflect.New(messageType)
			fill(r, sent.Elem(), 40)
			data := encode(r, sent.Interface())
			err := decode(string(data), received.Interface())
			if err != nil || describe(received) != describe(sent) || !bytes.Equal(encode(r, received.Interface()), data) {
				r.Fatalf("%v\nsent     %s\nreceived %s, %v", messageType, describe(sent), describe(received), err)
			}
		}
	})
}

type (
	point struct{ X, Y int32 }
	// lists has the tags that stored replays do not follow.
	lists struct {
		Signed []int32 `protobuf:"zigzag32,1,rep"`
		Fixed  int32   `protobuf:"fixed32,2,opt"`
		Table  map[string]int
	}
	embedding struct {
		point
		Z int32
	}
)

func TestBytesAreFrozen(t *testing.T) {
	for want, message := range map[string]any{
		"\x08\x00":                 &struct{ Fire bool }{},
		"\x08\x01\x08\x00\x08\x01": &struct{ Doors []bool }{[]bool{true, false, true}},
		"\x08\x01\x08\x00":         &struct{ Doors [2]bool }{[2]bool{true, false}},
		"\x08\x00\x10\x02":         &point{0, 2},
		"\x10\x07\x0a\x02\x08\x00": &struct {
			Path []point
			Last int
		}{[]point{{}}, 7},
		"\x0a\x02\x08\x03": &struct {
			At point `protobuf:"zigzag32,1"`
		}{point{-2, 0}},
		"\x15\xff\xff\xff\xff\x0a\x02\x01\x04": &lists{Signed: []int32{-1, 2}, Fixed: -1},
		"\x08\x03\x12\x02\x08\x01":             &embedding{point{1, 0}, 3},
	} {
		back := reflect.New(reflect.TypeOf(message).Elem()).Interface()
		err := decode(want, back)
		if got := string(encode(t, message)); got != want || err != nil || !reflect.DeepEqual(back, message) {
			t.Errorf("%+v is written as %q, not %q, which is read as %+v, %v", message, got, want, back, err)
		}
	}
}

func TestWhatOthersWriteIsRead(t *testing.T) {
	for _, c := range []struct {
		about, data string
		want        any
	}{
		{"the first release", "\x10\x07\x08\x03\x08\x04\x1a\x00", &lists{Signed: []int32{3, 4}, Fixed: 7}},
		{"packed items", "\x0a\x03\x01\x00\x01\x08\x01", &struct{ Doors [4]bool }{[4]bool{true, false, true, true}}},
		{"a message in parts", "\x0a\x02\x08\x01\x0a\x02\x10\x02", &struct{ At point }{point{1, 2}}},
		{"unknown fields of each wire type", "\x78\x01" + "\x7912345678" + "\x7a\x01a" + "\x7b\x08\x09\x7c" + "\x7d1234" + "\x10\x02", &point{0, 2}},
	} {
		got := reflect.New(reflect.TypeOf(c.want).Elem()).Interface()
		if err := decode(c.data, got); err != nil || !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %+v, %v", c.about, got, err)
		}
	}
}

type suit uint8

var suitNames = []string{"clubs", "hearts"}

func (s suit) MarshalText() ([]byte, error) { return []byte(suitNames[s]), nil }

func (s *suit) UnmarshalText(text []byte) error {
	*s = suit(slices.Index(suitNames, string(text)))
	return nil
}

func TestWhatCannotBeReadIsNamed(t *testing.T) {
	var deep []byte
	for range maxDepth + 1 {
		deep = protowire.AppendBytes([]byte{0x12}, deep)
	}
	for _, c := range []struct {
		data    string
		message any
		want    string
	}{
		{"\x08", new(point), "cut short"},
		{"\x7b\x08\x01", new(point), "cut short"},
		{"\x0a\x05\x08", new(struct{ At point }), "cut short"},
		{"\x08\x01", new(struct{ At point }), "field 1 (At): expected wire type 2, not 0"},
		{"\x0a\x02\x12\x00", new(struct{ At point }), "field 2 (Y): expected wire type 0, not 2"},
		{"\x08\x80\x01", new(struct{ Small int8 }), "128 does not fit in int8"},
		{"\x08\x01\x08\x01", new(struct{ One [1]int }), "more than 1 items"},
		{"\x0a\x01a", new(struct{ Two [2]byte }), "1 bytes, not 2"},
		{"\x08\x02", new(struct{ Trump suit }), "2 is no suit"},
		{"\x0a\x02\x01\x02", new(struct{ Hand []suit }), "2 is no suit"},
		{string(deep), new(tree), "nests more than 10000 deep"},
		{"", new(struct{ Any any }), "Any: protobuf cannot hold the type interface {}"},
		{"", new(struct {
			A int `protobuf:"varint,2"`
			B int
		}), "A and B both have the protobuf field number 2"},
	} {
		if err := decode(c.data, c.message); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.20q as %T: got %v, want %s", c.data, c.message, err, c.want)
		}
	}
}

func TestAWarmMessageAllocatesNothing(t *testing.T) {
	message := &struct {
		Grid [20][20]int16
		At   point
	}{}
	v := reflect.ValueOf(message).Elem()
	data := encode(t, message)
	codec, _ := For(v.Type())
	allocations := testing.AllocsPerRun(10, func() {
		if err := codec.Decode(codec.Append(data[:0], v), v, true); err != nil {
			t.Fatal(err)
		}
	})
	if allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
}

// FuzzDecode wants what is read to survive being written again.
func FuzzDecode(f *testing.F) {
	type message struct {
		Lists lists
		Tree  *tree
		Grid  [2][]*point
		Hand  []suit
		Blob  []byte
	}
	f.Add(encode(f, &message{lists{[]int32{-1}, 2, map[string]int{"a": 1}}, &tree{Children: make([]tree, 12)}, [2][]*point{{nil, {}}}, []suit{1}, []byte{1}}))
	f.Fuzz(func(t *testing.T, data []byte) {
		var first, second message
		if decode(string(data), &first) != nil {
			return
		}
		written := encode(t, &first)
		if err := decode(string(written), &second); err != nil || !bytes.Equal(encode(t, &second), written) {
			t.Fatalf("%+v was written as %q, and read as %+v, %v", first, written, second, err)
		}
	})
}
