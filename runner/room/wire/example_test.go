package wire_test

import (
	"encoding/json"
	"fmt"

	"github.com/botarena/botarena/runner/room/wire"
)

// A client writes requests, and reads whatever comes as a Message.
func Example() {
	hello, _ := json.Marshal(&wire.Request{Type: wire.TypeHello, Name: "Ada"})
	fmt.Println(string(hello))

	var message wire.Message
	if err := json.Unmarshal([]byte(`{"type":"room","room":{"phase":"waiting"},"you":0,"host":true}`), &message); err != nil {
		panic(err)
	}
	fmt.Println(message.Room.Phase, message.You, message.Host)
	// Output:
	// {"type":"hello","name":"Ada"}
	// waiting 0 true
}
