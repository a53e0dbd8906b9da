package delta

import (
	"encoding/binary"
	"errors"

	"google.golang.org/protobuf/encoding/protowire"
)

// maxText bounds what a few bytes of copies can make a decoder hold.
const maxText = 16 << 20

var errCorrupt = errors.New("a frame's changes are corrupt")

// Decoder follows a [Stream]. Its zero value is ready.
type Decoder struct {
	last, next state
	// unread is the rest of the message, and failed says that it was malformed.
	unread []byte
	failed bool
}

// Decode applies a message, and returns the newest text, which is valid until the next call.
func (d *Decoder) Decode(message []byte) ([]byte, error) {
	d.unread, d.failed = message, false
	for len(d.unread) > 0 {
		d.decodeText()
		if d.failed {
			return nil, errCorrupt
		}
		d.last, d.next = d.next, d.last
	}
	return d.last.text, nil
}

func (d *Decoder) decodeText() {
	old, next := &d.last, &d.next
	next.text, next.moving = next.text[:0], next.moving[:0]
	for cursor, moving := 0, 0; d.require(cursor >= 0 && cursor <= maxText && len(next.text) <= maxText); {
		op := d.uvarint()
		count := int(min(op>>3, 2*maxText+2))
		switch {
		case d.failed, op == opCopy:
			return
		case op&1 == 0:
			for moving < len(old.moving) && int(old.moving[moving].at) < cursor {
				moving++
			}
			if d.require(moving < len(old.moving)) {
				n := old.moving[moving]
				next.text, cursor = append(next.text, old.text[cursor:n.at]...), n.end()
				n.step += protowire.DecodeZigZag(op >> 1)
				n.value += n.step
				d.write(n)
			}
		case op&7 == opCopy:
			if d.require(cursor+count <= len(old.text)) {
				next.text, cursor = append(next.text, old.text[cursor:cursor+count]...), cursor+count
			}
		case op&7 == opInsert:
			if d.require(count <= len(d.unread)) {
				next.text, d.unread, cursor = append(next.text, d.unread[:count]...), d.unread[count:], cursor+count
			}
		case op&7 == opSeek:
			cursor += int(protowire.DecodeZigZag(uint64(count)))
			moving = old.firstMoving(cursor)
		case d.require(count <= maxPlaces):
			value, step := d.uvarint(), d.uvarint()
			d.write(number{value: protowire.DecodeZigZag(value), step: protowire.DecodeZigZag(step), places: uint8(count)})
			cursor = skipNumeric(old.text, cursor)
		}
	}
}

func (d *Decoder) write(n number) {
	if d.require(-maxValue < n.value && n.value < maxValue) {
		at := len(d.next.text)
		d.next.text = appendNumber(d.next.text, n)
		n.at, n.size = int32(at), uint8(len(d.next.text)-at)
		d.next.moving = append(d.next.moving, n)
	}
}

func (d *Decoder) uvarint() uint64 {
	value, size := binary.Uvarint(d.unread)
	if d.require(size > 0 && value < 1<<53) {
		d.unread = d.unread[size:]
	}
	return value
}

// require notes a failure, and says whether there has been none.
func (d *Decoder) require(ok bool) bool {
	d.failed = d.failed || !ok
	return !d.failed
}
