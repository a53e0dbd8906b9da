package conformance

import (
	"fmt"

	"github.com/botarena/botarena/rules"
)

// ObserverName names an observer's view in a message.
func ObserverName(observer int) string {
	switch observer {
	case rules.Omniscient:
		return "the omniscient view"
	case rules.Public:
		return "the public view"
	}
	return fmt.Sprintf("the view of seat %d", observer)
}

// TextMismatch returns an error that gives the problem and shows where two texts part,
// or nil if they are equal.
func TextMismatch(problem string, got, want []byte) error {
	if string(got) == string(want) {
		return nil
	}
	const context = 50
	same := CommonPrefix(got, want)
	excerpt := func(text []byte) []byte { return text[max(0, same-context):min(len(text), same+context)] }
	return fmt.Errorf("%s\n got …%s…\nwant …%s…", problem, excerpt(got), excerpt(want))
}

// CommonPrefix counts the items with which both lists begin.
func CommonPrefix[T comparable](a, b []T) int {
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}
