package delta

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"google.golang.org/protobuf/encoding/protowire"
)

const (
	// A match shorter than minCopy costs more than its bytes, and a seek must gain minGain bytes.
	minCopy, minGain = 3, 5
	// A match of goodMatch bytes shows that the cursor is in the right place.
	goodMatch = 32
	// A search looks so far to each side of the cursor.
	searchRange = 512
	// After so many edits with no good match, searches thin out, which keeps the time linear.
	patience = 16
)

// encoder walks an old text and a new one together. Where they differ it changes a number,
// moves to a better match, or inserts bytes.
type encoder struct {
	old  state
	text []byte
	// i and j are the positions in the old text and the new.
	i, j int
	// The instructions so far reach to written in the new text, and leave the decoder at cursor in the old.
	// The bytes from written to copyFrom are yet to be inserted, and those from there to j to be copied.
	cursor, written, copyFrom int
	// nextMoving is the index of the old text's first moving number from the cursor on.
	nextMoving int
	// edits counts those since the last good match.
	edits int

	out    []byte
	moving []number
}

func (e *encoder) encode(old state, text []byte) {
	*e = encoder{old: old, text: text, out: e.out[:0], moving: e.moving[:0]}
	for {
		e.followMoving()
		e.skipSame()
		if e.j == len(text) {
			break
		}
		e.edit()
	}
	e.flush()
	e.out, e.old, e.text = append(e.out, opCopy), state{}, nil
}

// followMoving is the usual case: nothing differs up to the next moving number, which has moved again.
func (e *encoder) followMoving() {
	for e.written == e.j && e.cursor == e.i && e.nextMoving < len(e.old.moving) {
		was := &e.old.moving[e.nextMoving]
		at := e.j + int(was.at) - e.i
		if at > len(e.text) || !bytes.Equal(e.old.text[e.i:was.at], e.text[e.j:at]) {
			return
		}
		n, ok := parseNumber(e.text, at)
		n.rescale(was.places)
		n.step = n.value - was.value
		// An integer that changes pace may be a list that has shifted, so edit has a look.
		if !ok || n.places != was.places || n.step == 0 || n.places == 0 && n.step != was.step {
			return
		}
		e.writeStep(was, n)
	}
}

func (e *encoder) writeStep(was *number, n number) {
	e.out = binary.AppendUvarint(e.out, protowire.EncodeZigZag(n.step-was.step)<<1)
	e.passNumber(n, was.end())
}

func (e *encoder) passNumber(n number, oldEnd int) {
	e.moving = append(e.moving, n)
	e.i, e.j = oldEnd, n.end()
	e.cursor, e.written, e.copyFrom = e.i, e.j, e.j
	e.passMoving()
}

func (e *encoder) passMoving() {
	for e.nextMoving < len(e.old.moving) && int(e.old.moving[e.nextMoving].at) < e.cursor {
		e.nextMoving++
	}
}

// skipSame goes on to the next difference, or to the start of the JSON number that holds it.
func (e *encoder) skipSame() {
	same := e.match(e.i, e.j)
	if same >= goodMatch {
		e.edits = 0
	}
	start := same
	for start > 0 && isNumeric(e.text[e.j+start-1]) {
		start--
	}
	inNumber := e.j+same < len(e.text) && (isNumeric(e.text[e.j+same]) || skipNumeric(e.old.text, e.i+same) > e.i+same)
	if inNumber && e.startsValue(e.j+start) {
		same = start
	}
	e.i, e.j = e.i+same, e.j+same
}

// startsValue keeps the digits in a string, such as a board's row, from being taken for numbers.
func (e *encoder) startsValue(j int) bool {
	return j > 0 && (e.text[j-1] == ':' || e.text[j-1] == ',' || e.text[j-1] == '[' || e.text[j-1] == ' ')
}

// edit gets past one difference.
func (e *encoder) edit() {
	e.edits++
	n, isNumber := parseNumber(e.text, e.j)
	isNumber = isNumber && e.startsValue(e.j)
	size, oldEnd := 1+e.edits/patience, e.i+1+e.edits/patience
	if isNumber {
		size, oldEnd = int(n.size), skipNumeric(e.old.text, e.i)
	}
	size = min(size, len(e.text)-e.j)
	at, found := e.search(size + e.match(oldEnd, e.j+size))
	switch {
	case found:
		e.flush()
		e.i = at
	case isNumber:
		e.changeNumber(n)
	default:
		if e.j-e.copyFrom >= minCopy {
			e.flush()
		}
		e.i, e.j = oldEnd, e.j+size
		e.copyFrom = e.j
	}
}

func (e *encoder) changeNumber(n number) {
	e.flush()
	e.seek(e.i)
	if e.nextMoving < len(e.old.moving) {
		if was := &e.old.moving[e.nextMoving]; int(was.at) == e.i && was.places >= n.places {
			n.rescale(was.places)
			n.step = n.value - was.value
			e.writeStep(was, n)
			return
		}
	}
	if was, ok := parseNumber(e.old.text, e.i); ok {
		n.rescale(was.places)
		was.rescale(n.places)
		n.step = n.value - was.value
	}
	e.out = appendNumberOp(e.out, n)
	e.passNumber(n, skipNumeric(e.old.text, e.i))
}

// search looks in the old text for a longer match than an edit in place would give.
func (e *encoder) search(inPlace int) (at int, found bool) {
	reach, need := searchRange, inPlace+minGain
	switch {
	case inPlace >= 2*goodMatch:
		return 0, false
	case e.edits >= patience && bits.OnesCount(uint(e.edits)) == 1:
		reach, need = len(e.old.text), max(need, goodMatch)
	case e.edits > patience && e.edits%patience != 1:
		return 0, false
	}
	here := min(e.i, len(e.old.text))
	// Ahead comes first, and so wins a tie.
	for _, span := range [...][2]int{{here, here + reach}, {max(here-reach, 0), here}} {
		for from, tries := span[0], 0; tries < patience && e.j+need <= len(e.text); tries++ {
			offset := bytes.Index(e.old.text[from:min(span[1]+need, len(e.old.text))], e.text[e.j:e.j+need])
			if offset < 0 {
				break
			}
			at, found = from+offset, true
			from, need = at+1, e.match(at, e.j)+1
		}
	}
	return at, found
}

// match counts the bytes that are the same from a position in each text.
func (e *encoder) match(i, j int) int {
	a, b := e.old.text[min(i, len(e.old.text)):], e.text[j:]
	same, most := 0, min(len(a), len(b))
	for ; same+8 <= most; same += 8 {
		if differ := binary.LittleEndian.Uint64(a[same:]) ^ binary.LittleEndian.Uint64(b[same:]); differ != 0 {
			return same + bits.TrailingZeros64(differ)/8
		}
	}
	for same < most && a[same] == b[same] {
		same++
	}
	return same
}

// flush writes the insert and the copy that are due.
func (e *encoder) flush() {
	e.out = appendInsert(e.out, e.text[e.written:e.copyFrom])
	e.cursor += e.copyFrom - e.written
	if count := e.j - e.copyFrom; count > 0 {
		e.seek(e.i - count)
		e.out, e.cursor = binary.AppendUvarint(e.out, uint64(count)<<3|opCopy), e.i
	}
	e.written, e.copyFrom = e.j, e.j
	e.passMoving()
}

func (e *encoder) seek(to int) {
	if to != e.cursor {
		e.out = binary.AppendUvarint(e.out, protowire.EncodeZigZag(int64(to-e.cursor))<<3|opSeek)
		e.cursor, e.nextMoving = to, e.old.firstMoving(to)
	}
}

func appendInsert(dst, text []byte) []byte {
	if len(text) == 0 {
		return dst
	}
	return append(binary.AppendUvarint(dst, uint64(len(text))<<3|opInsert), text...)
}

func appendNumberOp(dst []byte, n number) []byte {
	dst = append(dst, n.places<<3|opNumber)
	return binary.AppendUvarint(binary.AppendUvarint(dst, protowire.EncodeZigZag(n.value)), protowire.EncodeZigZag(n.step))
}
