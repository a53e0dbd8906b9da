// Package delta sends a series of texts as the changes from each to the next. It is exact for
// any bytes, and made for JSON: a number that moves steadily costs one byte.
//
// docs/site.md gives the format. The browser's decoder is delta.js in the viewer's assets.
package delta

import (
	"cmp"
	"slices"
	"strconv"
)

// An instruction is a varint. If it is even it is a step, and the rest is its argument.
// Otherwise its low three bits are one of these.
const (
	opCopy   = 1 // a copy of nothing ends the text
	opInsert = 3
	opSeek   = 5
	opNumber = 7
)

// Only numbers within these bounds are tracked, so that JavaScript's arithmetic on them is exact.
const (
	maxDigits, maxPlaces = 9, 5
	maxValue             = 1e14
)

var powersOfTen = [maxPlaces + 1]int64{1, 10, 100, 1000, 10_000, 100_000}

// state is what both ends remember of a text.
type state struct {
	text []byte
	// moving holds the numbers that have just changed, in order.
	moving []number
}

// number is a decimal in a text. Its value and its last step are in units of its last place.
type number struct {
	value, step  int64
	at           int32
	size, places uint8
}

func (n *number) end() int { return int(n.at) + int(n.size) }

// firstMoving returns the index of the first moving number at or after a position.
func (s *state) firstMoving(at int) int {
	i, _ := slices.BinarySearchFunc(s.moving, at, func(n number, at int) int { return cmp.Compare(int(n.at), at) })
	return i
}

func isNumeric(c byte) bool { return c-'0' <= 9 || c == '.' || c == '-' }

// skipNumeric returns the end of the number at a position.
func skipNumeric(text []byte, at int) int {
	for at < len(text) && isNumeric(text[at]) {
		at++
	}
	return at
}

// parseNumber fails unless appendNumber would write the same.
func parseNumber(text []byte, at int) (n number, ok bool) {
	i := at
	negative := i < len(text) && text[i] == '-'
	if negative {
		i++
	}
	first := i
	for ; i < len(text) && text[i]-'0' <= 9; i++ {
		n.value = n.value*10 + int64(text[i]-'0')
	}
	if i == first || i-first > maxDigits || i-first > 1 && text[first] == '0' {
		return n, false
	}
	if i < len(text) && text[i] == '.' {
		point := i
		for i++; i < len(text) && text[i]-'0' <= 9; i++ {
			n.value = n.value*10 + int64(text[i]-'0')
		}
		if i-point-1 > maxPlaces || text[i-1] == '.' || text[i-1] == '0' {
			return n, false
		}
		n.places = uint8(i - point - 1)
	}
	if negative {
		n.value = -n.value
	}
	n.at, n.size = int32(at), uint8(i-at)
	return n, (!negative || n.value != 0) && (i == len(text) || !isNumeric(text[i]))
}

// rescale gives a number at least so many places.
func (n *number) rescale(places uint8) {
	if places > n.places {
		n.value, n.places = n.value*powersOfTen[places-n.places], places
	}
}

// appendNumber writes a decimal with no zeros at the end of its fraction.
func appendNumber(dst []byte, n number) []byte {
	if n.value < 0 {
		dst, n.value = append(dst, '-'), -n.value
	}
	unit := powersOfTen[n.places]
	dst = strconv.AppendInt(dst, n.value/unit, 10)
	if n.value%unit == 0 {
		return dst
	}
	// The leading 1 keeps the fraction's zeros, and then becomes the point.
	point := len(dst)
	dst = strconv.AppendInt(dst, unit+n.value%unit, 10)
	dst[point] = '.'
	for dst[len(dst)-1] == '0' {
		dst = dst[:len(dst)-1]
	}
	return dst
}
