package brawl

import (
	"encoding/json"
	"math"
	"math/big"
	"testing"

	"pgregory.net/rapid"
)

func TestFixedIsAPlainDecimal(t *testing.T) {
	for value, text := range map[Fixed]string{
		0: "0", 10 * One: "10", -3250: "-3.25", -1: "-0.001", 100: "0.1", math.MinInt32: "-2147483.648",
	} {
		equal(t, "the text", value.String(), text)
		var read Fixed
		if err := json.Unmarshal([]byte(text), &read); err != nil || read != value {
			t.Errorf("%s was read as %v, %v", text, read, err)
		}
	}
}

func TestFixedRoundsOnceOrRefuses(t *testing.T) {
	numbers := rapid.StringMatching(`-?(0|[1-9][0-9]{0,8})(\.[0459]{1,25})?([eE][-+]?[0-9]{1,2})?`)
	rapid.Check(t, func(t *rapid.T) {
		text := numbers.Draw(t, "text")
		exact, _ := new(big.Rat).SetString(text)
		// FloatString rounds halves away from zero.
		want, _ := new(big.Int).SetString(exact.Mul(exact, big.NewRat(1000, 1)).FloatString(0), 10)
		fits := want.IsInt64() && want.Int64() == int64(int32(want.Int64()))
		var got Fixed
		if err := json.Unmarshal([]byte(text), &got); (err == nil) != fits || fits && int64(got) != want.Int64() {
			t.Fatalf("got %d, %v; want %v", got, err, want)
		}
	})
}

func TestFixedAtTheEdges(t *testing.T) {
	for text, accepted := range map[string]bool{
		"0e99999999999999999999": true, "7e-99999999999999999999": true, "0.00049999": true, "null": true,
		"1e99999999999999999999": false, "2147483.6475": false, "18446744073709551.616": false,
		`"1"`: false, "true": false, "[1]": false,
	} {
		var got Fixed
		if err := json.Unmarshal([]byte(text), &got); (err == nil) != accepted || got != 0 {
			t.Errorf("%s was read as %v, %v", text, got, err)
		}
	}
}

func TestSqrtRoundsDown(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		root := rapid.Int64Range(1, 3_000_000_000).Draw(t, "root")
		if sqrt(root*root) != root || sqrt(root*root-1) != root-1 || sqrt(root*root+2*root) != root {
			t.Fatal("wrong near the square")
		}
	})
}

func TestPolarIsAccurateAndSymmetric(t *testing.T) {
	const length = 10_000_000
	for angle := -fullTurn; angle <= fullTurn; angle += 25 {
		v := polar(angle, length)
		sin, cos := math.Sincos(float64(angle) * math.Pi / float64(halfTurn))
		if math.Hypot(float64(v.x)-cos*length, float64(v.y)-sin*length) > 1 {
			t.Fatalf("%v degrees gave %v", angle, v)
		}
		if polar(-angle, length) != (vec{v.x, -v.y}) || polar(quarterTurn-angle, length) != (vec{v.y, v.x}) {
			t.Fatalf("%v degrees is unlike its mirror images", angle)
		}
		if miss := normalised(v.angle() - angle + 1); miss > 2 {
			t.Fatalf("%v degrees came back as %v", angle, v.angle())
		}
	}
}
