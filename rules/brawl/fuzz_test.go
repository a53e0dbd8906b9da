package brawl

import (
	"encoding/json"
	"math"
	"math/big"
	"regexp"
	"testing"
)

// FuzzFixed holds the reading of a number to exact arithmetic.
func FuzzFixed(f *testing.F) {
	for _, text := range []string{"-0.0005", "2147483.6475", "12e-4", "0.00001E+7"} {
		f.Add(text)
	}
	// A longer exponent would take the exact arithmetic too long.
	number := regexp.MustCompile(`^-?\d+(\.\d+)?([eE][-+]?\d{1,3})?$`)
	f.Fuzz(func(t *testing.T, text string) {
		var got Fixed
		err := json.Unmarshal([]byte(text), &got)
		if !number.MatchString(text) || !json.Valid([]byte(text)) {
			return
		}
		exact, _ := new(big.Rat).SetString(text)
		want, _ := new(big.Int).SetString(exact.Mul(exact, big.NewRat(int64(One), 1)).FloatString(0), 10)
		fits := want.IsInt64() && want.Int64() >= math.MinInt32 && want.Int64() <= math.MaxInt32
		if fits != (err == nil) || fits && int64(got) != want.Int64() {
			t.Fatalf("%s was read as %d thousandths, %v; want %v", text, got, err, want)
		}
	})
}
