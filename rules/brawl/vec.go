package brawl

import "math/bits"

// vec is a point or a velocity in thousandths, with room for products. Every
// operation rounds a negative number as it does a positive one, and y as it does x.
type vec struct{ x, y int64 }

func vecOf(x, y Fixed) vec { return vec{int64(x), int64(y)} }

func (v vec) fixed() (x, y Fixed) { return Fixed(v.x), Fixed(v.y) }

func (v vec) plus(w vec) vec  { return vec{v.x + w.x, v.y + w.y} }
func (v vec) minus(w vec) vec { return vec{v.x - w.x, v.y - w.y} }
func (v vec) dot(w vec) int64 { return v.x*w.x + v.y*w.y }

// cross is positive when w lies at a greater angle than v.
func (v vec) cross(w vec) int64 { return v.x*w.y - v.y*w.x }

func (v vec) squared() int64 { return v.dot(v) }

// length rounds down.
func (v vec) length() int64 { return sqrt(v.squared()) }

// span is the size of the larger coordinate.
func (v vec) span() int64 { return max(abs(v.x), abs(v.y)) }

func (v vec) shorterThan(length int64) bool { return v.squared() < length*length }
func (v vec) longerThan(length int64) bool  { return v.squared() > length*length }

// scaled returns v × times / over, to the nearest, for over > 0.
func (v vec) scaled(times, over int64) vec {
	return vec{divide(v.x*times, over), divide(v.y*times, over)}
}

// shrunk is scaled, but rounds towards zero.
func (v vec) shrunk(times, over int64) vec { return vec{v.x * times / over, v.y * times / over} }

// cut shortens v, if need be, so that it is no longer than limit.
func (v vec) cut(limit int64) vec {
	if !v.longerThan(limit) {
		return v
	}
	return v.shrunk(limit, sqrt(v.squared()-1)+1)
}

// resized gives v another length. The zero vector stays as it is.
func (v vec) resized(length int64) vec {
	if v == (vec{}) {
		return v
	}
	// The length of a short vector is too coarse to divide by.
	shift := max(0, 24-bits.Len64(uint64(v.span())))
	v = vec{v.x << shift, v.y << shift}
	return v.scaled(length, v.length())
}

// along returns the part of v that is parallel to a line, which is not zero.
func (v vec) along(line vec) vec { return line.scaled(v.dot(line), line.squared()) }

// divide rounds to the nearest, halves away from zero, for over > 0.
func divide(n, over int64) int64 {
	if n < 0 {
		return (n - over/2) / over
	}
	return (n + over/2) / over
}

func abs(n int64) int64 { return max(n, -n) }

// sqrt rounds down. It is Newton's method, from above.
func sqrt(n int64) int64 {
	if n == 0 {
		return 0
	}
	half := (bits.Len64(uint64(n)) + 1) / 2
	root := (1<<half + n>>half) / 2
	for {
		next := (root + n/root) / 2
		if next >= root {
			return root
		}
		root = next
	}
}
