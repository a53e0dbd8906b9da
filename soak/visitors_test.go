//go:build linux

package soak

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/botarena/botarena/arena/protocol"
	"github.com/botarena/botarena/internal/contest"
	"github.com/botarena/botarena/internal/socket"
	"github.com/botarena/botarena/internal/testsandbox"
	"github.com/botarena/botarena/internal/web/contest/client"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner/room"
	"github.com/botarena/botarena/runner/room/wire"
	"github.com/botarena/botarena/runner/upload"
)

var teams = []string{"ada", "bea"}

// visitors all come at once, and each makes so many visits in a round, one after another.
var visitors = []struct {
	what   string
	visits int
	visit  func(*visit) error
}{
	{"uploads", 3, func(v *visit) error { return v.upload(teams[0]) }},
	{"uploads", 3, func(v *visit) error { return v.upload(teams[1]) }},
	{"rated matches of a person", 1, func(v *visit) error { return v.playRated(teams[0]) }},
	{"visits of a connecting bot", 15, func(v *visit) error { return v.connectBot(v.server.guestURL) }},
	{"visits of a bot to a game that is a program", 5, func(v *visit) error { return v.connectBot(v.server.callerURL) }},
	{"edits of a playing bot", 10, (*visit).edit},
	{"rounds of a person in a room", 1, func(v *visit) error { return v.playRoom("socket", wire.TypeFrame, wire.Request{Type: wire.TypeHello}) }},
	{"rounds of a bot in a room", 1, func(v *visit) error { return v.playRoom("bot", protocol.TypeTurn) }},
	{"spectators", 40, (*visit).watch},
	{"readers", 40, (*visit).browse},
}

func visitsInRound() (sum int) {
	for _, visitor := range visitors {
		sum += visitor.visits
	}
	return sum
}

const never = -1

// round has the visitors make their visits, and kills the server once so many have been made.
func (s *soak) round(killAfter int) {
	ctx, cancel := context.WithTimeout(s.Context(), patience)
	made := make(chan struct{}, visitsInRound())
	var crowd sync.WaitGroup
	defer crowd.Wait()
	defer cancel()
	for _, visitor := range visitors {
		v := &visit{s, ctx, rand.New(rand.NewPCG(s.dice.Uint64(), 0))}
		crowd.Go(func() {
			for range visitor.visits {
				if err := visitor.visit(v); err == nil {
					s.count(visitor.what, 1)
				} else if !s.server.doomed.Load() {
					s.Errorf("%s: %v", visitor.what, err)
				}
				made <- struct{}{}
				v.linger()
			}
		})
	}
	if killAfter != never {
		for range killAfter {
			<-made
		}
		s.kill()
	}
	if crowd.Wait(); s.Failed() {
		s.FailNow()
	}
	time.Sleep(*pause)
}

// visit is what one visitor has to hand.
type visit struct {
	*soak
	ctx  context.Context
	dice *rand.Rand
}

func pick[T any](dice *rand.Rand, choices ...T) T { return choices[dice.IntN(len(choices))] }

func (v *visit) linger() {
	if !v.server.doomed.Load() {
		time.Sleep(time.Duration(v.dice.IntN(40)) * time.Millisecond)
	}
}

func (v *visit) upload(team string) error {
	script := fmt.Appendf(nil, "%s# %d\n", v.read("bot.py"), v.dice.Int())
	file := pick(v.dice,
		upload.Upload{Name: "bot.py", Data: script},
		upload.Upload{Name: "bot.py", Data: script},
		upload.Upload{Name: "bot.wasm", Data: module("")},
		upload.Upload{Name: "bot.wasm", Data: module(pick(v.dice, testsandbox.Spin, testsandbox.Trap))},
		upload.Upload{Name: pick(v.dice, "bot.zip", "bot.py", "bot.wasm"), Data: []byte("not a bot")},
	)
	site, err := client.New(v.server.url, v.tokens[team])
	if err == nil {
		err = v.awaitVerdict(site, team)
	}
	if err != nil {
		return err
	}
	receipt, err := site.Submit(v.ctx, contest.Entry{Upload: file})
	if err != nil {
		return err
	}
	v.witness(versionFacts(receipt.Submission, string(file.Data)))
	return v.awaitVerdict(site, team)
}

// edit changes the folder of the bot "edited", as an editor does that saves by renaming.
func (v *visit) edit() error {
	v.edition++
	saved := v.path(".edition")
	return cmp.Or(os.WriteFile(saved, fmt.Appendln(nil, v.edition), 0o600), os.Rename(saved, v.path("edited/edition.txt")))
}

// awaitVerdict waits for that on a team's last version, which may have been sent before a kill.
func (v *visit) awaitVerdict(site *client.Client, team string) error {
	var history struct{ Versions []leaderboard.Submission }
	if err := v.ask(v.ctx, team, "GET api/contest/bots/"+team, "", &history); err != nil || len(history.Versions) == 0 {
		return err
	}
	last, err := site.Verdict(v.ctx, history.Versions[0])
	if err == nil {
		v.witness(versionFacts(last, ""))
	}
	return err
}

// attend plays or watches on a socket, until a message is enough or the server closes it.
// It leaves without a goodbye.
func (v *visit) attend(url string, enough func(wire.Message) bool, greetings ...wire.Request) error {
	conn, err := socket.Dial(v.ctx, url, rules.JSON)
	if err != nil {
		return err
	}
	defer conn.Close()
	defer context.AfterFunc(v.ctx, func() { _ = conn.Close() })()
	// A failure to write shows in the next read.
	say := func(message any) { _ = conn.Write(rules.JSON.Append(nil, message)) }
	for _, greeting := range greetings {
		say(&greeting)
	}
	for isBot := len(greetings) == 0; ; {
		var message wire.Message
		data, err := conn.Read()
		if err == nil {
			err = json.Unmarshal(data, &message)
		}
		switch {
		case err != nil || enough(message):
			return err
		case message.Type == protocol.TypeStart && isBot:
			say(&protocol.Reply{Type: protocol.TypeReady})
		case message.Type == protocol.TypeTurn || message.Type == wire.TypeFrame:
			say(&protocol.Reply{Tick: message.Tick, Action: v.choose(message.View)})
		}
	}
}

// choose returns one of a view's legal actions, or if it lists none, one of tron's.
func (v *visit) choose(view json.RawMessage) json.RawMessage {
	var offered struct{ Legal []json.RawMessage }
	if json.Unmarshal(view, &offered) == nil && len(offered.Legal) > 0 {
		return pick(v.dice, offered.Legal...)
	}
	return []byte(pick(v.dice, `{}`, `{}`, `{"turn":"left"}`))
}

func (v *visit) roomURL(id, door string) string {
	return "ws" + strings.TrimPrefix(v.server.url, "http") + "api/rooms/" + id + "/" + door
}

// after returns a test that is met by the nth message of a type.
func after(n int, kind string) func(wire.Message) bool {
	return func(message wire.Message) bool {
		if message.Type == kind {
			n--
		}
		return n == 0
	}
}

// connectBot plays a few of a gauntlet's matches, or drops out in the middle of one.
func (v *visit) connectBot(url string) error {
	return v.attend(url, after(1+v.dice.IntN(4), pick(v.dice, protocol.TypeEnd, protocol.TypeEnd, protocol.TypeTurn)))
}

// playRoom makes a room, and plays the start of a round in it while somebody watches.
func (v *visit) playRoom(door, prompt string, greetings ...wire.Request) error {
	var made wire.Info
	create := fmt.Sprintf(`{"game":%q,"quick":true}`, pick(v.dice, "tron", "snake", "brawl"))
	if err := v.ask(v.ctx, "", "POST api/rooms", create, &made); err != nil {
		return err
	}
	// The spectator reads nothing, and outstays the player.
	spectator, err := socket.Dial(v.ctx, v.roomURL(made.ID, "socket"), rules.JSON)
	if err != nil {
		return err
	}
	defer spectator.Close()
	return cmp.Or(
		spectator.Write(rules.JSON.Append(nil, &wire.Request{Type: wire.TypeHello, Watch: true})),
		v.attend(v.roomURL(made.ID, door), after(2+v.dice.IntN(2), prompt), greetings...))
}

// watch looks in on a tournament's live room.
func (v *visit) watch() error {
	url := v.roomURL(room.LiveID(pick(v.dice, "ladder", "gauntlet", "connect4")), "socket")
	return v.attend(url, func(wire.Message) bool { v.linger(); return true }, wire.Request{Type: wire.TypeHello, Watch: true})
}

// playRated plays a match of the ladder in person. The farewell is its receipt.
func (v *visit) playRated(team string) error {
	var match struct{ Room string }
	if err := v.ask(v.ctx, team, "POST api/contest/play", "", &match); err != nil {
		return err
	}
	err := v.attend(v.roomURL(strings.TrimPrefix(match.Room, "rooms/"), "socket"), func(wire.Message) bool { return false },
		wire.Request{Type: wire.TypeHello}, wire.Request{Type: wire.TypeReady})
	if _, farewell := socket.CloseCode(err); strings.Contains(farewell, "you took place") {
		return nil
	} else if _, refused := errors.AsType[*socket.RefusedError](err); refused {
		// For a moment after the last match, the site still names its room.
		return v.playRated(team)
	}
	return err
}

// browse reads a tournament's newest results, one of their replays, and a page.
func (v *visit) browse() error {
	name, bot := pick(v.dice, "ladder", "gauntlet", v.cup()), "moody"
	if v.dice.IntN(3) == 0 {
		name, bot = pick(v.dice, "connect4", v.search()), "edited"
	}
	page, err := v.matches(v.ctx, name, "limit=50")
	if v.witness(page.facts(name)); err != nil || len(page.Matches) == 0 {
		return err
	}
	replay, err := v.replay(v.ctx, fmt.Sprint(name, "/matches/", pick(v.dice, page.Matches...).ID))
	v.witness(replay)
	if refusal, ok := errors.AsType[statusError](err); ok && refusal.code == http.StatusForbidden {
		err = nil // its seed is still private
	}
	path := pick(v.dice, "", "leaderboards", "contest", "tournaments/"+name, "tournaments/"+name+"/bots/"+bot, "tournaments/"+name+"/matches")
	return cmp.Or(err, v.ask(v.ctx, "", "GET "+path, "", new(string)))
}
