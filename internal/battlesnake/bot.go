package battlesnake

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"sync/atomic"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/internal/process"
	"github.com/botarena/botarena/rules"
)

// Port stands for a free port, in a bot's URL and command.
const Port = "{port}"

// Bot is one entrant. Bots are told apart by their address.
type Bot struct {
	// URL is the base of its endpoints. With [Port] in it, no two matches share a copy of Program.
	URL string
	// Program, if set, is the server, which we start and stop. Its PORT is the URL's.
	Program *process.Program
	// PublicOnly refuses to connect to an address that is not on the open internet. It is for
	// URLs that strangers submit.
	PublicOnly bool

	// details is nil until the bot has answered a GET of its URL.
	details atomic.Pointer[details]
}

// details is a bot's answer to a GET of its URL.
type details struct {
	look look
	// namesAPI says that it has "apiversion":"1". The API requires that, but not every bot sends it.
	namesAPI bool
}

func (b *Bot) hasCopies() bool { return strings.Contains(b.URL, Port) }

// appearance is blank for a seat that is no Battlesnake bot.
func (b *Bot) appearance() look {
	if b == nil || b.details.Load() == nil {
		return look{}
	}
	return b.details.Load().look
}

var (
	colourPattern  = regexp.MustCompile(`^#[0-9a-fA-F]{6}$`)
	artworkPattern = regexp.MustCompile(`^[\w-]{1,64}$`)
)

// fetchDetails sends the GET of the bot's URL, and keeps the details that are well formed.
func (b *Bot) fetchDetails(ctx context.Context, c *client) *arena.Fault {
	var body bytes.Buffer
	status, fault := c.do(ctx, appendRequest(nil, c.index, nil), &body)
	if fault != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return arena.Faultf(arena.Timeout, "did not answer a GET of its URL in the time to start")
	} else if fault != nil {
		return fault
	}
	details, ok := readDetails(body.Bytes())
	if status != http.StatusOK || !ok {
		return arena.Faultf(arena.Invalid, `answered a GET of its URL with status %d and %.100q, not with 200 and JSON such as {"apiversion":"1"}; check the URL's port and path`, status, &body)
	}
	b.details.Store(&details)
	return nil
}

// readDetails fails unless the body is a JSON object.
func readDetails(body []byte) (_ details, ok bool) {
	var object map[string]any
	err := json.Unmarshal(body, &object)
	valid := func(key string, pattern *regexp.Regexp) string {
		text, _ := object[key].(string)
		return pattern.FindString(text)
	}
	return details{
		look:     look{valid("color", colourPattern), valid("head", artworkPattern), valid("tail", artworkPattern)},
		namesAPI: object["apiversion"] == "1",
	}, err == nil && object != nil
}

// maxShout is the most characters of a shout that are kept.
const maxShout = 256

// readMove returns the action and the shout in an answer to /move.
func readMove(status int, body []byte) (action []byte, shout string, fault *arena.Fault) {
	var answer struct {
		Move  string `json:"move"`
		Shout string `json:"shout"`
	}
	var problem string
	switch {
	case status != http.StatusOK:
		problem = fmt.Sprintf("answered with status %d, not 200", status)
	case rules.JSON.Decode(body, &answer) != nil:
		problem = `sent a body that is not one JSON object such as {"move":"up","shout":"optional"}`
	case answer.Move != "up" && answer.Move != "down" && answer.Move != "left" && answer.Move != "right":
		problem = `gave a "move" that is not up, down, left or right, in lower case`
	default:
		if len(answer.Shout) > maxShout {
			answer.Shout = fmt.Sprintf("%.*s", maxShout, answer.Shout)
		}
		return []byte(`{"dir":"` + answer.Move + `"}`), answer.Shout, nil
	}
	return nil, "", &arena.Fault{Kind: arena.Invalid, Reason: problem, Reply: string(body)}
}
