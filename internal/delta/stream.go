package delta

import "sync"

// Stream is a series of texts, whose changes are worked out once for any number of readers.
// Its zero value is ready.
type Stream struct {
	last state
	// log holds the latest changes, which end at the offset end.
	log []byte
	end int64
}

// Position is how far a reader has come. The zero value, like one in another stream, has read nothing.
type Position struct {
	stream *Stream
	offset int64
}

// encoders are shared, so that thousands of streams work in the same warm memory.
var encoders = sync.Pool{New: func() any { return new(encoder) }}

// Push adds a copy of a text.
func (s *Stream) Push(text []byte) {
	e := encoders.Get().(*encoder)
	defer encoders.Put(e)
	e.encode(s.last, text)
	s.last.text, s.last.moving = append(s.last.text[:0], text...), append(s.last.moving[:0], e.moving...)
	// Changes that are longer than the text are of no use to anybody.
	if len(s.log) > len(text)*3/2 {
		s.log = s.log[:copy(s.log, s.log[len(s.log)-len(text):])]
	}
	s.log, s.end = append(s.log, e.out...), s.end+int64(len(e.out))
}

// AppendSince appends the message that brings a reader to the newest text, and moves its position.
// That is the changes that it has missed or, if they are longer, the whole text. Were it always
// the whole text, a reader on a slow line would miss the next change while it came, for ever.
func (s *Stream) AppendSince(dst []byte, reader *Position) []byte {
	missed, known := s.end-reader.offset, reader.stream == s
	*reader = Position{s, s.end}
	if known && missed <= int64(min(len(s.log), len(s.last.text))) {
		return append(dst, s.log[len(s.log)-int(missed):]...)
	}
	from := 0
	for _, n := range s.last.moving {
		dst, from = appendNumberOp(appendInsert(dst, s.last.text[from:n.at]), n), n.end()
	}
	return append(appendInsert(dst, s.last.text[from:]), opCopy)
}
