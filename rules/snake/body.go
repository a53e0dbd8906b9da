package snake

import "github.com/botarena/botarena/rules/grid"

// listRoom is how many points a list has room for at first. Lists double from there.
const listRoom = 16

// pool deals out one allocation as several lists.
type pool []grid.Point

// take returns an empty list with room for n points.
func (p *pool) take(n int) []grid.Point {
	list := (*p)[:0:n]
	*p = (*p)[n:]
	return list
}

// body is a snake's segments, head first, as a window that slides towards the start
// of a buffer. So a move takes constant time, and a view needs only one copy.
type body struct {
	// The window is buffer[front:].
	buffer []grid.Point
	front  int
}

func (b *body) segments() []grid.Point { return b.buffer[b.front:] }
func (b *body) length() int            { return len(b.buffer) - b.front }
func (b *body) head() grid.Point       { return b.buffer[b.front] }
func (b *body) tail() grid.Point       { return b.buffer[len(b.buffer)-1] }

// set puts the segments, which may be the body's own, at the far end of the buffer.
func (b *body) set(segments []grid.Point) {
	if cap(b.buffer) <= 2*len(segments) {
		b.buffer = make([]grid.Point, 4*len(segments)+1)
	}
	b.buffer = b.buffer[:cap(b.buffer)]
	b.front = len(b.buffer) - len(segments)
	copy(b.segments(), segments)
}

// advance adds a head and drops the tail.
func (b *body) advance(head grid.Point) {
	if b.front == 0 {
		b.set(b.buffer)
	}
	b.front--
	b.buffer[b.front] = head
	b.buffer = b.buffer[:len(b.buffer)-1]
}

// grow repeats the tail.
func (b *body) grow() { b.buffer = append(b.buffer, b.tail()) }

// growing says whether the last two segments share a cell, which the next move leaves filled.
func (b *body) growing() bool { return b.buffer[len(b.buffer)-2] == b.tail() }
