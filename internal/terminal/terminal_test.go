package terminal_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gdamore/tcell/v2"

	"github.com/botarena/botarena/internal/socket"
	"github.com/botarena/botarena/internal/terminal"
	"github.com/botarena/botarena/internal/testenv"
	"github.com/botarena/botarena/internal/testgame"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/builtin"
	"github.com/botarena/botarena/runner/room"
	"github.com/botarena/botarena/runner/room/wire"
)

// site is a real server, mounted under a path.
type site struct {
	hub     *room.Hub
	url     string
	sockets chan net.Conn
}

func serve(t *testing.T, countdown time.Duration) *site {
	hub := room.NewHub(room.Options{Games: append(builtin.Games(), testgame.Drop, testgame.Cards), Timing: room.Timing{Countdown: countdown, Pause: time.Hour, Away: time.Hour}})
	routes, s := http.NewServeMux(), &site{hub: hub, sockets: make(chan net.Conn, 100)}
	hub.Register(routes)
	server := httptest.NewUnstartedServer(http.StripPrefix("/arena", routes))
	server.Config.ConnState = func(conn net.Conn, state http.ConnState) {
		if state == http.StateHijacked {
			s.sockets <- conn
		}
	}
	server.Start()
	t.Cleanup(server.Close)
	t.Cleanup(hub.Stop)
	s.url = server.URL + "/arena/"
	return s
}

// person is at a simulated terminal of 80 by 24.
type person struct {
	tcell.SimulationScreen
	t        *testing.T
	text     atomic.Value
	restored atomic.Bool
	// failing makes the next drawing panic.
	failing atomic.Bool
	cancel  context.CancelFunc
	ended   chan error
}

func (p *person) Init() error {
	defer p.SetSize(80, 24)
	return p.SimulationScreen.Init()
}

func (p *person) Fini() {
	p.SimulationScreen.Fini()
	p.restored.Store(true)
}

// Show keeps the screen as text, in which a white pixel is an @.
func (p *person) Show() {
	if p.failing.Load() {
		panic("broken")
	}
	var text strings.Builder
	width, height := p.Size()
	for y := range height {
		for x := range width {
			glyph, style, _ := p.Get(x, y)
			front, back, _ := style.Decompose()
			if strings.ContainsAny(glyph, "▀▄█") && (front.Hex() == 0xffffff || back.Hex() == 0xffffff) {
				glyph = "@"
			}
			text.WriteString(glyph)
		}
		text.WriteByte('\n')
	}
	p.text.Store(text.String())
}

func join(t *testing.T, url, name string) *person {
	t.Helper()
	address, err := terminal.ParseAddress(url)
	if err != nil {
		t.Fatal(err)
	}
	p := &person{SimulationScreen: tcell.NewSimulationScreen("UTF-8"), t: t, ended: make(chan error, 1)}
	p.text.Store("")
	ctx, cancel := context.WithCancel(t.Context())
	p.cancel = cancel
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				p.ended <- fmt.Errorf("panic: %v", cause)
			}
		}()
		_, err := terminal.Run(ctx, p, terminal.Options{Games: builtin.Games(), Address: address, Name: name, Patience: time.Minute})
		p.ended <- err
	}()
	t.Cleanup(func() {
		testenv.Await(t, "the screen to be restored", p.restored.Load)
		if t.Failed() {
			t.Logf("%s saw:\n%s", name, p.text.Load())
		}
	})
	return p
}

// sees waits for the screen to match, and returns the match's groups.
func (p *person) sees(pattern string) (groups []string) {
	p.t.Helper()
	wanted := regexp.MustCompile(pattern)
	testenv.Await(p.t, pattern, func() bool {
		groups = wanted.FindStringSubmatch(p.text.Load().(string))
		return groups != nil
	})
	return groups
}

func (p *person) press(keys string) {
	for _, key := range keys {
		special, ok := map[rune]tcell.Key{'\n': tcell.KeyEnter, '\x1b': tcell.KeyEscape, '\x03': tcell.KeyCtrlC}[key]
		if !ok {
			special = tcell.KeyRune
		}
		p.InjectKey(special, key, tcell.ModNone)
	}
}

// page reads the address of the room, which may take two lines.
func (p *person) page() string {
	p.t.Helper()
	return strings.Join(p.sees(`(http://\S+/rooms/\S*) .*\n (\S*)`)[1:], "")
}

// choose moves down the lobby to a game and preset.
func (p *person) choose(label string) {
	p.t.Helper()
	above := p.sees(`(?s)^(.*?)Play +` + strings.ReplaceAll(label, " ", " +"))[1]
	p.press(strings.Repeat("s", strings.Count(above, "Play ")))
}

func TestEveryPresetShowsItsPlayerAt80By24(t *testing.T) {
	s := serve(t, time.Hour)
	for _, game := range builtin.Games() {
		for _, preset := range game.Info().Presets {
			p := join(t, s.url, "ann")
			p.choose(game.Info().Name + " " + preset)
			p.press("\n")
			for _, wanted := range []string{"Starting in", "@", "You: ann", "random", "Esc leave"} {
				p.sees(wanted)
			}
			p.cancel()
		}
	}
}

func TestKeysSteerInEveryGame(t *testing.T) {
	for _, game := range []string{"tron classic", "snake party", "brawl classic"} {
		t.Run(game, func(t *testing.T) {
			t.Parallel()
			p := join(t, serve(t, time.Millisecond).url, "ann")
			p.choose(game)
			// These three can be played alone, and nobody starts out going up.
			p.press("n")
			socketURL := "ws" + strings.Replace(strings.TrimPrefix(p.page(), "http"), "/rooms/", "/api/rooms/", 1) + "/socket"
			witness, err := socket.Dial(t.Context(), socketURL, rules.JSON)
			if err != nil {
				t.Fatal(err)
			}
			defer witness.Close()
			_ = witness.Write([]byte(`{"type":"hello","watch":true}`))
			p.press("\n")
			p.sees("Playing")
			goingUp := regexp.MustCompile(`("heading":"up"|"move_y":-1).*"acks":\[[1-9]`)
			testenv.Await(t, "the server to play the key", func() bool {
				// A snake that has already hit the wall takes no key until it is back.
				p.press("w")
				frame, _ := witness.Read()
				return goingUp.Match(frame)
			})
		})
	}
}

func TestAHostAndAWatcherPlayARoundThroughALostConnection(t *testing.T) {
	t.Parallel()
	s := serve(t, time.Millisecond)
	host := join(t, s.url, "ann")
	host.choose("tron google2010")
	host.press("n")
	page := host.page()
	host.sees("Waiting for 1 more")

	_ = (<-s.sockets).Close()
	testenv.Await(t, "a bot to be added on a new connection", func() bool {
		host.press("2")
		// Slower than the server's limit on requests.
		time.Sleep(100 * time.Millisecond)
		return regexp.MustCompile(`██ (\d\. )?greedy`).MatchString(host.text.Load().(string))
	})
	host.sees(`(wins|A draw) after \d`)
	host.sees(`\d\. ann`)
	host.sees(`A draw|Rounds won: \w+ 1`)

	watcher := join(t, page, "bob")
	watcher.sees(`\d\. greedy`)
	watcher.sees("You get the next free seat")
	host.sees(`ping \d+ ms, 1 watching`)
	host.press("-")
	watcher.sees("You play in the next round|You are white")
	host.press("\x1b")
	host.sees("Join +tron +google2010 +1/2")
	host.press("\x1b")
	if err := <-host.ended; err != nil {
		t.Error(err)
	}
}

func TestResizing(t *testing.T) {
	p := join(t, serve(t, time.Hour).url, "ann")
	p.choose("tron classic")
	p.press("\n")
	p.sees("[←→]")
	for size, wanted := range map[[2]int]string{{120, 40}: "^█▀{80}█ ", {20, 5}: "Make this window", {1, 1}: "^M\n$"} {
		p.SetSize(size[0], size[1])
		_ = p.PostEvent(tcell.NewEventResize(size[0], size[1]))
		p.sees(wanted)
	}
}

func TestTheScreenIsRestoredOnEveryExit(t *testing.T) {
	s := serve(t, time.Hour)
	for want, exit := range map[string]func(*person){
		"<nil>":            func(p *person) { p.press("\x03") },
		"context canceled": func(p *person) { p.cancel() },
		"panic: broken":    func(p *person) { p.failing.Store(true) },
	} {
		p := join(t, s.url, "ann")
		p.choose("snake classic")
		p.press("\n")
		p.sees("Starting in")
		exit(p)
		if err := <-p.ended; fmt.Sprint(err) != want || !p.restored.Load() {
			t.Errorf("got %v, want %s; restored: %v", err, want, p.restored.Load())
		}
	}
}

func TestLeavingFreesTheSeatAtOnce(t *testing.T) {
	s := serve(t, time.Hour)
	for _, leave := range []func(*person){func(p *person) { p.press("\x03") }, func(p *person) { p.cancel() }} {
		p := join(t, s.url, "ann")
		p.choose("snake classic")
		p.press("\n")
		p.sees("Starting in")
		leave(p)
		testenv.Await(t, "a free seat", func() bool { return s.hub.Lobby().Rooms[0].Seats[0].Kind == wire.SeatEmpty })
	}
}

func TestWrongAddressesAreExplained(t *testing.T) {
	s := serve(t, time.Hour)
	for path, want := range map[string]string{"rooms/gone": "refused", "elsewhere": "has no list of rooms"} {
		if err := <-join(t, s.url+path, "ann").ended; err == nil || errors.Is(err, context.Canceled) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", path, err, want)
		}
	}
	for _, address := range []string{"", "ftp://host", "http://", "a b"} {
		if _, err := terminal.ParseAddress(address); err == nil {
			t.Errorf("%q was accepted", address)
		}
	}
}
