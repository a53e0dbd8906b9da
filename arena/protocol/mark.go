package protocol

// The kinds of mark.
const (
	// MarkCell shades the square of side 1 around X, Y.
	MarkCell = "cell"
	// MarkLine runs from X, Y to ToX, ToY.
	MarkLine = "line"
	// MarkLabel writes Text at X, Y.
	MarkLabel = "label"
)

// Bounds of the marks in an answer.
const (
	MaxMarks = 256
	// MaxLabel is in characters. A longer text is cut.
	MaxLabel = 40
)

// Mark is something for the viewer to draw on the position that a bot has answered.
// It is placed in the coordinates of the game's view.
type Mark struct {
	Kind string  `json:"kind" protobuf:"bytes,1,opt,name=kind"`
	X    float64 `json:"x" protobuf:"fixed64,2,opt,name=x"`
	Y    float64 `json:"y" protobuf:"fixed64,3,opt,name=y"`
	ToX  float64 `json:"to_x,omitempty" protobuf:"fixed64,4,opt,name=to_x"`
	ToY  float64 `json:"to_y,omitempty" protobuf:"fixed64,5,opt,name=to_y"`
	Text string  `json:"text,omitempty" protobuf:"bytes,6,opt,name=text"`
	// Colour is like "#ff8800", and defaults to the seat's.
	Colour string `json:"colour,omitempty" protobuf:"bytes,7,opt,name=colour"`
}
