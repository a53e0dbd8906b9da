package tron

import "github.com/botarena/botarena/rules/grid"

// What a cell of [View].Rows holds, besides the digit of the seat whose trail or bike is on it.
const (
	Free = '.'
	Wall = '#'
)

// View is the whole position. Every seat sees the same, but for You.
type View struct {
	// Tick counts the ticks played.
	Tick int32 `json:"tick" protobuf:"varint,1,opt,name=tick"`
	// You is the seat that is looking, or -1 for a spectator.
	You    int32 `json:"you" protobuf:"zigzag32,2,opt,name=you"`
	Width  int32 `json:"width" protobuf:"varint,3,opt,name=width"`
	Height int32 `json:"height" protobuf:"varint,4,opt,name=height"`
	Wrap   bool  `json:"wrap" protobuf:"varint,5,opt,name=wrap"`
	// Mover is the seat whose turn it is, or -1 if all move at once.
	Mover int32 `json:"mover" protobuf:"zigzag32,6,opt,name=mover"`
	// Rows holds the board from the top, so that a cell is Rows[y][x].
	Rows []Text `json:"rows" protobuf:"bytes,7,rep,name=rows"`
	// Bikes are in seat order, the fallen included.
	Bikes []Bike `json:"bikes" protobuf:"bytes,8,rep,name=bikes"`
	// Teams, if there are any, is their number. A seat rides for team seat % teams.
	Teams int32 `json:"teams,omitempty" protobuf:"varint,9,opt,name=teams"`
}

// Bike is one seat's bike.
type Bike struct {
	// Head is where the bike is. One that crashed stays on its last cell, facing what it hit.
	Head    grid.Point `json:"head" protobuf:"bytes,1,opt,name=head"`
	Heading grid.Dir   `json:"heading" protobuf:"varint,2,opt,name=heading"`
	Alive   bool       `json:"alive" protobuf:"varint,3,opt,name=alive"`
	Start   grid.Point `json:"start" protobuf:"bytes,4,opt,name=start"`
	// Trail leads from Start to Head with a letter a move: u, r, d or l. It is empty
	// once it has vanished.
	Trail Text `json:"trail" protobuf:"bytes,5,opt,name=trail"`
	// Moves counts the moves that the bike has survived. It is the seat's score.
	Moves int32 `json:"moves" protobuf:"varint,6,opt,name=moves"`
	// Fell is the tick on which the bike was eliminated, or -1.
	Fell int32 `json:"fell" protobuf:"zigzag32,7,opt,name=fell"`
}

// Text is a string that can be overwritten without allocating.
type Text []byte

// MarshalText returns the text itself. With a value receiver, encoding it would allocate.
func (t *Text) MarshalText() ([]byte, error) { return *t, nil }

// UnmarshalText copies the text.
func (t *Text) UnmarshalText(text []byte) error {
	t.set(text, len(text))
	return nil
}

// set copies a text, and keeps room for one of the given size.
func (t *Text) set(text []byte, room int) {
	if *t == nil || cap(*t) < room {
		*t = make(Text, 0, room)
	}
	*t = append((*t)[:0], text...)
}
