package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/botarena/botarena/internal/socket"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner/room/wire"
)

// A dialect is how the crowd talks to one kind of server.
type dialect interface {
	// room makes a room, and returns the way in. One who watches may later send begin to play.
	room(ctx context.Context, url string) (enter func(watch bool) (*socket.Conn, error), err error)
	begin() []byte
	// read says whether a message is a frame, and whether the one before it came a tick earlier.
	read(message []byte) (isFrame, steady bool, err error)
	appendInput(dst, frame []byte, seq int, keys controls) []byte
}

// controls are what a player holds down. The move is in hundredths, and the aim in degrees.
type controls struct {
	x, y, aim int
	fire      bool
}

func post(url, body string, answer any) error {
	response, err := http.Post(url, "application/json", strings.NewReader(body))
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusBadRequest {
		return fmt.Errorf("%s gave %s", url, response.Status)
	}
	return json.NewDecoder(response.Body).Decode(answer)
}

func socketURL(url string) string { return strings.Replace(url, "http", "ws", 1) }

// browser speaks our room protocol in JSON with deltas, as browsers do.
type browser struct{}

func (browser) room(ctx context.Context, url string) (func(bool) (*socket.Conn, error), error) {
	var room wire.Info
	err := post(url+"api/rooms", fmt.Sprintf(`{"game":"brawl","seats":%d}`, roomSeats), &room)
	return func(watch bool) (*socket.Conn, error) {
		conn, err := socket.Dial(ctx, socketURL(url)+"api/rooms/"+room.ID+"/socket", rules.JSON)
		if err != nil {
			return nil, err
		}
		return conn, conn.Write(rules.JSON.Append(nil, &wire.Request{Type: wire.TypeHello, Watch: watch}))
	}, err
}

func (browser) begin() []byte { return rules.JSON.Append(nil, &wire.Request{Type: wire.TypeSit}) }

// tickOf returns nothing unless the message is a frame.
func tickOf(message []byte) []byte {
	rest, isFrame := bytes.CutPrefix(message, []byte(`{"type":"frame","tick":`))
	if !isFrame {
		return nil
	}
	return rest[:bytes.IndexByte(rest, ',')]
}

func (browser) read(message []byte) (isFrame, steady bool, err error) {
	if bytes.HasPrefix(message, []byte(`{"type":"error"`)) {
		return false, false, fmt.Errorf("the server said %s", message)
	}
	// The results come before tick 0, and the countdown before tick 1.
	tick := tickOf(message)
	return tick != nil, string(tick) != "0" && string(tick) != "1", nil
}

func (browser) appendInput(dst, frame []byte, seq int, keys controls) []byte {
	number := func(key string, value int) { dst = strconv.AppendInt(append(dst, key...), int64(value), 10) }
	dst = append(append(dst, `{"tick":`...), tickOf(frame)...)
	number(`,"seq":`, seq)
	number(`,"action":{"move_x":`, keys.x)
	number(`e-2,"move_y":`, keys.y)
	number(`e-2,"aim":`, keys.aim)
	return append(strconv.AppendBool(append(dst, `,"fire":`...), keys.fire), "}}"...)
}

// colyseus speaks to a Colyseus server whose room "brawl" starts on the message "go",
// and takes [x, y, aim, fire] as the message "i". docs/performance.md describes it.
type colyseus struct{}

// The first bytes of its messages, and the MessagePack that follows them.
const (
	colyseusJoin, colyseusError, colyseusData, colyseusPatch = 10, 11, 13, 15

	packString, packArray, packFalse, packTrue, packInt16 = 0xa0, 0x90, 0xc2, 0xc3, 0xd1
)

func (colyseus) room(ctx context.Context, url string) (func(bool) (*socket.Conn, error), error) {
	return func(bool) (*socket.Conn, error) {
		var seat struct{ ProcessID, RoomID, SessionID string }
		if err := post(url+"matchmake/joinOrCreate/brawl", "{}", &seat); err != nil {
			return nil, err
		}
		// Proto only has the socket send binary messages.
		conn, err := socket.Dial(ctx, fmt.Sprintf("%s%s/%s?sessionId=%s", socketURL(url), seat.ProcessID, seat.RoomID, seat.SessionID), rules.Proto)
		if err != nil {
			return nil, err
		}
		if _, err := conn.Read(); err != nil {
			return nil, err
		}
		return conn, conn.Write([]byte{colyseusJoin})
	}, nil
}

func (colyseus) begin() []byte { return []byte{colyseusData, packString | 2, 'g', 'o'} }

func (colyseus) read(message []byte) (isFrame, steady bool, err error) {
	if len(message) == 0 || message[0] == colyseusError {
		return false, false, fmt.Errorf("the server said %q", message)
	}
	return message[0] == colyseusPatch, true, nil
}

func (colyseus) appendInput(dst, _ []byte, _ int, keys controls) []byte {
	dst = append(dst, colyseusData, packString|1, 'i', packArray|4)
	for _, value := range [...]int{keys.x, keys.y, keys.aim} {
		dst = append(dst, packInt16, byte(value>>8), byte(value))
	}
	if keys.fire {
		return append(dst, packTrue)
	}
	return append(dst, packFalse)
}
