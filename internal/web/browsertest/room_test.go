package browsertest

import (
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/botarena/botarena/internal/testbrowser"
	"github.com/botarena/botarena/rules/tron"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/format"
)

const controlled = `document.querySelector("[data-mode=controlled]")`

// repeatUntil acts again and again until something holds in a tab. On a slow machine that
// may take several rounds, which follow each other by themselves.
func repeatUntil(t *testing.T, act func(count int), tab *testbrowser.Tab, holds string) {
	t.Helper()
	for count, began := 0, time.Now(); !testbrowser.Eval[bool](tab, "(() => { try { return Boolean("+holds+") } catch { return false } })()"); count++ {
		if time.Since(began) > 3*time.Minute {
			t.Fatalf("%d tries never brought about %s", count, holds)
		}
		act(count)
		time.Sleep(60 * time.Millisecond)
	}
}

func playByKeyboard(t *testing.T, s *site) {
	player, watcher := s.open(t, s.url), s.open(t, s.url)
	// What the watcher must come to see cannot happen to a piece that nobody steers.
	for _, game := range []struct {
		name   string
		keys   []string
		effect string
	}{
		{"tron", []string{"z", "x"}, `new Set(shown.to.bikes[0].trail).size > 1`},
		{"snake", []string{kb.ArrowUp, kb.ArrowLeft, "s", "d"}, `["x", "y"].every((axis) => new Set(shown.to.snakes[0].body.map((cell) => cell[axis])).size > 1)`},
		{"brawl", []string{" "}, `shown.to.fireballs.some((ball) => ball.owner === 0)`},
	} {
		set(player, "#name", hostile)
		player.Click("button", "Play "+game.name)
		spy(player)
		watcher.Do(chromedp.Navigate(testbrowser.Run(player, chromedp.Location()) + "?watch"))
		spy(watcher)
		watcher.AwaitText("#seats", hostile)
		player.AwaitText("#watchers", "1 watching")
		player.AwaitText("#ping", " ms")
		player.Await("window.shown?.own?.next.tick > shown.to.tick")
		repeatUntil(t, func(count int) { player.Do(chromedp.KeyEvent(game.keys[count%len(game.keys)])) }, watcher, game.effect)
		player.Do(chromedp.Navigate(s.url))
	}
}

func keepASeat(t *testing.T, s *site) {
	line := newLine(t, s, 0)
	host := s.open(t, line.url)
	set(host, "#name", "Ada")
	host.Click("#new-room", "")
	set(host, "[name=title]", hostile)
	set(host, "[name=game]", "snake")
	set(host, "[name=preset]", "party") // its rounds last two minutes, whatever happens
	host.Click("dialog button", "Create")
	host.AwaitText("#seats", "7 free seats")
	host.Click("#seat-actions button", "+ strong")
	host.AwaitText("#seats", "strong")
	host.Click("#seats .remove", "")
	host.AwaitText("#seats", "7 free seats")
	host.Click("#overlay button", "Start")
	host.Await(controlled)

	friend := s.open(t, s.url)
	friend.AwaitText("#rooms", hostile)
	friend.Do(chromedp.Navigate(s.url + "rooms/" + s.Lobby().Rooms[0].ID))
	friend.Await(`document.querySelector("#greeting").open`)
	set(friend, "#greeting input", "Bo")
	friend.Click("#greeting button", "Play")
	friend.Await(controlled)
	friend.Click("#seat-actions button", "Leave")
	friend.AwaitText("#seat-actions", "Take a seat")

	host.Do(chromedp.Reload())
	spy(host)
	host.Await(`shown.you === 0 && shown.names[0] === "Ada" && shown.to.tick > 0 && shown.own`)

	host.Allow("WebSocket")
	host.Allow("Failed to load")
	line.cut()
	host.AwaitText("#overlay", "Reconnecting")
	friend.AwaitText("#seats", "away")
	line.mend()
	host.Await(controlled + ` && !document.querySelector("#overlay").innerText`)
	if seats := host.Text("#seats"); !strings.Contains(seats, "7 free seats") {
		t.Errorf("after coming back twice, the seats are %q", seats)
	}

	friend.Allow("404")
	friend.Do(chromedp.Navigate(s.url + "rooms/gone"))
	friend.AwaitText("#problem", "This room is not here")
}

func playInATournament(t *testing.T, s *site) {
	invitations, ended := make(chan string, 1), make(chan error, 1)
	options := s.runOptions()
	options.Host = s.Site
	options.Notify = func(event runner.Event) {
		if invited, ok := event.(runner.Invited); ok {
			invitations <- invited.URL
		}
	}
	go func() {
		_, err := runner.Run(t.Context(), config.Tournament{
			Name: "open", Game: config.Game{Rules: tron.Game, Options: map[string]any{"tick_ms": 20}}, Format: format.Config{Games: 2},
			Bots: []config.Bot{{Name: "Ada", Human: true}, {Builtin: "greedy"}},
		}, options)
		ended <- err
		close(invitations)
	}()
	url, ok := <-invitations
	if !ok {
		t.Fatal(<-ended)
	}
	tab := s.open(t, url)
	tab.AwaitText("#overlay button", "ready")
	// Each match waits for that button, and the room closes after the last.
	tab.Await(`(document.querySelector("#overlay button")?.click(), document.querySelector("#ping").innerText === "Offline")`)
	if err := <-ended; err != nil {
		t.Fatal(err)
	}
	tab.Click("#overlay a", "Standings")
	tab.AwaitText("table", "Ada")
}
