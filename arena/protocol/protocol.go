// Package protocol defines the messages between botarena and a bot. They travel as
// lines of JSON on stdin and stdout, or as WebSocket messages in JSON or protobuf.
//
// The messages to a bot share one range of protobuf field numbers, so that a
// client can read them all as one message type.
package protocol

import (
	"bytes"
	"encoding/json"
)

// The WebSocket subprotocols. JSON is the default.
const (
	SubprotocolJSON  = "botarena.v1.json"
	SubprotocolProto = "botarena.v1.proto"
	// SubprotocolDelta is JSON, but with each of a room's frames sent as its changes from the last.
	SubprotocolDelta = "botarena.v1.delta"
)

// MaxReply is the most bytes in one message from a bot.
const MaxReply = 64 << 10

// MaxMetrics is the most names that a bot may report numbers under in one match.
const MaxMetrics = 16

// The types of message. An answer has none.
const (
	TypeStart = "start"
	TypeReady = "ready"
	TypeTurn  = "turn"
	TypeMiss  = "miss"
	TypeEnd   = "end"
)

// Trim returns a program's text without the byte order mark and the white space that may surround it.
func Trim(text []byte) []byte { return bytes.TrimSpace(bytes.TrimPrefix(text, []byte("\ufeff"))) }

// Header is what every message to a bot begins with.
type Header struct {
	Type string `json:"type" protobuf:"bytes,1,opt,name=type"`
}

// Start opens a match. The bot replies with a [Reply] of type "ready".
type Start struct {
	Type    string `json:"type" protobuf:"bytes,1,opt,name=type"`
	Match   string `json:"match" protobuf:"bytes,4,opt,name=match"`
	Game    string `json:"game" protobuf:"bytes,5,opt,name=game"`
	Seat    int    `json:"seat" protobuf:"varint,6,opt,name=seat"`
	Players int    `json:"players" protobuf:"varint,7,opt,name=players"`
	// Config is JSON in both encodings.
	Config  json.RawMessage `json:"config" protobuf:"bytes,8,opt,name=config"`
	MoveMS  int64           `json:"move_ms" protobuf:"varint,9,opt,name=move_ms"`
	BotSeed uint64          `json:"bot_seed" protobuf:"varint,10,opt,name=bot_seed"`
	// Params is a JSON object in both encodings, and is left out for a bot that has none.
	Params json.RawMessage `json:"params,omitempty" protobuf:"bytes,30,opt,name=params"`
	// Teams, if the match has any, is their number. A seat plays for team seat % teams.
	Teams int `json:"teams,omitempty" protobuf:"varint,40,opt,name=teams"`
}

// Turn asks for an action.
type Turn struct {
	Type string          `json:"type" protobuf:"bytes,1,opt,name=type"`
	Tick int             `json:"tick" protobuf:"varint,2,opt,name=tick"`
	View json.RawMessage `json:"view" protobuf:"bytes,3,opt,name=view"`
	// BankMS, if the match has a time bank, is the spare time that the bot has left.
	BankMS *int64 `json:"bank_ms,omitempty" protobuf:"varint,41,opt,name=bank_ms"`
	// Observation is there if the bot has asked for one.
	Observation *Observation `json:"observation,omitempty" protobuf:"bytes,50,opt,name=observation"`
}

// Observation is a position as an array of numbers, exactly as training shows it.
type Observation struct {
	// Type is "uint8" or "float32", and Data holds the elements, little-endian and row by row.
	Type  string `json:"dtype" protobuf:"bytes,1,opt,name=dtype"`
	Shape []int  `json:"shape" protobuf:"varint,2,rep,name=shape"`
	Data  []byte `json:"data" protobuf:"bytes,3,opt,name=data"`
	// Mask has a byte for each numbered action, which is 1 if that is legal or safe.
	Mask []byte `json:"mask" protobuf:"bytes,4,opt,name=mask"`
}

// Miss tells a bot that a turn was played without its answer, and why.
type Miss struct {
	Type    string `json:"type" protobuf:"bytes,1,opt,name=type"`
	Tick    int    `json:"tick" protobuf:"varint,2,opt,name=tick"`
	Fault   string `json:"fault" protobuf:"bytes,11,opt,name=fault"`
	Reason  string `json:"reason" protobuf:"bytes,12,opt,name=reason"`
	Forfeit bool   `json:"forfeit" protobuf:"varint,13,opt,name=forfeit"`
}

// End closes a match. Ranks are by seat, and empty if the match was abandoned.
type End struct {
	Type  string `json:"type" protobuf:"bytes,1,opt,name=type"`
	Ranks []int  `json:"ranks" protobuf:"varint,14,rep,name=ranks"`
}

// Reply is any message from a bot: "ready", or the answer to a turn.
type Reply struct {
	Type   string          `json:"type,omitempty" protobuf:"bytes,1,opt,name=type"`
	Tick   int             `json:"tick" protobuf:"varint,2,opt,name=tick"`
	Action json.RawMessage `json:"action,omitempty" protobuf:"bytes,3,opt,name=action"`
	Log    string          `json:"log,omitempty" protobuf:"bytes,4,opt,name=log"`
	Marks  []Mark          `json:"marks,omitempty" protobuf:"bytes,5,rep,name=marks"`
	// Metrics are numbers of the bot's own, such as its depth of search, that results can be split by.
	Metrics map[string]float64 `json:"metrics,omitempty" protobuf:"bytes,6,rep,name=metrics"`
	// Observation, in "ready", names the numeric observation that each turn is to have.
	Observation string `json:"observation,omitempty" protobuf:"bytes,50,opt,name=observation"`
	// Choice is the number of an action, in place of Action.
	Choice *int `json:"choice,omitempty" protobuf:"varint,51,opt,name=choice"`
}
