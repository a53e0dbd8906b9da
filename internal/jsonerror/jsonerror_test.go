package jsonerror_test

import (
	"fmt"
	"testing"

	"github.com/botarena/botarena/arena/protocol"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/brawl"
	"github.com/botarena/botarena/rules/snake"
)

func TestAValueOfTheWrongTypeIsNamedByItsKey(t *testing.T) {
	for _, c := range []struct {
		into       any
		text, want string
	}{
		{new(protocol.Reply), `{"metrics":{"d":"x"}}`, `"metrics.d" must be a number`},
		{new(protocol.Reply), `{"metrics":[1]}`, `"metrics" must be an object`},
		{new(protocol.Reply), `{"tick":"0"}`, `"tick" must be a whole number`},
		{new(protocol.Reply), `{"tick":0.5}`, `"tick" must be a whole number`},
		{new(protocol.Reply), `{"tick":99999999999999999999}`, `"tick" is out of range`},
		{new(protocol.Reply), `{"choice":true}`, `"choice" must be a whole number`},
		{new(protocol.Reply), `{"log":["a"]}`, `"log" must be text in quotes`},
		{new(protocol.Reply), `{"marks":{}}`, `"marks" must be a list`},
		{new(protocol.Reply), `{"marks":[{},{"x":"1"}]}`, `"marks.1.x" must be a number`},
		{new(snake.Action), `{"dir":1}`, `"dir" must be text in quotes`},
		{new(snake.Action), `"up"`, `it must be an object`},
		{new(brawl.Action), `{"fire":1}`, `"fire" must be true or false`},
	} {
		if got := fmt.Sprint(rules.JSON.Decode([]byte(c.text), c.into)); got != c.want {
			t.Errorf("%s: got %s, want %s", c.text, got, c.want)
		}
	}
}
