package main

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gorilla/websocket"
)

// bareRooms is the least that a server can do for the crowd: it reads each input, and
// writes a frame with no game behind it. Its argument is the size of a frame.
func bareRooms() error {
	size, err := strconv.Atoi(os.Args[len(os.Args)-1])
	if err != nil {
		return err
	}
	const head = `{"type":"frame","tick":100,`
	frame := []byte(head + strings.Repeat(" ", max(size-len(head), 0)))
	upgrader := websocket.Upgrader{ReadBufferSize: 512, WriteBufferPool: new(sync.Pool)}
	var made atomic.Int64
	mux := http.NewServeMux()
	mux.HandleFunc("POST /api/rooms", func(w http.ResponseWriter, _ *http.Request) {
		id, seats := made.Add(1), make(chan *websocket.Conn, roomSeats)
		mux.HandleFunc(fmt.Sprintf("/api/rooms/%d/socket", id), func(w http.ResponseWriter, r *http.Request) {
			if conn, err := upgrader.Upgrade(w, r, nil); err == nil {
				go bareSeat(conn, seats)
			}
		})
		go bareRoom(seats, frame)
		fmt.Fprintf(w, `{"id":"%d"}`, id)
	})
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "The bare rooms are open at http://%s/\n", listener.Addr())
	return http.Serve(listener, mux)
}

// bareSeat sits down at the first message that is not a wish to watch.
func bareSeat(conn *websocket.Conn, seats chan<- *websocket.Conn) {
	if _, hello, _ := conn.ReadMessage(); strings.Contains(string(hello), "watch") {
		_ = skipMessage(conn)
	}
	seats <- conn
	for skipMessage(conn) == nil {
		continue
	}
}

func bareRoom(seats <-chan *websocket.Conn, frame []byte) {
	var players [roomSeats]*websocket.Conn
	for i := range players {
		players[i] = <-seats
	}
	for range time.Tick(time.Second / roomHz) {
		for _, conn := range players {
			_ = conn.WriteMessage(websocket.TextMessage, frame)
		}
	}
}
