package socket_test

import (
	"context"
	"fmt"
	"net/http/httptest"
	"time"

	"github.com/botarena/botarena/internal/socket"
	"github.com/botarena/botarena/rules"
)

func ExampleGate() {
	var gate socket.Gate
	server := httptest.NewServer(&gate)
	defer server.Close()
	// Its Reserve method gives a player for each match.
	bot := gate.Expect("secret", time.Minute, nil)
	defer bot.Dismiss(socket.CloseFinished, "the tournament is over")

	for _, token := range []string{"guess", "secret"} {
		conn, err := socket.Dial(context.Background(), "ws://"+server.Listener.Addr().String()+"/"+token, rules.JSON)
		if fmt.Println(err); err == nil {
			_ = conn.Close()
		}
	}
	// Output:
	// the server refused the connection: 401 Unauthorized: no bot has this token; use the URL that botarena printed
	// <nil>
}
