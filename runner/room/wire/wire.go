// Package wire defines the messages of a room's socket, and the JSON of /api/rooms.
//
// The room protocol extends the bot protocol, with the same subprotocols. A client
// sends "hello" first. It is then sent a [Room], and another whenever that changes. Each
// round is a [protocol.Start], a [Frame] for each tick and a [protocol.End]. Whoever
// arrives during a round, or takes a seat in it, gets its start and its newest frame at
// once. The start's seat is [NoSeat] for those who watch, and it needs no reply.
//
// The server's messages share one range of protobuf field numbers with those of package
// protocol, so a client can read them all as a [Message].
package wire

import "encoding/json"

// The types of message from the server, beside "start" and "end".
const (
	TypeRoom  = "room"
	TypeFrame = "frame"
	TypeClock = "clock"
	TypePong  = "pong"
	TypeError = "error"
)

// The types of [Request]. An input has none.
const (
	// TypeHello has Name, Key, Device and Watch.
	TypeHello = "hello"
	// TypeSit asks for a free seat, or else for the next one.
	TypeSit = "sit"
	// TypeStand gives up a seat, or the wait for one.
	TypeStand = "stand"
	// TypeBegin starts a round before the room is full. It is for the host.
	TypeBegin = "begin"
	// TypeAddBot seats the built-in bot named by Bot. It is for the host.
	TypeAddBot = "add_bot"
	// TypeRemoveBot frees the seat of the bot in Seat. It is for the host.
	TypeRemoveBot = "remove_bot"
	// TypeReady lets the next match begin, in a room of [KindEntrant].
	TypeReady = "ready"
	// TypePing has Stamp, and is answered by a [Pong].
	TypePing = "ping"
)

// NoSeat is the seat of one who watches.
const NoSeat = -1

// The bounds of a [Request].
const (
	// MaxRequest is in bytes.
	MaxRequest = 4 << 10
	// MaxName is in characters. A longer name is cut.
	MaxName = 24
)

// The close codes of a room's socket, beside 1000 (the room is finished) and 1001 (the
// server is stopping). The reason is fit to show. A client should connect again only
// after 1001, CloseStuck or a lost connection.
const (
	// CloseReplaced says that a newer connection has the same key.
	CloseReplaced = 4001
	// CloseRefused says that the client broke a limit or the protocol.
	CloseRefused = 4003
	// CloseStuck says that the client has stopped reading.
	CloseStuck = 4004
)

// Request is any message from a client. Its first fields are those of a bot's reply.
//
// One without a type is an input. Inputs wait in a short queue, and one is played on each
// tick. A tick without one is no fault: the game plays its default action. In a game of
// turns, an input counts only for the tick that it names.
type Request struct {
	Type string `json:"type,omitempty" protobuf:"bytes,1,opt,name=type"`
	// Tick is that of the newest frame seen. An input that is seconds old is dropped.
	Tick   int             `json:"tick,omitempty" protobuf:"varint,2,opt,name=tick"`
	Action json.RawMessage `json:"action,omitempty" protobuf:"bytes,3,opt,name=action"`
	// Seq is the client's own rising number for the input, which comes back in Frame.Acks.
	Seq int `json:"seq,omitempty" protobuf:"varint,5,opt,name=seq"`

	Name string `json:"name,omitempty" protobuf:"bytes,6,opt,name=name"`
	// Key is a secret that the client makes up. Coming back with it regains the seat.
	Key string `json:"key,omitempty" protobuf:"bytes,7,opt,name=key"`
	// Device, if set, is the same for all of a visitor's windows. Each device drops into a round only once.
	Device string `json:"device,omitempty" protobuf:"bytes,12,opt,name=device"`
	// Watch declines a seat. Without it, "hello" does what "sit" does.
	Watch bool `json:"watch,omitempty" protobuf:"varint,8,opt,name=watch"`

	Bot   string `json:"bot,omitempty" protobuf:"bytes,9,opt,name=bot"`
	Seat  int    `json:"seat,omitempty" protobuf:"varint,10,opt,name=seat"`
	Stamp int64  `json:"stamp,omitempty" protobuf:"varint,11,opt,name=stamp"`
}

// Room tells a client how the room stands, and its own place in it.
type Room struct {
	Type string `json:"type" protobuf:"bytes,1,opt,name=type"`
	Room Info   `json:"room" protobuf:"bytes,15,opt,name=room"`
	// You is the client's seat, or NoSeat. It may be a seat for the next round: the
	// round's start says whether the client plays in this one.
	You int `json:"you" protobuf:"varint,16,opt,name=you"`
	// Host says that the client may begin a round, and add and remove bots.
	Host bool `json:"host" protobuf:"varint,17,opt,name=host"`
	// Queued says that the client is waiting for a seat.
	Queued bool `json:"queued" protobuf:"varint,18,opt,name=queued"`
}

// Frame is the whole state of a round after Tick steps. A slow client misses frames.
// With [protocol.SubprotocolDelta], its JSON is sent as the changes from the last.
type Frame struct {
	Type string `json:"type" protobuf:"bytes,1,opt,name=type"`
	Tick int    `json:"tick" protobuf:"varint,2,opt,name=tick"`
	// View is the public view, for players too, so take your seat from the start. Only
	// in a game with hidden information does a player get its seat's own, and no events.
	View   json.RawMessage `json:"view" protobuf:"bytes,3,opt,name=view"`
	Events []Event         `json:"events" protobuf:"bytes,19,rep,name=events"`
	// Acks holds, by seat, the Seq of the last input that was played or dropped, or 0.
	Acks []int `json:"acks" protobuf:"varint,20,rep,name=acks"`
	// Picture is the JSON of a rules.Picture, in either encoding, if the game has one. A player gets their seat's.
	Picture json.RawMessage `json:"picture,omitempty" protobuf:"bytes,40,opt,name=picture"`
	// Acting holds the seats whose turn it is, in a game of turns. With hidden information, it holds no seat but your own.
	Acting []int `json:"acting,omitempty" protobuf:"varint,41,rep,name=acting"`
}

// Clock follows a frame in a game of turns, once the match is waiting for people.
type Clock struct {
	Type string `json:"type" protobuf:"bytes,1,opt,name=type"`
	Tick int    `json:"tick" protobuf:"varint,2,opt,name=tick"`
	// LeftMS holds, by seat, the time that a person has left for this move. It is 0 for
	// a seat that is not waited for and, with hidden information, for all but your own.
	LeftMS []int `json:"left_ms" protobuf:"varint,42,rep,name=left_ms"`
}

// Event is something that happened to a seat on the step before a frame.
type Event struct {
	Kind string `json:"kind" protobuf:"bytes,1,opt,name=kind"`
	Seat int    `json:"seat" protobuf:"varint,2,opt,name=seat"`
	// By is the seat that caused it, or -1.
	By int `json:"by" protobuf:"varint,3,opt,name=by"`
}

// Pong returns the stamp of a ping.
type Pong struct {
	Type  string `json:"type" protobuf:"bytes,1,opt,name=type"`
	Stamp int64  `json:"stamp" protobuf:"varint,21,opt,name=stamp"`
}

// Error says why a request was refused, and what to do. The connection stays open.
type Error struct {
	Type   string `json:"type" protobuf:"bytes,1,opt,name=type"`
	Reason string `json:"reason" protobuf:"bytes,12,opt,name=reason"`
}

// Message is any message from the server, for a client to decode into. Type says which
// fields are set.
type Message struct {
	Type string `json:"type" protobuf:"bytes,1,opt,name=type"`

	// Of a start.
	Match   string          `json:"match" protobuf:"bytes,4,opt,name=match"`
	Game    string          `json:"game" protobuf:"bytes,5,opt,name=game"`
	Seat    int             `json:"seat" protobuf:"varint,6,opt,name=seat"`
	Players int             `json:"players" protobuf:"varint,7,opt,name=players"`
	Config  json.RawMessage `json:"config" protobuf:"bytes,8,opt,name=config"`
	MoveMS  int64           `json:"move_ms" protobuf:"varint,9,opt,name=move_ms"`

	// Of a frame.
	Tick    int             `json:"tick" protobuf:"varint,2,opt,name=tick"`
	View    json.RawMessage `json:"view" protobuf:"bytes,3,opt,name=view"`
	Events  []Event         `json:"events" protobuf:"bytes,19,rep,name=events"`
	Acks    []int           `json:"acks" protobuf:"varint,20,rep,name=acks"`
	Picture json.RawMessage `json:"picture" protobuf:"bytes,40,opt,name=picture"`
	Acting  []int           `json:"acting" protobuf:"varint,41,rep,name=acting"`

	// Of a clock, with Tick.
	LeftMS []int `json:"left_ms" protobuf:"varint,42,rep,name=left_ms"`

	// Of an end.
	Ranks []int `json:"ranks" protobuf:"varint,14,rep,name=ranks"`

	// Of a room.
	Room   Info `json:"room" protobuf:"bytes,15,opt,name=room"`
	You    int  `json:"you" protobuf:"varint,16,opt,name=you"`
	Host   bool `json:"host" protobuf:"varint,17,opt,name=host"`
	Queued bool `json:"queued" protobuf:"varint,18,opt,name=queued"`

	// Of a pong.
	Stamp int64 `json:"stamp" protobuf:"varint,21,opt,name=stamp"`

	// Of an error.
	Reason string `json:"reason" protobuf:"bytes,12,opt,name=reason"`
}
