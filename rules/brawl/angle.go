package brawl

// Angles are in degrees: 0 is +x and 90 is +y.
const (
	eighthTurn  = 45 * One
	quarterTurn = 90 * One
	halfTurn    = 180 * One
	fullTurn    = 360 * One
)

// The series for sine and cosine works in units of 2^-30.
const (
	trigBits = 30
	trigOne  = 1 << trigBits
	trigPi   = 3373259426
)

// normalised returns the same angle, from 0 to just under 360.
func normalised(angle Fixed) Fixed { return (angle%fullTurn + fullTurn) % fullTurn }

// polar returns the vector with an angle and a length. Every angle is folded into the
// first eighth of a turn, so that mirrored angles give exactly mirrored vectors.
func polar(angle Fixed, length int64) vec {
	angle = normalised(angle)
	var v vec
	switch within := angle % quarterTurn; {
	case within < eighthTurn:
		v.x, v.y = cosSin(within)
	case within > eighthTurn:
		v.y, v.x = cosSin(quarterTurn - within)
	default:
		v.x, _ = cosSin(within)
		v.y = v.x
	}
	for range angle / quarterTurn {
		v = vec{-v.y, v.x}
	}
	return v.scaled(length, trigOne)
}

// cosSin sums Taylor's series, which is good to 1 part in 10^7 up to 45 degrees.
func cosSin(angle Fixed) (cos, sin int64) {
	x := int64(angle) * trigPi / int64(halfTurn)
	xx := x * x >> trigBits
	term := func(rest int64) int64 { return xx * rest >> trigBits }
	cos = trigOne - term(trigOne-term(trigOne-term(trigOne-xx/56)/30)/12)/2
	sin = trigOne - term(trigOne-term(trigOne-term(trigOne-xx/72)/42)/20)/6
	return cos, x * sin >> trigBits
}

// angle is the reverse of polar. That of the zero vector is 0.
func (v vec) angle() Fixed {
	folded := vec{abs(v.x), abs(v.y)}
	low, high := Fixed(0), quarterTurn
	for low < high {
		if middle := (low + high) / 2; polar(middle, trigOne).cross(folded) > 0 {
			low = middle + 1
		} else {
			high = middle
		}
	}
	if v.x < 0 {
		low = halfTurn - low
	}
	if v.y < 0 {
		low = -low
	}
	return normalised(low)
}
