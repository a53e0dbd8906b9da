package schema_test

import (
	"encoding/json"
	"reflect"
	"testing"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/botarena/botarena/internal/schema"
	"github.com/botarena/botarena/internal/testgame"
	"github.com/botarena/botarena/rules"
)

func check(t *testing.T, text []byte, message string, fits map[string]bool) {
	t.Helper()
	var parsed jsonschema.Schema
	if err := json.Unmarshal(text, &parsed); err != nil {
		t.Fatal(err)
	}
	parsed.Ref = "#/$defs/" + message
	resolved, err := parsed.Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	for example, want := range fits {
		var value any
		_ = json.Unmarshal([]byte(example), &value)
		if err := resolved.Validate(value); (err == nil) != want {
			t.Errorf("%s as %s: %v", example, message, err)
		}
	}
}

type suit uint8

func (s suit) MarshalText() ([]byte, error) { return []byte([]string{"hearts", "spades"}[s]), nil }

type node struct{ Children []node }

// View has the name that the schema gives to table.
type View struct{ Depth int }

type table struct {
	View
	Inner   View
	Grid    [1][2]bool      `json:"grid"`
	Trump   *suit           `json:"trump"`
	Scores  map[string]int  `json:"scores,omitempty"`
	Nested  struct{ X int } `json:"nested"`
	Tree    node            `json:"tree"`
	When    time.Time       `json:"when,omitzero"`
	Ignored int             `json:"-"`
}

func TestASchemaFollowsAnyGoTypes(t *testing.T) {
	text, err := schema.OfGame(rules.Info{View: reflect.TypeFor[table](), Action: reflect.TypeFor[struct{ Play suit }]()}, nil)
	if err != nil {
		t.Fatal(err)
	}
	bare, _ := json.Marshal(table{Tree: node{[]node{}}})
	full, _ := json.Marshal(table{Trump: new(suit(1)), Scores: map[string]int{"a": 1}, Tree: node{[]node{{[]node{}}}}, When: time.Now()})
	check(t, text, "View", map[string]bool{string(bare): true, string(full): true, `{"Depth":1}`: false})
	check(t, text, "Action", map[string]bool{`{"Play":"spades"}`: true, `{}`: true, `{"Play":"clubs"}`: false, `{"Pay":"spades"}`: false})
}

func TestAGameWithoutTypesGetsASchemaFromItsMatches(t *testing.T) {
	variant, _ := testgame.Claim.Configure(rules.Settings{})
	text, err := schema.OfGame(rules.Info{Assets: rules.Assets{Actions: []json.RawMessage{[]byte(`{"cell": 2}`)}}}, variant)
	if err != nil {
		t.Fatal(err)
	}
	check(t, text, "View", map[string]bool{`{"note":"","legal":[{"cell":9}]}`: true, `{"legal":[{"cell":"a"}]}`: false})
	check(t, text, "Action", map[string]bool{`{"cell":5}`: true, `{"cell":true}`: false})
}
