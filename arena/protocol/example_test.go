package protocol_test

import (
	"fmt"

	"github.com/botarena/botarena/arena/protocol"
	"github.com/botarena/botarena/rules"
)

func Example() {
	var turn protocol.Turn
	err := rules.JSON.Decode([]byte(`{"type":"turn","tick":7,"view":{}}`), &turn)
	if err != nil {
		panic(err)
	}
	reply := protocol.Reply{Tick: turn.Tick, Action: []byte(`{"dir":"up"}`), Log: "heading north"}
	fmt.Printf("%s\n", rules.JSON.Append(nil, &reply))
	// Output: {"tick":7,"action":{"dir":"up"},"log":"heading north"}
}
