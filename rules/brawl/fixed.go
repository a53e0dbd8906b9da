package brawl

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
)

// Fixed is a number counted in thousandths. In JSON it is a plain decimal, such as
// -3.25, and in protobuf the count itself, -3250.
type Fixed int32

// One is the Fixed 1.
const One Fixed = 1000

// decimals is the number of zeros in One.
const decimals = 3

func (f Fixed) String() string { return string(f.appendTo(nil)) }

// MarshalJSON writes the shortest decimal that is exactly f.
func (f Fixed) MarshalJSON() ([]byte, error) { return f.appendTo(nil), nil }

func (f Fixed) appendTo(dst []byte) []byte {
	if f < 0 {
		dst = append(dst, '-')
	}
	size := abs(int64(f))
	dst = strconv.AppendInt(dst, size/int64(One), 10)
	rest := size % int64(One)
	if rest == 0 {
		return dst
	}
	dst = append(dst, '.', byte('0'+rest/100), byte('0'+rest/10%10), byte('0'+rest%10))
	for dst[len(dst)-1] == '0' {
		dst = dst[:len(dst)-1]
	}
	return dst
}

// UnmarshalJSON reads any JSON number to the nearest thousandth, halves away from
// zero. It refuses a number that a Fixed cannot hold.
func (f *Fixed) UnmarshalJSON(text []byte) error {
	if string(text) == "null" {
		return nil
	}
	unsigned, negative := bytes.CutPrefix(text, []byte("-"))
	if len(unsigned) == 0 || unsigned[0] < '0' || unsigned[0] > '9' {
		return fmt.Errorf("must be a number, not %.40s", text)
	}
	value := thousandths(unsigned)
	if negative {
		value = -value
	}
	if value < math.MinInt32 || value > math.MaxInt32 {
		return fmt.Errorf("the number %.40s is too large; stay within ±%v", text, Fixed(math.MaxInt32))
	}
	*f = Fixed(value)
	return nil
}

// thousandths reads an unsigned JSON number, and stops counting far beyond any Fixed.
func thousandths(text []byte) int64 {
	const ceiling = 1 << 40
	var exponent int64
	if at := bytes.IndexAny(text, "eE"); at >= 0 {
		// Out of range, ParseInt gives the nearest int32, which serves as well.
		exponent, _ = strconv.ParseInt(string(text[at+1:]), 10, 32)
		text = text[:at]
	}
	whole, _, _ := bytes.Cut(text, []byte("."))
	wanted := int64(len(whole)) + exponent + decimals
	var value int64
	for _, digit := range text {
		switch {
		case digit == '.':
			continue
		case wanted > 0:
			value = min(value*10+int64(digit-'0'), ceiling)
		case wanted == 0 && digit >= '5':
			value++
		}
		wanted--
	}
	for ; wanted > 0 && value > 0 && value < ceiling; wanted-- {
		value *= 10
	}
	return value
}
