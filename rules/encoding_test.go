package rules_test

import (
	"bytes"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"
	"pgregory.net/rapid"

	"github.com/botarena/botarena/rules"
)

type (
	// nest has a list in every place where a message can hold one.
	nest struct {
		Name    string  `protobuf:"bytes,9,opt,name=name"`
		Numbers []int32 `protobuf:"varint,2,rep,name=numbers"`
		One     twig    `protobuf:"bytes,7,opt,name=one"`
		Maybe   *twig   `protobuf:"bytes,1,opt,name=maybe"`
		Many    []twig  `protobuf:"bytes,30,rep,name=many"`
	}
	twig struct {
		Size  int64
		Words []string
		Blobs [][]byte
	}
)

func drawTwig(r *rapid.T) twig {
	return twig{
		Size:  rapid.Int64().Draw(r, "size"),
		Words: rapid.SliceOfN(rapid.StringN(0, 2, -1), 1, 45).Draw(r, "words"),
		Blobs: rapid.SliceOfN(rapid.SliceOfN(rapid.Byte(), 1, 2), 11, 12).Draw(r, "blobs"),
	}
}

func drawNest(r *rapid.T) *nest {
	return &nest{
		Name:    rapid.String().Draw(r, "name"),
		Numbers: rapid.SliceOfN(rapid.Int32(), 11, 100).Draw(r, "numbers"),
		One:     drawTwig(r),
		Maybe:   rapid.Ptr(rapid.Custom(drawTwig), true).Draw(r, "maybe"),
		Many:    rapid.SliceOfN(rapid.Custom(drawTwig), 11, 12).Draw(r, "many"),
	}
}

func TestLongListsSurviveProtobuf(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		sent, received := drawNest(r), new(nest)
		err := rules.Proto.Decode(rules.Proto.Append(nil, sent), received)
		if got, want := rules.JSON.Append(nil, received), rules.JSON.Append(nil, sent); err != nil || !bytes.Equal(got, want) {
			r.Fatalf("got %s, %v\nwant %s", got, err, want)
		}
	})
}

func TestPartsOfAProtobufMessageAreMerged(t *testing.T) {
	part := rules.Proto.Append(nil, &nest{Numbers: []int32{1}, One: twig{Words: []string{"a"}}})
	var whole nest
	err := rules.Proto.Decode(bytes.Repeat(part, 50), &whole)
	if err != nil || len(whole.Numbers) != 50 || len(whole.One.Words) != 50 {
		t.Errorf("got %+v, %v", whole, err)
	}
}

func TestBadProtobufIsAnError(t *testing.T) {
	for message, want := range map[string]string{
		"\x38\x01":         "expected wire type",
		"\x12\x01\x01":     "expected wire type",
		"\x3a\x05\x08":     "unexpected EOF",
		"\x3a\x02\x12\x05": "unexpected EOF",
	} {
		wantError(t, rules.Proto.Decode([]byte(message), new(nest)), want)
	}
	wantError(t, rules.Proto.Decode([]byte("\x0a\x00"), new(struct{ Table map[string]twig })), "field 1 is a map")
}

func TestDecodePassesOverUnknownFields(t *testing.T) {
	for encoding, message := range map[rules.Encoding]string{rules.JSON: `{"totals":[1],"newer":2}`, rules.Proto: "\x08\x01\x78\x02"} {
		var view tallyView
		if err := encoding.Decode([]byte(message), &view); err != nil {
			t.Errorf("%q: %v", message, err)
		}
		wantSlice(t, message, view.Totals, 1)
	}
}

func TestAProtobufActionIsReadWithoutAllocating(t *testing.T) {
	sim, action := newTally(t, 1), []byte("\x08\x02")
	if allocations := testing.AllocsPerRun(10, func() { _ = sim.SetAction(0, action, rules.Proto) }); allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
}

// FuzzProtoDecode wants only whole messages to be read, and each to survive being written again.
func FuzzProtoDecode(f *testing.F) {
	words := strings.Fields("a b c d e f g h i j k l")
	f.Add(rules.Proto.Append(nil, &nest{Name: "n", Numbers: make([]int32, 12), Maybe: &twig{Size: -1}, Many: []twig{{Words: words}, {Blobs: [][]byte{{1}}}}}))
	f.Fuzz(func(t *testing.T, data []byte) {
		var first, second nest
		if rules.Proto.Decode(data, &first) != nil {
			return
		}
		for rest := data; len(rest) > 0; {
			_, wireType, size := protowire.ConsumeTag(rest)
			if size < 0 {
				// Numbers that protobuf reserves are passed over as unknown.
				return
			}
			value := protowire.ConsumeFieldValue(1, wireType, rest[size:])
			if value < 0 {
				t.Fatalf("%q was read, though %v", data, protowire.ParseError(value))
			}
			rest = rest[size+value:]
		}
		written := rules.Proto.Append(nil, &first)
		if err := rules.Proto.Decode(written, &second); err != nil || !bytes.Equal(rules.Proto.Append(nil, &second), written) {
			t.Fatalf("%+v was written as %q, and read as %+v, %v", first, written, second, err)
		}
	})
}
